"""Whether the query in a reply gives the reference's result: on real rows, or on made-up ones."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

from refevals.kinds.query import ordering
from refevals.kinds.query.agreement import Freedom, agrees
from refevals.kinds.query.databases import Database, inserted_rows
from refevals.kinds.query.explanation import Mismatch, on_real_rows
from refevals.kinds.query.faults import (
    QueryError,
    RejectedError,
    UndecidedError,
    UntranslatableError,
    faults_of_reference,
)
from refevals.kinds.query.finding import Found, find_query
from refevals.kinds.query.likeness import parse_alike
from refevals.kinds.query.made_up.search import find_difference, named, require_valid
from refevals.kinds.query.names import Names
from refevals.kinds.query.parsing import Query, is_sql, parse
from refevals.kinds.query.results import Ranking, Result, Row
from refevals.kinds.query.schema import Schema
from refevals.kinds.query.schema_reading import read_schema

_ALIKE = "The two queries parse alike."
_ON_MADE_UP_ROWS = "The two queries give the same result on made-up rows."
_CURE = "Name the queries' dialect, or give their database as a function of the query's text."
_TANGLED = "is too large or too deeply nested to be followed"
_VARIES = re.compile(r"now|current_|today|getdate|curdate|sysdate|rand|uuid", re.IGNORECASE)


class Verdict(NamedTuple):
    same: bool | None
    """None if that cannot be told."""
    reason: str
    alike: bool = False
    """Whether it passed because the two parse alike, which holds on any rows."""
    details: dict[str, Any] | None = None
    query: str | None = None
    span: tuple[int, int] | None = None


def compare_reply(
    reply: str,
    reference: str,
    database: Database | None = None,
    schema: str | None = None,
    dialect: str | None = None,
) -> Verdict:
    spoken = dialect or (database.dialect if database else None)
    parses = partial(is_sql, dialect=spoken)
    found = find_query(reply, parses)
    try:
        with faults_of_reference():
            expected = parse((find_query(reference, parses) or Found(reference, None)).text, spoken)
        described = read_schema(schema, dialect) if schema else None
        verdict = _verdict(found, _Reference(expected, database, described), spoken)
    except UndecidedError as error:
        verdict = Verdict(None, str(error))
    except RecursionError:
        verdict = Verdict(None, f"The reference {_TANGLED}. Give a database.")
    except UntranslatableError as error:
        verdict = Verdict(None, f"{error} {_CURE}")
    return verdict._replace(query=found.text, span=found.span) if found else verdict


@dataclass
class _Reference:
    """The reference, and all that there is to run it on."""

    query: Query
    database: Database | None
    described: tuple[Schema, str] | None

    @cached_property
    def real_rows(self) -> Database | None:
        if self.database or not self.described:
            return self.database
        return inserted_rows(self.described[1]) if self.described[0].has_rows else None

    @cached_property
    def schema(self) -> Schema | None:
        if self.described:
            return self.described[0]
        return self.database.schema if self.database else None

    def require_valid(self) -> None:
        with suppress(UntranslatableError), faults_of_reference():
            if self.real_rows:
                self.real_rows.reference_result(self.query)
            else:
                require_valid(self.query, self.query, self.schema, self.names(self.query))

    def names(self, output: Query) -> Names:
        return named(output, self.query, self.schema)

    def is_like(self, output: Query) -> bool:
        return output.text == self.query.text or parse_alike(output, self.query, self.names(output))


def _verdict(found: Found | None, reference: _Reference, dialect: str | None) -> Verdict:
    try:
        if not found:
            raise QueryError("holds no query")
        output = parse(found.text, dialect)
    except QueryError as error:
        reference.require_valid()
        return Verdict(False, f"The output {error}.")
    try:
        return _compare(output, reference)
    except QueryError as error:
        return Verdict(False, f"The output {error}.")
    except UntranslatableError:
        if not reference.is_like(output):
            raise
        return Verdict(True, _ALIKE, alike=True)
    except RecursionError:
        reference.require_valid()
        return Verdict(False, f"The output {_TANGLED}.")


def _compare(output: Query, reference: _Reference) -> Verdict:
    if database := reference.real_rows:
        with faults_of_reference():
            expected = database.reference_result(reference.query)
        if output.text == reference.query.text:
            return Verdict(True, _ALIKE, alike=True)
        got = database.output_result(output, expected)
        if not _agrees(got, expected, reference.query, database):
            if _VARIES.search(output.text) and reference.is_like(output):
                return Verdict(True, _ALIKE, alike=True)
            is_ordered = ordering.is_ordered(reference.query)
            return _failed(on_real_rows(got, expected, database.name, is_ordered=is_ordered))
        if expected.rows and reference.database:
            return Verdict(True, "The two queries give the same result on the database.")
    names = reference.names(output)
    if parse_alike(output, reference.query, names):
        if not database:
            require_valid(output, reference.query, reference.schema, names)
        return Verdict(True, _ALIKE, alike=True)
    try:
        mismatch = find_difference(output, reference.query, reference.schema, names)
    except RejectedError as error:
        if not reference.database:
            raise
        raise UntranslatableError(
            f"what its database takes and SQLite does not ({error.reason})"
        ) from None
    if mismatch and reference.database:
        mismatch = mismatch._replace(reason=f"Both are empty on the database. {mismatch.reason}")
    return _failed(mismatch) if mismatch else Verdict(True, _ON_MADE_UP_ROWS)


def _agrees(got: Result, expected: Result, reference: Query, database: Database) -> bool:
    def rows_of(variant: Query) -> Result | None:
        with suppress(QueryError, UntranslatableError):
            return database.reference_result(variant)
        return None

    def ranked(most_rows: int) -> tuple[list[Row], Ranking] | None:
        if (found := ordering.ranked(reference, most_rows)) and (result := rows_of(found[0])):
            has_its_keys = result.width == expected.width + found[1].added
            return (result.rows, found[1]) if has_its_keys else None
        return None

    freedom = Freedom(ordering.is_ordered(reference), ordering.is_limited(reference.tree), ranked)
    if agrees(got, expected, freedom):
        return True
    others = filter(None, map(rows_of, next(iter(ordering.tie_breaks(reference)), ())))
    return any(agrees(got, other, freedom._replace(ranked=lambda _: None)) for other in others)


def _failed(mismatch: Mismatch) -> Verdict:
    details = {"tables": list(mismatch.tables)} if mismatch.tables else None
    return Verdict(False, mismatch.reason, details=details)
