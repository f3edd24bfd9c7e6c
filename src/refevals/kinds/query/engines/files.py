"""The database files that a worker has open."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from refevals.kinds.query.faults import QueryError, UndecidedError
from refevals.kinds.query.results import Result
from refevals.kinds.query.schema import Schema

_MOST_OPEN, _MOST_DUCKDB_BYTES = 20, 20 * 10**6
_IDLE_SECONDS = 1.0


class File(NamedTuple):
    path: str
    is_duckdb: bool
    stamp: tuple[int, ...]
    """Changes whenever the file does. It begins with the size."""


_open: dict[tuple[File, str | None], Any] = {}
_lock = threading.Lock()
_used = threading.Event()


def run(file: File, now: str | None, sql: str, most_rows: int) -> Result:
    with _connected(file, now) as (engine, connection):
        result: Result = engine.run(connection, sql, most_rows)
    return result


def describe(file: File) -> Schema | list[str]:
    """A DuckDB file gives its CREATE statements, which have yet to be translated."""
    with _connected(file, None) as (engine, connection):
        found: Schema | list[str] = (engine.definitions if file.is_duckdb else engine.describe)(
            connection
        )
    return found


@contextmanager
def _connected(file: File, now: str | None) -> Iterator[tuple[Any, Any]]:
    engine = import_module(f"{__package__}.{'duck' if file.is_duckdb else 'sqlite'}")
    now = None if file.is_duckdb else now  # Its clock cannot be stopped.
    with _lock:
        _start_closer()
        _used.set()
        if (file, now) not in _open:
            if len(_open) >= _MOST_OPEN or _crowds_duckdb(file):
                _close_all()
            try:
                _open[file, now] = engine.open_file(file.path, now)
            except (QueryError, OSError) as error:
                cure = "If a program has it open for writing, close it there first."
                reason = getattr(error, "reason", error)
                raise UndecidedError(f"{file.path} cannot be opened: {reason} {cure}") from None
        yield engine, _open[file, now]


def _crowds_duckdb(file: File) -> bool:
    """It keeps each open file in memory, and would go on reading the old state of a changed one."""
    others = [each for each, _ in _open if each.is_duckdb]
    is_large = sum(each.stamp[0] for each in (file, *others)) > _MOST_DUCKDB_BYTES
    return bool(others) and (is_large or any(each.path == file.path for each in others))


def _close_all() -> None:
    while _open:
        _open.popitem()[1].close()


@cache
def _start_closer() -> None:
    threading.Thread(target=_close_when_idle, daemon=True).start()


def _close_when_idle() -> None:
    """Windows cannot delete or replace a file that is open."""
    while _used.wait():
        _used.clear()
        time.sleep(_IDLE_SECONDS)
        with _lock:
            if not _used.is_set():
                _close_all()
