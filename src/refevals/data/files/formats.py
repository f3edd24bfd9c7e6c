"""Which reader a file needs."""

from collections.abc import Iterator
from contextlib import contextmanager

from refevals._errors import InputError, require
from refevals.data.files.arrow import read_arrow, read_parquet, shards_of
from refevals.data.files.delimited import read_delimited
from refevals.data.files.file_options import FileOptions
from refevals.data.files.json_rows import LINE_SUFFIXES, read_json
from refevals.data.files.records import Records
from refevals.data.files.source import Source
from refevals.data.files.workbook import read_workbook

JSON_SUFFIXES = ".json", *LINE_SUFFIXES
DELIMITED_SUFFIXES = ".csv", ".tsv"

# Binary formats are known by their first bytes, whatever the file is called.
_XLSX, _XLS, _PARQUET, _ARROW = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1", b"\xff\xff\xff\xff"


def is_binary(source: Source) -> bool:
    return source.path.is_dir() or source.data.startswith((_XLSX, _XLS, _PARQUET, _ARROW))


def read_records(source: Source, options: FileOptions, *, one_side: bool = False) -> Records:
    if is_binary(source):
        return _read_binary(source, options)
    require(source.text.strip(), "It is empty.")
    looks_like_json = source.text.lstrip().startswith(("{", "["))
    if source.suffix in JSON_SUFFIXES or (
        looks_like_json and source.suffix not in DELIMITED_SUFFIXES
    ):
        return read_json(source, options, one_side=one_side)
    return read_delimited(source, options)


def _read_binary(source: Source, options: FileOptions) -> Records:
    if source.path.is_dir():
        return read_arrow(shards_of(source.path))
    require(
        not source.data.startswith(_XLS),
        "It is an old .xls workbook, or one with a password. Save it as .xlsx or CSV.",
    )
    if source.data.startswith(_XLSX):
        return read_workbook(source, options)
    return read_parquet(source) if source.data.startswith(_PARQUET) else read_arrow([source])


@contextmanager
def naming(source: Source) -> Iterator[None]:
    """Put the file's path in front of whatever the block finds wrong with it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source.path}: {error}") from None
