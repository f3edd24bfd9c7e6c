"""Comparisons, rankings, slices and calibrations as views."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from refevals.report.views import describe
from refevals.report.views.view import Grid, View, number, span
from refevals.scoring.column import Columns

if TYPE_CHECKING:
    from refevals.report.difference import Contrast
    from refevals.report.pairing import Pairing
    from refevals.report.ranking import Standing

_CHANGE_HEADERS = ["baseline", "candidate", "delta", "95% interval", "p", "win/tie/loss"]


def of_comparison(pairing: "Pairing", contrasts: Mapping[str, "Contrast"]) -> View:
    baseline, candidate = pairing.sides
    columns = candidate.columns
    differences = {name: each.difference for name, each in contrasts.items()}
    cells = [
        [describe.label(columns, name), *_change_cells(vars(each), each.interval)]
        for name, each in differences.items()
    ]
    faults = [
        f"Crashes: {counts[0]:,} in {baseline.name} and {counts[1]:,} in {candidate.name}."
        for counts in [[int(side.crashed().sum()) for side in pairing.sides]]
        if any(counts)
    ]
    faults += (
        f"Errors in {name}: {each.baseline_errors:,} in {baseline.name} and "
        f"{each.candidate_errors:,} in {candidate.name}. "
        f"Examples left out because of errors: {each.errors:,}."
        for name, each in differences.items()
        if each.baseline_errors or each.candidate_errors
    )
    return View(
        title=f"{candidate.name} against {baseline.name} on {_examples(pairing)}",
        summary=Grid(["metric", *_CHANGE_HEADERS], cells),
        notes=[*describe.legend(columns), *faults, *pairing.notes],
        output_headers=[baseline.name, candidate.name],
        values={name: each.changes for name, each in contrasts.items()},
        line=lambda example: describe.line_of(*list(contrasts.values())[-1].rows(example)),
        directions={name: each.direction for name, each in contrasts.items()},
        signed=True,
        signatures={name: column.spec.signature for name, column in columns.items()},
    )


def of_ranking(pairing: "Pairing", standings: Mapping[str, list["Standing"]]) -> View:
    columns = pairing.sides[0].columns
    headers = ["metric", "system", "rank", "score", "95% interval", "crashes", "errors"]
    cells = [
        [
            *(describe.label(columns, name), each.name, str(each.rank), number(each.score)),
            *(span(each.interval), f"{each.crashes:,}", f"{each.errors:,}"),
        ]
        for name, systems in standings.items()
        for each in systems
    ]
    meaning = "A rank is 1 plus the number of systems that are significantly better."
    return View(
        title=f"{len(pairing.sides)} systems on {_examples(pairing)}",
        summary=Grid(headers, cells, texts=range(2)),
        notes=[*describe.legend(columns), meaning, *pairing.notes],
        signatures={name: column.spec.signature for name, column in columns.items()},
    )


def of_slices(attribute: str, records: list[dict[str, Any]], columns: Columns) -> View:
    are_changes = any("delta" in record for record in records)
    headers = _CHANGE_HEADERS if are_changes else ["rows", "score", "95% interval", "errors"]
    cells = []
    for each in records:
        interval = None if each["low"] is None else (each["low"], each["high"])
        if are_changes:
            figures = _change_cells(each, interval)
        else:
            figures = [f"{each['rows']:,}", number(each["score"]), span(interval)]
            figures.append(f"{each['errors']:,}")
        value = "(none)" if each["slice"] is None else str(each["slice"])
        cells.append([value, describe.label(columns, each["metric"]), *figures])
    return View(
        title=f"{'Changes' if are_changes else 'Scores'} by {attribute}",
        summary=Grid([attribute, "metric", *headers], cells, texts=range(2)),
        notes=describe.legend(columns),
    )


def of_calibration(calibration: Any) -> View:
    """Calibration is in a higher layer, so its type cannot be named here."""
    from refevals.report.views import terminal

    alone = {**calibration.single_metrics, "(majority baseline)": calibration.majority_baseline}
    best_first = sorted(alone.items(), key=lambda item: -item[1])
    ranked = [("(calibrated)", calibration.agreement), *best_first]
    mistakes = [
        [str(row), *terminal.text_cells([output], reference), str(label), f"{probability:.2f}"]
        for row, label, probability, output, reference in calibration.disagreements[: terminal.ROWS]
    ]
    low, high = calibration.interval
    left_out = {"errors": calibration.error_count, "missing labels": calibration.unlabelled_count}
    caption = f"The surest {len(mistakes)} of {len(calibration.disagreements):,} disagreements"
    headers = ["row", "output", "reference", "label", "probability"]
    return View(
        title=f"Cross-validated agreement with {calibration.sample_count:,} labels",
        summary=Grid(["judge", "agreement"], [[name, f"{value:.1%}"] for name, value in ranked]),
        notes=[
            f"95% interval: {low:.1%} to {high:.1%}. Precision {calibration.precision:.1%}, "
            f"recall {calibration.recall:.1%}. Pass threshold {calibration.threshold:g}.",
            *(f"Rows left out because of {why}: {n:,}." for why, n in left_out.items() if n),
        ],
        further_tables={caption: Grid(headers, mistakes, texts=range(1, 3))},
    )


def _change_cells(change: Mapping[str, Any], interval: tuple[float, float] | None) -> list[str]:
    return [
        number(change["baseline"]),
        number(change["candidate"]),
        number(change["delta"], signed=True),
        span(interval, signed=True),
        "<0.001" if change["p_value"] < 0.001 else number(change["p_value"], digits=3),
        f"{change['wins']}/{change['ties']}/{change['losses']}",
    ]


def _examples(pairing: "Pairing") -> str:
    return "1 example" if pairing.example_count == 1 else f"{pairing.example_count:,} examples"
