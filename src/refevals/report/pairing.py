"""Lining up two or more reports on the examples and metrics that they have in common."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from refevals._errors import InputError, require
from refevals.data.identity import as_ids
from refevals.data.table import Table
from refevals.report.comparable import require_same_metrics, same_reference, signature_notes
from refevals.report.edit_counts import without_edit_counts
from refevals.report.report import Report, contents
from refevals.report.side import Mask, Side, scored_by_all
from refevals.report.slices import require_attribute, rows_by_value
from refevals.report.statistics.estimate import Ints, number_examples
from refevals.report.statistics.unanswered import charge_unanswered
from refevals.scoring.average import WEIGHTED_AVERAGE, weighted, weights_of
from refevals.scoring.column import Columns

Matches = list[tuple[Ints, Ints]]
"""For each report: its rows of the shared examples, and each one's example."""


@dataclass(frozen=True, eq=False)
class Pairing:
    sides: list[Side]
    shared: list[str]
    """The metrics that all sides have, and then the weighted average if they agree on it."""
    remarks: list[str]
    numbers: Ints
    """Each example's number in the whole pairing, of which this may be a slice."""
    missing_rows: Ints
    """The first side's rows of examples that another side lacks."""

    @property
    def example_count(self) -> int:
        return len(self.numbers)

    @cached_property
    def missing_examples(self) -> list[str]:
        """The ids of `missing_rows`."""
        ids = self.sides[0].table.ids or []
        return list(dict.fromkeys(ids[row] for row in self.missing_rows))

    @cached_property
    def metrics(self) -> list[str]:
        """The shared metrics that can be compared."""
        return [name for name in self.shared if scored_by_all(self.sides, name).any()]

    @property
    def notes(self) -> list[str]:
        unscored = [
            f"{name} is left out: no example has a score for it in every report."
            for name in self.shared
            if name not in self.metrics
        ]
        return unscored + self.remarks

    def only(self, examples: Mask) -> "Pairing":
        sides = [side.only(examples[side.examples]) for side in self.sides]
        return replace(self, sides=sides, numbers=self.numbers[examples])

    def by(self, attribute: str, only: Container[Any] | None = None) -> dict[Any, "Pairing"]:
        """A slice of a baseline and a candidate for each value that the candidate's rows have.

        The baseline's values serve if the candidate has none. An example's repeats may have
        different values, so each side gives only its repeats with the value, if it has any.
        """
        baseline, candidate = self.sides
        leader = 1 if attribute in candidate.table.attributes else 0
        parts = {}
        for value, (*valued, missing) in self._positions_by_value(attribute):
            if not len(valued[leader]) or (only is not None and value not in only):
                continue
            examples = np.unique(self.sides[leader].examples[valued[leader]])
            sides = [
                side.slice(examples, own) for side, own in zip(self.sides, valued, strict=True)
            ]
            # Without the baseline's values, a missing example could belong to any slice.
            is_known = attribute in baseline.table.attributes
            lost = self.missing_rows[missing] if is_known else self.missing_rows
            parts[value] = replace(
                self, sides=sides, numbers=self.numbers[examples], missing_rows=lost
            )
        return parts

    def _positions_by_value(self, attribute: str) -> Iterator[tuple[Any, list[Ints]]]:
        """Which of the baseline's rows, the candidate's and the missing ones have each value."""
        baseline, candidate = self.sides
        require_attribute(baseline.table.attributes | candidate.table.attributes, attribute)
        groups = [(side.table, side.rows) for side in self.sides]
        groups.append((baseline.table, self.missing_rows))
        values, bounds = [], [0]
        for table, rows in groups:
            own = table.attributes.get(attribute)
            values += [own[row] for row in rows.tolist()] if own else [None] * len(rows)
            bounds.append(len(values))
        for value, found in rows_by_value({attribute: values}, attribute).items():
            at = np.array(found)
            yield value, [at[(start <= at) & (at < end)] - start for start, end in pairwise(bounds)]


def pair_up(reports: Mapping[str, Report]) -> Pairing:
    tables = {name: contents(report)[0] for name, report in reports.items()}
    own = {name: contents(report)[1] for name, report in reports.items()}
    shared, metric_notes = _shared_metrics(own)
    matches, notes = _match_examples(tables)
    compared = _with_one_formula(list(own.values()), shared)
    sides = [
        Side(name, tables[name], own[name], columns, *match)
        for name, columns, match in zip(reports, compared, matches, strict=True)
    ]
    notes += metric_notes
    for name in sides[0].columns:
        sides, charged = charge_unanswered(sides, name)
        if charged:
            notes.append(
                f"Rows without an answer that count in {name} as their example's worst answer, "
                f"because they would otherwise beat it: {charged:,}."
            )
    first = sides[0]
    missing_rows = np.setdiff1d(np.arange(len(first.table)), first.rows)
    pairing = Pairing(sides, shared, notes, np.arange(first.examples.max() + 1), missing_rows)
    require(
        pairing.metrics,
        f"No row has a score for {shared[0]!r} in every report. See their rows' errors.",
    )
    return pairing


