"""Answering a turn. Start at answer.py."""
