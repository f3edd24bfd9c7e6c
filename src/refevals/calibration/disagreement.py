"""A row on which a calibration and its label differ."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple


class _Mistake(NamedTuple):
    row: int
    label: bool
    probability: float
    prediction: str | None
    reference: str | list[str] | None


class Disagreement(_Mistake):
    """It unpacks as a tuple of five. Files of formats 1 and 2 hold only those."""

    question: str | None = None
    example_id: str | None = None
    scores: Mapping[str, float] = MappingProxyType({})
    """Each metric's."""

    @property
    def passed(self) -> bool:
        """The calibration's verdict."""
        return not self.label


def disagreement_of(
    question: str | None = None,
    example_id: str | None = None,
    scores: Mapping[str, float] | None = None,
    **mistake: Any,
) -> Disagreement:
    made = Disagreement(**mistake)
    made.question, made.example_id, made.scores = question, example_id, dict(scores or {})
    return made


def record_of(disagreement: Disagreement) -> dict[str, Any]:
    """What `disagreement_of` takes."""
    return disagreement._asdict() | vars(disagreement)
