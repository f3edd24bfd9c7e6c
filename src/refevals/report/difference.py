"""How two systems differ on one metric."""

from dataclasses import InitVar, dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from refevals.report.row import Row
from refevals.report.side import Side
from refevals.report.statistics.estimate import Estimate, Ints
from refevals.report.statistics.significance import TIE, p_value
from refevals.scoring.average import direction
from refevals.scoring.formulas import Floats

_MOST_REGRESSIONS = 10


class Regression(NamedTuple):
    """With repeats, `delta` is of the means, and the rows are the best before and worst after."""

    delta: float
    baseline: Row
    candidate: Row


@dataclass(frozen=True)
class Difference:
    """One metric, over the examples that it scored in both reports. Each example counts once."""

    baseline: float
    candidate: float
    delta: float
    """The candidate's corpus score minus the baseline's."""
    interval: tuple[float, float]
    """A paired 95% interval around delta."""
    p_value: float
    """From a two-sided paired randomisation test."""
    wins: int
    """Examples where the candidate is better, which on an error rate means lower."""
    ties: int
    losses: int
    errors: int
    """Examples left out because either report has only errors there."""
    regressions: tuple[Regression, ...] = field(init=False, repr=False)
    """The ten examples that fell most."""
    baseline_crashes: int
    """Rows where the target gave no output."""
    candidate_crashes: int
    baseline_errors: int
    """Rows that the metric could not score."""
    candidate_errors: int
    _contrast: InitVar["Contrast"]

    def __post_init__(self, contrast: "Contrast") -> None:
        object.__setattr__(self, "_source", contrast)

    def __getattr__(self, name: str) -> tuple[Regression, ...]:
        """Only `regressions` comes here. Its rows cost more than all the figures, so they wait."""
        if name != "regressions":
            raise AttributeError(f"A difference has no {name!r}.")
        contrast: Contrast = vars(self)["_source"]
        return contrast.regressions

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle has the regressions, and not the two reports behind them."""
        return {each.name: getattr(self, each.name) for each in fields(self)}


@dataclass(frozen=True, eq=False)
class Contrast:
    """Two sides on one metric, example by example. Its arrays are NaN where either has no score."""

    metric: str
    baseline: Side
    candidate: Side

    @property
    def direction(self) -> int:
        return direction(self.candidate.columns, self.metric)

    @cached_property
    def changes(self) -> Floats:
        """The candidate's mean minus the baseline's."""
        before, after = (side.means(side.scores(self.metric)) for side in self._sides)
        return after - before

    @cached_property
    def outcomes(self) -> Floats:
        """1 for a win, 0 for a tie and -1 for a loss. Between equal scores, crashing loses."""
        before, after = (side.crash_shares for side in self._sides)
        is_level = np.abs(self.changes) <= TIE
        outcomes: Floats = np.sign(
            np.where(is_level, before - after, self.changes * self.direction)
        )
        return outcomes

    @cached_property
    def losses(self) -> list[int]:
        """The examples that got worse, the furthest first."""
        order = np.lexsort([self._shown_rows[0], self.changes * self.direction])
        return list(order[self.outcomes[order] < 0].tolist())

    def rows(self, example: int) -> tuple[Row, Row]:
        """The baseline's best repeat and the candidate's worst, or the reverse for a win."""
        before, after = (int(rows[example]) for rows in self._shown_rows)
        return self.baseline.row(before), self.candidate.row(after)

    @property
    def values(self) -> tuple[float, float] | None:
        """The baseline's score and the candidate's, if any example has both."""
        if np.isnan(self.changes).all():
            return None
        before, after = self._estimates
        return before.balanced_value, after.balanced_value

    @cached_property
    def difference(self) -> Difference:
        before, after = self._estimates
        return Difference(
            baseline=before.balanced_value,
            candidate=after.balanced_value,
            delta=after.balanced_value - before.balanced_value,
            interval=after.interval_of_change(before),
            p_value=p_value(before, after),
            wins=int(np.count_nonzero(self.outcomes > 0)),
            ties=int(np.count_nonzero(self.outcomes == 0)),
            losses=int(np.count_nonzero(self.outcomes < 0)),
            errors=int(np.count_nonzero(np.isnan(self.changes))),
            baseline_crashes=int(np.count_nonzero(self.baseline.crashed())),
            candidate_crashes=int(np.count_nonzero(self.candidate.crashed())),
            baseline_errors=self.baseline.error_count(self.metric),
            candidate_errors=self.candidate.error_count(self.metric),
            _contrast=self,
        )

    @cached_property
    def regressions(self) -> tuple[Regression, ...]:
        return tuple(
            Regression(float(self.changes[example]), *self.rows(example))
            for example in self.losses[:_MOST_REGRESSIONS]
        )

    @property
    def _sides(self) -> tuple[Side, Side]:
        return self.baseline, self.candidate

    @property
    def _estimates(self) -> list[Estimate]:
        return [side.estimate(self.metric, ~np.isnan(self.changes)) for side in self._sides]

    @cached_property
    def _shown_rows(self) -> list[Ints]:
        shown = []
        for side, lead in zip(self._sides, (-1, 1), strict=True):
            # 1 sorts an example's worst row first, and -1 its best.
            sign = np.where(self.outcomes[side.examples] > 0, -lead, lead)
            merit = side.scores(self.metric) * self.direction
            order = np.lexsort([np.where(side.crashed(), -sign, 0), merit * sign, side.examples])
            shown.append(side.rows[order[np.unique(side.examples[order], return_index=True)[1]]])
        return shown
