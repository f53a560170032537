"""Commands that find what is missing, teach it, and review it."""
