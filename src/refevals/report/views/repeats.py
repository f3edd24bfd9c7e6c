"""The tables of a report with repeats: how surely examples pass, and which are unsteady."""

from collections.abc import Iterator, Sequence

from refevals.report.repeats import Repeats
from refevals.report.views.view import Grid, Section, Selection, count, number, shorten_apart

_SHOWN_EXAMPLES = 10
_LINKED_EXAMPLES = 1_000
_LONGEST_ID = 60
_MEANING = (
    "pass@k is the chance that at least one of k tries passes, and pass^k (pass_all) that all do. "
    "majority is the accuracy of each example's commonest answer."
)


def repeat_sections(repeats: Sequence[Repeats]) -> Iterator[Section]:
    if not repeats:
        return
    cells = [
        [
            *(each.name, str(each.k)),
            *map(number, (each.pass_at_1, each.pass_at_k, each.pass_all, each.majority)),
            f"{len(each.sometimes):,}",
        ]
        for each in repeats
    ]
    line_rows = [
        Selection(
            f"{each.name}: passes only sometimes",
            [row for example in each.sometimes for row in example.rows],
        )
        for each in repeats
    ]
    headers = ["metric", "k", "pass@1", "pass@k", "pass^k", "majority", "pass sometimes"]
    notes = dict.fromkeys([_MEANING, *(note for each in repeats for note in each.notes)])
    yield Section("Repeats", Grid(headers, cells, line_rows=line_rows), list(notes))
    yield from (_unsteady(each) for each in repeats if each.sometimes)


def _unsteady(repeats: Repeats) -> Section:
    shown = repeats.sometimes[:_LINKED_EXAMPLES]
    names = shorten_apart([each.example_id for each in shown], _LONGEST_ID)
    grid = Grid(
        ["id", "passes", "tries"],
        [[n, f"{e.passes:,}", f"{e.tries:,}"] for n, e in zip(names, shown, strict=True)],
        line_rows=[Selection(f"id: {n}", e.rows) for n, e in zip(names, shown, strict=True)],
    )
    notes = []
    if len(shown) < len(repeats.sometimes):
        notes.append(f"In all, {count(len(repeats.sometimes), 'example')} pass only sometimes.")
    title = f"{repeats.name}: examples that pass only sometimes"
    return Section(title, grid, notes, most_lines=_SHOWN_EXAMPLES)
