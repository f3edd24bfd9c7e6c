"""Where two structures differ: what comments say, reports store and pages mark."""

from collections.abc import Iterable, Mapping, Sequence
from math import inf
from typing import Any, Literal, NamedTuple

from refevals.data.transcript import shown_text
from refevals.scoring.explain import listing, quote

Position = tuple[str | int, ...]
"""The keys and list positions that lead to a value, as in ("items", 2, "sku")."""
FaultKind = Literal["wrong", "missing", "extra"]

_LONGEST_VALUE = 80
_LONGEST_PLACE = 100


class Fault(NamedTuple):
    """A side that lacks the value has None. Reports store these fields, in this order."""

    path: str
    output_at: Position | None
    reference_at: Position | None
    output: Any
    reference: Any
    credit: float = 0

    @property
    def kind(self) -> FaultKind:
        return "missing" if self.output is None else "extra" if self.reference is None else "wrong"

    @property
    def place(self) -> str:
        """The path with its list positions, as in items[2].sku."""
        steps = self.reference_at or self.output_at or ()
        spelt = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
        return spelt.removeprefix(".")[:_LONGEST_PLACE]

    @property
    def values(self) -> str:
        """Such as "4 for 5"."""
        sides = [shown(each) for each in (self.output, self.reference) if each is not None]
        return " for ".join(sides) + (f", credit {self.credit:.2f}" if self.credit else "")


def stored(faults: Iterable[Fault]) -> tuple[tuple[Any, ...], ...]:
    """As plain tuples, which the garbage collector skips. Lists would slow down a large run."""
    return tuple(
        (path, at, to, _storable(output), _storable(reference), credit)
        for path, at, to, output, reference, credit in faults
    )


def _storable(value: Any) -> Any:
    """JSON would hold infinity as null, which here means that there is no value."""
    return str(value) if value in (inf, -inf) else value


def shown(value: Any) -> str:
    if isinstance(value, str):
        return quote(value)
    text = shown_text(value)
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…"


def under_headings(groups: Mapping[str, Sequence[str]]) -> str:
    """Such as "Missing: 'Oslo'. Extra: 'Rome'." Empty groups are left out."""
    return " ".join(f"{heading}: {listing(items)}." for heading, items in groups.items() if items)
