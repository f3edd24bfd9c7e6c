"""The rows to score, and how the reply is found inside each value."""
