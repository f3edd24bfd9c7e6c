"""From values to texts, tokens and counts."""
