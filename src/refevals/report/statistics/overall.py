"""The score by which systems are ranked overall: the weighted average of their corpus scores.

A report's own weighted average is of the rows' means, with each row's error rate capped at 1. A
system can lead on that while it trails on every corpus score.
"""

from collections.abc import Mapping

import numpy as np

from refevals.report.side import Mask, Side
from refevals.report.statistics.estimate import Estimate, is_yes_or_no
from refevals.scoring.average import weighted_average
from refevals.scoring.formulas import Floats


def overall_estimate(side: Side, examples_by_metric: Mapping[str, Mask]) -> Estimate:
    """Each metric enters with the very score that it has on its own examples."""
    specs = {name: side.columns[name].spec for name in examples_by_metric}
    weights = {name: side.columns[name].weight for name in specs}
    parts = {name: side.estimate(name, examples_by_metric[name]) for name in specs}
    scored = np.array([side.scored_in(name, examples_by_metric[name]) for name in specs])
    kept = scored.any(axis=0)
    examples = np.unique(side.examples[kept], return_inverse=True)[1]
    repeats = np.bincount(examples)

    blocks = []
    for part, rows in zip(parts.values(), scored[:, kept], strict=True):
        # Where some of an example's repeats have an error, the others stand for them.
        stands_for = repeats[examples[rows]] / part.repeats[part.examples]
        blocks.append(np.zeros((len(examples), part.statistics.shape[1])))
        blocks[-1][rows] = part.statistics * stands_for[:, None]
    ends = np.cumsum([block.shape[1] for block in blocks])[:-1]

    def score(totals: Floats) -> Floats:
        goodness = {}
        for name, own in zip(parts, np.split(totals / repeats.mean(), ends, axis=1), strict=True):
            with np.errstate(invalid="ignore"):  # A sample may hold only a metric's errors.
                corpus = parts[name].score_means(own)
            goodness[name] = (corpus - specs[name].worst) / (specs[name].best - specs[name].worst)
        average: Floats = weighted_average(goodness, weights)
        return average

    tallies = None
    passes = np.nan_to_num([specs[name].goodness(side.scores(name)) for name in specs]) * scored
    if all(part.tallies is not None for part in parts.values()) and is_yes_or_no(passes):
        tallies = np.average([passes, scored], axis=1, weights=list(weights.values())).T[kept]
    return Estimate(np.hstack(blocks), examples, score, tallies)
