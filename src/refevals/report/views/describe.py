"""A suite's results as a view and as a flat table."""

from typing import Any

from refevals.report.results import Results
from refevals.report.row import Row
from refevals.report.views.view import Line, Table, View, number, span
from refevals.scoring.column import WEIGHTED_AVERAGE, failed_rows, weighted


def view_of(results: Results) -> View:
    def interval(name: str) -> str:
        return span(results.interval(name) if results.has_score(name) else None)

    cells = [
        [
            label(results, name),
            f"{results.weights[name]:g}",
            number(column.mean),
            number(column.corpus_score),
            interval(name),
            f"{len(column.errors):,}",
        ]
        for name, column in results.columns.items()
    ]
    failed = failed_rows(weighted(results.columns, results.weights))
    average = number(results.weighted_average)
    cells.append(
        [WEIGHTED_AVERAGE, "", average, "", interval(WEIGHTED_AVERAGE), f"{len(failed):,}"]
    )
    return View(
        title=f"Scores of {count(len(results))}",
        summary=Table(["metric", "weight", "mean", "corpus", "95% interval", "errors"], cells),
        notes=notes_on(results),
        output_headers=["output"],
        values={name: results.row_scores(name) for name in results.names},
        line=lambda index: line_of(results.row(index)),
        directions={name: results.direction(name) for name in results.names},
        signatures=results.signatures,
    )


def label(results: Results, name: str) -> str:
    return name if results.direction(name) > 0 else f"{name} ↓"


def count(rows: int) -> str:
    return f"{rows:,} row{'s' * (rows != 1)}"


def legend(results: Results) -> list[str]:
    return ["↓ Lower is better."] * any(results.direction(name) < 0 for name in results.names)


def notes_on(results: Results) -> list[str]:
    notes = legend(results)
    firsts = {
        name: next(iter(column.errors.values()))
        for name, column in results.columns.items()
        if column.errors
    }
    notes += (
        f"Rows with errors are left out. The first error in {note}" for note in _grouped(firsts)
    )
    commented = {name: column.comments for name, column in results.columns.items()}
    if rows := set().union(*commented.values()):
        first = next(each[min(rows)] for each in commented.values() if min(rows) in each)
        notes.append(f"Rows with a comment: {len(rows):,}. The first: {first}")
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


def flat_columns(results: Results) -> dict[str, Any]:
    """For CSV and pandas. A metric whose name is taken gets `score.` before it."""
    texts = results.texts
    table: dict[str, Any] = {"row": range(len(results))}
    if texts.example_ids:
        table["example_id"] = texts.example_ids
    if any(texts.questions):
        table["question"] = texts.questions
    table |= {"prediction": texts.predictions, "reference": texts.references}
    messages = {}
    for kind in "comments", "errors":
        by_metric = {name: getattr(column, kind) for name, column in results.columns.items()}
        messages[kind] = cells = [""] * len(results)
        for row in set().union(*by_metric.values()):
            own = {name: each[row] for name, each in by_metric.items() if row in each}
            cells[row] = " ".join(_grouped(own))
    for name, column in results.columns.items():
        header = f"score.{name}" if name in table or name in messages else name
        headers = [header, *(f"{header}.{part}" for part in column.spec.formula.parts)]
        table |= zip(headers, column.values.T, strict=True)
    return table | {WEIGHTED_AVERAGE: results.row_scores(WEIGHTED_AVERAGE)} | messages
