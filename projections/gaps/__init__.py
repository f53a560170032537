"""What people ask that nothing answers."""
