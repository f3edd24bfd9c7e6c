"""A table of counts, such as each field's or each tool's, whose figures lead to their rows."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from refevals.report.views.view import Grid, Selection, number, shorten

_LONGEST_NAME = 60

Line = tuple[str, float, Sequence[float]]
"""What was counted, its accuracy, and a count for each outcome."""


def tally_grid(
    metric: str,
    noun: str,
    outcomes: Mapping[str, str],
    lines: Sequence[Line],
    found: Iterable[tuple[int, str, Sequence[float]]],
) -> Grid:
    """`outcomes` has each header, the right one first, with its wording, such as "is missing".

    `found` has a row, a name and its counts there.
    """
    places = {name: at for at, (name, _, _) in enumerate(lines)}
    rows: dict[tuple[int, int], set[int]] = defaultdict(set)
    for row, name, counts in found:
        if (line := places.get(name)) is not None:
            for outcome, count in enumerate(counts):
                if count:
                    rows[line, outcome].add(row)
    cells, line_rows, cell_rows = [], [], {}
    for line, (name, accuracy, counts) in enumerate(lines):
        name = name or "(items)"
        cells.append([shorten(name, _LONGEST_NAME), number(accuracy), *map(_count, counts)])
        for outcome, wording in enumerate(outcomes.values()):
            if chosen := rows[line, outcome]:
                cell_rows[line, 2 + outcome] = Selection(f"{metric}: {name} {wording}", chosen)
        at_fault = set().union(*(rows[line, outcome] for outcome in range(1, len(outcomes))))
        faulty = Selection(f"{metric}: {name} is not right", at_fault)
        line_rows.append(faulty if at_fault else cell_rows.get((line, 2)))
    return Grid([noun, "accuracy", *outcomes], cells, line_rows=line_rows, cell_rows=cell_rows)


def _count(value: float) -> str:
    return f"{value:,.2f}".removesuffix(".00")
