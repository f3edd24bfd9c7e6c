"""What real rows may be held in: a file, a schema's INSERTs, or a user's function."""

import inspect
import os
import re
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import datetime, timezone
from functools import cached_property
from importlib.util import find_spec
from typing import Any
from weakref import WeakValueDictionary

from cachetools import TTLCache, cached

from refevals._errors import describe
from refevals.kinds.query.engines import files, sqlite
from refevals.kinds.query.engines.limits import LEAST_SECONDS, MOST_ROWS, MOST_SECONDS, workers
from refevals.kinds.query.faults import QueryError, RejectedError, UndecidedError
from refevals.kinds.query.parsing import Query
from refevals.kinds.query.results import Result, Row, collect, plain_row
from refevals.kinds.query.schema import Schema
from refevals.kinds.query.schema_reading import read_schema
from refevals.kinds.query.translation import blame, for_duckdb, for_sqlite
from refevals.running.workers import StoppedError

_ASKS_THE_TIME = re.compile(
    r"""['"]now['"]|current_[dt]|(date|time|day|epoch)\(\s*\)""", re.IGNORECASE
)

# A warehouse's rows change, and so does the time of day, so nothing is remembered for long.
_REMEMBERED_SECONDS, _REMEMBERED_BYTES = 600, 50 * 10**6
# What drivers call the failures that are not the query's fault.
_OUTAGE = re.compile(r"Connect|Interface|Auth|RateLimit|Unavailable|TooManyRequests")
_LOST_CONNECTION = re.compile(r"\b(connect(ion)?|server has gone|closed database|same thread)\b")
_SPARE_ROWS = 1_000

_results: TTLCache[tuple["Database", Query], Result | QueryError] = TTLCache(
    _REMEMBERED_BYTES, _REMEMBERED_SECONDS, getsizeof=lambda each: 1_000 + getattr(each, "size", 0)
)
_turns: WeakValueDictionary[tuple["Database", Query], threading.Lock] = WeakValueDictionary()
_lock = threading.Lock()


class Database:
    name = "the database"
    dialect: str | None = None
    """That of queries for which the user names none."""

    @property
    def schema(self) -> Schema | None:
        return None

    def reference_result(self, query: Query) -> Result:
        """Worked out once, even where several threads ask at the same time."""
        key = self, query
        with _lock:
            turn = _turns.setdefault(key, threading.Lock())
        with turn:
            with _lock:
                found = _results.get(key)
            if found is None:
                found = self._try_reference(query)
                with _lock, suppress(ValueError):  # It may be too large to keep.
                    _results[key] = found
        if isinstance(found, QueryError):
            raise QueryError(str(found))
        if found.has_more:
            raise QueryError(f"gives more than the limit of {MOST_ROWS:,} rows")
        return found

    def output_result(self, query: Query, expected: Result) -> Result:
        return self._run(query, len(expected.rows) + _SPARE_ROWS, expected)

    def _try_reference(self, query: Query) -> Result | QueryError:
        try:
            return self._run(query, MOST_ROWS, None)
        except RejectedError:
            raise  # That was quick, and the next try may fare better.
        except QueryError as error:
            return error

    def _run(self, query: Query, most_rows: int, expected: Result | None) -> Result:
        """`expected` is the reference's result, if this is an output."""
        raise NotImplementedError


class _InAWorker(Database):
    def __init__(self, size: int) -> None:
        self._megabytes = size // 10**6
        self._now = datetime.now(timezone.utc).strftime("%Y-%m-%d %H:%M:%S")

    def _call(
        self,
        run: Callable[..., Result],
        rows: Any,
        sql: str,
        most_rows: int,
        expected: Result | None,
    ) -> Result:
        seconds = MOST_SECONDS
        if expected:
            seconds = min(LEAST_SECONDS + self._megabytes + int(5 * expected.seconds), seconds)
        now = self._now if _ASKS_THE_TIME.search(sql) else None
        began = time.monotonic()
        try:
            result = workers.call(run, rows, now, sql, most_rows, seconds=seconds)
        except StoppedError:
            raise QueryError(f"is past the limit of {seconds} s, or of memory") from None
        return result._replace(seconds=time.monotonic() - began)

    def _on_sqlite(
        self,
        run: Callable[..., Result],
        rows: Any,
        query: Query,
        most_rows: int,
        expected: Result | None,
    ) -> Result:
        try:
            return self._call(run, rows, for_sqlite(query), most_rows, expected)
        except RejectedError as error:
            raise blame(error, query, is_trusted=expected is None) from None


class FileDatabase(_InAWorker):
    def __init__(self, file: files.File) -> None:
        super().__init__(file.stamp[0])
        self._file, self.dialect = file, "duckdb" if file.is_duckdb else "sqlite"

    @cached_property
    def schema(self) -> Schema | None:
        found = workers.call(files.describe, self._file, seconds=MOST_SECONDS)
        if isinstance(found, Schema):
            return found
        with suppress(UndecidedError):
            return read_schema("\n".join(found), "duckdb")[0]
        return None

    def _run(self, query: Query, most_rows: int, expected: Result | None) -> Result:
        if self._file.is_duckdb:
            return self._call(files.run, self._file, for_duckdb(query), most_rows, expected)
        return self._on_sqlite(files.run, self._file, query, most_rows, expected)


