"""How alike two requests are, from their words alone. Start at features.py."""
