"""Pairing two lists one to one for the most credit: items, tool calls and facts."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]


def pair_for_most_credit(
    credits: Matrix | Sequence[Sequence[float]], exact: Callable[[int, int], float] | None = None
) -> list[tuple[int, int]]:
    """The row and column of each pair, by row. Every item of the shorter list gets a partner.

    With `exact`, the credits are only upper bounds. It gives a pair's true credit, and is asked
    once at most, and only about pairs that could be the best.
    """
    matrix = np.array(credits, float)
    if not matrix.size:
        return []
    if exact is None:
        return _solve(matrix)
    known = matrix <= 0

    def falls_short(row: int, column: int) -> bool:
        if known[row, column]:
            return False
        bound, credit = matrix[row, column], exact(row, column)
        matrix[row, column], known[row, column] = credit, True
        return bool(credit < bound)

    while True:
        chosen, is_settled = _solve(matrix), True
        for row, column in chosen:
            if falls_short(row, column):
                is_settled = False
                # Trying the row's rivals now spares solving again for each of them.
                best = matrix[row, column]
                for rival in np.flatnonzero(matrix[row] > best).tolist():
                    if matrix[row, rival] > best and not known[row, rival]:
                        falls_short(row, rival)
                        best = max(best, matrix[row, rival])
        if is_settled:
            return chosen


def _solve(matrix: Matrix) -> list[tuple[int, int]]:
    favourites = matrix.argmax(axis=1).tolist()
    if len(set(favourites)) == len(favourites):  # No two rows compete, and scipy is slow to load.
        return list(enumerate(favourites))
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(matrix, maximize=True)
    return list(zip(rows.tolist(), columns.tolist(), strict=True))
