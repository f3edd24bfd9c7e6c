"""Intervals for scores that say yes or no.

A bootstrap cannot draw a failure that the data lack, so near 0 and 1 its intervals are too narrow.
"""

import math

import numpy as np

from refevals.scoring.formulas import Floats

Interval = tuple[float, float]

_Z = 1.959963984540054  # 95% of a normal distribution is within this many deviations of its mean.
# The lowest Poisson means under which at least 0, 1, 2 and 3 events have a chance of 5%.
_RARE_EVENT_BOUNDS = 0.0, 0.0513, 0.3554, 0.8177


def share_interval(share: float, passes: Floats, rows: Floats) -> Interval:
    """Wilson's 95% interval around a share, from each example's passes and rows."""
    size = _effective_size(passes, rows)
    return _lower_bound(share, size), 1 - _lower_bound(1 - share, size)


def _effective_size(passes: Floats, rows: Floats) -> float:
    """How many independent rows would give as exact a share. Without repeats, all of them.

    Two imagined examples are added, one that always passes and one that never does. Otherwise a
    few stray failures would be taken as proof that no example fails every time.
    """
    examples, repeats = len(rows), rows.mean()
    passes, rows = np.append(passes, [repeats, 0]), np.append(rows, [repeats, repeats])
    share = passes.sum() / rows.sum()
    variance = np.mean((passes - share * rows) ** 2) / repeats**2
    return float(examples * share * (1 - share) / variance)


def _lower_bound(share: float, size: float) -> float:
    events = round(share * size, 9)
    reach = _Z * math.sqrt(max(events * (1 - share), 0) + _Z**2 / 4)
    bound = (events + _Z**2 / 2 - reach) / (size + _Z**2)
    if events <= len(_RARE_EVENT_BOUNDS) - 1:  # Here Wilson's bound alone can cover under 90%.
        rare = np.interp(events, range(len(_RARE_EVENT_BOUNDS)), _RARE_EVENT_BOUNDS)
        bound = min(bound, float(rare) / size)
    return max(bound, 0.0)


def change_interval(changes: Floats) -> Interval:
    """A 95% interval around the mean of the examples' changes, each from -1 to 1.

    It is the normal interval after adding one imagined win and one imagined loss.
    """
    padded = np.concatenate([changes, [1, -1]])
    count = len(padded)
    mean = float(padded.sum()) / count
    reach = _Z * math.sqrt(((padded - mean) ** 2).sum() / count) / math.sqrt(count)
    return max(mean - reach, -1.0), min(mean + reach, 1.0)
