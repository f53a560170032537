"""Full-text search over a scope's turns. Start at index.py."""
