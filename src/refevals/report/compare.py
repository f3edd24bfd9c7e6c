"""Whether a candidate is better than a baseline, and where it is worse."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any

from refevals._errors import require
from refevals.report.difference import Contrast, Difference, Regression
from refevals.report.gates.changes import ChangeGates
from refevals.report.gates.checks import (
    Words,
    as_limits,
    failed_assertion,
    failures_of,
    unless_allowed,
)
from refevals.report.pairing import Pairing, pair_up
from refevals.report.report import Report, names_of
from refevals.report.slices import Slices
from refevals.report.verdict import verdict_words
from refevals.report.views import comparison as view
from refevals.report.views.exports import Tabular, columns_of_records
from refevals.report.views.view import View

__all__ = ["Comparison", "Difference", "Regression", "compare", "gates_of", "pairing_of"]

_RECORD_KEYS = (
    *("metric", "baseline", "candidate", "delta", "low", "high", "p_value"),
    *("wins", "ties", "losses", "errors"),
    *("baseline_crashes", "candidate_crashes", "baseline_errors", "candidate_errors", "verdict"),
)


def compare(
    baseline: Report, candidate: Report, *, names: Sequence[str] | None = None
) -> "Comparison":
    """Compare two reports on the examples and metrics that they have in common.

    `names` says what to call the two. By default they keep their own.
    """
    require(
        isinstance(baseline, Report) and isinstance(candidate, Report),
        "compare takes two reports. Open a saved one with Report.load(path).",
    )
    if names is None:
        names = names_of([baseline, candidate], ["baseline", "candidate"])
    is_list = isinstance(names, list | tuple) and all(isinstance(name, str) for name in names)
    require(
        is_list and len(names) == len(set(names)) == 2,
        f'names must be two different names, as in names=("old", "new"), not {names!r:.80}.',
    )
    return Comparison(pair_up(dict(zip(names, (baseline, candidate), strict=True))))


class Comparison(Tabular, Mapping[str, Difference]):
    """What `compare` gives: the difference for each metric, and for "weighted_average"."""

    def __init__(self, _pairing: Pairing) -> None:
        self._pairing = _pairing
        self._contrasts = {name: Contrast(name, *_pairing.sides) for name in _pairing.metrics}

    @property
    def names(self) -> tuple[str, str]:
        """The baseline's and the candidate's."""
        baseline, candidate = self._pairing.sides
        return baseline.name, candidate.name

    @property
    def notes(self) -> list[str]:
        """What was left out, and what else to know before trusting the differences."""
        return self._pairing.notes

    def __getitem__(self, name: str) -> Difference:
        if name not in self._contrasts:
            raise KeyError(" ".join([f"{name!r} is not among {list(self)}.", *self.notes]))
        return self._contrasts[name].difference

    def __iter__(self) -> Iterator[str]:
        return iter(self._contrasts)

    def __len__(self) -> int:
        return len(self._contrasts)

    def __repr__(self) -> str:
        return f"<Comparison: { {name: each.delta for name, each in self.items()} }>"

    def require(
        self,
        max_drop: Mapping[str, float] | None = None,
        no_regression: bool | None = None,
        allow_missing: bool = False,
        allow_errors: bool = False,
    ) -> None:
        """Raise AssertionError, with the examples that fell most, if the candidate is worse.

        `max_drop` says how far a metric, or a field such as "field_f1.total", may worsen.
        `no_regression` refuses any significant drop, and is the default where `max_drop` is not
        given. It is a failure too if the candidate lacks examples or a gated metric, unless
        `allow_missing`, or if rows have errors, unless `allow_errors`.
        """
        __tracebackhide__ = True  # pytest then points at the caller's line.
        gates = gates_of(self, Words(), allow_missing=allow_missing)
        limits = as_limits(max_drop, "max_drop")
        no_regression = not limits if no_regression is None else no_regression
        checks = gates.checks(limits, no_regression=no_regression)
        failures = failures_of(checks) or gates.missing_examples()
        if failures := failures + unless_allowed(gates.errors(), allow_errors):
            raise failed_assertion(failures)

    def by(self, attribute: str) -> Slices["Comparison"]:
        """A comparison for each value of an attribute of the candidate, or else of the baseline."""
        parts = {value: Comparison(part) for value, part in self._pairing.by(attribute).items()}
        columns, gates = (
            self._pairing.sides[1].columns,
            gates_of(self, Words(), allow_missing=False),
        )
        return Slices(attribute, parts, _summary_of_slice, columns, self, gates.missing_examples())

    def to_dict(self) -> dict[str, Any]:
        """Each metric's difference as plain values."""
        return {
            name: {field.name: getattr(each, field.name) for field in fields(each)}
            | {
                "interval": list(each.interval),
                "regressions": [
                    {"delta": delta, "baseline": vars(before), "candidate": vars(after)}
                    for delta, before, after in each.regressions
                ],
            }
            for name, each in self.items()
        }

    def _view(self) -> View:
        return view.view_of(self._pairing, self._contrasts, _summary(self))

    def _flat_columns(self) -> dict[str, Any]:
        return columns_of_records(_summary(self))


def pairing_of(comparison: Comparison) -> Pairing:
    """For the package's own use. As a method, it would be public."""
    return comparison._pairing  # noqa: SLF001


def gates_of(comparison: Comparison, words: Words, *, allow_missing: bool) -> ChangeGates:
    """For the package's own use. As a method, it would be public."""
    return ChangeGates(pairing_of(comparison), comparison._contrasts, allow_missing, words)  # noqa: SLF001


def _summary(comparison: Comparison) -> list[dict[str, Any]]:
    """A record for each metric."""
    words = verdict_words(pairing_of(comparison), comparison)
    records = (
        {"metric": name, "low": each.interval[0], "high": each.interval[1], "verdict": words[name]}
        | vars(each)
        for name, each in comparison.items()
    )
    return [{key: record[key] for key in _RECORD_KEYS} for record in records]


def _summary_of_slice(comparison: Comparison) -> list[dict[str, Any]]:
    """Also for a metric that has only errors here, so that the slice does not vanish."""
    pairing = pairing_of(comparison)
    scored = {record["metric"]: record for record in _summary(comparison)}
    return [scored.get(name) or _unscored(pairing, name) for name in pairing.shared]


def _unscored(pairing: Pairing, name: str) -> dict[str, Any]:
    record: dict[str, Any] = dict.fromkeys(_RECORD_KEYS) | {"metric": name, "verdict": "unclear"}
    record |= {"wins": 0, "ties": 0, "losses": 0, "errors": pairing.example_count}
    for role, side in zip(("baseline", "candidate"), pairing.sides, strict=True):
        record[f"{role}_crashes"] = int(side.crashed().sum())
        record[f"{role}_errors"] = side.error_count(name)
    return record
