"""Fitting a member's results to the texts that a report stores.

A report stores one text for each row, but members may read the row differently. A position in a
member's text is moved to the stored one, or left out if its place there is not certain.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from refevals.data.reading import Reading
from refevals.data.table import Table
from refevals.data.transcript import answers_that_differ
from refevals.scoring.column import Column
from refevals.scoring.metric import Measurement

Span = tuple[int, int]
_Move = Callable[[Sequence[int]], Span | None]


def as_stored(
    column: Column, table: Table, own: Reading | None, shown: Reading, stored: Table
) -> Column:
    """`own` is the member's reading of `table`, and `shown` the one that gave `stored`."""
    if own is None or own == shown:
        return column
    if own.with_citations() != shown:
        column = replace(column, answers=answers_that_differ(table, own, stored) | column.answers)
    with_facts = {row for row, details in column.details.items() if _has_facts(details)}
    if not (column.spans or column.references or with_facts):
        return column
    batch = table.read(own)
    spans, details = dict(column.spans), dict(column.details)
    for row in with_facts | spans.keys():
        given, text = batch.outputs[row], stored.outputs[row]
        if given == text:
            continue
        move = _mover(given, text, own, shown)
        if row in spans and (moved := move(spans.pop(row))):
            spans[row] = moved
        if row in with_facts:
            details[row] = _with_facts_moved(details[row], move)
    references = {
        row: at
        for row, at in column.references.items()
        if own.reference_key == shown.reference_key
        and isinstance(texts := stored.references[row], list)
        and len(texts) == len(batch.pair(row).references)
    }
    return replace(column, spans=spans, details=details, references=references)


def without_positions(measurement: Measurement) -> Measurement:
    """For a measurement of other values than the row's."""
    details = measurement.details
    if _has_facts(details):
        details = _with_facts_moved(details, lambda span: None)
    return measurement._replace(details=details, span=None, reference=None)


def _has_facts(details: Any) -> bool:
    facts = details.get("facts") if isinstance(details, dict) else None
    return isinstance(facts, list) and all(isinstance(fact, dict) for fact in facts)


def _with_facts_moved(details: dict[str, Any], move: _Move) -> dict[str, Any]:
    def moved(span: Sequence[int] | None) -> list[int] | None:
        return list(found) if span and (found := move(span)) else None

    facts = [fact | {"span": moved(fact.get("span"))} for fact in details["facts"]]
    extra = list(filter(None, map(moved, details.get("extra", ()))))
    return details | {"facts": facts} | ({"extra": extra} if "extra" in details else {})


def _mover(given: Any, text: str | None, own: Reading, shown: Reading) -> _Move:
    """From positions in the text that a member was given to those in the stored text."""
    if isinstance(given, str) and text and own.output_key == shown.output_key:
        if own.with_citations() == shown or _contains(shown, own):
            return _into_whole(given, text)
        if _contains(own, shown) and (start := _only_place(text, given)) is not None:
            end = start + len(text)
            return lambda span: (
                (span[0] - start, span[1] - start) if start <= span[0] <= span[1] <= end else None
            )
    return lambda span: None


def _contains(wide: Reading, narrow: Reading) -> bool:
    """Whether what one reading gives is sure to be cut from what the other gives."""
    widths = "final", "reply", "raw"
    return wide.output_pattern is None and widths.index(wide.read) >= widths.index(narrow.read)


def _only_place(part: str, whole: str) -> int | None:
    start = whole.find(part)
    return start if start >= 0 and start == whole.rfind(part) else None


def _into_whole(part: str, whole: str) -> _Move:
    """`part` is `whole` with pieces left out, at its ends or, like citations, inside."""
    if (start := _only_place(part, whole)) is not None:
        return lambda span: (span[0] + start, span[1] + start)
    earliest = _earliest_places(part, whole)
    latest = [len(whole) - 1 - at for at in reversed(_earliest_places(part[::-1], whole[::-1]))]

    def move(span: Sequence[int]) -> Span | None:
        first, last = span[0], span[1] - 1
        if not 0 <= first <= last < len(earliest):
            return None
        is_certain = earliest[first] == latest[first] and earliest[last] == latest[last]
        return (earliest[first], earliest[last] + 1) if is_certain else None

    return move


def _earliest_places(part: str, whole: str) -> list[int]:
    """The first place in `whole` at which each character can stand. Empty if one has none."""
    places, at = [], -1
    for character in part:
        if (at := whole.find(character, at + 1)) < 0:
            return []
        places.append(at)
    return places
