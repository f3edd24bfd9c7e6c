"""Finding partners for the items of two lists that may be in any order."""

import marshal
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from refevals.metrics.likeness import Likeness
from refevals.metrics.pairing_limit import PairingLimit
from refevals.text.assignment import Matrix, pair_for_most_credit

_CELLS_PER_STEP = 400
_SAMPLE = 500
"""So many pairs beyond the chosen ones show how long a round of pairing will take."""
_SMALL_MATRIX = 64


class Compared(Protocol):
    @property
    def credit(self) -> float: ...
    @property
    def is_equal(self) -> bool: ...
    @property
    def steps(self) -> int: ...


_Compared = TypeVar("_Compared", bound=Compared)


class ItemPairs(Generic[_Compared]):
    """Each method pairs some more of the items that are left. Items are known by position."""

    def __init__(
        self,
        sides: tuple[Sequence[Any], Sequence[Any]],
        path: str,
        compare: Callable[[int, int], _Compared],
        likeness: Likeness,
        limit: PairingLimit,
    ) -> None:
        self._sides, self._path, self._compare = sides, path, compare
        self._likeness, self._limit = likeness, limit
        self.compared: dict[tuple[int, int], _Compared] = {}
        """The pairs that were tried, chosen or not."""
        self.partners: dict[int, int] = {}
        """For each of the reference's items that has one, the output's."""
        self.ours, self.theirs = list(range(len(sides[0]))), list(range(len(sides[1])))

    def pair_identical(self) -> None:
        """Most items are written alike on both sides, and need not be read."""
        ours, theirs = self._sides
        waiting: dict[Hashable, list[int]] = {}
        for j in reversed(self.theirs):
            waiting.setdefault(_spelling(theirs[j]), []).append(j)
        self.take([(i, same.pop()) for i in self.ours if (same := waiting.get(_spelling(ours[i])))])

    def pair_if_clear(self) -> bool:
        """Pair a few records, if each is most like one of its own. That is usual, and quick."""
        ours, theirs = self._sides
        if len(self.ours) * len(self.theirs) > _SMALL_MATRIX:
            return False
        if not all(type(ours[i]) is dict and ours[i] for i in self.ours):
            return False
        if len(self.ours) == len(self.theirs) == 1 and type(theirs[self.theirs[0]]) is dict:
            self.take([(self.ours[0], self.theirs[0])])
            return True
        rivals = [self._features(theirs[j]) for j in self.theirs]
        favourites: dict[int, int] = {}
        for i in self.ours:
            features = self._features(ours[i])
            shared = [len(features & each) for each in rivals]
            most = max(shared)
            j = self.theirs[shared.index(most)]
            if not most or shared.count(most) > 1 or j in favourites:
                return False
            if self.comparison(i, j).credit < most:
                return False
            favourites[j] = i
        self.take((i, j) for j, i in favourites.items())
        return True

    def pair_equal(self) -> None:
        """As many as possible of the items that match in full."""
        pairs = []
        for ours, theirs in self._by_form().values():
            found = list(zip(ours, theirs, strict=False))
            if not all(self.comparison(*pair).is_equal for pair in found):
                self._limit.check_lengths(len(ours), len(theirs), self._path)
                bounds = np.ones((len(ours), len(theirs)))
                found = self._assign(ours, theirs, bounds, lambda compared: compared.is_equal)
            pairs += [pair for pair in found if self.comparison(*pair).is_equal]
        self.take(pairs)

    def pair_alike(self, may_match: Callable[[Any], bool] = lambda item: True) -> None:
        """For the most credit. `may_match` tells the items that can earn a part of it."""
        ours = [i for i in self.ours if may_match(self._sides[0][i])]
        theirs = [j for j in self.theirs if may_match(self._sides[1][j])]
        if len(ours) == len(theirs) == 1:
            self.take([(ours[0], theirs[0])])
        elif ours and theirs:
            self._limit.check_lengths(len(ours), len(theirs), self._path)
            bounds = self._bounds(ours, theirs)
            self.take(self._assign(ours, theirs, bounds, lambda compared: compared.credit))

    def sort(self) -> None:
        """Equally good pairings are then settled alike, however the lists were shuffled."""
        self._by_form()

    def comparison(self, i: int, j: int) -> _Compared:
        if (i, j) not in self.compared:
            self.compared[i, j] = compared = self._compare(i, j)
            self._limit.spend(compared.steps)
        return self.compared[i, j]

    def take(self, pairs: Iterable[tuple[int, int]]) -> None:
        if found := {j: i for i, j in pairs}:
            self.partners |= found
            taken = set(found.values())
            self.ours = [i for i in self.ours if i not in taken]
            self.theirs = [j for j in self.theirs if j not in found]

    def _by_form(self) -> dict[str, tuple[list[int], list[int]]]:
        groups: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        if self.ours and self.theirs:
            for side, left in enumerate((self.ours, self.theirs)):
                forms = {at: self._likeness.form(self._sides[side][at], self._path) for at in left}
                left.sort(key=forms.__getitem__)
                for at in left:
                    groups[forms[at]][side].append(at)
        return {form: group for form, group in groups.items() if all(group)}

    def _assign(
        self, ours: list[int], theirs: list[int], bounds: Matrix, by: Callable[[_Compared], float]
    ) -> list[tuple[int, int]]:
        limit, steps_before, pairs_before = self._limit, 0, 0

        def watch(share: float) -> None:
            nonlocal steps_before, pairs_before
            if not share:
                limit.spend(1 + bounds.size // _CELLS_PER_STEP)
                steps_before, pairs_before = limit.spent, len(self.compared)
            elif len(self.compared) - pairs_before >= min(bounds.shape) + _SAMPLE:
                limit.foresee((limit.spent - steps_before) * (1 / share - 1))

        cells = pair_for_most_credit(
            bounds, lambda row, column: by(self.comparison(ours[row], theirs[column])), watch
        )
        return [(ours[row], theirs[column]) for row, column in cells]

    def _bounds(self, ours: list[int], theirs: list[int]) -> Matrix:
        """The most leaves that each pair of items can match: those that the two have in common."""
        left, right = (
            [self._features(side[at]) for at in positions]
            for side, positions in zip(self._sides, (ours, theirs), strict=True)
        )
        if len(left) * len(right) <= _SMALL_MATRIX:
            return np.array([[len(our & their) for their in right] for our in left], float)
        holders: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, items in enumerate((left, right)):
            for at, features in enumerate(items):
                for feature in features:
                    holders[feature][side].append(at)
        shared = [each for each in holders.values() if all(each)]
        self._limit.spend(
            sum(len(rows) * len(columns) for rows, columns in shared) // _CELLS_PER_STEP
        )
        bounds = np.zeros((len(left), len(right)))
        for rows, columns in shared:
            bounds[np.array(rows)[:, None], columns] += 1
        return bounds

    def _features(self, item: Any) -> set[Hashable]:
        """A feature that comes again is numbered, so that it counts again."""
        features = self._likeness.features(item, self._path)
        distinct: set[Hashable] = set(features)
        if len(distinct) < len(features):
            counts = Counter(features).items()
            distinct.update((each, again) for each, count in counts for again in range(1, count))
        return distinct


def _spelling(item: Any) -> Hashable:
    """As `repr`, but several times as fast. Later versions of marshal note shared objects too."""
    try:
        return marshal.dumps(item, 2)
    except ValueError:  # A user's own kind of number.
        return repr(item)
