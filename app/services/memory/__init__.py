"""Recording turns, and asking what is remembered."""
