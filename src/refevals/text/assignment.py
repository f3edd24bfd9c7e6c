"""Pairing two lists one to one for the most credit: items, tool calls and facts."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]


def pair_for_most_credit(
    credits: Matrix | Sequence[Sequence[float]],
    exact: Callable[[int, int], float] | None = None,
    on_progress: Callable[[float], None] = lambda share: None,
) -> list[tuple[int, int]]:
    """The row and column of each pair, by row. Every item of the shorter list gets a partner.

    With `exact`, the credits are only upper bounds. It gives a pair's true credit, and is asked
    about a pair once at most. The pairs are chosen again until all of them reach their bounds.
    `on_progress` gets 0 as each such round begins, and then the share of it that is done.
    """
    matrix = np.array(credits, float)
    if not matrix.size:
        return []
    if exact is None:
        return _solve(matrix)
    known = matrix <= 0

    def falls_short(row: int, column: int) -> bool:
        bound, credit = matrix[row, column], exact(row, column)
        matrix[row, column], known[row, column] = credit, True
        return bool(credit < bound)

    while True:
        on_progress(0)
        chosen = _solve(matrix)
        short = [cell for cell in chosen if not known[cell] and falls_short(*cell)]
        if not short:
            return chosen
        # Trying the likely rivals of those pairs now spares a round for each of them.
        earned = np.zeros(matrix.shape[1])
        for row, column in chosen:
            earned[column] = matrix[row, column]
        rivals = [
            np.flatnonzero(matrix[row] > np.maximum(earned, matrix[row, column]))
            for row, column in short
        ]
        done, total = len(short), len(short) + sum(map(len, rivals))
        for (row, column), own_rivals in zip(short, rivals, strict=True):
            best = matrix[row, column]
            for rival in own_rivals.tolist():
                if matrix[row, rival] > best and not known[row, rival]:
                    falls_short(row, rival)
                    best = max(best, matrix[row, rival])
            on_progress((done := done + len(own_rivals)) / total)


def _solve(matrix: Matrix) -> list[tuple[int, int]]:
    favourites = matrix.argmax(axis=1).tolist()
    if len(set(favourites)) == len(favourites):  # No two rows compete, and scipy is slow to load.
        return list(enumerate(favourites))
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(matrix, maximize=True)
    return list(zip(rows.tolist(), columns.tolist(), strict=True))
