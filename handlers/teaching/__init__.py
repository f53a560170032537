"""What a reviewer writes, into shared knowledge."""
