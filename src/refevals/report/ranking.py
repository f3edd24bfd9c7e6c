"""Several systems in order, with those that cannot be told apart sharing a rank."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

from refevals._errors import require
from refevals.report.pairing import Pairing, pair_up
from refevals.report.report import Report, names_of
from refevals.report.side import Side, scored_by_all
from refevals.report.statistics.estimate import Estimate
from refevals.report.statistics.overall import overall_estimate
from refevals.report.statistics.significance import SIGNIFICANCE, TIE, holm, p_value
from refevals.report.views import ranking as view
from refevals.report.views.exports import Tabular, columns_of_records
from refevals.report.views.view import View
from refevals.scoring.average import WEIGHTED_AVERAGE, direction, weighted


@dataclass(frozen=True)
class Standing:
    """One system on one metric, over the examples that the metric scored for every system."""

    name: str
    score: float
    interval: tuple[float, float]
    rank: int
    """The best place that is behind every system that beats it, or that beats a better score."""
    crashes: int
    errors: int
    beats: tuple[str, ...]
    """The systems that are significantly worse, with Holm's correction."""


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
            name: [
                asdict(each) | {"interval": list(each.interval), "beats": list(each.beats)}
                for each in standings
            ]
            for name, standings in self.items()
        }

    def _view(self) -> View:
        return view.view_of(self._pairing, self)

    def _flat_columns(self) -> dict[str, Any]:
        records = [
            {"metric": name, "rank": each.rank, "name": each.name, "score": each.score}
            | dict(zip(("low", "high"), each.interval, strict=True))
            | {"crashes": each.crashes, "errors": each.errors, "beats": ", ".join(each.beats)}
            for name, standings in self.items()
            for each in standings
        ]
        return columns_of_records(records)


def _standings(pairing: Pairing, name: str) -> list[Standing]:
    estimates, sign = _estimates(pairing, name), direction(pairing.sides[0].columns, name)
    merits = {side: sign * each.balanced_value for side, each in estimates.items()}
    best_first = sorted(merits, key=lambda side: -merits[side])
    pairs = list(combinations(best_first, 2))
    adjusted = holm([p_value(estimates[better], estimates[worse]) for better, worse in pairs])
    wins = [pair for pair, p in zip(pairs, adjusted, strict=True) if p < SIGNIFICANCE]

    def rank_of(side: Side) -> int:
        # A noisy system may be beaten by none, and must still not rank above a better score.
        ahead = (better for better, worse in wins if merits[worse] >= merits[side] - TIE)
        return max((best_first.index(each) + 2 for each in ahead), default=1)

    return [
        Standing(
            name=side.name,
            score=estimates[side].balanced_value,
            interval=estimates[side].balanced_interval(),
            rank=rank_of(side),
            crashes=int(side.crashed().sum()),
            errors=side.error_count(name),
            beats=tuple(worse.name for better, worse in wins if better is side),
        )
        for side in best_first
    ]


def _estimates(pairing: Pairing, name: str) -> dict[Side, Estimate]:
    sides = pairing.sides
    if name != WEIGHTED_AVERAGE:
        examples = scored_by_all(sides, name)
        return {side: side.estimate(name, examples) for side in sides}
    by_metric = {each: scored_by_all(sides, each) for each in weighted(sides[0].columns)}
    return {side: overall_estimate(side, by_metric) for side in sides}
