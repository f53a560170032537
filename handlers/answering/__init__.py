"""Which claims bear on a question, and how a reply is worded."""
