"""Long-term memory for chat assistants that can show why it believes what it believes."""
