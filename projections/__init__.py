"""State folded from events, and queries on it."""
