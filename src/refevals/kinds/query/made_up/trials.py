"""In a worker: running two queries on one set of rows after another, until they differ."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any, NamedTuple

from refevals.kinds.query.agreement import Freedom, agrees
from refevals.kinds.query.engines import functions, sqlite
from refevals.kinds.query.engines.limits import MOST_MADE_UP_ROWS
from refevals.kinds.query.faults import QueryError
from refevals.kinds.query.made_up.rows import Plan, Rows, row_sets, spare_row_sets
from refevals.kinds.query.made_up.values import NOW
from refevals.kinds.query.results import Ranking, Result, Row, fits, in_any_order
from refevals.kinds.query.schema import quoted

# In steps of SQLite's machine, which unlike seconds are the same in every run.
_STEPS_AT_ONCE, _REFERENCE_STEPS, _OUTPUT_STEPS = 10_000, 3 * 10**6, 30 * 10**6
_MOST_RESULT_ROWS = 5 * MOST_MADE_UP_ROWS
_MOST_FAILURES, _MOST_SHRINKING_TRIES = 12, 120


class Reference(NamedTuple):
    sql: str
    is_ordered: bool
    is_limited: bool
    ranked: tuple[str, Ranking] | None
    tie_breaks: tuple[tuple[str, str], ...]


class Difference(NamedTuple):
    rows: Rows
    expected: Result
    got: Result


class Outcome(NamedTuple):
    difference: Difference | None = None
    was_satisfied: bool = False
    """Whether any rows gave the reference something to find."""
    reference_error: QueryError | None = None
    output_error: QueryError | None = None


def evaluate(sql: str, rows: list[Row]) -> list[Any]:
    """An expression of the columns value0, value1 and so on, for each row."""
    given = ", ".join(f"? AS value{number}" for number in range(len(rows[0]))) or "1"
    connection, found = _connection(""), []
    connection.set_progress_handler(None, 0)
    for row in rows:
        try:
            [(value,)] = connection.execute(f"SELECT {sql} FROM (SELECT {given})", row)
        except (sqlite3.Error, MemoryError, OverflowError, ValueError):
            value = None
        found.append(value if len(str(value)) < 1_000 else None)
    return found


def try_rows(plan: Plan, reference: Reference, output: str) -> Outcome:
    return _Trials(plan, reference, output).outcome()


@lru_cache(maxsize=32)
def _connection(script: str) -> sqlite3.Connection:
    return sqlite.connect(script=script, now=NOW)


@lru_cache(maxsize=64)
def _remembered(plan: Plan, reference: str) -> dict[int, Result]:
    """The reference's results by the number of the set, for its repeats."""
    return {}


