"""The words of a free-text answer, and what a reply does with them."""
