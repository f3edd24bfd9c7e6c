"""The tables of fact_f1: how many facts had each verdict, and which are most often missed."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from refevals.data.table import Table
from refevals.report.views.view import Grid, Section, Selection, shorten_apart
from refevals.scoring.column import Column

_VERDICTS = "stated", "missing", "contradicted"
_SHOWN_FACTS = 10
_LINKED_FACTS = 200
_LONGEST_FACT = 120

Details = Mapping[int, Mapping[str, Any]]


def fact_sections(name: str, table: Table, column: Column) -> list[Section]:
    """Other metrics have none."""
    if not column.spec.signature.startswith("fact_f1|"):
        return []
    details = {row: each for row, each in column.details.items() if row not in column.errors}
    if not details:
        return []
    missed = _most_missed(name, table, details)
    return [_totals(name, details), *([missed] if missed.grid.cells else [])]


def _totals(name: str, details: Details) -> Section:
    counts: dict[str, Counter[int]] = {kind: Counter() for kind in (*_VERDICTS, "extra")}
    for row, each in details.items():
        for fact in each["facts"]:
            counts[fact["verdict"]][row] += 1
        counts["extra"].update([row] * len(each.get("extra", ())))
    grid = Grid(
        ["verdict", "facts", "in rows"],
        [[kind, f"{rows.total():,}", f"{len(rows):,}"] for kind, rows in counts.items()],
        line_rows=[Selection(f"{name}: {kind}", rows) for kind, rows in counts.items()],
    )
    note = "An extra is a statement of the reply that the reference does not support."
    return Section(f"{name}: facts", grid, [note])


def _most_missed(name: str, table: Table, details: Details) -> Section:
    """The same words are another fact under another question, as "It is free." is."""
    found: dict[tuple[str, str | None], dict[str, list[int]]] = defaultdict(
        lambda: {verdict: [] for verdict in _VERDICTS}
    )
    for row, each in details.items():
        for fact in each["facts"]:
            found[fact["text"], table.inputs[row]][fact["verdict"]].append(row)
    missed = {fact: rows["missing"] + rows["contradicted"] for fact, rows in found.items()}
    worst = sorted(
        filter(missed.__getitem__, missed),
        key=lambda fact: (-len(missed[fact]), len(found[fact]["stated"])),
    )
    shown = worst[:_LINKED_FACTS]
    texts = shorten_apart([text for text, _ in shown], _LONGEST_FACT)
    lines = list(zip(texts, shown, strict=True))
    grid = Grid(
        ["fact", *_VERDICTS],
        [[text, *(f"{len(rows):,}" for rows in found[fact].values())] for text, fact in lines],
        line_rows=[Selection(f"{name}: not stated: {text}", missed[fact]) for text, fact in lines],
        cell_rows={
            (line, column): Selection(f"{name}: {verdict}: {text}", rows)
            for line, (text, fact) in enumerate(lines)
            for column, (verdict, rows) in enumerate(found[fact].items(), 1)
        },
    )
    notes = [f"In all, {len(worst):,} facts were missed."] if len(shown) < len(worst) else []
    return Section(f"{name}: facts most often missed", grid, notes, most_lines=_SHOWN_FACTS)
