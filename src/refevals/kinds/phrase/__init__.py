"""Names, terms and other short texts, which are compared by their words."""
