"""SQLite, shut off from every file but its database."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

from refevals.kinds.query.engines import functions
from refevals.kinds.query.engines.limits import MOST_ENGINE_BYTES, TOO_MUCH_MEMORY
from refevals.kinds.query.faults import QueryError, RejectedError
from refevals.kinds.query.results import Result, collect
from refevals.kinds.query.schema import Column, ForeignKey, Schema, Table, quoted

_HARMLESS_PRAGMA = re.compile(
    r"table_x?info|(table|index|foreign_key)_list|index_x?info|data_version|reverse_unordered_selects"
)
_LONGEST_VALUE = 10 * 10**6
_HIDDEN_GENERATED = 2


def connect(
    target: str = ":memory:", script: str = "", now: str | None = None
) -> sqlite3.Connection:
    """`now` stops the clock, so that two queries which ask for the time get the same."""
    connection = sqlite3.connect(target, uri=True, isolation_level=None, check_same_thread=False)
    connection.text_factory = _decode
    connection.execute(f"PRAGMA hard_heap_limit = {MOST_ENGINE_BYTES}")
    connection.execute("PRAGMA temp_store = MEMORY")
    connection.execute(f"PRAGMA query_only = {target != ':memory:'}")
    if hasattr(connection, "setlimit"):  # From Python 3.11. Before it, the heap's limit has to do.
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
    connection.set_authorizer(_authorize)
    functions.add_to(connection, now)
    with _as_faults():
        connection.executescript(script)
    return connection


def open_file(path: str, now: str | None) -> sqlite3.Connection:
    with open(path, "rb") as file:
        has_log = file.read(20)[18:] == b"\2\2"
    # To read a database in WAL mode, SQLite would make two files beside it.
    is_at_rest = has_log and not Path(f"{path}-wal").exists()
    return connect(f"{Path(path).as_uri()}?mode=ro&immutable={int(is_at_rest)}", now=now)


@lru_cache(maxsize=8)
def _from_script(script: str, now: str | None) -> sqlite3.Connection:
    return connect(script=script, now=now)


def run_on_script(script: str, now: str | None, sql: str, most_rows: int) -> Result:
    return run(_from_script(script, now), sql, most_rows)


def describe_script(script: str) -> Schema:
    return describe(_from_script(script, None))


def run(connection: sqlite3.Connection, sql: str, most_rows: int) -> Result:
    with _as_faults():
        cursor = connection.execute(sql)
        try:
            return collect((each[0] for each in cursor.description or ()), cursor, most_rows)
        finally:
            cursor.close()  # An unfinished query would keep the file locked.


def describe(connection: sqlite3.Connection) -> Schema:
    listed = "SELECT type, name, tbl_name, sql FROM sqlite_master WHERE sql NOT NULL"
    with _as_faults():
        entries = [each for each in connection.execute(listed) if not each[1].startswith("sqlite_")]
        tables = {
            name.lower(): _table(connection, name, entries)
            for kind, name, _, sql in entries
            if kind == "table" and not sql.upper().startswith("CREATE VIRTUAL")
        }
        firsts = (f"SELECT 1 FROM {quoted(name)} LIMIT 1" for name in tables)
        has_rows = any(connection.execute(first).fetchall() for first in firsts)
    views = {name.lower(): sql for kind, name, _, sql in entries if kind == "view"}
    return Schema(tables, views, has_rows)


def _table(connection: sqlite3.Connection, name: str, entries: list[Any]) -> Table:
    def ask(pragma: str, about: str = name) -> list[Any]:
        return connection.execute(f"PRAGMA {pragma}({quoted(about)})").fetchall()

    def primary_key(table: str) -> tuple[str, ...]:
        parts = sorted((each[5], each[1].lower()) for each in ask("table_info", table) if each[5])
        return tuple(column for _, column in parts)

    columns, generated = {}, set()
    for _, column, declared, is_required, _, place_in_key, hidden in ask("table_xinfo"):
        columns[column.lower()] = Column(column, declared, not (is_required or place_in_key))
        if hidden >= _HIDDEN_GENERATED:
            generated.add(column.lower())
    unique = [
        index for _, index, is_unique, _, is_partial in ask("index_list") if is_unique > is_partial
    ]
    keys = [tuple((each[2] or "").lower() for each in ask("index_info", index)) for index in unique]
    foreign_keys = []
    for _, group in groupby(ask("foreign_key_list"), key=lambda each: each[0]):
        parents, ours, theirs = zip(*(each[2:5] for each in group), strict=True)
        targets = tuple(map(str.lower, theirs)) if all(theirs) else primary_key(parents[0])
        if len(targets) == len(ours):
            foreign_keys.append(
                ForeignKey(tuple(map(str.lower, ours)), parents[0].lower(), targets)
            )
    own = [each for each in entries if each[2] == name and each[0] in ("table", "index")]
    return Table(
        name,
        columns,
        tuple(dict.fromkeys(key for key in [primary_key(name), *keys] if key and all(key))),
        tuple(dict.fromkeys(foreign_keys)),
        tuple(sql for kind, _, _, sql in own if kind == "table" or "UNIQUE" in sql[:14].upper()),
        frozenset(generated),
    )


@contextmanager
def _as_faults() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise QueryError(TOO_MUCH_MEMORY) from None
    except (sqlite3.Error, sqlite3.Warning, ValueError, OverflowError) as error:
        raise RejectedError(str(error)) from None


def _authorize(action: int, first: str | None, second: str | None, *_: str | None) -> int:
    """Writes need no rule here: a file is opened read-only."""
    if action == sqlite3.SQLITE_PRAGMA and not _HARMLESS_PRAGMA.fullmatch(str(first).lower()):
        return sqlite3.SQLITE_IGNORE  # Dumps of a schema have some.
    loads_code = action == sqlite3.SQLITE_FUNCTION and second in (
        "load_extension",
        "fts3_tokenizer",
    )
    if loads_code or action in (sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH):
        return sqlite3.SQLITE_DENY
    return sqlite3.SQLITE_OK


def _decode(text: bytes) -> str:
    """Real databases hold texts that are not UTF-8. Different ones must stay different."""
    return text.decode(errors="backslashreplace")
