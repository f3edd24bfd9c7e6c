"""Whether two answers are mathematically equal. docs/metrics.md has the rules."""
