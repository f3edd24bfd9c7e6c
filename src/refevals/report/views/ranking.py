"""A ranking as a view: who leads, and each metric's systems with their intervals."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING

from refevals.report.verdict import OVERALL_MEANING, RANK_MEANING, ranking_verdict
from refevals.report.views.view import (
    Grid,
    Plot,
    Point,
    Section,
    View,
    count,
    number,
    span,
)
from refevals.report.views.wording import label, legend, signatures, width_notes, without_repeat
from refevals.scoring.average import WEIGHTED_AVERAGE

if TYPE_CHECKING:
    from refevals.report.pairing import Pairing
    from refevals.report.ranking import Standing

_MOST_NAMED = 4


def view_of(pairing: "Pairing", standings: Mapping[str, list["Standing"]]) -> View:
    columns = pairing.sides[0].columns
    metrics = without_repeat(standings)
    metrics.sort(key=lambda name: name != WEIGHTED_AVERAGE)

    def section(name: str) -> Section:
        notes = [OVERALL_MEANING] if name == WEIGHTED_AVERAGE else legend(columns, [name])
        if name == metrics[0]:
            notes += [RANK_MEANING, *pairing.notes]
        grid = _grid(standings[name])
        return Section(label(columns, name), grid, [*notes, *width_notes(grid)])

    verdict, tone, reasons = ranking_verdict(pairing, standings)
    return View(
        title=f"{len(pairing.sides)} systems on {count(pairing.example_count, 'example')}",
        verdict=verdict,
        tone=tone,
        reasons=reasons,
        sections=list(map(section, metrics)),
        signatures=signatures(columns),
    )


def _grid(systems: Sequence["Standing"]) -> Grid:
    cells = [
        [
            *(str(each.rank), each.name, _beaten(each, systems)),
            *(number(each.score), span(each.interval), f"{each.crashes:,}", f"{each.errors:,}"),
        ]
        for each in systems
    ]
    points = [Point(each.score, each.interval) for each in systems]
    headers = ["rank", "system", "beats", "score", "95% interval", "crashes", "errors"]
    return Grid(headers, cells, texts=range(3), plot=Plot(points, includes=()))


def _beaten(system: "Standing", systems: Sequence["Standing"]) -> str:
    """Where it beats many down to the end of the table, only the first of them is named."""
    names = [each.name for each in systems]
    tail = list(takewhile(system.beats.__contains__, reversed(names)))
    if len(tail) <= _MOST_NAMED:
        return ", ".join(name for name in names if name in system.beats) or "none"
    others = [name for name in names if name in system.beats and name not in tail]
    return ", ".join([*others, f"{tail[-1]} and all below it"])
