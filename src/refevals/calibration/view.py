"""A calibration as a view: its agreement, its reliability and its disagreements."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from refevals.data.case import Case
from refevals.report.views.best_reference import BestReference
from refevals.report.views.view import (
    Figure,
    Grid,
    Line,
    Listing,
    Measure,
    Output,
    Plot,
    Point,
    Section,
    View,
    count,
)

if TYPE_CHECKING:
    from refevals.calibration.calibration import Calibration, StoredMember


def view_of(calibration: "Calibration", members: Mapping[str, "StoredMember"]) -> View:
    low, high = calibration.interval
    recipes = {name: member.recipe for name, member in members.items()}
    leader, best = max(calibration.single_metrics.items(), key=lambda each: each[1])
    return View(
        title=f"Cross-validated agreement with {count(calibration.sample_count, 'label')}",
        verdict=f"The calibrated score agrees with {calibration.agreement:.1%} of the labels.",
        reasons=[
            f"The 95% interval is {low:.1%} to {high:.1%}.",
            f"The best single metric, {leader}, agrees with {best:.1%}.",
        ],
        sections=[_agreement(calibration), *_reliability(calibration)],
        listing=_disagreements(calibration, BestReference(recipes, {})),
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
    left_out = {
        "because of errors": calibration.error_count,
        "for want of a label": calibration.unlabelled_count,
    }
    notes += (f"Rows left out {why}: {rows:,}." for why, rows in left_out.items() if rows)
    plot = Plot(list(points.values()), includes=(50, 100))
    return Section("", Grid(["judge", "agreement"], cells, plot=plot), notes)


def _reliability(calibration: "Calibration") -> list[Section]:
    bins = calibration.reliability
    cells = [
        [f"{low:.0%} to {high:.0%}", f"{rows:,}", f"{probability:.1%}", f"{right:.1%}"]
        for low, high, rows, probability, right in bins
    ]
    section = Section(
        "Reliability",
        Grid(["probability", "rows", "on average", "labelled right"], cells),
        ["Where the probabilities can be trusted, the last two columns are close."],
        curve=[(each.probability, each.right, each.rows) for each in bins],
    )
    return [section] if bins else []  # The first release stored none.


def _disagreements(calibration: "Calibration", best: BestReference) -> Listing:
    mistakes = calibration.disagreements

    def line(at: int) -> Line:
        row, label, probability, prediction, reference = mistakes[at]
        output = Output(prediction, best.first(Case(prediction, reference), {}), is_forgiven=True)
        said = Figure("right", "good") if label else Figure("wrong", "bad")
        return Line(row, [output], [said, Figure(f"{probability:.2f}")])

    return Listing(
        title="Disagreements",
        noun="disagreement",
        sides=["output"],
        measures={
            "label": Measure(np.array([each.label for each in mistakes], float)),
            "probability": Measure(np.array([each.probability for each in mistakes], float)),
        },
        line=line,
        order=range(len(mistakes)),
        order_name="surest first",
        kinds={
            "labelled right": {at for at, each in enumerate(mistakes) if each.label},
            "labelled wrong": {at for at, each in enumerate(mistakes) if not each.label},
        },
    )
