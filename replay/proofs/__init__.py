"""Showing an outsider that single events are in a signed log. Start at inclusion.py."""
