"""Commands that check, prove, copy and erase what is stored."""
