"""What all scopes share. Start at fold.py."""
