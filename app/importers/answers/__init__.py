"""The formats in which an FAQ comes."""
