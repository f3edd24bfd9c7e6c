"""Whether a candidate is better than a baseline, and where it is worse."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from refevals._errors import require
from refevals.report.difference import Contrast, Difference, Regression
from refevals.report.pairing import Pairing, pair_up
from refevals.report.report import Report, names_of
from refevals.report.slices import Slices, rows_by_value
from refevals.report.views import comparison as view
from refevals.report.views.exports import Tabular, columns_of_records
from refevals.report.views.view import View

__all__ = ["Comparison", "Difference", "Regression", "compare", "pairing_of"]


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

    def by(self, attribute: str) -> Slices["Comparison"]:
        """A comparison for each value of an attribute of the candidate, or else of the baseline."""
        baseline, candidate = self._pairing.sides
        side = candidate if attribute in candidate.table.attributes else baseline
        attributes = baseline.table.attributes | candidate.table.attributes
        example_of = dict(zip(side.rows.tolist(), side.examples.tolist(), strict=True))
        parts = {}
        for value, rows in rows_by_value(attributes, attribute).items():
            chosen = np.zeros(self._pairing.example_count, bool)
            chosen[[example_of[row] for row in rows if row in example_of]] = True
            if chosen.any():
                parts[value] = Comparison(self._pairing.only(chosen))
        return Slices(attribute, parts, _summary, candidate.columns)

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

    def _view(self) -> View:
        return view.view_of(self._pairing, self._contrasts, _summary(self))

    def _flat_columns(self) -> dict[str, Any]:
        return columns_of_records(_summary(self))


def pairing_of(comparison: Comparison) -> Pairing:
    """For the package's own use. As a method, it would be public."""
    return comparison._pairing  # noqa: SLF001


def _summary(comparison: Comparison) -> list[dict[str, Any]]:
    """A record for each metric."""
    order = (
        "metric baseline candidate delta low high p_value wins ties losses errors "
        "baseline_crashes candidate_crashes baseline_errors candidate_errors"
    )
    records = (
        {"metric": name, "low": each.interval[0], "high": each.interval[1], **vars(each)}
        for name, each in comparison.items()
    )
    return [{key: record[key] for key in order.split()} for record in records]
