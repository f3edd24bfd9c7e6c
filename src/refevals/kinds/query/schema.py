"""What is known of a database's tables. Names are in lower case, except where they are shown."""

from collections.abc import Mapping
from typing import NamedTuple

Place = tuple[str, str]
"""A table and one of its columns."""


class Column(NamedTuple):
    name: str
    declared: str = ""
    """Its type, as the schema spells it."""
    is_nullable: bool = True


class ForeignKey(NamedTuple):
    columns: tuple[str, ...]
    parent: str
    parent_columns: tuple[str, ...]


class Table(NamedTuple):
    name: str
    columns: Mapping[str, Column]
    keys: tuple[tuple[str, ...], ...] = ()
    foreign_keys: tuple[ForeignKey, ...] = ()
    statements: tuple[str, ...] = ()
    """What creates it in SQLite, with its checks and collations."""
    generated: frozenset[str] = frozenset()


class Schema(NamedTuple):
    tables: Mapping[str, Table]
    views: Mapping[str, str]
    """The statement that creates each."""
    has_rows: bool = False


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
