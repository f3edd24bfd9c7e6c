"""Metrics for database queries."""

from refevals.evaluators.catalogue import four_names
from refevals.metrics.sql import SqlMatch

sql_match, sql_match_async, create_sql_match_evaluator, create_async_sql_match_evaluator = (
    four_names(SqlMatch)
)
