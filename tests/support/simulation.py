"""Experiments whose true accuracy is known, to check intervals and p-values against."""

from typing import NamedTuple

import numpy as np

from refevals.report.statistics.estimate import Estimate
from refevals.report.statistics.significance import p_value

# A randomisation test keeps its level with any number of trials. Fewer only make it coarser.
_TRIALS = 250


class Design(NamedTuple):
    repeats: tuple
    """The baseline's and the candidate's. A range gives each example its own number."""
    correlation: float = 0.5
    """Between two repeats of an example."""
    same_examples_are_hard: bool = True


DESIGNS = {
    "no repeats": Design((1, 1)),
    "3 repeats": Design((3, 3)),
    "5 independent repeats": Design((5, 5), correlation=0.001),
    "5 identical repeats": Design((5, 5), correlation=0.999, same_examples_are_hard=False),
    "1 against 5 repeats": Design((1, 5), correlation=0.1),
    "1 to 4 repeats of each example": Design((range(1, 5),) * 2, same_examples_are_hard=False),
}


def draw(design, accuracies, size, random):
    """For each of two systems: whether each row passed, and the row's example."""
    spread = 1 / design.correlation - 1
    chances = [random.beta(spread * each, spread * (1 - each), size) for each in accuracies]
    if design.same_examples_are_hard:
        chances[1] = chances[0] * accuracies[1] / accuracies[0]
    for repeats, chance in zip(design.repeats, chances, strict=True):
        counts = random.choice(repeats, size) if isinstance(repeats, range) else repeats
        examples = np.repeat(np.arange(size), counts)
        yield random.random(len(examples)) < chance[examples], examples


def simulate(design, accuracy, size, runs):
    """The shares of covered scores, of covered differences, and of false alarms."""
    random, outcomes = np.random.default_rng([size, round(accuracy * 1000)]), []

    def estimates(*accuracies):
        return [Estimate.of_share(*side) for side in draw(design, accuracies, size, random)]

    for _ in range(runs):
        baseline, worse = estimates(accuracy, accuracy - 0.05)
        low, high = baseline.interval()
        least, most = worse.interval_of_change(baseline)
        alarm = p_value(*estimates(accuracy, accuracy), trials=_TRIALS) < 0.05
        outcomes.append((low <= accuracy <= high, least <= -0.05 <= most, alarm))
    return np.mean(outcomes, axis=0).tolist()
