"""Keeping a row without an answer from beating an answer to the same example.

A crash has an error rate of 1, where a wordy answer may have 3. It adds no wrong words to corpus
BLEU and no wrong items to a pooled F1. Left as it is, crashing on hard examples would pay.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from refevals.report.side import Mask, Side
from refevals.report.statistics.estimate import Ints
from refevals.report.statistics.significance import TIE
from refevals.scoring.average import direction
from refevals.scoring.column import Column
from refevals.scoring.formulas import Floats


def unanswered_rows(column: Column) -> list[int]:
    """Crashes, and outputs in which no answer was found."""
    return [row for row, state in column.states.items() if not state.is_answered]


def charge_unanswered(sides: Sequence[Side], name: str) -> tuple[list[Side], int]:
    """Give such rows the statistics of their example's worst answer, and count those changed.

    The answer that is worst on its own need not be the worst for the corpus, so both are found.
    """
    failed = np.concatenate([np.isin(s.rows, unanswered_rows(s.columns[name])) for s in sides])
    if not failed.any():
        return list(sides), 0
    examples = np.concatenate([side.examples for side in sides])
    statistics = np.concatenate([side.columns[name].statistics[side.rows] for side in sides])
    scores = np.concatenate([side.scores(name) for side in sides])
    # The average side's corpus score, if it had each row once more.
    totals, rows = statistics.sum(axis=0) / len(sides), np.sum(~np.isnan(scores)) / len(sides)
    effects = sides[0].columns[name].spec.formula(totals + statistics, rows + 1)[0]
    effects = np.where(np.isnan(scores), np.nan, effects)

    sign = direction(sides[0].columns, name)
    alone, pooled = (_stand_ins(merit * sign, examples, failed) for merit in (scores, effects))
    ends = np.cumsum([len(side.rows) for side in sides])[:-1]
    charged = [
        replace(
            side,
            columns={**side.columns, name: _with(side, name, statistics[own_alone])},
            corpus_columns={**side.corpus_columns, name: _with(side, name, statistics[own_pooled])},
        )
        for side, own_alone, own_pooled in zip(
            sides, np.split(alone, ends), np.split(pooled, ends), strict=True
        )
    ]
    itself = np.arange(len(examples))
    return charged, int(np.sum((alone != itself) | (pooled != itself)))


def _stand_ins(merit: Floats, examples: Ints, failed: Mask) -> Ints:
    """For a failed row, its example's worst row if that is worse. For any other row, itself."""
    worst_first = np.lexsort([merit, examples])  # NaN sorts last.
    worst = worst_first[np.unique(examples[worst_first], return_index=True)[1]][examples]
    return np.where(failed & (merit[worst] < merit - TIE), worst, np.arange(len(merit)))


def _with(side: Side, name: str, statistics: Floats) -> Column:
    """The side's column, with other statistics for its shared rows."""
    whole = side.columns[name].statistics.copy()
    whole[side.rows] = statistics
    return replace(side.columns[name], statistics=whole)
