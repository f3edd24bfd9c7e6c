"""Metrics for database queries."""
