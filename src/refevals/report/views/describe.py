"""A report as a view, and as flat columns."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from refevals.data.case import State
from refevals.data.table import Table
from refevals.report.doubt import doubt_notes, doubtful_rows
from refevals.report.edit_counts import edit_sections
from refevals.report.fields import breakdown
from refevals.report.repeats import Repeats, weighing_notes
from refevals.report.row import of_row
from refevals.report.slices import rows_by_value
from refevals.report.views.facts import fact_sections
from refevals.report.views.listing import Figure, Line, Listing, Measure
from refevals.report.views.outputs import Outputs, short_of_best
from refevals.report.views.overviews import Overviews
from refevals.report.views.repeats import repeat_sections
from refevals.report.views.view import (
    Grid,
    Plot,
    Point,
    Section,
    Selection,
    View,
    count,
    grouped,
    number,
    span,
)
from refevals.report.views.wording import label, legend, signatures, width_notes, without_repeat
from refevals.report.views.yardstick import Yardstick
from refevals.scoring.average import (
    WEIGHTED_AVERAGE,
    average_of_means,
    direction,
    row_scores,
    weighted,
)
from refevals.scoring.column import Columns, crashed_rows, failed_rows

Intervals = Callable[[str], tuple[float, float]]


def view_of(
    table: Table, columns: Columns, interval: Intervals, repeats: Sequence[Repeats] = ()
) -> View:
    overviews, summary = _overviews(table, columns), _summary(columns, interval)
    return View(
        title=f"Scores of {count(len(table))}",
        sections=[
            Section("", summary, [*_notes(table, columns), *width_notes(summary)]),
            *repeat_sections(repeats),
            *overviews.short(),
            *(each for name, column in columns.items() for each in breakdown(name, column)),
            *(each for name, c in columns.items() for each in fact_sections(name, table, c)),
            *(each for name, c in columns.items() for each in edit_sections(name, table, c)),
        ],
        further=overviews.further,
        rows_by=overviews.rows_by,
        listing=_listing(table, columns),
        signatures=signatures(columns),
    )


def _overviews(table: Table, columns: Columns) -> Overviews:
    rows_by = cache(partial(rows_by_value, table.attributes))

    def scores(rows: list[int]) -> dict[str, float | None]:
        taken = {name: column.take(rows) for name, column in columns.items()}
        own = {name: column.corpus_score for name, column in taken.items()}
        return own | {WEIGHTED_AVERAGE: average_of_means(taken)}

    return Overviews(
        yardstick=Yardstick(columns, are_changes=False),
        attributes=table.attributes,
        metrics=without_repeat([*columns, WEIGHTED_AVERAGE]),
        rows_by=rows_by,
        figures=lambda attribute, values: [scores(rows_by(attribute)[each]) for each in values],
        merits=row_scores(columns, WEIGHTED_AVERAGE),
    )


def _summary(columns: Columns, interval: Intervals) -> Grid:
    def point(name: str, score: float | None) -> Point | None:
        return None if score is None else Point(score, interval(name))

    points = [point(name, column.corpus_score) for name, column in columns.items()]
    cells = [
        [
            label(columns, name),
            f"{column.weight:g}",
            number(column.mean),
            number(column.corpus_score),
            span(each.interval if each else None),
            f"{len(column.errors):,}",
        ]
        for (name, column), each in zip(columns.items(), points, strict=True)
    ]
    average, failed = average_of_means(columns), failed_rows(weighted(columns))
    points.append(last := point(WEIGHTED_AVERAGE, average))
    around = span(last.interval if last else None)
    cells.append([WEIGHTED_AVERAGE, "", number(average), "", around, f"{len(failed):,}"])
    headers = ["metric", "weight", "mean", "corpus", "95% interval", "errors"]
    short = {name: short_of_best(column) for name, column in columns.items()}
    short[WEIGHTED_AVERAGE] = set().union(*(short[name] for name in weighted(columns)))
    errors = {name: set(column.errors) for name, column in columns.items()}
    errors[WEIGHTED_AVERAGE] = failed
    return Grid(
        headers,
        cells,
        plot=Plot(points),
        line_rows=[
            Selection(f"{name}: less than full marks", each) for name, each in short.items()
        ],
        cell_rows={
            (line, headers.index("errors")): Selection(f"{name}: errors", rows)
            for line, (name, rows) in enumerate(errors.items())
        },
    )


def _notes(table: Table, columns: Columns) -> list[str]:
    notes = [*legend(columns), *weighing_notes(table, columns)]
    if crashed := crashed_rows(columns):
        notes.append(f"The target crashed on {count(len(crashed))}. A crash gets the worst score.")
    if cut_off := _cut_off(columns):
        notes.append(
            f"The token limit cut off the reply on {count(len(cut_off))}. Such a reply has only an "
            "answer that it marked. Raise the limit."
        )
    firsts = {name: c.errors[min(c.errors)] for name, c in columns.items() if c.errors}
    notes += (
        f"Rows with errors are left out. The first error in {names}: {error}"
        for names, error in grouped(firsts)
    )
    if kinds := _errors_by_kind(columns):
        counts = (f"{kind} {len(rows):,}" for kind, rows in kinds.items())
        notes.append(f"Rows by their kind of error: {', '.join(counts)}.")
    if rows := _commented(columns):
        [first, *_] = of_row(columns, "comments", min(rows)).values()
        notes.append(f"Rows with a comment: {len(rows):,}. The first: {first}")
    notes += doubt_notes(columns)
    as_json = {name: some for name, c in columns.items() if (some := c.rows_in(State.READ_AS_JSON))}
    if as_json:
        notes.append(
            f"{', '.join(as_json)} scored structures as JSON text on "
            f"{count(len(set().union(*as_json.values())))}. Use field_f1 to score their fields, "
            "or output_key to select one."
        )
    return notes


def _errors_by_kind(columns: Columns) -> dict[str, set[int]]:
    """Only where there are several kinds. Otherwise the first error says it all."""
    rows = defaultdict(set)
    for column in columns.values():
        for row, kind in column.error_kinds.items():
            rows[kind.value].add(row)
    return dict(rows) if len(rows) > 1 else {}


def _cut_off(columns: Columns) -> set[int]:
    states = State.CUT_OFF, State.CUT_OFF_SCORED
    return {row for column in columns.values() for state in states for row in column.rows_in(state)}


def _commented(columns: Columns) -> set[int]:
    """A crash and a reply that was cut off have a comment too, but are counted by themselves."""
    commented = {row for column in columns.values() for row in column.comments}
    return commented - crashed_rows(columns) - _cut_off(columns)


def _listing(table: Table, columns: Columns) -> Listing:
    outputs = Outputs(table, columns)
    measures = {
        name: Measure(row_scores(columns, name), direction(columns, name))
        for name in [*columns, WEIGHTED_AVERAGE]
    }

    def figure(name: str, score: float) -> Figure:
        if name in columns and columns[name].spec.best is True and not np.isnan(score):
            return Figure("pass", "good") if score else Figure("fail", "bad")
        return Figure(number(score, digits=3))

    def line(row: int) -> Line:
        return Line(
            row,
            [outputs[row]],
            [figure(name, each.values[row]) for name, each in measures.items()],
            table.inputs[row],
            table.ids[row] if table.ids else None,
            {name: values[row] for name, values in table.attributes.items()},
        )

    return Listing(
        title="Rows",
        sides=["output"],
        measures=measures,
        line=line,
        order=measures[WEIGHTED_AVERAGE].worst_first(with_missing=True),
        kinds={
            "with errors": failed_rows(columns),
            **{f"with errors ({kind})": rows for kind, rows in _errors_by_kind(columns).items()},
            "with a crash": crashed_rows(columns),
            "cut off": _cut_off(columns),
            "in doubt": {row for column in columns.values() for row in doubtful_rows(column)},
            "with comments": _commented(columns),
        },
        histogram_title="Scores by row",
    )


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
            cells[row] = " ".join(map(": ".join, grouped(of_row(columns, kind, row))))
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
