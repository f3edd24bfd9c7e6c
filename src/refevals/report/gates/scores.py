"""Gates on a report: a least or a greatest score, and no rows with errors."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from refevals._errors import require, warn
from refevals.data.table import Table
from refevals.report.gates.checks import (
    SHOWN_ROWS,
    Check,
    Failure,
    Limits,
    Words,
    error_failure,
    figure_against,
    metric_and_field,
    row_lines,
    usual_range,
    warn_if_outside,
)
from refevals.report.gates.field_columns import field_columns
from refevals.report.repeats import both_weighings
from refevals.report.row import build_row
from refevals.report.statistics.error_bounds import score_bounds
from refevals.report.statistics.significance import TIE
from refevals.scoring.average import WEIGHTED_AVERAGE, average_of_means, direction, row_scores
from refevals.scoring.column import Columns, failed_rows


@dataclass
class ScoreGates:
    table: Table
    columns: Columns
    whole: Columns | None = None
    """For a slice, the whole report's columns, which tell an absent field from a misspelt one."""
    words: Words = field(default_factory=Words)

    def checks(self, at_least: Limits, at_most: Limits) -> list[Check]:
        options = (self.words.at_least, self.words.at_most)
        return [
            self._check(name, limit, sign, *options[::sign])
            for limits, sign in ((at_least, 1), (at_most, -1))
            for name, limit in limits
        ]

    def errors(self, subject: str = "The report") -> list[Failure]:
        failed = sorted(failed_rows(self.columns))
        rows = [build_row(self.table, self.columns, row) for row in failed[:SHOWN_ROWS]]
        return [error_failure(subject, rows, len(failed), len(self.table))] if failed else []

    def _check(self, name: str, limit: float, sign: int, option: str, other: str) -> Check:
        """`sign` is 1 for a least score, and -1 for a greatest."""
        metric, path = metric_and_field(name, self.columns, option)
        columns = self.columns
        if path is not None:
            columns = {name: field_columns(metric, path, [columns, self.whole or columns])[0]}
        require(
            direction(columns, name) == sign,
            f"{option} would reject good scores of {name}. Use {other}.",
        )
        gate = f"{option} {name}={limit:g}"
        warn_if_outside(gate, limit, *usual_range(columns, name))
        is_average = name == WEIGHTED_AVERAGE
        score = average_of_means(columns) if is_average else columns[name].corpus_score
        if score is None:
            why = f"{name} has no scores, so {gate} fails. See the rows' errors."
            return Check(gate, [Failure(why)])

        def fails(value: float) -> bool:
            return (limit - value) * sign > TIE

        bounds = score_bounds(columns, name)
        if len(set(map(fails, (score, *bounds)))) > 1:
            warn(
                f"Rows with errors could change the verdict of {gate}. With scores for them, "
                f"{name} could be from {min(bounds):.4g} to {max(bounds):.4g}."
            )
        weighings = both_weighings(self.table, columns).get(name)
        if weighings and fails(weighings[1]) != fails(score):
            warn(
                f"Unequal repeats decide {gate}. {name} is {score:.4g} with each row counting "
                f"once, as here, and {weighings[1]:.4g} with each example counting once."
            )
        if not fails(score):
            return Check(gate, [])
        side = "under" if sign > 0 else "over"
        sentence = f"{name} is {figure_against(score, limit)}, {side} the limit of {limit:g}."
        return Check(gate, [Failure(sentence, tuple(self._worst_rows(columns, name, metric)))])

    def _worst_rows(self, columns: Columns, name: str, metric: str) -> Iterator[str]:
        scores, sign = row_scores(columns, name), direction(columns, name)
        low, high = usual_range(columns, name)
        faulty = np.flatnonzero(scores < high if sign > 0 else scores > low)
        shown = faulty[np.argsort(scores[faulty] * sign, kind="stable")][:SHOWN_ROWS].tolist()
        if shown:
            yield f"The worst rows, {len(shown)} of {len(faulty):,}:"
        for index in shown:
            row = build_row(self.table, self.columns, index)
            yield from row_lines(row, f"{name} is {scores[index]:.4g}", metric)
