"""A ranking as a view: who leads, and each metric's systems with their intervals."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from refevals.report.views.view import (
    Grid,
    Plot,
    Point,
    Section,
    View,
    count,
    in_words,
    number,
    span,
)
from refevals.report.views.wording import label, legend, signatures
from refevals.scoring.average import WEIGHTED_AVERAGE

if TYPE_CHECKING:
    from refevals.report.pairing import Pairing
    from refevals.report.ranking import Standing

_MEANING = (
    "A rank is 1 plus the number of systems that are significantly better. The test compares "
    "systems example by example, so it can tell two apart even where their intervals overlap."
)


def view_of(pairing: "Pairing", standings: Mapping[str, list["Standing"]]) -> View:
    columns = pairing.sides[0].columns
    metrics = [name for name in standings if name != WEIGHTED_AVERAGE]
    if len(metrics) > 1 and WEIGHTED_AVERAGE in standings:
        metrics.insert(0, WEIGHTED_AVERAGE)
    main, *others = (Section(label(columns, name), _grid(standings[name])) for name in metrics)
    leaders = [each.name for each in standings[metrics[0]] if each.rank == 1]
    if len(leaders) == 1:
        verdict = f"{leaders[0]} ranks first on {metrics[0]}."
    else:
        verdict = f"{in_words(leaders)} share first place on {metrics[0]}."
    return View(
        title=f"{len(pairing.sides)} systems on {count(pairing.example_count, 'example')}",
        verdict=verdict,
        tone="good" if len(leaders) == 1 else "",
        sections=[main._replace(notes=[_MEANING, *legend(columns), *pairing.notes]), *others],
        signatures=signatures(columns),
    )


def _grid(systems: Sequence["Standing"]) -> Grid:
    cells = [
        [
            *(str(each.rank), each.name, number(each.score), span(each.interval)),
            *(f"{each.crashes:,}", f"{each.errors:,}"),
        ]
        for each in systems
    ]
    points = [Point(each.score, each.interval) for each in systems]
    headers = ["rank", "system", "score", "95% interval", "crashes", "errors"]
    return Grid(headers, cells, texts=range(2), plot=Plot(points, includes=()))
