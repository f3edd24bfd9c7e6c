"""How far a figure could move if the rows with errors had the best or the worst scores.

A row with an error has no counts, so a corpus score is taken to move as the rows' mean does.
"""

import numpy as np

from refevals.report.statistics.estimate import members_of_score
from refevals.scoring.average import WEIGHTED_AVERAGE, average_of_means
from refevals.scoring.column import Column, Columns


def score_bounds(columns: Columns, name: str) -> list[float]:
    """The two extremes of a score that exists."""
    if name == WEIGHTED_AVERAGE:
        extremes = (with_errors_scored(columns, name, best) for best in (False, True))
        return [average_of_means(each) or 0.0 for each in extremes]
    column = columns[name]
    score, share = column.corpus_score or 0.0, len(column.errors) / len(column)
    return [score + share * (end - score) for end in (column.spec.worst, column.spec.best)]


def with_errors_scored(columns: Columns, name: str, best: bool) -> Columns:
    """The members behind a score, with the best or the worst score in the place of each error."""
    filled = {}
    for member, column in members_of_score(columns, name).items():
        scores = np.nan_to_num(column.scores, nan=column.spec.best if best else column.spec.worst)
        filled[member] = Column(column.spec.as_mean(), scores[:, None], weight=column.weight)
    return filled
