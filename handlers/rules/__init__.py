"""What the fold decides by."""
