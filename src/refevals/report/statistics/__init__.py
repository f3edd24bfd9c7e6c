"""Intervals, tests and estimates, from rows' additive statistics."""
