"""Users' files as the columns that a suite scores."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from refevals._errors import InputError, require, warn
from refevals.data.files.columns import Field, Keys
from refevals.data.files.decode import read_text
from refevals.data.files.delimited import read_delimited
from refevals.data.files.json_rows import read_json
from refevals.data.selection import select
from refevals.data.serialise import serialise

_LINES = ".jsonl", ".ndjson"
_LIST = re.compile(r"""\[["'].*["']\]""", re.DOTALL)
_LISTS_AS_TEXT = (
    "Some reference cells look like lists, and are scored as text. For alternatives, use JSON "
    "Lines, or a column for each with --reference-key repeated."
)


@dataclass
class Dataset:
    outputs: list[Any] = field(default_factory=list)
    references: list[Any] = field(default_factory=list)
    inputs: list[Any] = field(default_factory=list)
    others: list[list[Any]] = field(default_factory=list)
    """For each row, its values in the other columns that were asked for."""
    places: list[str] = field(default_factory=list)
    """Where each row is in the file, as in "Line 7"."""


def read_table(path: Path, text: str, keys: Keys) -> Dataset:
    try:
        return _read_table(path.suffix.lower(), text, keys)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read_table(suffix: str, text: str, keys: Keys) -> Dataset:
    require(text.strip(), "It is empty.")
    is_json = suffix in (".json", *_LINES) or (
        suffix not in (".csv", ".tsv") and text.lstrip().startswith(("{", "["))
    )
    layout, records = (
        read_json(text, keys, by_line=suffix in _LINES) if is_json else read_delimited(text, keys)
    )
    data = Dataset()
    for place, record in records:
        require(
            layout.output.column in record,
            f"{place} has no {layout.output.column!r}. Add it, as null if there was no output.",
        )
        references = [_value(record, each, place) for each in layout.references]
        if not is_json:  # A table has no other way to say that a reference is missing.
            references = [cell if cell.strip() else None for cell in references]
        data.outputs.append(_value(record, layout.output, place))
        data.references.append(references[0] if len(references) == 1 else _alternatives(references))
        data.inputs.append(layout.question and _value(record, layout.question, place))
        data.others.append([_value(record, each, place) for each in layout.others])
        data.places.append(place)
    require(data.outputs, "It has no rows below its header.")
    if not is_json and any(isinstance(c, str) and _LIST.fullmatch(c) for c in data.references):
        warn(_LISTS_AS_TEXT)
    return data


def _value(record: dict[str, Any], wanted: Field, place: str) -> Any:
    return select(record.get(wanted.column), wanted.path, f"{place}: the path")


def _alternatives(cells: list[Any]) -> list[str]:
    values = (value for cell in cells for value in (cell if isinstance(cell, list) else [cell]))
    return [v if isinstance(v, str) else serialise(v) for v in values if v is not None]


def read_aligned(outputs: Path, references: list[Path], encoding: str | None) -> Dataset:
    """Text files in which line n of each belongs to row n."""
    paths = [outputs, *references]
    files = [_lines(read_text(path, encoding)) for path in paths]
    count = max(
        (row for lines in files for row, line in enumerate(lines, 1) if line.strip()), default=0
    )
    require(
        all(len(lines) >= count for lines in files),
        "The files differ in length: "
        + ", ".join(
            f"{path} has {len(lines):,} lines" for path, lines in zip(paths, files, strict=True)
        )
        + ". Each needs one line for each row.",
    )
    predictions, *columns = (lines[:count] for lines in files)
    alternatives = columns[0] if len(columns) == 1 else list(map(list, zip(*columns, strict=True)))
    places = [f"Line {row + 1}" for row in range(count)]
    return Dataset(predictions, alternatives, [None] * count, [], places)


def _lines(text: str) -> list[str]:
    """str.splitlines would also split at separators that can stand within a sentence."""
    text = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    return text.removesuffix("\n").split("\n")
