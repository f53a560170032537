"""Reading English by rule."""
