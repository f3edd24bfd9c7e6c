"""How far a figure could move if the rows with errors had the best or the worst scores.

A row with an error has no counts, so a corpus score is taken to move as the rows' mean does.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from refevals.report.difference import Contrast
from refevals.report.pairing import Pairing
from refevals.report.side import Side
from refevals.report.statistics.estimate import members_of_score
from refevals.scoring.average import WEIGHTED_AVERAGE, average_of_means
from refevals.scoring.column import Column, Columns


class Drop(NamedTuple):
    size: float
    """How much worse the candidate is. Negative where it is better."""
    p_value: float


def score_bounds(columns: Columns, name: str) -> list[float]:
    """The two extremes of a score that exists."""
    if name == WEIGHTED_AVERAGE:
        return [average_of_means(_filled(columns, name, best)) or 0.0 for best in (False, True)]
    column = columns[name]
    score, share = column.corpus_score or 0.0, len(column.errors) / len(column)
    return [score + share * (end - score) for end in (column.spec.worst, column.spec.best)]


def drop_bounds(pairing: Pairing, name: str, drop: Drop) -> Iterator[Drop]:
    """The drop if every error favoured the candidate, and if every one favoured the baseline.

    An example that neither side could score, as for a missing reference, favours neither.
    """
    unscored = [np.isnan(side.means(side.scores(name))) for side in pairing.sides]
    baseline, candidate = pairing.only(~np.all(unscored, axis=0)).sides
    if not any(np.isnan(side.scores(name)).any() for side in (baseline, candidate)):
        return
    known = Contrast(name, baseline, candidate)
    for favoured in True, False:
        sides = _imagined(baseline, name, not favoured), _imagined(candidate, name, favoured)
        imagined = Contrast(name, *sides)
        gain = (imagined.changes.mean() - np.nanmean(known.changes)) * known.direction
        yield Drop(drop.size - float(gain), imagined.difference.p_value)


def _imagined(side: Side, name: str, best: bool) -> Side:
    return replace(side, columns=_filled(side.columns, name, best), corpus_columns={})


def _filled(columns: Columns, name: str, best: bool) -> Columns:
    filled = {}
    for member, column in members_of_score(columns, name).items():
        scores = np.nan_to_num(column.scores, nan=column.spec.best if best else column.spec.worst)
        filled[member] = Column(column.spec.as_mean(), scores[:, None], weight=column.weight)
    return filled
