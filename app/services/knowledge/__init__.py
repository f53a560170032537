"""Finding what is missing, teaching it, and reviewing it."""
