"""One module for each family of metrics, and what they have in common."""
