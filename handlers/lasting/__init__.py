"""Tells what lasts from what passes in a user's own sentences. Start at sorting.py; cues.py holds the patterns."""
