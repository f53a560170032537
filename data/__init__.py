"""Shipped packs, starter corpus, evaluation splits and the demo transcript."""
