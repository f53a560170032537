"""Trying a change before it lands. Start at run.py."""
