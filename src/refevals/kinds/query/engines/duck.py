"""DuckDB, shut off from every file but its database, and from extensions and the network."""

import os
from collections.abc import Iterator
from typing import Any

import duckdb

from refevals.kinds.query.engines.limits import MOST_ENGINE_BYTES, TOO_MUCH_MEMORY
from refevals.kinds.query.faults import QueryError, RejectedError
from refevals.kinds.query.results import Result, Row, collect, plain_row

_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "memory_limit": f"{MOST_ENGINE_BYTES}B",
    "threads": 1,  # Sums then add up in the same order every time.
}
# In this order, since each forbids changing those before it.
_LOCKS = "temp_directory = ''", "enable_external_access = false", "lock_configuration = true"
_ROWS_AT_ONCE = 100


def open_file(path: str, now: str | None) -> duckdb.DuckDBPyConnection:
    try:
        connection = duckdb.connect(path, read_only=True, config=_SETTINGS)
    except duckdb.Error as error:
        raise RejectedError(str(error)) from None
    for setting in _LOCKS:
        connection.execute(f"SET {setting}")
    # Closing any handle of a file gives up its POSIX lock, which would keep its owner from writing
    # to it after a run. A file that has changed is opened anew.
    os.close(os.open(path, os.O_RDONLY))
    return connection


def run(connection: duckdb.DuckDBPyConnection, sql: str, most_rows: int) -> Result:
    try:
        statements = connection.extract_statements(sql)
        if [each.type for each in statements] != [duckdb.StatementType.SELECT]:
            raise QueryError("is not a single read-only query, so it is not run")
        connection.execute(sql)
        return collect([each[0] for each in connection.description], _rows(connection), most_rows)
    except (MemoryError, duckdb.OutOfMemoryException):
        raise QueryError(TOO_MUCH_MEMORY) from None
    except (duckdb.Error, ValueError, OverflowError) as error:
        raise RejectedError(str(error).partition("\n")[0]) from None


def definitions(connection: duckdb.DuckDBPyConnection) -> list[str]:
    """The statements that create its tables and views."""
    lists = (f"SELECT sql FROM duckdb_{kind}() WHERE NOT internal" for kind in ("tables", "views"))
    return [sql for listed in lists for (sql,) in connection.execute(listed).fetchall()]


def _rows(connection: duckdb.DuckDBPyConnection) -> Iterator[Row]:
    while some := connection.fetchmany(_ROWS_AT_ONCE):
        yield from map(plain_row, some)