class _Trials:
    def __init__(self, plan: Plan, reference: Reference, output: str) -> None:
        self._plan, self._reference, self._output = plan, reference, output
        self._connection = _connection(plan.script)
        self._connection.set_progress_handler(self._is_spent, _STEPS_AT_ONCE)
        self._is_random = "random" in (reference.sql + output).lower()
        self._steps_left = _OUTPUT_STEPS
        self._freedom = Freedom(reference.is_ordered, reference.is_limited, self._ranked)
        self._inserts = [
            f"INSERT OR IGNORE INTO {quoted(table.name)} "
            f"({', '.join(quoted(column.name) for column in table.columns)}) "
            f"VALUES ({', '.join('?' * len(table.columns))})"
            for table in plan.tables
        ]

    def outcome(self) -> Outcome:
        try:
            self._on_nothing = self._run(self._reference.sql)
        except QueryError as error:
            return Outcome(reference_error=error)
        try:
            got = self._run(self._output, _OUTPUT_STEPS)
            if not self._plan.tables:
                is_same = agrees(got, self._on_nothing, self._freedom)
                return Outcome(None if is_same else Difference([], self._on_nothing, got), True)
            outcome = self._search(
                row_sets(self._plan), _remembered(self._plan, self._reference.sql)
            )
            if outcome == Outcome():
                return self._search(spare_row_sets(self._plan), {})
        except QueryError as error:
            return Outcome(output_error=error)
        return outcome

    def _search(self, sets: Iterable[Rows], known: dict[int, Result]) -> Outcome:
        was_satisfied = any(map(any, self._on_nothing.rows))
        failures = []
        for number, rows in enumerate(sets):
            with self._holding(rows) as held:
                try:
                    expected = known.get(number) or self._run(self._reference.sql)
                except QueryError as error:  # Such as a recursion over rows that form a circle
                    failures.append(error)
                    if len(failures) > _MOST_FAILURES:
                        break
                    continue
                if expected.size < 2_000:
                    known[number] = expected
                difference = self._difference(held, expected)
            if difference:
                return Outcome(self._smallest(difference), True)
            was_satisfied = was_satisfied or expected.rows != self._on_nothing.rows
        return Outcome(None, was_satisfied, failures[0] if failures and not was_satisfied else None)

    def _difference(self, rows: Rows, expected: Result) -> Difference | None:
        got = self._run(self._output, _OUTPUT_STEPS, len(expected.rows) + 100)
        if agrees(got, expected, self._freedom) or self._is_open(got, expected):
            return None
        return Difference(rows, expected, got)

    def _is_open(self, got: Result, expected: Result) -> bool:
        """Whether the reference's result on these rows is down to chance, and might be this one."""
        if got.width != expected.width:
            return False
        for one, other in self._reference.tie_breaks:
            with suppress(QueryError):  # A correlated subquery cannot run alone.
                if not fits(self._run(one).rows, in_any_order(self._run(other).rows)):
                    return True
        with suppress(QueryError):
            if len(got.rows) == len(expected.rows):
                self._connection.execute("PRAGMA reverse_unordered_selects = true")
                try:
                    return agrees(got, self._run(self._reference.sql), self._freedom)
                finally:
                    self._connection.execute("PRAGMA reverse_unordered_selects = false")
        return False

    def _smallest(self, found: Difference) -> Difference:
        """Leave out ever shorter runs of rows, as long as the results still differ."""
        if found.expected.width != found.got.width:
            return found
        tries, length = 0, max(map(len, found.rows))
        while length and tries * (1 + sum(map(len, found.rows)) // 200) < _MOST_SHRINKING_TRIES:
            before = found
            for table in reversed(range(len(found.rows))):
                start = 0
                while start < len(found.rows[table]) and tries < _MOST_SHRINKING_TRIES:
                    fewer = list(found.rows)
                    fewer[table] = fewer[table][:start] + fewer[table][start + length :]
                    smaller, tries = self._try(self._without_orphans(fewer)), tries + 1
                    found, start = (smaller, start) if smaller else (found, start + length)
            length = length // 2 or int(found is not before)
        return found

    def _try(self, rows: Rows) -> Difference | None:
        if not any(rows):
            return None
        with suppress(QueryError), self._holding(rows) as held:
            return self._difference(held, self._run(self._reference.sql))
        return None

    @contextmanager
    def _holding(self, rows: Rows) -> Iterator[Rows]:
        """Gives the rows that are in the tables: all but those that break a CHECK or the like."""
        connection = self._connection
        try:
            self._begin()
            if not all(map(self._insert, self._inserts, rows)):
                self._begin()
                pairs = zip(self._inserts, rows, strict=True)
                rows = [[row for row in table if self._insert(sql, [row])] for sql, table in pairs]
                rows = self._without_orphans(rows)
                self._begin()
                list(map(self._insert, self._inserts, rows))
            yield rows
        finally:
            connection.rollback()

    def _begin(self) -> None:
        self._steps_left = _OUTPUT_STEPS
        self._connection.rollback()
        self._connection.execute("BEGIN")

    def _insert(self, sql: str, rows: list[Row]) -> bool:
        try:
            return not rows or self._connection.executemany(sql, rows).rowcount == len(rows)
        except (sqlite3.Error, OverflowError):  # Such as a text for an INTEGER PRIMARY KEY
            return False

    def _without_orphans(self, rows: Rows) -> Rows:
        rows, before = list(rows), None
        while before != (before := list(map(len, rows))):
            for number, table in enumerate(self._plan.tables):
                for ours, parent, theirs in table.links:
                    keys = {tuple(row[at] for at in theirs) for row in rows[parent]}
                    found = ((row, tuple(row[at] for at in ours)) for row in rows[number])
                    rows[number] = [row for row, key in found if None in key or key in keys]
        return rows

    def _ranked(self, _: int) -> tuple[list[Row], Ranking] | None:
        with suppress(QueryError):
            if ranked := self._reference.ranked:
                return self._run(ranked[0]).rows, ranked[1]
        return None

    def _run(self, sql: str, steps: int = _REFERENCE_STEPS, most_rows: int | None = None) -> Result:
        self._steps_left = steps
        if self._is_random:
            functions.seed(self._connection)
        try:
            result = sqlite.run(self._connection, sql, most_rows or _MOST_RESULT_ROWS)
        except QueryError:
            if self._steps_left < 0:
                raise QueryError(f"does not end within {steps:,} steps on a few rows") from None
            raise
        finally:
            self._steps_left = _OUTPUT_STEPS
        if result.has_more and not most_rows:
            raise QueryError(f"gives more than {_MOST_RESULT_ROWS:,} rows from a few")
        return result

    def _is_spent(self) -> bool:
        self._steps_left -= _STEPS_AT_ONCE
        return self._steps_left < 0
