"""What people said about an experiment's runs, as in an annotation queue."""

from collections import defaultdict
from statistics import fmean, multimode
from typing import Any

from refevals.evaluators.langsmith_client import PEOPLE, feedback_on, is_from_people

_FINAL = ".final"  # Where reviewers disagree, the one who settles it writes under KEY.final.


def fetch_annotations(runs: list[Any], client: Any) -> dict[str, list[Any]]:
    """For each feedback key, a value for each run: None where nobody gave one."""
    listed = feedback_on([run.id for run in runs], client, feedback_source_type=[PEOPLE])
    given = [each for each in _in_order(listed) if is_from_people(each)]
    votes: dict[str, dict[Any, dict[Any, Any]]] = defaultdict(lambda: defaultdict(dict))
    for each in given:  # A person's later word replaces their earlier one.
        votes[each.key][each.run_id][each.feedback_source.user_id or each.id] = each
    for each in _finals(given, client):
        votes[each.key.removesuffix(_FINAL)][each.run_id] = {each.id: each}
    return {
        key: [_verdict(list(votes[key][run.id].values())) for run in runs] for key in sorted(votes)
    }


def _finals(given: list[Any], client: Any) -> list[Any]:
    """They can be set with an API key too, so their source need not be people."""
    keys = sorted({each.key.removesuffix(_FINAL) + _FINAL for each in given})
    run_ids = list(dict.fromkeys(each.run_id for each in given))
    listed = feedback_on(run_ids, client, feedback_key=keys)
    return [each for each in _in_order(listed) if each.key in keys]


def _in_order(feedback: list[Any]) -> list[Any]:
    """A pairwise queue's vote says which of two runs is better, and not whether either is right."""
    kept = (e for e in feedback if _value(e) is not None and not e.comparative_experiment_id)
    return sorted(kept, key=lambda each: each.modified_at)


def _value(feedback: Any) -> Any:
    values = feedback.score, feedback.value, feedback.comment
    return next((value for value in values if value is not None), None)


def _verdict(votes: list[Any]) -> Any:
    """The mean of ratings. Of anything else, the commonest, or None for a tie."""
    values = list(map(_value, votes))
    if len(values) <= 1:
        return values[0] if values else None
    if all(isinstance(value, int | float) for value in values):
        values = list(map(float, values))
        # A category has its name as the value, and a score that only stands for that name.
        are_categories = any(isinstance(vote.value, str) and vote.value for vote in votes)
        if not (are_categories or set(values) <= {0, 1}):
            return fmean(values)
    commonest = multimode(map(repr, values))
    return next(v for v in values if repr(v) == commonest[0]) if len(commonest) == 1 else None
