"""One file for each family of metrics, holding its mathematics and nothing else."""
