"""SQL queries, which are equal when they give the same result. `comparison.py` decides that."""
