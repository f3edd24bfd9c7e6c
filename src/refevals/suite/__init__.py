"""MetricSuite: members, weights, chunks and executors."""
