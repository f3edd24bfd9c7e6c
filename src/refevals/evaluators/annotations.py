"""What people said about an experiment's runs, as in an annotation queue."""

from collections import defaultdict
from statistics import fmean, multimode
from typing import Any

_FROM_PEOPLE = "app"
_RUNS_PER_REQUEST = 50  # Their ids go into the address, whose length is limited.


def fetch_annotations(runs: list[Any], client: Any) -> dict[str, list[Any]]:
    """For each feedback key, a value for each run: None where nobody gave one."""
    given = []
    for start in range(0, len(runs), _RUNS_PER_REQUEST):
        ids = [run.id for run in runs[start : start + _RUNS_PER_REQUEST]]
        given += client.list_feedback(run_ids=ids, feedback_source_type=[_FROM_PEOPLE])
    given.sort(key=lambda each: each.modified_at)

    votes: dict[str, dict[Any, dict[Any, Any]]] = defaultdict(lambda: defaultdict(dict))
    for each in given:
        source, values = each.feedback_source, (each.score, each.value, each.comment)
        value = next((value for value in values if value is not None), None)
        if source and source.type == _FROM_PEOPLE and value is not None:
            # A person's later word replaces their earlier one.
            votes[each.key][each.run_id][source.user_id or each.id] = value
    return {
        key: [_verdict(list(votes[key][run.id].values())) for run in runs] for key in sorted(votes)
    }


def _verdict(values: list[Any]) -> Any:
    """The mean of ratings. Of yes/no labels and of texts, the commonest, or None for a tie."""
    if len(values) <= 1:
        return values[0] if values else None
    if all(isinstance(value, int | float) for value in values):
        values = list(map(float, values))
        if not set(values) <= {0, 1}:
            return fmean(values)
    commonest = multimode(map(repr, values))
    return next(v for v in values if repr(v) == commonest[0]) if len(commonest) == 1 else None
