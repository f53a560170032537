"""Checking a store against its own log. Start at checks.py."""
