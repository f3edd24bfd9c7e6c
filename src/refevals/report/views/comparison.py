"""A comparison as a view: the verdict, each metric's change, and the regressions."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from refevals.report.difference import Contrast
from refevals.report.pairing import Pairing
from refevals.report.side import Mask, Side
from refevals.report.statistics.significance import SIGNIFICANCE
from refevals.report.views.outputs import Outputs
from refevals.report.views.overviews import overviews
from refevals.report.views.view import (
    Figure,
    Grid,
    Line,
    Listing,
    Measure,
    Plot,
    Section,
    Tone,
    View,
    count,
    grouped,
    in_words,
    number,
    span,
)
from refevals.report.views.wording import (
    CHANGE_HEADERS,
    change_cells,
    change_point,
    label,
    legend,
    signatures,
    tone_of,
)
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
    if not contrasts:  # A slice may have only rows with errors.
        return View(
            title=title, verdict="Nothing can be compared.", reasons=pairing.notes, sections=[]
        )
    *_, main = contrasts.values()
    points = {record["metric"]: change_point(record, columns) for record in records}
    cells = [
        [label(columns, record["metric"]), *change_cells(record, points[record["metric"]])]
        for record in records
    ]
    headers = ["metric", baseline.name, candidate.name, *CHANGE_HEADERS]
    summary = Grid(headers, cells, spare=range(6, 8), plot=Plot(list(points.values()), signed=True))
    notes = [_MEANING, *legend(columns), *pairing.notes]
    if WEIGHTED_AVERAGE in contrasts and any(c.mean != c.corpus_score for c in columns.values()):
        notes.append(_OF_MEANS)
    listing = _listing(contrasts)
    tones = {name: point.tone for name, point in points.items()}
    verdict, tone = _verdict(main, tones, listing)
    return View(
        title=title,
        verdict=verdict,
        tone=tone,
        reasons=_reasons(main, listing),
        sections=[
            Section("", summary, notes),
            _faults(contrasts),
            *_by_attribute(contrasts),
        ],
        listing=listing,
        signatures=signatures(columns),
    )


def _verdict(main: Contrast, tones: dict[str, Tone], listing: Listing) -> tuple[str, Tone]:
    old, new = main.baseline.name, main.candidate.name
    overall = tones.pop(WEIGHTED_AVERAGE, "")
    better, worse = (
        in_words([name for name in tones if tones[name] == tone]) for tone in ("good", "bad")
    )
    if overall == "good" and worse:
        return f"{new} is better than {old} overall, but worse on {worse}.", ""
    if overall == "bad" and better:
        return f"{new} is worse than {old} overall, but better on {better}.", "bad"
    if overall:
        return f"{new} is {'better' if overall == 'good' else 'worse'} than {old}.", overall
    if better and worse:
        return f"{new} is better than {old} on {better}, but worse on {worse}.", ""
    if better:
        return f"{new} is better than {old} on {better}.", "good"
    if worse:
        return f"{new} is worse than {old} on {worse}.", "bad"
    if listing.kinds["that got worse"] or listing.kinds["that got better"]:
        return f"There is no significant difference between {new} and {old}.", ""
    return f"{new} and {old} score the same on every example that both have a score for.", ""


def _reasons(main: Contrast, listing: Listing) -> list[str]:
    change = main.difference
    worse, better = (len(listing.kinds[f"that got {how}"]) for how in ("worse", "better"))
    reasons = [
        f"{main.metric} went from {number(change.baseline)} to {number(change.candidate)} "
        f"({number(change.delta, signed=True)}; 95% interval "
        f"{span(change.interval, signed=True)}).",
        f"{count(worse, 'example')} got worse on at least one metric.",
        f"{'Of the others, ' if worse else ''}{better:,} got better.",
    ]
    before, after = change.baseline_crashes, change.candidate_crashes
    return [*reasons, f"Crashes rose from {before:,} to {after:,}."] if after > before else reasons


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
    grid = Grid(["rows with", main.baseline.name, main.candidate.name], cells)
    return Section("Crashes and errors", grid, notes)


def _by_attribute(contrasts: Contrasts) -> list[Section]:
    *_, main = contrasts.values()
    side = main.candidate if main.candidate.table.attributes else main.baseline
    attributes = {
        name: [values[row] for row in side.rows] for name, values in side.table.attributes.items()
    }

    def deltas(positions: list[int]) -> list[str]:
        chosen = np.isin(np.arange(len(main.changes)), side.examples[positions])
        return [f"{chosen.sum():,}", *(delta(each, chosen) for each in contrasts.values())]

    def delta(contrast: Contrast, chosen: Mask) -> str:
        scored = chosen & ~np.isnan(contrast.changes)
        if not scored.any():
            return number(None)
        before, after = (
            each.estimate(contrast.metric, scored).balanced_value for each in _sides(contrast)
        )
        return number(after - before, signed=True)

    headers = ["examples", *(label(side.columns, name) for name in contrasts)]
    return list(overviews("Changes", attributes, headers, deltas))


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
        kinds={name: set(np.flatnonzero(mask).tolist()) for name, mask in kinds.items()}
        | {"with a crash": crashed},
        histogram_title="Changes by example",
        signed=True,
    )


def _sides(contrast: Contrast) -> tuple[Side, Side]:
    return contrast.baseline, contrast.candidate
