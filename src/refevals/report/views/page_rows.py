"""Which rows a page holds, and what its script needs to sort and select them."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any
from urllib.parse import quote

import numpy as np
from markupsafe import Markup

from refevals.report.views.listing import Line, Listing
from refevals.report.views.view import Selection, printable

_MOST_ROWS = 5_000
_MOST_CHARACTERS = 6_000_000
_MOST_READ = 30_000_000  # Of texts that are aligned, whether or not the page then has them whole.
_ROOM_FOR_TEXTS = 4_000_000
_LONGEST_FOLDS = 200_000, 20_000, 2_000


class Links:
    """The selections that a page's figures lead to, each under a name of its own."""

    def __init__(self) -> None:
        self.rows: dict[str, frozenset[int]] = {}

    def to(self, selection: Selection | None) -> str | None:
        """The address that shows its rows, if it has any."""
        if selection is None or not len(selection.rows):
            return None
        rows, first = frozenset(selection.rows), printable(selection.name)
        name, number = first, 1
        while self.rows.setdefault(name, rows) != rows:
            number += 1
            name = f"{first} ({number})"
        return f"#rows={quote(name, safe='')}"


def held_rows(
    listing: Listing, selections: Iterable[frozenset[int]], draw: Callable[[Line, int], Markup]
) -> dict[int, Markup]:
    """In the listing's order. `draw` is also told how long a folded text may be."""
    place = np.argsort(listing.order).tolist()
    lines, read = {}, 0
    for row in islice(_most_wanted(listing, selections, place), _MOST_ROWS):
        lines[row] = listing.line(row)
        if (read := read + sum(_lengths(lines[row]))) > _MOST_READ:
            break
    lengths = np.array([length for line in lines.values() for length in _lengths(line)])
    fitting = (most for most in _LONGEST_FOLDS if lengths[lengths <= most].sum() <= _ROOM_FOR_TEXTS)
    longest_fold = next(fitting, _LONGEST_FOLDS[-1])
    held, size = {}, 0
    for row, line in lines.items():
        held[row] = draw(line, longest_fold)
        if (size := size + len(held[row])) > _MOST_CHARACTERS:
            break
    return {row: held[row] for row in sorted(held, key=place.__getitem__)}


def _lengths(line: Line) -> list[int]:
    texts = [text for output in line.outputs for text in (output.text, output.whole)]
    return [len(text) for text in (*texts, line.question, *line.outputs[-1].references) if text]


def _most_wanted(
    listing: Listing, selections: Iterable[frozenset[int]], place: Sequence[int]
) -> Iterator[int]:
    """The first rows of each order, kind and selection in turn, so that each finds its worst."""
    seen: set[int] = set()

    def in_turn(queues: Iterable[Iterable[int]]) -> Iterator[int]:
        waiting = [(row for row in queue if row not in seen) for queue in queues]
        while waiting:
            turns = [(queue, next(queue, None)) for queue in waiting]
            waiting = [queue for queue, row in turns if row is not None]
            yield from (row for _, row in turns if row is not None)

    def worst_first(rows: Iterable[int]) -> Iterator[int]:
        yield from sorted(rows, key=place.__getitem__)

    orders = [each.worst_first(with_missing=False) for each in listing.measures.values()]
    general = in_turn([listing.order, *map(worst_first, listing.kinds.values()), *orders])
    selected = in_turn(map(worst_first, sorted(selections, key=len)))
    for row in chain(in_turn([general, selected]), listing.order):
        if row not in seen:
            seen.add(row)
            yield row


def script_data(listing: Listing, held: Sequence[int], links: Links, step: int) -> dict[str, Any]:
    """The script knows rows by their position on the page."""
    position = {row: at for at, row in enumerate(held)}
    kinds = {name: rows for name, rows in listing.kinds.items() if rows}

    def group(rows: frozenset[int] | set[int]) -> dict[str, Any]:
        return {
            "held": sorted(position[row] for row in rows if row in position),
            "total": len(rows),
            "ofKind": [len(rows & each) for each in kinds.values()],
        }

    return {
        "noun": listing.noun,
        "total": len(listing),
        "step": step,
        "directions": [measure.direction for measure in listing.measures.values()],
        "values": [
            [round(value, 6) if math.isfinite(value) else None for value in each[held].tolist()]
            for each, _ in listing.measures.values()
        ],
        "kinds": [(name, group(rows)) for name, rows in kinds.items()],
        "selections": [(name, group(rows)) for name, rows in links.rows.items()],
    }
