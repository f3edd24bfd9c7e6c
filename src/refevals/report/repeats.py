"""What a report with repeats says beyond its scores."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from refevals.data.table import Table
from refevals.report.statistics.estimate import estimate_of, is_yes_or_no, number_examples
from refevals.report.statistics.pass_at import chance_of_all, chance_of_any, tries_by_example
from refevals.report.views.view import count, number
from refevals.report.voting import Voters, majority
from refevals.scoring.column import Column, Columns
from refevals.scoring.member import Member


class Unsteady(NamedTuple):
    """An example that passes only sometimes."""

    example_id: str
    passes: int
    tries: int
    rows: list[int]


class Repeats(NamedTuple):
    """One yes/no metric, over the examples that have at least `k` tries with a score."""

    name: str
    k: int
    pass_at_1: float
    pass_at_k: float
    pass_all: float
    majority: float
    notes: list[str]
    sometimes: list[Unsteady]
    """Of all examples, the least steady first."""


def repeats_of(table: Table, columns: Columns, members: Mapping[str, Member]) -> Iterator[Repeats]:
    if not table.ids or len(set(table.ids)) == len(table):
        return
    for name, column in columns.items():
        if is_yes_or_no(column.scores[column.scored]) and _says_yes_or_no(column):
            voters = Voters(table, column, members.get(name), may_call=False)
            if figures := _figures(name, table.ids, column, voters):
                yield figures


def _says_yes_or_no(column: Column) -> bool:
    """ROUGE may give only 0 and 1 by chance. A user's function does not declare what it gives."""
    return column.spec.best is True or column.spec.recipe is None


def _figures(name: str, ids: list[str], column: Column, voters: Voters) -> Repeats | None:
    tries = tries_by_example(column, ids)
    repeated = {example: each for example, each in tries.items() if len(each) > 1}
    if not repeated:
        return None
    k, counted = min(map(len, repeated.values())), list(repeated.values())
    notes = []
    if few := len(tries) - len(repeated):
        notes.append(f"This leaves out {count(few, 'example')} with fewer than two scored tries.")
    by_majority = majority(counted, voters)
    if voters.has_guessed:
        notes.append(f"majority groups the answers of {name} by their text alone.")
    sometimes = [
        Unsteady(example, sum(each.values()), len(each), list(each))
        for example, each in repeated.items()
        if len(set(each.values())) > 1
    ]
    return Repeats(
        name=name,
        k=k,
        pass_at_1=chance_of_any(counted, 1),
        pass_at_k=chance_of_any(counted, k),
        pass_all=chance_of_all(counted, k),
        majority=by_majority,
        notes=notes,
        sometimes=sorted(sometimes, key=lambda each: each.passes / each.tries),
    )


def weighing_notes(table: Table, columns: Columns) -> list[str]:
    """A report counts each row once, and a comparison each example. Unequal repeats part them."""
    return [
        f"The examples have unequal numbers of repeats. {name} is {number(by_row)} with each row "
        f"counting once, as here, and {number(by_example)} with each example counting once, as "
        "in a comparison."
        for name, (by_row, by_example) in both_weighings(table, columns).items()
    ]


def both_weighings(table: Table, columns: Columns) -> dict[str, tuple[float, float]]:
    """The corpus score by row and by example, for each metric where they differ."""
    if not table.ids or len(set(table.ids)) == len(table):
        return {}
    rows, examples = np.arange(len(table)), number_examples(table.ids, len(table))
    scored = (name for name, column in columns.items() if column.scored.any())
    estimates = {name: estimate_of(columns, name, rows, examples) for name in scored}
    values = {name: (each.value, each.balanced_value) for name, each in estimates.items()}
    return {name: both for name, both in values.items() if differs_when_shown(*both)}


def differs_when_shown(one: float, other: float) -> bool:
    return not np.isclose(one, other) and number(one) != number(other)
