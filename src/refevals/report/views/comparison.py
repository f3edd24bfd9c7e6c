"""A comparison as a view: the verdict, each metric's change, and the regressions."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from refevals.report.difference import Contrast
from refevals.report.pairing import Pairing
from refevals.report.side import Mask, Side
from refevals.report.slices import rows_by_value
from refevals.report.statistics.significance import SIGNIFICANCE
from refevals.report.verdict import interval_notes, verdict_of
from refevals.report.views.listing import Figure, Line, Listing, Measure
from refevals.report.views.outputs import Outputs
from refevals.report.views.overviews import Overviews
from refevals.report.views.view import (
    Grid,
    Plot,
    Section,
    Selection,
    View,
    count,
    grouped,
    number,
)
from refevals.report.views.wording import (
    CHANGE_HEADERS,
    change_cells,
    change_point,
    label,
    legend,
    signatures,
    tone_of,
    width_notes,
    without_repeat,
)
from refevals.report.views.yardstick import Yardstick
from refevals.scoring.average import WEIGHTED_AVERAGE

Contrasts = Mapping[str, Contrast]

_SMALL_CHANGE = 0.01
_OF_MEANS = (
    "The metrics' scores are corpus scores, while weighted_average is of the rows' means, "
    "so it can move the other way."
)
_MEANING = (
    f"Better and worse mean p < {SIGNIFICANCE}. An unclear change could be chance. "
    "Wins, ties and losses count examples."
)


def view_of(pairing: Pairing, contrasts: Contrasts, records: Sequence[Mapping[str, Any]]) -> View:
    baseline, candidate = pairing.sides
    columns = candidate.columns
    title = f"{candidate.name} against {baseline.name} on {count(pairing.example_count, 'example')}"
    verdict, tone, reasons = verdict_of(pairing, contrasts)
    if not contrasts:  # A slice may have only rows with errors.
        return View(title=title, verdict=verdict, reasons=reasons, sections=[])
    cells = [[label(columns, record["metric"]), *change_cells(record)] for record in records]
    headers = ["metric", baseline.name, candidate.name, *CHANGE_HEADERS]
    summary = Grid(
        headers,
        cells,
        spare=range(6, 8),
        plot=Plot(list(map(change_point, records)), signed=True),
        together=range(1, 3),
        line_rows=[
            Selection(f"{name}: changed", _where(np.abs(each.outcomes) > 0))
            for name, each in contrasts.items()
        ],
    )
    notes = [_MEANING, *interval_notes(records), *width_notes(summary)]
    notes += [*legend(columns), *pairing.notes]
    if WEIGHTED_AVERAGE in contrasts and any(c.mean != c.corpus_score for c in columns.values()):
        notes.append(_OF_MEANS)
    listing, overviews = _listing(contrasts), _overviews(pairing, contrasts)
    return View(
        title=title,
        verdict=verdict,
        tone=tone,
        reasons=[*reasons, *_counts(listing)],
        sections=[
            Section("", summary, notes),
            _faults(contrasts),
            *overviews.short(),
        ],
        further=overviews.further,
        rows_by=overviews.rows_by,
        listing=listing,
        signatures=signatures(columns),
    )


def _counts(listing: Listing) -> list[str]:
    worse, better = (len(listing.kinds[f"that got {how}"]) for how in ("worse", "better"))
    return [
        f"{count(worse, 'example')} got worse on at least one metric.",
        f"{'Of the others, ' if worse else ''}{better:,} got better.",
    ]


def _faults(contrasts: Contrasts) -> Section:
    changes = {name: contrast.difference for name, contrast in contrasts.items()}
    *_, main = contrasts.values()
    counts = {"crashes": (main.difference.baseline_crashes, main.difference.candidate_crashes)}
    errors = {
        name: (each.baseline_errors, each.candidate_errors)
        for name, each in changes.items()
        if name != WEIGHTED_AVERAGE and (each.baseline_errors or each.candidate_errors)
    }
    counts |= {f"errors in {names}": both for names, both in grouped(errors)} or {"errors": (0, 0)}
    notes = ["A crash gets the worst score."] if any(counts["crashes"]) else []
    if left_out := max(each.errors for each in changes.values()):
        notes.append(f"Examples left out of a metric because of errors: {left_out:,}.")
    cells = [[what, f"{before:,}", f"{after:,}"] for what, (before, after) in counts.items()]
    sides = _sides(main)
    faulty = [[side.crashed() for side in sides]]
    for both in dict.fromkeys(errors.values()):
        names = [name for name in errors if errors[name] == both]
        faulty.append([np.isnan([side.scores(n) for n in names]).max(axis=0) for side in sides])
    cell_rows = {
        (line, column): Selection(f"{what}: {side.name}", set(side.examples[rows].tolist()))
        for line, (what, masks) in enumerate(zip(counts, faulty, strict=False))
        for column, (side, rows) in enumerate(zip(sides, masks, strict=True), 1)
    }
    line_rows = [
        Selection(what, {*cell_rows[line, 1].rows, *cell_rows[line, 2].rows})
        for line, what in enumerate(list(counts)[: len(faulty)])
    ]
    headers = ["rows with", main.baseline.name, main.candidate.name]
    grid = Grid(headers, cells, line_rows=line_rows, cell_rows=cell_rows)
    return Section("Crashes and errors", grid, notes)


def _overviews(pairing: Pairing, contrasts: Contrasts) -> Overviews:
    baseline, candidate = pairing.sides
    *_, main = contrasts.values()
    attributes = {
        name: [values[row] for row in side.rows]
        for side in pairing.sides
        for name, values in side.table.attributes.items()
    }

    @cache
    def examples_by(attribute: str) -> dict[Any, set[int]]:
        side = candidate if attribute in candidate.table.attributes else baseline
        groups = rows_by_value(attributes, attribute)
        return {value: set(side.examples[rows].tolist()) for value, rows in groups.items()}

    def changes(attribute: str, values: Sequence[Any]) -> list[dict[str, float | None]]:
        parts = pairing.by(attribute, set(values))
        return [{name: delta(name, parts.get(value)) for name in contrasts} for value in values]

    def delta(metric: str, part: Pairing | None) -> float | None:
        both = Contrast(metric, *part.sides).values if part else None
        return both[1] - both[0] if both else None

    return Overviews(
        yardstick=Yardstick(candidate.columns, are_changes=True),
        attributes=attributes,
        metrics=without_repeat(contrasts),
        rows_by=examples_by,
        figures=changes,
        merits=main.changes * main.direction,
    )


def _listing(contrasts: Contrasts) -> Listing:
    *_, main = contrasts.values()
    sides = _sides(main)
    outputs = [Outputs(side.table, side.own_columns) for side in sides]
    means = {name: [side.means(side.scores(name)) for side in sides] for name in contrasts}
    metrics = [each for each in contrasts.values() if each.metric != WEIGHTED_AVERAGE]
    outcomes = np.array([each.outcomes for each in metrics])
    gains = np.nan_to_num([each.changes * each.direction for each in metrics])
    fell, failed = (outcomes < 0).max(axis=0), np.isnan(outcomes).max(axis=0)
    rose = (outcomes > 0).max(axis=0) & ~fell
    group = np.select([fell, failed, rose], [0, 1, 2], 3)
    gain = np.where(np.isnan(main.changes), gains.min(axis=0), main.changes * main.direction)

    def figure(contrast: Contrast, example: int) -> Figure:
        change, outcome = contrast.changes[example], contrast.outcomes[example]
        digits = 3 if 0 < abs(change) < _SMALL_CHANGE else 2
        before, after = (number(each[example], digits=digits) for each in means[contrast.metric])
        text = number(change, signed=True, digits=3) if change else "0"
        return Figure(text, tone_of(outcome), f"{before} → {after}")

    def line(example: int) -> Line:
        # With repeats, the rows to show are those of the metric that fell most.
        telling = metrics[int(gains[:, example].argmin())] if fell[example] else main
        before, after = rows = telling.rows(example)
        falls = {
            each.metric: size
            for each, size in zip(metrics, gains[:, example], strict=True)
            if each.outcomes[example] < 0
        }
        return Line(
            after.index,
            [side[row.index] for side, row in zip(outputs, rows, strict=True)],
            [figure(contrast, example) for contrast in contrasts.values()],
            after.question or before.question,
            after.example_id,
            before.attributes | after.attributes,
            # A crash loses even where the score was at its worst already. Real falls say more.
            [name for name, size in falls.items() if size < 0] or list(falls),
        )

    crashed = {int(example) for side in sides for example in side.examples[side.crashed()]}
    kinds = {"that got worse": fell, "that got better": rose, "with errors": failed}
    return Listing(
        title="Examples",
        noun="example",
        sides=[side.name for side in sides],
        measures={name: Measure(each.changes, each.direction) for name, each in contrasts.items()},
        line=line,
        order=np.lexsort([np.where(rose, -gain, gain), group]).tolist(),
        order_name="regressions first",
        notable=int(np.sum(fell | failed)),
        kinds={name: _where(mask) for name, mask in kinds.items()} | {"with a crash": crashed},
        histogram_title="Changes by example",
        signed=True,
    )


def _where(mask: Mask) -> set[int]:
    return set(np.flatnonzero(mask).tolist())


def _sides(contrast: Contrast) -> tuple[Side, Side]:
    return contrast.baseline, contrast.candidate
