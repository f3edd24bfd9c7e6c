"""Conditions that fail a test or a CI job: on a report's scores, or on a comparison's changes."""
