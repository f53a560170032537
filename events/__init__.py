"""Event types, their bytes, and the append-only log."""
