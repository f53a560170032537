"""The block of text that a host puts in its model's prompt. Start at block.py."""
