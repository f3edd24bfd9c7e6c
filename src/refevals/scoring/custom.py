"""Metrics that users write. They get a base of their own, so that ours can go on changing."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any

import numpy as np

from refevals._errors import require
from refevals.data.case import Pair
from refevals.scoring.best_reference import BestReferenceMetric
from refevals.scoring.metric import Measurement
from refevals.scoring.options import UNSIGNED, Options, signed_options
from refevals.scoring.verdicts import checkpointed

_ROUNDING = 1e-9


@dataclass(frozen=True, kw_only=True)
class PairMetric(Options):
    """Base of a metric that compares one output with one reference.

    Subclass it as a frozen, keyword-only dataclass whose fields are the options. Set `name` and
    write `compare`. Set `best` and `worst` if the range is not 1 to 0. Empty texts, crashed
    targets and alternative references are dealt with for you.
    """

    def compare(self, output: str, reference: str) -> float:
        """Score two texts, neither of which is empty."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class CustomMetric(BestReferenceMetric):
    """Runs a user's PairMetric, and checks the scores that it gives."""

    theirs: PairMetric = field(metadata=UNSIGNED)

    @classmethod
    def around(cls, theirs: PairMetric) -> "CustomMetric":
        return cls(theirs=theirs, **{f.name: getattr(theirs, f.name) for f in fields(Options)})

    def __post_init__(self) -> None:
        for name in "name", "best", "worst":
            object.__setattr__(self, name, getattr(self.theirs, name))

    @property
    def is_checkpointed(self) -> bool:
        return True

    def settings(self) -> dict[str, Any]:
        return signed_options(self.theirs) | signed_options(self)

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        """Through the checkpoint, if there is one, since a user's metric may ask a model."""
        return checkpointed(pair, super().measure_pair)

    def compare(self, output: str, reference: str) -> Sequence[float]:
        if not (output and reference):
            return (self.best if output == reference else self.worst,)
        score: Any = self.theirs.compare(output, reference)
        score = score.item() if isinstance(score, np.generic) else score
        require(isinstance(score, Real), f"{self.name} must give a number, not {score!r:.80}.")
        low, high = sorted((self.worst, self.best))
        require(
            low - _ROUNDING <= score <= high + _ROUNDING,
            f"{self.name} gave {score}, outside its range of {self.worst} to {self.best}. "
            "Correct its compare method, or declare the range as `worst` and `best`.",
        )
        return (score,)
