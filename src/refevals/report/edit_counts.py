"""An error rate's totals of substitutions, deletions and insertions, and its commonest confusions.

Scoring keeps the counts, and which reference won. When confusions are asked for, each output is
aligned with that reference, as a page aligns them to show what differs.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any

from refevals._errors import InputError
from refevals.data.table import Table
from refevals.report.views.exports import Sectioned, sections_of
from refevals.report.views.view import Grid, Section, Selection
from refevals.scoring.column import Column
from refevals.scoring.explain import quote
from refevals.scoring.formulas import Rate
from refevals.scoring.signature import version_of
from refevals.text.edits import confused_units
from refevals.text.markdown import without_citations
from refevals.text.normalize import FORGIVING, NORMALIZERS, unpunctuated
from refevals.text.tokenize import WORDS, resolve

Confusion = tuple[str, str]
Units = Callable[[str], Sequence[str]]

_SHOWN = 10
# Showing a report aligns about this many of the references' units, so that it stays quick.
_MOST_UNITS_SHOWN = 200_000
_LONGEST_ROW_SHOWN = 20_000


def has_edit_counts(column: Column) -> bool:
    """False for other metrics, and for error rates that the first release stored."""
    return isinstance(column.spec.formula, Rate) and bool(column.spec.formula.parts)


def without_edit_counts(column: Column) -> Column:
    """The column as the first release stored it, so that corpus rates compare with that one's."""
    if not has_edit_counts(column):
        return column
    spec = replace(column.spec, formula=Rate())
    return replace(column, spec=spec, statistics=column.statistics[:, : spec.formula.width])


def edit_sections(name: str, table: Table, column: Column) -> list[Section]:
    """The tables that a report shows for an error rate. Other metrics have none."""
    is_shown = has_edit_counts(column) and column.scored.any()
    return sections_of(Edits(name, table, column)) if is_shown else []


class Edits(Sectioned):
    """What an error rate counted, over all of a report's rows."""

    substitutions: int
    deletions: int
    insertions: int

    def __init__(self, name: str, table: Table, column: Column) -> None:
        self._name, self._table, self._column = name, table, column
        totals = [int(total) for total in column.statistics.sum(axis=0)]
        _, self._length, self.substitutions, self.deletions, self.insertions = totals

    @cached_property
    def confusions(self) -> Counter[Confusion]:
        """How often the output had one unit for another, by (the reference's, the output's).

        A deleted unit is paired with "", and so is an inserted one.
        """
        if not self._can_list:
            raise InputError(
                f"The confusions of {self._name!r} cannot be found, because its tokenizer or "
                "wrapper cannot be made again from the report. Score the rows again, with the "
                "evaluator itself."
            )
        return Counter(each for row in self._rows_with(0) for each in self._confused(row))

    @cached_property
    def _options(self) -> dict[str, Any]:
        return dict((self._column.spec.recipe or {}).get("options", {}))

    @cached_property
    def _ways_to_split(self) -> list[Units]:
        """How the metric may have split a text. There is none for a user's function."""
        with suppress(InputError, KeyError):  # A missing extra, or a later release's option.
            name, tokenizer = self._options["normalize"], self._options.get("tokenizer")
            split: Units = resolve(tokenizer, WORDS) if tokenizer else str.strip
            ways = [lambda text: split(NORMALIZERS[name](text))] if name in NORMALIZERS else []
            if name == "transcript" and version_of(self._column.spec.signature).startswith("0.2."):
                ways.insert(0, lambda text: split(unpunctuated(text)))
            return ways
        return []

    @property
    def _can_list(self) -> bool:
        is_all_right = not self._column.statistics[:, 0].any()
        return bool(self._ways_to_split or self._column.details or is_all_right)

    def _rows_with(self, statistic: int) -> list[int]:
        rows: list[int] = self._column.statistics[:, statistic].nonzero()[0].tolist()
        return rows

    def _confused(self, row: int) -> list[Confusion]:
        """Empty for a row without an answer, or whose texts do not give the stored counts.

        That happens where this member read another reference than the one that the report kept.
        """
        column = self._column
        if row in column.details:
            return list(map(tuple, column.details[row]["edits"]))
        if (state := column.states.get(row)) and not state.is_answered:
            return []
        output = column.answers.get(row, self._table.outputs[row]) or ""
        given = self._table.references[row]
        references = given if isinstance(given, list) else [given or ""]
        if self._options.get("normalize") in FORGIVING:
            output = without_citations(output, references)
        if row in column.references:  # Before format 3, only the counts tell which one won.
            references = references[column.references[row] :][:1]
        edits, length = column.statistics[row, :2]
        for split, reference in product(self._ways_to_split, references):
            if len(theirs := split(reference)) == length:
                confused = confused_units(split(output), theirs)
                if len(confused) == edits:
                    return confused
        return []

    def _sections(self) -> list[Section]:
        kinds = self._column.spec.formula.parts
        counts = self.substitutions, self.deletions, self.insertions
        cells = [
            [kind, f"{count:,}", f"{count / max(self._length, 1):.1%}"]
            for kind, count in zip(kinds, counts, strict=True)
        ]
        selections = [
            Selection(f"{self._name}: {kind}", self._rows_with(statistic))
            for statistic, kind in enumerate(kinds, 2)
        ]
        grid = Grid(["kind", "count", "of reference"], cells, line_rows=selections)
        return [Section(f"{self._name}: edits", grid), *self._commonest()]

    def _commonest(self) -> list[Section]:
        rows, lengths = self._rows_with(0), self._column.statistics[:, 1]
        sample = [row for row in rows if lengths[row] <= _LONGEST_ROW_SHOWN]
        step = math.ceil(lengths[sample].sum() / _MOST_UNITS_SHOWN) or 1
        places = self._places(sample[::step])
        cells, selections = [], []
        for units in sorted(places, key=lambda units: -len(places[units]))[:_SHOWN]:
            expected, given = (quote(unit) if unit else "(nothing)" for unit in units)
            cells.append([expected, given, f"{len(places[units]):,}"])
            name = f"{self._name}: {given} for {expected}"
            selections.append(Selection(name, sorted(set(places[units]))))
        counted = len(set().union(*places.values()))
        note = f"Counted in {counted:,} of the {len(rows):,} rows that have edits."
        grid = Grid(["reference", "output", "times"], cells, range(2), line_rows=selections)
        notes = [note] if counted < len(rows) else []
        return [Section(f"{self._name}: commonest confusions", grid, notes)] if cells else []

    def _places(self, rows: Iterable[int]) -> dict[Confusion, list[int]]:
        """For each confusion, the row of each time that it occurs."""
        places = defaultdict(list)
        for row in rows:
            for confusion in self._confused(row):
                places[confusion].append(row)
        return places
