"""What settled entries suggest teaching: chains and phrasings."""
