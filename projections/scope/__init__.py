"""One scope's state. Start at fold.py."""
