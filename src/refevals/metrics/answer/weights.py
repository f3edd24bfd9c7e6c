"""The fitted numbers that turn a finding into a probability.

`python -m benchmarks.fit_answer_match` makes weights.json.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from refevals.metrics.answer.rules import Features, Finding, Rule


class Inference(NamedTuple):
    """What is weighed once an entailment model has read a row.

    The reply's length is left out: it helps on the set that is fitted on, and harms on others.
    """

    rules: float
    """The log-odds that the answer is right by the rules alone. The others are probabilities."""
    entailment: float
    contradiction: float


@dataclass(frozen=True)
class Weights:
    version: str
    rules: Mapping[str, float]
    """For each rule, how often the answer was right where it applied."""
    wording: Mapping[str, float]
    """A logistic regression on `Features`."""
    model: Mapping[str, float]
    """A logistic regression on `Inference`."""
    doubt: Sequence[float]
    """The two probabilities between which a row is doubtful."""

    def is_doubtful(self, finding: Finding, probability: float) -> bool:
        low, high = self.doubt
        return finding.doubt is not None or low < probability < high

    def probability(self, finding: Finding) -> float:
        if finding.rule is Rule.WORDING and finding.features:
            return _logistic(self.wording, finding.features)
        return self.rules[finding.rule.name.lower()]

    def with_model(self, inference: Inference) -> float:
        return _logistic(self.model, inference)


@cache
def shipped_weights() -> Weights:
    stored = json.loads(files("refevals.metrics.answer").joinpath("weights.json").read_bytes())
    return Weights(**{each.name: stored[each.name] for each in fields(Weights)})


def log_odds(probability: float) -> float:
    return math.log(probability / (1 - probability))


def _logistic(weights: Mapping[str, float], values: Features | Inference) -> float:
    total = sum(weights[name] * value for name, value in zip(values._fields, values, strict=True))
    return 1 / (1 + math.exp(-weights["bias"] - total))
