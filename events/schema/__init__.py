"""What is stored: the types of events and of their parts."""
