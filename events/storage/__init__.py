"""The log in files and in memory: locks, caches, objects and tailing."""
