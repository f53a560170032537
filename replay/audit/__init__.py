"""Why things are as they are. Start at stories.py."""