def _shared_metrics(own: Mapping[str, Columns]) -> tuple[list[str], list[str]]:
    """Their names, and notes on the others."""
    *_, last = own.values()
    shared = [name for name in last if all(name in columns for columns in own.values())]
    require(
        shared,
        "The metrics differ, and so do the signatures: "
        f"{' and '.join(f'{_called(side)} has {list(columns)}' for side, columns in own.items())}. "
        "Score the reports with at least one metric in common.",
    )
    (first, ours), *others = (
        (_called(side), {name: columns[name].spec.signature for name in shared})
        for side, columns in own.items()
    )
    for other, theirs in others:
        require_same_metrics(ours, theirs, first, other)
    notes = [
        f"Metrics of {side} that are left out, since not every report has them: {', '.join(extra)}."
        for side, columns in own.items()
        if (extra := [name for name in columns if name not in shared])
    ]
    notes += signature_notes({n: [c[n].spec.signature for c in own.values()] for n in shared})
    if all(weights_of(weighted(each)) == weights_of(weighted(last)) for each in own.values()):
        return [*shared, WEIGHTED_AVERAGE], notes
    return shared, [*notes, "The weights differ, so the weighted averages are not compared."]


def _with_one_formula(own: Sequence[Columns], shared: list[str]) -> list[Columns]:
    """Where a side lacks the counts behind a metric's scores, all are compared as means."""
    own = [{name: without_edit_counts(column) for name, column in each.items()} for each in own]
    formulas = {n: {each[n].spec.formula for each in own} for n in shared if n != WEIGHTED_AVERAGE}
    return [
        {n: each[n] if len(kinds) == 1 else each[n].as_mean() for n, kinds in formulas.items()}
        for each in own
    ]


def _match_examples(tables: Mapping[str, Table]) -> tuple[Matches, list[str]]:
    if not all(table.ids for table in tables.values()):
        return _by_position(tables), []
    try:
        return _by_id(tables)
    except InputError as refusal:
        # A copy of a dataset has new ids, and a pandas index may never have been meant as one.
        try:
            matches = _by_position(tables)
        except InputError:
            raise refusal from None
    return matches, ["The ids do not match, but the references do, so rows are paired by position."]


def _by_id(tables: Mapping[str, Table]) -> tuple[Matches, list[str]]:
    # An older release may have stored the id 1 as "1.0".
    ids = {side: as_ids(table.ids or []) for side, table in tables.items()}
    shared = list(set.intersection(*map(set, ids.values())))
    require(
        shared,
        "The reports have no example in common: their ids differ, and so do their references. "
        "Score them on the same examples.",
    )
    numbers = dict(zip(shared, number_examples(shared, len(shared)).tolist(), strict=True))
    matches, notes = [], []
    for side, own in ids.items():
        examples = np.array([numbers.get(example, -1) for example in own])
        matches.append((np.flatnonzero(examples >= 0), examples[examples >= 0]))
        if extra := len(set(own)) - len(shared):
            notes.append(
                f"Examples of {side} that are left out, since not every report has them: {extra:,}."
            )
    firsts = [
        rows[np.unique(examples, return_index=True)[1]].tolist() for rows, examples in matches
    ]
    _require_same_references(tables, firsts)
    return matches, notes


def _by_position(tables: Mapping[str, Table]) -> Matches:
    (first, count), *others = ((_called(side), len(table)) for side, table in tables.items())
    for other, theirs in others:
        require(
            count == theirs,
            f"The references differ: {first} has {count:,} rows and {other} {theirs:,}. "
            "Score both on the same rows, or give both ids to compare the examples in common.",
        )
    _require_same_references(tables, [range(count)] * len(tables))
    # Rows that one side knows to be repeats are repeats on every side.
    examples = min((number_examples(table.ids, count) for table in tables.values()), key=np.max)
    return [(np.arange(count), examples)] * len(tables)


def _require_same_references(tables: Mapping[str, Table], rows: Sequence[Sequence[int]]) -> None:
    (first, ours), *others = tables.items()
    for (other, theirs), their_rows in zip(others, rows[1:], strict=True):
        if _given(ours, rows[0]) == _given(theirs, their_rows):  # As nearly always, and quickly.
            continue
        for our_row, their_row in zip(rows[0], their_rows, strict=True):
            if same_reference(ours, our_row, theirs, their_row):
                continue
            before, after = ours.references[our_row], theirs.references[their_row]
            ids = ours.ids if theirs.ids else None
            place = f"example {ids[our_row]!r:.80}" if ids else f"row {our_row}"
            how = f"{before!r:.80} in {_called(first)} and {after!r:.80} in {_called(other)}"
            if before == after:
                how = f"both read as {before!r:.80}, but other parts of them differ"
            cure = "against the same references" if ids else "on the same rows, in the same order"
            if ids and (ours.run_addresses or theirs.run_addresses):
                cure += ', as Report.from_experiment(..., references="latest") does'
            raise InputError(f"The references differ, first in {place}: {how}. Score both {cure}.")


def _given(table: Table, rows: Sequence[int]) -> list[list[Any]]:
    held = filter(None, [table.references, table.fingerprints])
    return [[values[row] for row in rows] for values in held]


def _called(side: str) -> str:
    """As a sentence names it."""
    return f"the {side}" if side in ("baseline", "candidate") else side
