"""Evaluators that look beyond one row: at a whole experiment, at two, or at a test."""

from collections.abc import Callable, Sequence
from typing import Any

from refevals._errors import InputError, describe
from refevals.data.table import Rows
from refevals.evaluators.row import EvaluatorResult, error_feedback, named, scorer_of
from refevals.scoring.column import Column
from refevals.scoring.scorer import MetricScorer, Scorer, score_column


def create_summary_evaluator(
    evaluator: Callable[..., Any], *, key: str | None = None
) -> Callable[..., EvaluatorResult]:
    """An evaluator for `summary_evaluators=`, whose key is `corpus_` and the metric's key.

    BLEU, chrF and error rates come from the pooled counts of all rows. Others give their mean.
    """
    scorer = _our_scorer(evaluator)
    if not isinstance(scorer, MetricScorer):
        raise InputError("To summarise a calibration, put it in a MetricSuite.")
    name = key or f"corpus_{scorer.key}"

    def summarise(*, outputs: Any, reference_outputs: Any, inputs: Any = None) -> Any:
        return summary_feedback(
            name, score_column(scorer, Rows.of(outputs, reference_outputs, inputs))
        )

    return named(summarise, name, f"The {scorer.key} of a whole experiment.")


def summary_feedback(key: str, column: Column) -> Any:
    comment = None
    if column.errors:
        comment = (
            f"{len(column.errors):,} of {len(column):,} rows could not be scored and are left out. "
            f"The first: {next(iter(column.errors.values()))}"
        )
        if column.corpus_score is None:
            return error_feedback(key, comment)
    info = {"signature": column.spec.signature, "rows": len(column), "errors": len(column.errors)}
    result = {"key": key, "score": column.corpus_score, "comment": comment, "metadata": None}
    return result | {"evaluator_info": info}


def create_comparative_evaluator(
    evaluator: Callable[..., Any], *, key: str | None = None
) -> Callable[..., Any]:
    """An evaluator for `evaluate((experiment_a, experiment_b))`. It gives each output's score.

    LangSmith prefers the higher score, so an error rate is given as `max(0, 1 - rate)`.
    """
    scorer = _our_scorer(evaluator)
    name = key or scorer.key

    def rank(
        *, outputs: Sequence[Any], reference_outputs: Any, inputs: Any = None, runs: Any = None
    ) -> Any:
        try:
            scores = [scorer.score(each, reference_outputs, inputs).score for each in outputs]
        except Exception as error:
            if runs is None:
                raise
            # An exception would end the whole comparison.
            unscored = {run.id: None for run in runs}
            return {"key": name, "scores": unscored, "comment": describe(error)}
        if scorer.spec.lower_is_better:
            return [float(scorer.spec.goodness(score)) for score in scores]
        return scores

    return named(rank, name, f"The {scorer.key} of each experiment's output.")


def log_feedback(result: EvaluatorResult | Sequence[EvaluatorResult]) -> None:
    """Attach a result, or a suite's list of them, to the running `@pytest.mark.langsmith` test."""
    from langsmith import testing

    for each in result if isinstance(result, Sequence) else [result]:
        testing.log_feedback(key=each["key"], score=each["score"], comment=each.get("comment"))


def _our_scorer(evaluator: Any) -> Scorer:
    if scorer := scorer_of(evaluator):
        return scorer
    raise InputError(
        "Pass a refevals evaluator, such as bleu or create_bleu_evaluator(). "
        "To summarise any other, put it in a MetricSuite and use as_summary_evaluator()."
    )
