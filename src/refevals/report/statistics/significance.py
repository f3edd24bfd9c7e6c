"""Paired randomisation tests, and Holm's correction for making several of them."""

from collections.abc import Sequence
from copy import deepcopy

import numpy as np

from refevals.report.statistics.draws import SLAB, Tosses, sums_by, toss_for
from refevals.report.statistics.estimate import Estimate
from refevals.scoring.formulas import Floats

SIGNIFICANCE = 0.05
TIE = 1e-12
"""Scores that are closer than this differ only by rounding."""
FEWEST_EXAMPLES = 6
"""Five examples can be swapped in 32 ways, so p is at least 2/32, which is never significant."""
_TRIALS = 20_000
_MOST_DEALS = 5_000
# With more examples that vary, chance evens out, and swapping alone is accurate.
_MOST_DEALT_EXAMPLES = 2_000


def p_value(baseline: Estimate, candidate: Estimate, trials: int = _TRIALS) -> float:
    """How often chance alone gives so large a difference, in either direction.

    Swapping the two systems' results on random examples assumes that equal systems win as often
    as they lose. That fails if one has more repeats: a single run is usually perfect where the
    mean of ten is a little short of it. Then a second test deals each example's rows out anew,
    and the larger p-value counts.
    """
    # Ties count, or two identical systems would differ significantly.
    observed = abs(candidate.balanced_value - baseline.balanced_value) - TIE
    changes = baseline.means - candidate.means
    units, tosses = toss_for(changes[changes.any(axis=1)], trials)
    differences = _swaps(baseline, candidate, units, tosses)
    swapped = (tosses.count(np.abs(differences) >= observed) + 1) / (trials + 1)
    if np.array_equal(baseline.repeats, candidate.repeats):
        return swapped
    deals = _deals(baseline, candidate, min(trials, _MOST_DEALS), deepcopy(tosses.random))
    if deals is None:
        return swapped
    differences = candidate.score_means(deals[1]) - baseline.score_means(deals[0])
    return max(swapped, float(np.sum(np.abs(differences) >= observed) + 1) / (len(differences) + 1))


def _swaps(baseline: Estimate, candidate: Estimate, units: Floats, tosses: Tosses) -> Floats:
    """The difference in each trial, after each coin says whether to move its unit across."""
    before, after = baseline.means.sum(axis=0), candidate.means.sum(axis=0)
    fixed = list(baseline.denominators or ())
    if fixed and not units[:, fixed].any():
        # Each swap then moves the difference by a set amount, whatever the other coins say.
        moved = units.copy()
        moved[:, fixed] = before[fixed]
        effects = candidate.score_means(moved) + baseline.score_means(moved)
        return candidate.balanced_value - baseline.balanced_value + tosses.sums(effects)
    return np.concatenate(
        [
            candidate.score_means(after + shift) - baseline.score_means(before - shift)
            for shift in tosses.totals(units)
        ]
    )


def _deals(
    baseline: Estimate, candidate: Estimate, trials: int, random: np.random.Generator
) -> tuple[Floats, Floats] | None:
    """Each side's totals in each trial, after each example's rows are pooled and dealt again."""
    examples = np.concatenate([baseline.examples, candidate.examples])
    rows = np.concatenate([baseline.statistics, candidate.statistics])
    # Sorting by value too makes the result independent of the order of the repeats.
    order = np.lexsort([*rows.T, examples])
    examples, rows = examples[order], rows[order]
    sizes = baseline.repeats + candidate.repeats
    starts = np.cumsum(sizes) - sizes
    varies = (rows[starts] != rows[starts + sizes - 1]).any(axis=1)
    if varies.sum() > _MOST_DEALT_EXAMPLES:
        return None

    # The baseline keeps whatever is not dealt to the candidate.
    pooled = sums_by(examples, rows)[varies] / baseline.repeats[varies, None]
    settled = baseline.means[~varies].sum(axis=0)
    before, after = (
        np.tile(settled + pooled.sum(axis=0), (trials, 1)),
        np.tile(settled, (trials, 1)),
    )
    shapes = np.column_stack([baseline.repeats, candidate.repeats])
    for kept, dealt in np.unique(shapes[varies], axis=0):
        alike = varies & (shapes == (kept, dealt)).all(axis=1)
        own_rows, hand = rows[alike[examples]], np.repeat([0.0, 1.0], [kept, dealt])
        for start in range(0, trials, SLAB):
            hands = random.permuted(np.tile(hand, (SLAB, alike.sum(), 1)), axis=2)
            totals = hands.reshape(SLAB, -1) @ own_rows
            before[start : start + SLAB] -= totals / kept
            after[start : start + SLAB] += totals / dealt
    return before, after


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted so that the chance of any false alarm among them is that of a single test."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return list(np.minimum(adjusted, 1).tolist())
