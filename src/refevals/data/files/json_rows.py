"""JSON and JSON Lines."""

import json
import re
from itertools import chain
from operator import itemgetter
from typing import Any

from refevals._errors import InputError, require
from refevals.data.files.file_options import FileOptions
from refevals.data.files.names import count_scored, header_merit, plain_name
from refevals.data.files.records import ABSENT, Records
from refevals.data.files.source import Source, require_within_limit
from refevals.languages.column_names import LABEL

LINE_SUFFIXES = ".jsonl", ".ndjson"

# Anything but white space, or the byte order mark that joining two files leaves between them.
_NEXT_VALUE = re.compile(r"[^\s\ufeff]")


def read_json(source: Source, options: FileOptions, *, one_side: bool) -> Records:
    """A file of `one_side` has only outputs or only references, so its rows need no names."""
    by_line = source.suffix in LINE_SUFFIXES
    text = source.text
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    places, rows = _a_value_a_line(text) or _values(text, by_line)
    if len(rows) == 1 and (items := _rows_in(rows[0], options, by_line, one_side)) is not None:
        places, rows = [f"Item {number}" for number in range(1, len(items) + 1)], items
    require(rows, "It has no rows.")
    kinds = set(map(type, rows))
    if one_side and dict not in kinds:
        return Records(["text"], [[row] for row in rows], places, has_cells=False)
    if kinds != {dict}:
        place = next(at for at, row in zip(places, rows, strict=True) if type(row) is not dict)
        raise InputError(f"{place} is not a JSON object with named fields.")
    rows, header = _spelled_alike(rows)
    require_within_limit(len(rows) * len(header) * 8)  # Each row may have fields of its own.
    cells: list[Any]
    if len(header) > 1 and set(map(len, rows)) == {len(header)}:
        cells = list(map(itemgetter(*header), rows))
    else:
        cells = [[row.get(name, ABSENT) for name in header] for row in rows]
    return Records(header, cells, places, has_cells=False)


def _spelled_alike(rows: list[dict[str, Any]]) -> tuple[list[dict[str, Any]], list[str]]:
    """A field is one column however each row spells it, unless a row has two spellings of it."""
    plain = {key: plain_name(key) for key in dict.fromkeys(chain.from_iterable(rows))}
    first = {name: key for key, name in reversed(plain.items())}
    if len(first) == len(plain) or any(len({*map(plain.get, row)}) < len(row) for row in rows):
        return rows, list(plain)
    respelt = [{first[plain[key]]: value for key, value in row.items()} for row in rows]
    return respelt, [key for key, name in plain.items() if first[name] == key]


def _a_value_a_line(text: str) -> tuple[list[str], list[Any]] | None:
    """A clean file of JSON Lines is parsed as one array, which is much the faster way."""
    lines = text.rstrip()
    try:
        values = json.loads("[" + lines.replace("\n", ",\n") + "]")
    except (ValueError, RecursionError):
        return None
    if len(values) != lines.count("\n") + 1:
        return None
    return [f"Line {number}" for number in range(1, len(values) + 1)], values


def _values(text: str, by_line: bool) -> tuple[list[str], list[Any]]:
    decoder, end, line = json.JSONDecoder(), 0, 1
    places, values = [], []
    while found := _NEXT_VALUE.search(text, end):
        line += text.count("\n", end, found.start())
        try:
            value, end = decoder.raw_decode(text, found.start())
        except (ValueError, RecursionError) as error:
            # A line that was cut short only fails on the line after it.
            broken = line if by_line or end else getattr(error, "lineno", line)
            problem = getattr(error, "msg", "too deep or too large")
            raise InputError(f"Line {broken} is not valid JSON ({problem}). Correct it.") from None
        places.append(f"Line {line}")
        values.append(value)
        line += text.count("\n", found.start(), end)
    return places, values


def _rows_in(document: Any, options: FileOptions, by_line: bool, one_side: bool) -> Any:
    """The rows that a file's only value holds, or None if that value is itself a row."""
    if not isinstance(document, dict) or by_line:
        return document if isinstance(document, list) else None
    if _is_split_frame(document):
        names = list(map(str, document["columns"]))
        return [dict(zip(names, row, strict=True)) for row in document["data"]]
    # Beside the rows there may be facts about the run, such as "label": "May".
    scored = {
        name: value
        for name, value in document.items()
        if count_scored([name], options)
        and (isinstance(value, list | dict) or not LABEL.fullmatch(plain_name(name)))
    }
    if len(scored) < 2:
        lists = [v for v in document.values() if isinstance(v, list) and v and type(v[0]) is dict]
        if len(lists) == 1:
            return lists[0]
        if not (one_side and scored):
            return _rows_by_id(document, options, one_side)
    if all(isinstance(value, list) for value in scored.values()):
        return _rows_of_columns({n: v for n, v in document.items() if isinstance(v, list)})
    first = next(iter(scored.values()))
    # pandas' to_json() writes each column as {"0": ..., "1": ...}.
    if isinstance(first, dict) and first and all(map(str.isdigit, first)):
        columns = {name: cells for name, cells in document.items() if isinstance(cells, dict)}
        return [{name: cells.get(row) for name, cells in columns.items()} for row in first]
    return None


def _is_split_frame(document: dict[str, Any]) -> bool:
    """Whether it is what pandas' to_json(orient="split") writes."""
    names, rows = document.get("columns"), document.get("data")
    if not (isinstance(names, list) and isinstance(rows, list)):
        return False
    return all(isinstance(row, list) and len(row) == len(names) for row in rows)


def _rows_of_columns(columns: dict[str, list[Any]]) -> list[dict[str, Any]]:
    lengths = {name: len(cells) for name, cells in columns.items()}
    require(len(set(lengths.values())) <= 1, f"Its columns differ in length: {lengths}.")
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _rows_by_id(document: dict[str, Any], options: FileOptions, one_side: bool) -> Any:
    """As in {"q1": {"output": ...}, "q2": ...}, or for one side {"q1": "Oslo", "q2": "Lima"}."""
    if header_merit(document, options):
        return None
    if all(isinstance(row, dict) and count_scored(row, options) for row in document.values()):
        return [{"id": key} | row for key, row in document.items()]
    return [{"id": key, "text": value} for key, value in document.items()] if one_side else None
