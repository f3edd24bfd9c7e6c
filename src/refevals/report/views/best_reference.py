"""Which of a row's references scored best.

Reports store scores and not references' positions, so each reference is scored again, alone.
A member that would need a model or a judge for that notes the position in its details instead.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from rapidfuzz.fuzz import ratio

from refevals._errors import RefevalsError
from refevals.data.case import Case
from refevals.evaluators.catalogue import from_recipe
from refevals.scoring.member import Member, Result, attempt
from refevals.scoring.metric_member import MetricMember
from refevals.scoring.model_metric import ModelMetric
from refevals.scoring.registry import member_of

Recipe = dict[str, Any] | None

_SELECTORS = "output_key", "reference_key"  # A report's texts are selected already.
_COMPARED_CHARACTERS = 2_000
_LEAST_WEIGHT = 1e-6  # A metric without weight still settles a tie.


class BestReference:
    def __init__(self, recipes: Mapping[str, Recipe], weights: Mapping[str, float]) -> None:
        self._recipes = recipes
        self._weights = {name: weights.get(name, 1) or _LEAST_WEIGHT for name in recipes}

    @cached_property
    def _members(self) -> dict[str, Member]:
        return {name: made for name, each in self._recipes.items() if (made := _remake(name, each))}

    def first(self, case: Case, details: Mapping[str, Any]) -> list[str]:
        """The references of a row of texts, with the best moved to the front.

        That is the one with the highest weighted score, and among equals the most similar.
        """
        given = case.reference_outputs
        references: list[str] = [given] if isinstance(given, str) else list(given or ())
        if len(references) < 2 or case.outputs is None:
            return references
        merits = self._merits(case, references, details)
        output = case.outputs[:_COMPARED_CHARACTERS]
        best = max(
            range(len(references)),
            key=lambda at: (merits[at], ratio(output, references[at][:_COMPARED_CHARACTERS])),
        )
        return [references.pop(best), *references]

    def _merits(
        self, case: Case, references: Sequence[str], details: Mapping[str, Any]
    ) -> list[float]:
        merits = [0.0] * len(references)
        for name, weight in self._weights.items():
            noted = details.get(name)
            if member := self._members.get(name):
                for at, reference in enumerate(references):
                    result = attempt(member, case._replace(reference_outputs=reference))
                    if isinstance(result, Result):
                        merits[at] += weight * member.spec.goodness(result.score)
            elif isinstance(noted, dict) and noted.get("reference") in range(len(references)):
                merits[int(noted["reference"])] += weight
        return merits


def _remake(name: str, recipe: Recipe) -> Member | None:
    """None unless it runs without a model: showing a report must not load or call one."""
    if not recipe or recipe["options"].get("model"):
        return None
    options = {key: value for key, value in recipe["options"].items() if key not in _SELECTORS}
    # A report from a later release, or from a machine with more extras, must still be shown.
    with suppress(RefevalsError, TypeError):
        member = member_of(from_recipe(name, recipe | {"options": options}, ""))
        if isinstance(member, MetricMember) and not isinstance(member.metric, ModelMetric):
            return member
    return None
