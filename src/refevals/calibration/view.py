"""A calibration as a view: its agreement, its reliability and its disagreements."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from refevals.report.views.listing import Figure, Line, Listing, Measure, Output
from refevals.report.views.outputs import best_first
from refevals.report.views.view import Grid, Plot, Point, Section, Selection, View, count, number

if TYPE_CHECKING:
    from refevals.calibration.calibration import Calibration, StoredMember


def view_of(calibration: "Calibration", members: Mapping[str, "StoredMember"]) -> View:
    low, high = calibration.interval
    leader, best = max(calibration.single_metrics.items(), key=lambda each: each[1])
    return View(
        title=f"Cross-validated agreement with {count(calibration.sample_count, 'label')}",
        verdict=f"The calibrated score agrees with {calibration.agreement:.1%} of the labels.",
        tone="bad" if calibration.warning else "",
        reasons=[
            *filter(None, [calibration.warning]),
            f"The 95% interval is {low:.1%} to {high:.1%}.",
            f"The best single metric, {leader}, agrees with {best:.1%}.",
        ],
        sections=[_agreement(calibration), *_reliability(calibration)],
        listing=_disagreements(calibration),
        signatures={name: member.signature for name, member in members.items()},
    )


def _agreement(calibration: "Calibration") -> Section:
    alone = {**calibration.single_metrics, "(majority baseline)": calibration.majority_baseline}
    low, high = calibration.interval
    points = {"(calibrated)": Point(100 * calibration.agreement, (100 * low, 100 * high))}
    for name in sorted(alone, key=lambda name: -alone[name]):
        points[name] = Point(100 * alone[name])
    cells = [[name, f"{point.value:.1f}%"] for name, point in points.items()]
    notes = [
        f"An output passes from a probability of {calibration.threshold:g}. Of those that pass, "
        f"{calibration.precision:.1%} are labelled right (precision). Of those labelled right, "
        f"{calibration.recall:.1%} pass (recall).",
        "The majority baseline always gives the more common label.",
    ]
    if any(
        (each.probability >= calibration.threshold) != each.passed
        for each in calibration.disagreements
    ):
        notes.append(
            "This calibration was stored with each fold's own probabilities, so a disagreement's "
            "may lie on the other side of that threshold. Its verdict is what counted."
        )
    left_out = {
        "because of errors": calibration.error_count,
        "for want of a label": calibration.unlabelled_count,
    }
    notes += (f"Rows left out {why}: {rows:,}." for why, rows in left_out.items() if rows)
    plot = Plot(list(points.values()), includes=(50, 100))
    return Section("", Grid(["judge", "agreement"], cells, plot=plot), notes)


def _reliability(calibration: "Calibration") -> list[Section]:
    bins = calibration.reliability
    names = [f"{each.low:.0%} to {each.high:.0%}" for each in bins]
    mistakes: list[list[int]] = [[] for _ in bins]
    lows = [each.low for each in bins[1:]]
    for at, mistake in enumerate(calibration.disagreements if bins else ()):
        mistakes[bisect_right(lows, mistake.probability)].append(at)
    cells = [
        [name, f"{each.rows:,}", f"{len(own):,}", f"{each.probability:.1%}", f"{each.right:.1%}"]
        for name, each, own in zip(names, bins, mistakes, strict=True)
    ]
    headers = ["probability", "rows", "disagreements", "on average", "labelled right"]
    line_rows = [
        Selection(f"probability: {name}", own) for name, own in zip(names, mistakes, strict=True)
    ]
    section = Section(
        "Reliability",
        Grid(headers, cells, line_rows=line_rows),
        ["Where the probabilities can be trusted, the last two columns are close."],
        curve=[(each.probability, each.right, each.rows) for each in bins],
    )
    return [section] if bins else []  # The first release stored none.


def _disagreements(calibration: "Calibration") -> Listing:
    mistakes = calibration.disagreements
    metrics = list(mistakes[0].scores) if mistakes else []  # Earlier releases stored none.

    def line(at: int) -> Line:
        each = mistakes[at]
        references = best_first(each.prediction, each.reference, {})
        figures = [
            Figure("right", "good") if each.label else Figure("wrong", "bad"),
            Figure("pass", "good") if each.passed else Figure("fail", "bad"),
            Figure(_beside(each.probability, calibration.threshold)),
            *(Figure(number(each.scores[name], digits=3)) for name in metrics),
        ]
        output = Output(each.prediction, references, is_forgiven=True)
        return Line(each.row, [output], figures, each.question, each.example_id)

    values = {
        "label": [each.label for each in mistakes],
        "verdict": [each.passed for each in mistakes],
        "probability": [each.probability for each in mistakes],
    }
    for name in metrics:
        heading = f"score.{name}" if name in values else name
        values[heading] = [each.scores[name] for each in mistakes]
    return Listing(
        title="Disagreements",
        noun="disagreement",
        sides=["output"],
        measures={name: Measure(np.array(each, float)) for name, each in values.items()},
        leading=3,
        names_examples=True,
        line=line,
        order=range(len(mistakes)),
        order_name="surest first",
        kinds={
            "labelled right": {at for at, each in enumerate(mistakes) if each.label},
            "labelled wrong": {at for at, each in enumerate(mistakes) if not each.label},
        },
    )


def _beside(probability: float, threshold: float) -> str:
    """With enough digits that rounding does not carry it over the threshold."""
    texts = (f"{probability:.{digits}f}" for digits in range(2, 17))
    return next((t for t in texts if (float(t) >= threshold) == (probability >= threshold)), "")
