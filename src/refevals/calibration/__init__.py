"""Fitting a suite to right/wrong labels: the fit, its stored form and its evaluator."""
