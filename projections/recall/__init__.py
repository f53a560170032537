"""Exact recall over a scope's entries. Start at nearest.py."""
