"""Checking, proving, copying and erasing what is stored."""
