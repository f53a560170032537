"""Transcripts, glossaries and records, as people hold them."""
