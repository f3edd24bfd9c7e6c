"""Showing results: in a terminal, in a notebook, as a page and as a flat table."""
