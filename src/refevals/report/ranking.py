"""Several systems in order, with those that cannot be told apart sharing a rank."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

import numpy as np

from refevals._errors import require
from refevals.report.pairing import Pairing, pair_up
from refevals.report.report import Report, names_of
from refevals.report.side import scored_by_all
from refevals.report.statistics.significance import SIGNIFICANCE, holm, p_value
from refevals.report.views import ranking as view
from refevals.report.views.exports import Tabular, columns_of_records
from refevals.report.views.view import View
from refevals.scoring.average import direction


@dataclass(frozen=True)
class Standing:
    """One system on one metric, over the examples that the metric scored for every system."""

    name: str
    score: float
    interval: tuple[float, float]
    rank: int
    """1 plus the number of systems that are significantly better, with Holm's correction."""
    crashes: int
    errors: int


def rank(reports: Mapping[str, Report] | Iterable[Report]) -> "Ranking":
    """Order two or more systems on each metric. Reports in a list keep their own names."""
    given = reports.values() if isinstance(reports, Mapping) else reports
    listed = list(given) if isinstance(given, Iterable) else []
    require(
        len(listed) >= 2 and all(isinstance(report, Report) for report in listed),
        'rank takes two or more reports, as in rank({"old": old, "new": new}). '
        "Open a saved one with Report.load(path).",
    )
    stand_ins = [f"system {number}" for number in range(1, len(listed) + 1)]
    names = map(str, reports) if isinstance(reports, Mapping) else names_of(listed, stand_ins)
    return Ranking(pair_up(dict(zip(names, listed, strict=True))))


class Ranking(Tabular, Mapping[str, list[Standing]]):
    """What `rank` gives: for each metric and for "weighted_average", the systems, best first."""

    def __init__(self, _pairing: Pairing) -> None:
        self._pairing = _pairing
        self._standings: dict[str, list[Standing]] = {}

    @property
    def notes(self) -> list[str]:
        """What was left out, and what else to know before trusting the order."""
        return self._pairing.notes

    def __getitem__(self, name: str) -> list[Standing]:
        if name not in self._pairing.metrics:
            raise KeyError(" ".join([f"{name!r} is not among {list(self)}.", *self.notes]))
        if name not in self._standings:
            self._standings[name] = _standings(self._pairing, name)
        return list(self._standings[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._pairing.metrics)

    def __len__(self) -> int:
        return len(self._pairing.metrics)

    def __repr__(self) -> str:
        return f"<Ranking of {[side.name for side in self._pairing.sides]} on {list(self)}>"

    def to_dict(self) -> dict[str, Any]:
        """Each metric's standings as plain values."""
        return {
            name: [asdict(each) | {"interval": list(each.interval)} for each in standings]
            for name, standings in self.items()
        }

    def _view(self) -> View:
        return view.view_of(self._pairing, self)

    def _flat_columns(self) -> dict[str, Any]:
        records = [
            {"metric": name, "rank": each.rank, "name": each.name, "score": each.score}
            | dict(zip(("low", "high"), each.interval, strict=True))
            | {"crashes": each.crashes, "errors": each.errors}
            for name, standings in self.items()
            for each in standings
        ]
        return columns_of_records(records)


def _standings(pairing: Pairing, name: str) -> list[Standing]:
    examples, sign = scored_by_all(pairing.sides, name), direction(pairing.sides[0].columns, name)
    estimates = {side: side.estimate(name, examples) for side in pairing.sides}
    best_first = sorted(estimates, key=lambda side: -sign * estimates[side].balanced_value)
    pairs = list(combinations(best_first, 2))
    adjusted = holm([p_value(estimates[better], estimates[worse]) for better, worse in pairs])
    beaten = [worse for (_, worse), p in zip(pairs, adjusted, strict=True) if p < SIGNIFICANCE]
    return [
        Standing(
            name=side.name,
            score=estimates[side].balanced_value,
            interval=estimates[side].balanced_interval(),
            rank=1 + beaten.count(side),
            crashes=int(side.crashed().sum()),
            errors=int(np.isnan(side.scores(name)).sum()),
        )
        for side in best_first
    ]
