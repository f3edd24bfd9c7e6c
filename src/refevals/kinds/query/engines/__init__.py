"""Running SQL. Queries are untrusted, so these modules run in a worker process, without sqlglot."""
