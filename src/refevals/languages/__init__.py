"""A file for each language: words and data, and no logic."""
