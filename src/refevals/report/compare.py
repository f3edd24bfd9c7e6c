"""Whether a candidate is better than a baseline, and where it is worse."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from refevals._errors import require
from refevals.report.pairing import pair_up, signature_notes
from refevals.report.report import Report, contents, take
from refevals.report.resample import Estimate
from refevals.report.row import Row
from refevals.report.views import describe
from refevals.report.views.exports import Viewable
from refevals.report.views.view import Grid, View, number, span
from refevals.scoring.average import WEIGHTED_AVERAGE, direction, row_scores, weights_of
from refevals.scoring.formulas import Floats

_MOST_REGRESSIONS = 10
_TIE = 1e-12


class Regression(NamedTuple):
    delta: float
    baseline: Row
    candidate: Row


@dataclass(frozen=True)
class Difference:
    """One metric, over the rows that it scored in both reports."""

    baseline: float
    candidate: float
    delta: float
    """The candidate's corpus score minus the baseline's."""
    interval: tuple[float, float]
    """A 95% paired bootstrap interval around delta."""
    p_value: float
    """From a two-sided paired randomisation test."""
    wins: int
    """Rows where the candidate is better, which on an error rate means lower."""
    ties: int
    losses: int
    errors: int
    """Rows left out because either report has an error there."""
    regressions: tuple[Regression, ...] = field(repr=False)
    """The ten rows that fell most."""


def compare(baseline: Report, candidate: Report) -> "Comparison":
    """Compare two reports of the same metrics on the same references."""
    require(
        isinstance(baseline, Report) and isinstance(candidate, Report),
        "compare takes two reports. Open a saved one with Report.load(path).",
    )
    return Comparison(*pair_up(baseline, candidate))


class Comparison(Viewable, Mapping[str, Difference]):
    """What `compare` gives: the difference for each metric, and for "weighted_average"."""

    def __init__(self, _baseline: Report, _candidate: Report) -> None:
        self._baseline, self._candidate = _baseline, _candidate
        self._notes = signature_notes(_baseline, _candidate)
        before, after = contents(_baseline)[1], contents(_candidate)[1]
        self._columns, names = after, list(after)
        if weights_of(before) == weights_of(after):
            names.append(WEIGHTED_AVERAGE)
        else:
            self._notes.append("The weights differ, so the weighted averages are not compared.")
        self._changes = {n: row_scores(after, n) - row_scores(before, n) for n in names}
        self._differences = {name: self._measure(name, self._changes[name]) for name in names}

    def __getitem__(self, name: str) -> Difference:
        return self._differences[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._differences)

    def __len__(self) -> int:
        return len(self._differences)

    def __repr__(self) -> str:
        return f"<Comparison: { {name: each.delta for name, each in self.items()} }>"

    def to_dict(self) -> dict[str, Any]:
        """Each metric's difference as plain values."""
        return {
            name: vars(each)
            | {
                "interval": list(each.interval),
                "regressions": [
                    {"delta": delta, "baseline": vars(before), "candidate": vars(after)}
                    for delta, before, after in each.regressions
                ],
            }
            for name, each in self.items()
        }

    def _measure(self, name: str, changes: Floats) -> Difference:
        both = np.flatnonzero(~np.isnan(changes))
        require(len(both), f"No row has a score for {name!r} in both reports. See their errors.")
        before, after = (
            Estimate.of(
                contents(side if len(both) == len(changes) else take(side, both.tolist()))[1], name
            )
            for side in (self._baseline, self._candidate)
        )
        gains = changes * direction(self._columns, name)
        wins, losses = int((gains > _TIE).sum()), int((gains < -_TIE).sum())
        fallen = np.argsort(gains, kind="stable")[: min(losses, _MOST_REGRESSIONS)].tolist()
        return Difference(
            baseline=before.value,
            candidate=after.value,
            delta=after.value - before.value,
            interval=after.minus(before).interval(),
            p_value=after.p_value(before),
            wins=wins,
            ties=len(both) - wins - losses,
            losses=losses,
            errors=len(changes) - len(both),
            regressions=tuple(Regression(float(changes[row]), *self._rows(row)) for row in fallen),
        )

    def _rows(self, index: int) -> tuple[Row, Row]:
        return self._baseline.rows[index], self._candidate.rows[index]

    def _view(self) -> View:
        columns = self._columns
        headers = ["metric", "baseline", "candidate", "delta", "95% interval", "p", "win/tie/loss"]
        cells = [
            [
                describe.label(columns, name),
                number(each.baseline),
                number(each.candidate),
                number(each.delta, signed=True),
                span(each.interval, signed=True),
                "<0.001" if each.p_value < 0.001 else number(each.p_value, digits=3),
                f"{each.wins}/{each.ties}/{each.losses}",
            ]
            for name, each in self.items()
        ]
        left_out = [
            f"Rows left out of {name} because of errors: {each.errors:,}."
            for name, each in self.items()
            if each.errors
        ]
        return View(
            title=f"Candidate against baseline on {describe.count(self._candidate.sample_count)}",
            summary=Grid(headers, cells),
            notes=[*describe.legend(columns), *left_out, *self._notes],
            output_headers=["baseline", "candidate"],
            values=self._changes,
            line=lambda index: describe.line_of(*self._rows(index)),
            directions={name: direction(columns, name) for name in self},
            signed=True,
            signatures=self._candidate.signatures,
        )

    def _flat_columns(self) -> dict[str, Any]:
        records = [
            {"metric": name, "low": each.interval[0], "high": each.interval[1], **vars(each)}
            for name, each in self.items()
        ]
        order = "metric baseline candidate delta low high p_value wins ties losses errors"
        return {key: [record[key] for record in records] for key in order.split()}
