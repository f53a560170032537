"""Transcripts as people hold them."""
