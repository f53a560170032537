"""Text into search terms."""
