"""Pure rules: no files, clock or randomness."""
