"""The formats in which conversations come, and how their turns get a scope, an id and a time."""
