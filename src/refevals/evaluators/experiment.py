"""Evaluators that look beyond one row: at a whole experiment, at two, or at a test."""

from collections.abc import Callable, Sequence
from typing import Any

from refevals._errors import InputError, describe
from refevals.data.case import Case, State
from refevals.evaluators.experiment_table import table_of_summary
from refevals.evaluators.feedback_keys import declare_keys
from refevals.evaluators.row import EvaluatorResult, error_feedback, named
from refevals.evaluators.wrapped import our_member
from refevals.running.job import Job
from refevals.scoring.column import Column
from refevals.scoring.member import Member
from refevals.scoring.whole_table import score_whole


def create_summary_evaluator(
    evaluator: Callable[..., Any], *, key: str | None = None
) -> Callable[..., EvaluatorResult]:
    """An evaluator for `summary_evaluators=`, whose key is `corpus_` and the metric's key.

    BLEU, chrF and error rates come from the pooled counts of all rows. Others give their mean.
    """
    member = _require_ours(evaluator)
    name = key or f"corpus_{member.key}"

    def summarise(
        *,
        outputs: Any,
        reference_outputs: Any,
        inputs: Any = None,
        runs: Any = None,
        examples: Any = None,
    ) -> Any:
        table = table_of_summary(outputs, reference_outputs, inputs, runs, examples)
        column = score_whole(member.key, member, table, Job())
        results = summary_feedback(name, member, column)
        return results[0] if len(results) == 1 else {"results": results}

    declare_keys(summarise, summary_keys(name, member))
    return named(summarise, name, f"The {member.key} of a whole experiment.")


def summary_keys(key: str, member: Member) -> list[str]:
    return [key, *(f"{key}_{ending}" for ending in member.summaries())]


def summary_feedback(key: str, member: Member, column: Column) -> list[Any]:
    """The corpus score, and then any further summaries that the member has."""
    keys, comment = summary_keys(key, member), None
    if column.errors:
        comment = (
            f"{len(column.errors):,} of {len(column):,} rows could not be scored and are left out. "
            f"The first: {next(iter(column.errors.values()))}"
        )
        if column.corpus_score is None:
            return [error_feedback(each, comment) for each in keys]
    scores = [column.corpus_score, *(summary(column) for summary in member.summaries().values())]
    info = {"signature": column.spec.signature, "rows": len(column), "errors": len(column.errors)}
    return [
        {"key": each, "score": score, "comment": comment, "metadata": None, "evaluator_info": info}
        for each, score in zip(keys, scores, strict=True)
    ]


def create_comparative_evaluator(
    evaluator: Callable[..., Any], *, key: str | None = None
) -> Callable[..., Any]:
    """An evaluator for `evaluate((experiment_a, experiment_b))`. It gives each output's score.

    LangSmith prefers the higher score, so an error rate is given as `max(0, 1 - rate)`.
    """
    member = _require_ours(evaluator)
    name = key or member.key

    def rank(
        *, outputs: Sequence[Any], reference_outputs: Any, inputs: Any = None, runs: Any = None
    ) -> Any:
        try:
            results = [member.score(Case(each, reference_outputs, inputs)) for each in outputs]
            if all(result.state is State.MISSING_KEY for result in results):
                raise InputError(results[0].comment)
        except Exception as error:
            if runs is None:
                raise
            # An exception would end the whole comparison.
            unscored = {run.id: None for run in runs}
            return {"key": name, "scores": unscored, "comment": describe(error)}
        scores = [result.score for result in results]
        if member.spec.lower_is_better:
            return [float(member.spec.goodness(score)) for score in scores]
        return scores

    return named(rank, name, f"The {member.key} of each experiment's output.")


def log_feedback(result: EvaluatorResult | Sequence[EvaluatorResult]) -> None:
    """Attach a result, or a suite's list of them, to the running `@pytest.mark.langsmith` test."""
    from langsmith import testing

    for each in result if isinstance(result, Sequence) else [result]:
        testing.log_feedback(key=each["key"], score=each["score"], comment=each.get("comment"))


def _require_ours(evaluator: Any) -> Member:
    if member := our_member(evaluator):
        return member
    raise InputError(
        "Pass a refevals evaluator, such as bleu or create_bleu_evaluator(). "
        "To summarise any other, put it in a MetricSuite and use as_summary_evaluator()."
    )
