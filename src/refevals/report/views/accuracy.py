"""People's accuracy as a view, alone or inside its report's."""

from dataclasses import replace
from typing import TYPE_CHECKING

from refevals.report.views.view import Grid, Plot, Point, Section, View, count

if TYPE_CHECKING:
    from refevals.report.accuracy import Accuracy


def view_of(accuracy: "Accuracy") -> View:
    title = f"People's accuracy on {count(accuracy.sample_count)}"
    return with_accuracy(View(title=title, sections=[]), accuracy)


def with_accuracy(view: View, accuracy: "Accuracy") -> View:
    """People's figure becomes the finding, and their table follows the summary."""
    low, high = accuracy.interval
    summary = view.sections[:1]
    ours = _section(accuracy, "People's accuracy" if summary else "")
    return replace(
        view,
        verdict=f"People would pass {accuracy.score:.1%} of the rows, "
        f"where {accuracy.metric} gives {accuracy.metric_score:.1%}.",
        reasons=[
            f"The 95% interval is {low:.1%} to {high:.1%}, "
            f"from {count(accuracy.labelled, 'label')}.",
            *view.reasons,
        ],
        sections=[*summary, ours, *view.sections[1:]],
    )


def _section(accuracy: "Accuracy", title: str) -> Section:
    low, high = accuracy.interval
    lines = [
        ("people", accuracy.score, f"{low:.1%} to {high:.1%}"),
        (accuracy.metric, accuracy.metric_score, ""),
        ("false passes", accuracy.false_passes, ""),
        ("false failures", accuracy.false_failures, ""),
    ]
    cells = [[name, f"{share:.1%}", interval] for name, share, interval in lines]
    people = Point(100 * accuracy.score, (100 * low, 100 * high))
    plot = Plot([people, Point(100 * accuracy.metric_score), None, None], includes=(0, 100))
    notes = [
        f"A false pass is a row that {accuracy.metric} passes and people would not. "
        "A false failure is the reverse."
    ]
    if accuracy.unsampled:
        notes.append(
            f"Rows in strata that have no label: {accuracy.unsampled:,}. They count as the metric "
            "scored them, and the interval allows for all being right or all wrong."
        )
    if more := accuracy.labels_to_halve:
        rounded = min(int(float(f"{more:.2g}")), accuracy.sample_count - accuracy.labelled)
        notes.append(f"About {count(rounded, 'more label')} would halve the interval.")
    return Section(title, Grid(["", "of all rows", "95% interval"], cells, plot=plot), notes)