class InsertedRows(_InAWorker):
    name = "the schema's rows"

    def __init__(self, script: str) -> None:
        super().__init__(len(script))
        self._script = script

    def _run(self, query: Query, most_rows: int, expected: Result | None) -> Result:
        return self._on_sqlite(sqlite.run_on_script, self._script, query, most_rows, expected)


class FunctionDatabase(Database):
    def __init__(self, function: Callable[[str], Any], dialect: str | None) -> None:
        self._function, self._knows_the_dialect = function, dialect is not None

    def _run(self, query: Query, most_rows: int, expected: Result | None) -> Result:
        # Whether \\' ends a text depends on the dialect, so the semicolon may lie outside it.
        if (
            not self._knows_the_dialect
            and ";" in query.text
            and re.search(r"\\['\"]|\$\w*\$|#", query.text)
        ):
            raise QueryError("may hold two statements, so it is not run unless a dialect is named")
        try:
            return collect(*_table(self._function(query.text)), most_rows)
        except (QueryError, UndecidedError):
            raise
        except Exception as error:  # A user's function can raise anything.
            if _is_outage(error):
                raise UndecidedError(
                    f"The database could not be reached: {describe(error)}"
                ) from None
            raise RejectedError(describe(error)) from None


def file_database(path: str) -> FileDatabase:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        raise UndecidedError(f"There is no database file {path!r:.300}. Check the path.") from None
    stamp = [status.st_size, status.st_mtime_ns, status.st_ino]
    for log in f"{path}-wal", f"{path}.wal":
        with suppress(OSError):
            stamp += (status := os.stat(log)).st_size, status.st_mtime_ns
    return _file_database(path, tuple(stamp))


@cached(TTLCache(1_024, _REMEMBERED_SECONDS), lock=_lock)
def inserted_rows(script: str) -> InsertedRows:
    return InsertedRows(script)


@cached(TTLCache(1_024, _REMEMBERED_SECONDS), lock=_lock)
def _file_database(path: str, stamp: tuple[int, ...]) -> FileDatabase:
    try:
        with open(path, "rb") as file:
            header = file.read(16)
    except OSError as error:
        raise UndecidedError(
            f"The database {path!r:.300} cannot be read: {error.strerror}."
        ) from None
    is_duckdb = header[8:12] == b"DUCK"
    if not is_duckdb and header != b"SQLite format 3\0":
        raise UndecidedError(
            f"{path!r:.300} is neither a SQLite nor a DuckDB file. CREATE statements go in schema."
        )
    if is_duckdb and not find_spec("duckdb"):
        raise UndecidedError(
            'A DuckDB file needs an extra. In a clone of refevals, run: pip install ".[duckdb]"'
        )
    return FileDatabase(files.File(path, is_duckdb, stamp))


def _table(returned: Any) -> tuple[list[str], Iterable[Row]]:
    """The columns' names, if they are known, and the rows."""
    names = [str(each[0]) for each in getattr(returned, "description", None) or ()]
    if hasattr(returned, "itertuples"):  # pandas, whose missing values are not None
        frame = returned.astype(object).where(returned.notna(), None)
        names, returned = list(map(str, frame.columns)), frame.itertuples(index=False, name=None)
    elif hasattr(returned, "iter_rows"):  # Polars
        names, returned = returned.columns, returned.iter_rows()
    elif hasattr(returned, "to_pylist"):  # Arrow
        names, returned = (
            returned.column_names,
            zip(*(each.to_pylist() for each in returned.columns), strict=True),
        )
    elif not isinstance(returned, Iterable) and hasattr(returned, "fetchone"):
        returned = iter(returned.fetchone, None)
    if isinstance(returned, str | bytes | Mapping) or not isinstance(returned, Iterable):
        if inspect.iscoroutine(returned):
            returned.close()
        raise UndecidedError(
            f"The function given as database returned a {type(returned).__name__}. "
            "It must be a plain function that returns rows, such as a list of tuples."
        )
    if isinstance(returned, list) and returned and isinstance(returned[0], Mapping):
        names = list(map(str, returned[0]))
    return names, map(_row, returned)


def _row(row: Any) -> Row:
    if isinstance(row, Mapping):
        return plain_row(row.values())
    is_one_value = isinstance(row, str | bytes) or not hasattr(row, "__getitem__")
    return plain_row([row] if is_one_value or getattr(row, "ndim", 1) == 0 else row)


def _is_outage(error: Exception) -> bool:
    kinds = " ".join(kind.__name__ for kind in type(error).__mro__)
    if isinstance(error, OSError):
        return not isinstance(error, TimeoutError)
    is_about_the_query = re.search(
        "no such|syntax|does not exist|unknown", str(error), re.IGNORECASE
    )
    return bool(
        _OUTAGE.search(kinds) or (_LOST_CONNECTION.search(str(error)) and not is_about_the_query)
    )
