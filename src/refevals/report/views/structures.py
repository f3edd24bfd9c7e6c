"""JSON laid out over lines, with the places of chosen values in it."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from refevals.report.views.listing import Marked, Span

Place = Sequence[str | int]
"""The keys and list positions that lead to a value. With none, it is the whole."""

_INDENT = "  "
_WIDEST_LINE = 44
_DEEPEST = 30
_CALL = "name", "args"  # Keys are stored in alphabetical order, but a call reads better in this.


class _Number(str):
    """As it was written, since 1.10 must not be shown as 1.1."""


def parsed(text: str | None) -> Any:
    """The list or dict that the whole text spells, or None."""
    if not text or not text.lstrip().startswith(("{", "[")):
        return None
    try:
        return json.loads(text, parse_float=_Number, parse_int=_Number)
    except (ValueError, RecursionError):
        return None


def laid_out(value: Any, places: Iterable[Place] = ()) -> Marked:
    layout = _Layout({tuple(place) for place in places})
    layout.add(value, (), "")
    return Marked("".join(layout.parts), layout.spans)


class _Layout:
    def __init__(self, places: set[tuple[str | int, ...]]) -> None:
        self._places, self._length = places, 0
        self.parts: list[str] = []
        self.spans: list[Span] = []

    def add(self, value: Any, place: tuple[str | int, ...], key: str) -> None:
        start = self._length
        self._write(key)
        if len(place) > _DEEPEST and isinstance(value, dict | list):
            self._write("…")
        elif isinstance(value, dict):
            keys = _CALL if value.keys() == set(_CALL) else value
            self._add_items(
                "{}", [(each, f"{_spelt(each)}: ", value[each]) for each in keys], place
            )
        elif isinstance(value, list):
            self._add_items("[]", [(at, "", item) for at, item in enumerate(value)], place)
        else:
            self._write(_spelt(value))
        if place in self._places:
            self.spans.append((start, self._length))

    def _add_items(
        self, brackets: str, items: list[tuple[Any, str, Any]], place: tuple[str | int, ...]
    ) -> None:
        """A few plain values share a line."""
        is_flat = not any(isinstance(item, dict | list) and item for *_, item in items)
        widths = (len(key) + len(_spelt(item)) + 2 for _, key, item in items)
        outer = "" if is_flat and sum(widths) <= _WIDEST_LINE else "\n" + _INDENT * len(place)
        inner = outer and outer + _INDENT
        self._write(brackets[0])
        for at, (step, key, item) in enumerate(items):
            self._write(f",{inner or ' '}" if at else inner)
            self.add(item, (*place, step), key)
        self._write(outer + brackets[1])

    def _write(self, text: str) -> None:
        self.parts.append(text)
        self._length += len(text)


def _spelt(value: Any) -> str:
    return value if isinstance(value, _Number) else json.dumps(value, ensure_ascii=False)
