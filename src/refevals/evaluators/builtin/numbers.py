"""Metrics for quantities and formulas."""

from refevals.evaluators.catalogue import four_names
from refevals.metrics.maths import MathMatch
from refevals.metrics.numeric import NumericMatch

(
    numeric_match,
    numeric_match_async,
    create_numeric_match_evaluator,
    create_async_numeric_match_evaluator,
) = four_names(NumericMatch)

math_match, math_match_async, create_math_match_evaluator, create_async_math_match_evaluator = (
    four_names(MathMatch)
)
