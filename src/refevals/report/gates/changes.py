"""Gates on a comparison: no large drop, no significant one, and nothing missing."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from refevals._errors import require, warn
from refevals.report.difference import Contrast
from refevals.report.gates.checks import (
    SHOWN_ROWS,
    Check,
    Failure,
    Limits,
    Words,
    allowing,
    error_failure,
    figure_against,
    metric_and_field,
    row_lines,
    usual_range,
    warn_if_outside,
)
from refevals.report.gates.field_columns import field_columns
from refevals.report.pairing import Pairing
from refevals.report.statistics.error_bounds import with_errors_scored
from refevals.report.statistics.significance import FEWEST_EXAMPLES, SIGNIFICANCE, TIE
from refevals.report.views.view import count
from refevals.scoring.average import WEIGHTED_AVERAGE, weighted


class Drop(NamedTuple):
    size: float
    """How much worse the candidate is. Negative where it is better."""
    p_value: float
    examples: int

    @classmethod
    def of(cls, contrast: Contrast) -> "Drop":
        change = contrast.difference
        examples = change.wins + change.ties + change.losses
        return cls(-change.delta * contrast.direction, change.p_value, examples)


Objection = Callable[[Drop], str | None]
"""Why a drop fails a gate, as the end of a sentence. None if it passes."""


@dataclass
class ChangeGates:
    pairing: Pairing
    contrasts: Mapping[str, Contrast]
    allow_missing: bool
    words: Words = field(default_factory=Words)

    def checks(self, max_drop: Limits, *, no_regression: bool) -> list[Check]:
        checks = [self._check_drop(name, limit) for name, limit in max_drop]
        if no_regression:
            checks.append(Check(self.words.no_regression, list(self._regressions())))
        return [Check(name, [*self.missing_examples(), *failures]) for name, failures in checks]

    def missing_examples(self) -> list[Failure]:
        baseline, candidate = self.pairing.sides
        missing = self.pairing.missing_examples
        if self.allow_missing or not missing:
            return []
        total = count(len(missing) + self.pairing.example_count, "example")
        ids = ", ".join(f"{each!r:.80}" for each in missing[:SHOWN_ROWS])
        failure = Failure(
            f"{candidate.name} lacks {len(missing):,} of the {total} of {baseline.name}.",
            (f"Missing ids: {ids}{', ...' if len(missing) > SHOWN_ROWS else ''}",),
        )
        return [allowing(failure, self.words.allow_missing)]

    def errors(self) -> Iterator[Failure]:
        for side in reversed(self.pairing.sides):
            if failed := side.rows[side.failed()].tolist():
                rows = list(map(side.row, failed[:SHOWN_ROWS]))
                yield error_failure(side.name, rows, len(failed), len(side.rows))

    def _check_drop(self, name: str, limit: float) -> Check:
        option, (baseline, candidate) = self.words.max_drop, self.pairing.sides
        metric, path = metric_and_field(
            name, {**baseline.own_columns, **candidate.own_columns}, option
        )
        require(limit >= 0, f"{option} takes the size of a drop, which is not negative.")
        gate = f"{option} {name}={limit:g}"
        if metric not in self.pairing.shared:
            needed = weighted(baseline.own_columns) if metric == WEIGHTED_AVERAGE else [metric]
            failures = [failure for each in needed for failure in self._missing_metric(each)]
            require(
                failures or metric != WEIGHTED_AVERAGE,
                f"The reports' weights differ, so {option} needs a metric's name.",
            )
            return Check(gate, failures)

        pairing, contrast = self.pairing, self.contrasts.get(name)
        if path is not None:
            pairing = self._of_field(name, metric, path)
            contrast = Contrast(name, *pairing.sides) if name in pairing.metrics else None
        low, high = usual_range(pairing.sides[1].columns, name)
        warn_if_outside(gate, limit, 0, high - low)

        def objection(drop: Drop) -> str | None:
            why = f"{figure_against(drop.size, limit)}, more than the {limit:g} allowed"
            return why if drop.size > limit + TIE else None

        return Check(gate, _judge(pairing, name, metric, contrast, gate, objection))

    def _of_field(self, name: str, metric: str, path: str) -> Pairing:
        """The same rows, with one field in the place of the metrics."""
        sides = self.pairing.sides
        columns = field_columns(metric, path, [side.own_columns for side in sides])
        sides = [replace(s, columns={name: c}) for s, c in zip(sides, columns, strict=True)]
        return replace(self.pairing, sides=sides, shared=[name])

    def _regressions(self) -> Iterator[Failure]:
        pairing, gate = self.pairing, self.words.no_regression

        def judge(name: str) -> list[Failure]:
            return _judge(pairing, name, name, self.contrasts.get(name), gate, _regression)

        for name in pairing.sides[0].own_columns:
            yield from self._missing_metric(name)
        metrics = [name for name in pairing.shared if name != WEIGHTED_AVERAGE]
        failures = [failure for name in metrics for failure in judge(name)]
        yield from failures
        # Small drops can add up. But the average may also fall where every corpus score rises.
        if not failures and len(metrics) > 1 and WEIGHTED_AVERAGE in pairing.shared:
            has_fallen = any(Drop.of(self.contrasts[name]).size > TIE for name in metrics)
            yield from judge(WEIGHTED_AVERAGE) if has_fallen else ()

    def _missing_metric(self, name: str) -> Iterator[Failure]:
        for side in self.pairing.sides:
            if name not in side.own_columns and not self.allow_missing:
                failure = Failure(f"{side.name} lacks the metric {name}.")
                yield allowing(failure, self.words.allow_missing)


def _regression(drop: Drop) -> str | None:
    if drop.size <= TIE:
        return None
    if drop.examples < FEWEST_EXAMPLES:
        return (
            f"{drop.size:.6g}, on {count(drop.examples, 'example')}. That is too few examples for "
            f"any result to be significant, which takes {FEWEST_EXAMPLES}, so any drop fails"
        )
    return f"{drop.size:.6g} (p = {drop.p_value:.2g})" if drop.p_value < SIGNIFICANCE else None


def _judge(
    pairing: Pairing,
    name: str,
    metric: str,
    contrast: Contrast | None,
    gate: str,
    objection: Objection,
) -> list[Failure]:
    if contrast is None:
        return [Failure(f"{name} has no scores that both reports share, so {gate} fails.")]
    drop, change = Drop.of(contrast), contrast.difference
    if len({objection(each) is None for each in (drop, *_drop_bounds(pairing, name, drop))}) > 1:
        warn(
            f"Rows with errors could change the verdict of {gate}. {name} has errors on "
            f"{change.baseline_errors:,} rows of {contrast.baseline.name} and on "
            f"{change.candidate_errors:,} of {contrast.candidate.name}."
        )
    if (why := objection(drop)) is None:
        return []
    lines = [f"It went from {change.baseline:.6g} to {change.candidate:.6g}."]
    if shown := change.regressions[:SHOWN_ROWS]:
        lines[0] += f" The examples that fell most, {len(shown)} of {change.losses:,}:"
    for delta, before, after in shown:
        lines += row_lines(after, f"{name} changed by {delta:+.4g}", metric, before)
    return [Failure(f"{name} got worse by {why}.", tuple(lines))]


def _drop_bounds(pairing: Pairing, name: str, drop: Drop) -> Iterator[Drop]:
    """The drop if every error favoured the candidate, and if every one favoured the baseline.

    An example that neither side could score, as for a missing reference, favours neither.
    """
    unscored = [np.isnan(side.means(side.scores(name))) for side in pairing.sides]
    sides = pairing.only(~np.all(unscored, axis=0)).sides
    if not any(side.error_count(name) for side in sides):
        return
    known = Contrast(name, *sides)
    for favoured in True, False:
        filled = (
            replace(side, columns=with_errors_scored(side.columns, name, best), corpus_columns={})
            for side, best in zip(sides, (not favoured, favoured), strict=True)
        )
        imagined = Contrast(name, *filled)
        gain = (imagined.changes.mean() - np.nanmean(known.changes)) * known.direction
        yield Drop.of(imagined)._replace(size=drop.size - float(gain))
