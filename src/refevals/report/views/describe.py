"""A report's table and columns as a view, and as flat columns."""

from collections.abc import Callable
from typing import Any

from refevals.data.case import State
from refevals.data.table import Table
from refevals.report.row import Row, build_row, of_row
from refevals.report.views.view import Grid, Line, View, number, span
from refevals.scoring.average import (
    WEIGHTED_AVERAGE,
    average_of_means,
    direction,
    row_scores,
    weighted,
)
from refevals.scoring.column import Columns, failed_rows


def view_of(table: Table, columns: Columns, interval: Callable[[str], tuple[float, float]]) -> View:
    cells = [
        [
            label(columns, name),
            f"{column.weight:g}",
            number(column.mean),
            number(column.corpus_score),
            span(None if column.mean is None else interval(name)),
            f"{len(column.errors):,}",
        ]
        for name, column in columns.items()
    ]
    average, failed = average_of_means(columns), failed_rows(weighted(columns))
    around = span(None if average is None else interval(WEIGHTED_AVERAGE))
    cells.append([WEIGHTED_AVERAGE, "", number(average), "", around, f"{len(failed):,}"])
    names = [*columns, WEIGHTED_AVERAGE]
    return View(
        title=f"Scores of {count(len(table))}",
        summary=Grid(["metric", "weight", "mean", "corpus", "95% interval", "errors"], cells),
        notes=notes_on(columns),
        output_headers=["output"],
        values={name: row_scores(columns, name) for name in names},
        line=lambda index: line_of(build_row(table, columns, index)),
        directions={name: direction(columns, name) for name in names},
        signatures={name: column.spec.signature for name, column in columns.items()},
    )


def label(columns: Columns, name: str) -> str:
    return name if direction(columns, name) > 0 else f"{name} ↓"


def count(rows: int) -> str:
    return "1 row" if rows == 1 else f"{rows:,} rows"


def legend(columns: Columns) -> list[str]:
    has_arrow = any(column.spec.lower_is_better for column in columns.values())
    return ["↓ Lower is better."] if has_arrow else []


def notes_on(columns: Columns) -> list[str]:
    notes = legend(columns)
    firsts = {name: c.errors[min(c.errors)] for name, c in columns.items() if c.errors}
    notes += (
        f"Rows with errors are left out. The first error in {note}" for note in _grouped(firsts)
    )
    if rows := {row for column in columns.values() for row in column.comments}:
        [first, *_] = of_row(columns, "comments", min(rows)).values()
        notes.append(f"Rows with a comment: {len(rows):,}. The first: {first}")
    as_json = {name: some for name, c in columns.items() if (some := c.rows_in(State.READ_AS_JSON))}
    if as_json:
        notes.append(
            f"{', '.join(as_json)} scored structures as JSON text on "
            f"{count(len(set().union(*as_json.values())))}. Use field_f1 to score their fields, "
            "or output_key to select one."
        )
    return notes


def line_of(*rows: Row) -> Line:
    """One row, or the same row from two reports."""
    last = rows[-1]
    references = last.reference if isinstance(last.reference, list) else [last.reference or ""]
    notes = dict.fromkeys(note for row in rows for note in _grouped(row.comments | row.errors))
    return Line([row.prediction for row in rows], references, last.question, list(notes))


def _grouped(messages: dict[str, str]) -> list[str]:
    """Each distinct message once, after the names of the metrics that gave it."""
    return [
        f"{', '.join(name for name in messages if messages[name] == message)}: {message}"
        for message in dict.fromkeys(messages.values())
    ]


def flat_columns(table: Table, columns: Columns) -> dict[str, Any]:
    """For CSV and pandas. A name that is taken gets `score.` or `attribute.` before it."""
    flat: dict[str, Any] = {"row": range(len(table))}
    if table.ids:
        flat["example_id"] = table.ids
    if any(table.inputs):
        flat["question"] = table.inputs
    flat |= {"prediction": table.outputs, "reference": table.references}
    messages = {}
    for kind in "comments", "errors":
        messages[kind] = cells = [""] * len(table)
        for row in set().union(*(getattr(column, kind) for column in columns.values())):
            cells[row] = " ".join(_grouped(of_row(columns, kind, row)))
    answers = {}
    for name, column in columns.items():
        header = f"score.{name}" if name in flat or name in messages else name
        headers = [header, *(f"{header}.{part}" for part in column.spec.formula.parts)]
        flat |= zip(headers, column.values.T, strict=True)
        if column.answers:
            answers[f"{header}.answer"] = list(map(column.answers.get, range(len(table))))
    flat |= {WEIGHTED_AVERAGE: row_scores(columns, WEIGHTED_AVERAGE)} | messages | answers
    for name, values in table.attributes.items():
        flat[f"attribute.{name}" if name in flat else name] = values
    return flat
