"""Commands that record turns, and ask what is remembered."""
