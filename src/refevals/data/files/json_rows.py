"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from refevals._errors import InputError, require
from refevals.data.files.columns import Keys, Layout, plain_name

Record = tuple[str, dict[str, Any]]

_NEXT_VALUE = re.compile(r"[^\s\ufeff]")


def read_json(text: str, keys: Keys, *, by_line: bool) -> tuple[Layout, Iterator[Record]]:
    records = list(_values(text.replace("\r\n", "\n").replace("\r", "\n"), by_line))
    if len(records) == 1 and (items := _rows_in(records[0][1], keys, by_line)) is not None:
        records = [(f"Item {number}", item) for number, item in enumerate(items, 1)]
    spellings: dict[str, str] = {}
    for place, record in records:
        require(isinstance(record, dict), f"{place} is not a JSON object with named fields.")
        spellings |= {key: plain_name(key) for key in record if key not in spellings}
    require(records, "It has no rows.")

    # A field is one column however each row spells it, unless a row has two spellings of it.
    if any(len({spellings[key] for key in record}) < len(record) for _, record in records):
        return keys.find(list(spellings)), iter(records)
    first = {plain: key for key, plain in reversed(spellings.items())}
    layout = keys.find([key for key, plain in spellings.items() if first[plain] == key])
    return layout, ((at, {first[spellings[k]]: v for k, v in row.items()}) for at, row in records)


def _values(text: str, by_line: bool) -> Iterator[tuple[str, Any]]:
    decoder, end, line = json.JSONDecoder(), 0, 1
    while found := _NEXT_VALUE.search(text, end):
        line += text.count("\n", end, found.start())
        try:
            value, end = decoder.raw_decode(text, found.start())
        except (ValueError, RecursionError) as error:
            # A line that was cut short only fails on the line after it.
            broken = line if by_line or end else getattr(error, "lineno", line)
            problem = getattr(error, "msg", "too deep or too large")
            raise InputError(f"Line {broken} is not valid JSON ({problem}). Correct it.") from None
        yield f"Line {line}", value
        line += text.count("\n", found.start(), end)


def _rows_in(document: Any, keys: Keys, by_line: bool) -> list[Any] | None:
    """The rows of a list, of an object around a list, or of an object of columns."""
    if not isinstance(document, dict) or by_line:
        return document if isinstance(document, list) else None
    if keys.recognised(document) < 2:
        lists = [
            v for v in document.values() if isinstance(v, list) and v and isinstance(v[0], dict)
        ]
        return lists[0] if len(lists) == 1 else None
    output = document[keys.find(list(document)).output.column]
    if isinstance(output, dict) and output and all(map(str.isdigit, output)):  # From pandas.
        columns = {name: cells for name, cells in document.items() if isinstance(cells, dict)}
        return [{name: cells.get(row) for name, cells in columns.items()} for row in output]
    if not isinstance(output, list):
        return None
    lists_by_name = {name: cells for name, cells in document.items() if isinstance(cells, list)}
    lengths = {name: len(cells) for name, cells in lists_by_name.items()}
    require(len(set(lengths.values())) == 1, f"Its columns differ in length: {lengths}.")
    return [
        dict(zip(lengths, row, strict=True)) for row in zip(*lists_by_name.values(), strict=True)
    ]
