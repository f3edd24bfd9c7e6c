"""Comparing two plain structures leaf by leaf, so that as many leaves as possible match."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from refevals.metrics.faults import Fault, Position
from refevals.metrics.item_pairs import ItemPairs
from refevals.metrics.likeness import SCALARS, Likeness, has_leaves
from refevals.metrics.pairing_limit import PairingLimit

_CALL_KEYS = frozenset({"name", "args", "arguments", "id", "type"})


@dataclass(slots=True)
class Alignment:
    right: list[str] = field(default_factory=list)
    """The path of each leaf that matches."""
    faults: list[Fault] = field(default_factory=list)

    @property
    def credit(self) -> float:
        return len(self.right) + math.fsum([fault.credit for fault in self.faults])

    @property
    def is_equal(self) -> bool:
        return not self.faults

    @property
    def steps(self) -> int:
        return len(self.right) + len(self.faults)


class Aligner:
    """Works on one row."""

    def __init__(self, likeness: Likeness, limit: PairingLimit) -> None:
        self._likeness, self._limit = likeness, limit

    def align(self, output: Any, reference: Any, path: str = "") -> Alignment:
        return self._align(output, reference, path, (), ())

    def whole_items(self, ours: Sequence[Any], theirs: Sequence[Any]) -> ItemPairs[Alignment]:
        """For items that stand alone, as calls do: a fault's position starts at its item."""

        def compare(i: int, j: int) -> Alignment:
            return self.align(ours[i], theirs[j])

        return ItemPairs((ours, theirs), "", compare, self._likeness, self._limit)

    def _align(self, ours: Any, theirs: Any, path: str, at: Position, to: Position) -> Alignment:
        found = Alignment()
        self._add(found, ours, theirs, path, at, to)
        return found

    def _add(
        self, found: Alignment, ours: Any, theirs: Any, path: str, at: Position, to: Position
    ) -> None:
        """`at` is the position of the output's value, and `to` that of the reference's."""
        likeness, kinds = self._likeness, (type(ours), type(theirs))
        credit: float = 0
        if likeness.graders and likeness.is_graded(path, ours, theirs):
            ours, theirs = (each if has_leaves(each) else None for each in (ours, theirs))
            if ours is not None and theirs is not None:
                credit = likeness.graders[path].grade(ours, theirs)
        elif dict in kinds or list in kinds:
            if kinds[0] is not kinds[1] and ours is not None and theirs is not None:
                self._add_apart(found, ours, theirs, path, at, to)
            elif dict in kinds:
                self._add_fields(found, ours or {}, theirs or {}, path, at, to)
            else:
                self._add_items(found, ours or [], theirs or [], path, at, to)
            return
        elif ours is not None and theirs is not None:
            credit = int(
                (kinds[0] is kinds[1] and ours == theirs) or likeness.leaf.same(ours, theirs)
            )
        if credit == 1:
            found.right.append(path)
        elif ours is not None or theirs is not None:
            places = None if ours is None else at, None if theirs is None else to
            found.faults.append(Fault(path, *places, ours, theirs, credit))

    def _add_apart(
        self, found: Alignment, ours: Any, theirs: Any, path: str, at: Position, to: Position
    ) -> None:
        self._add(found, None, theirs, path, at, to)
        self._add(found, ours, None, path, at, to)

    def _add_fields(
        self,
        found: Alignment,
        ours: dict[str, Any],
        theirs: dict[str, Any],
        path: str,
        at: Position,
        to: Position,
    ) -> None:
        prefix, graders = f"{path}." if path else "", self._likeness.graders
        same = self._likeness.leaf.same
        calls_differ = "name" in theirs and self._are_calls_of_two_tools(ours, theirs, prefix)
        for key in theirs | ours:
            our: Any = ours.get(key)
            their: Any = theirs.get(key)
            inner = prefix + key
            if calls_differ and key in ("args", "arguments"):
                self._add_apart(found, our, their, inner, (*at, key), (*to, key))
            elif type(our) is type(their) in SCALARS and inner not in graders:
                # Most leaves end here, at little cost.
                if our == their or same(our, their):
                    found.right.append(inner)
                else:
                    found.faults.append(Fault(inner, (*at, key), (*to, key), our, their))
            else:
                self._add(found, our, their, inner, (*at, key), (*to, key))

    def _are_calls_of_two_tools(
        self, ours: dict[str, Any], theirs: dict[str, Any], prefix: str
    ) -> bool:
        """Arguments earn nothing under the wrong tool's name."""
        if not theirs.keys() <= _CALL_KEYS or list in map(type, theirs.values()):
            return False
        if "args" not in theirs and "arguments" not in theirs:
            return False
        return not self.align(ours.get("name"), theirs["name"], f"{prefix}name").credit

    def _add_items(
        self,
        found: Alignment,
        ours: list[Any],
        theirs: list[Any],
        path: str,
        at: Position,
        to: Position,
    ) -> None:
        if not ours or not theirs or self._likeness.is_ordered(path):
            for n, (our, their) in enumerate(zip_longest(ours, theirs)):
                self._add(found, our, their, path, (*at, n), (*to, n))
            return
        if ours == theirs and {*map(type, ours)} == {str} and not self._likeness.graders:
            found.right += [path] * len(ours)
            return
        pairs = self._pair(
            ours,
            theirs,
            path,
            lambda i, j: self._align(ours[i], theirs[j], path, (*at, i), (*to, j)),
        )
        for j, their in enumerate(theirs):
            if (i := pairs.partners.get(j)) is None:
                self._add(found, None, their, path, at, (*to, j))
            elif compared := pairs.compared.get((i, j)):
                found.right += compared.right
                found.faults += compared.faults
            else:
                self._add(found, ours[i], their, path, (*at, i), (*to, j))
        for i in sorted(pairs.ours):
            self._add(found, ours[i], None, path, (*at, i), to)

    def _pair(
        self,
        ours: list[Any],
        theirs: list[Any],
        path: str,
        compare: Callable[[int, int], Alignment],
    ) -> ItemPairs[Alignment]:
        likeness = self._likeness
        pairs = ItemPairs((ours, theirs), path, compare, likeness, self._limit)
        if likeness.graders and likeness.grades_inside(path):
            pairs.sort()  # With partial credit, pairing equal items first could cost some.
            pairs.pair_alike(has_leaves if path in likeness.graders else _has_parts)
            return pairs
        pairs.pair_identical()
        if pairs.ours and pairs.theirs and not pairs.pair_if_clear():
            pairs.pair_equal()
            pairs.pair_alike(_has_parts)
        return pairs


def _has_parts(item: Any) -> bool:
    """A scalar that has no equal needs no partner."""
    return type(item) in (dict, list) and bool(item)
