"""Texts of several statements, which are compared one statement at a time."""
