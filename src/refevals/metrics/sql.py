"""Whether two SQL queries give the same result."""

import hashlib
import inspect
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from refevals._errors import InputError, require
from refevals.data.case import Case, Pair
from refevals.data.serialise import simplify
from refevals.kinds.query.location import PLACEHOLDER, locate
from refevals.scoring.metric import Measurement, Metric

if TYPE_CHECKING:
    from refevals.kinds.query.comparison import Verdict
    from refevals.kinds.query.databases import Database

_OTHER_NAMES = {"postgresql": "postgres", "mssql": "tsql", "sqlserver": "tsql", "mariadb": "mysql"}


@dataclass(frozen=True, kw_only=True)
class SqlMatch(Metric):
    """Whether the query in the reply gives the same result as the reference.

    `database` is a SQLite or DuckDB file, whose path may name a key of the row's inputs in braces,
    or a function from a query's text to its rows. Without one, both queries run on made-up rows:
    for the CREATE statements in `schema`, or for the tables that the queries themselves name.
    `dialect` is one of sqlglot's, such as "postgres". Only a single read-only query is ever run.
    """

    name = "sql_match"
    best, worst = True, False
    is_quick = False
    chunk_rows = 256

    database: str | os.PathLike[str] | Callable[[str], Any] | None = None
    schema: str | None = None
    dialect: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            not inspect.iscoroutinefunction(self.database),
            "database must be a plain function, not an async one. It is called in a thread.",
        )
        require(
            "://" not in (self._path or ""),
            "database takes a file's path, not an address. For a server, pass a function that "
            "runs a query's text and returns its rows.",
        )
        if (self.database, self.schema, self.dialect) != (None, None, None):
            self._check_options()

    def settings(self) -> dict[str, Any]:
        """A schema may be long and hold rows, so its digest stands for it."""
        digest = (
            self.schema and hashlib.sha256(ascii(self.schema.split()).encode()).hexdigest()[:12]
        )
        own = {"database": self._path or self.database, "schema": digest, "dialect": self._dialect}
        return super().settings() | own

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        verdict, number = self._closest(pair)
        comment = None if verdict.same and not self.explain else verdict.reason
        return Measurement(
            (bool(verdict.same),), comment, verdict.query, verdict.details, verdict.span, number
        )

    def _closest(self, pair: Pair[str]) -> tuple["Verdict", int]:
        """That for a reference which matches, or else for the first."""
        from refevals.kinds.query.comparison import compare_reply

        database, verdicts = self._database(pair.case), []
        for number, reference in enumerate(pair.references):
            verdict = compare_reply(pair.output, reference, database, self.schema, self._dialect)
            if verdict.same:
                return verdict, number
            verdicts.append(verdict)
        for verdict in verdicts:
            require(verdict.same is not None, verdict.reason)
        return verdicts[0], 0

    def _check_options(self) -> None:
        """A mistake fails now, and not on every row."""
        from refevals.kinds.query.schema_reading import read_schema

        dialect = self._dialect
        if self._path is not None and not PLACEHOLDER.search(self._path):
            self._database(Case(None, None))
        if self.schema is not None:
            read_schema(self.schema, dialect)

    def _database(self, case: Case) -> "Database | None":
        from refevals.kinds.query.databases import file_database

        if self._path is None:
            return self._function
        given = simplify(case.inputs), case.attributes, getattr(case.example, "metadata", None)
        return file_database(
            locate(self._path, *(each for each in given if isinstance(each, Mapping)))
        )

    @cached_property
    def _path(self) -> str | None:
        return os.fspath(self.database) if isinstance(self.database, str | os.PathLike) else None

    @cached_property
    def _function(self) -> "Database | None":
        from refevals.kinds.query.databases import FunctionDatabase

        return FunctionDatabase(self.database, self._dialect) if callable(self.database) else None

    @cached_property
    def _dialect(self) -> str | None:
        if self.dialect is None:
            return None
        from sqlglot import Dialects

        name = _OTHER_NAMES.get(self.dialect.lower(), self.dialect.lower())
        if name not in (known := sorted(filter(None, (each.value for each in Dialects)))):
            raise InputError(
                f"dialect must be one of {', '.join(known)}, not {self.dialect!r:.80}."
            )
        return name
