"""CSV and TSV. Cells stay text."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from refevals._errors import InputError, require
from refevals.data.files.columns import Keys, Layout, plain_name
from refevals.data.files.decode import MAX_BYTES

Record = tuple[str, dict[str, str]]

_DELIMITERS = ",\t;|"
_HEADER_SEARCH_LINES = 50


def read_delimited(text: str, keys: Keys) -> tuple[Layout, Iterator[Record]]:
    csv.field_size_limit(MAX_BYTES)
    lines = io.StringIO(text, newline=None)
    start, delimiter, line = _find_header(list(islice(lines, _HEADER_SEARCH_LINES)), keys)
    lines.seek(0)
    # "a, b" in the header shows that the space belongs to the delimiter.
    spaced = re.search(re.escape(delimiter) + "(?! |$)", line) is None
    reader = csv.reader(
        islice(lines, start, None), delimiter=delimiter, skipinitialspace=spaced, strict=True
    )

    def numbered() -> Iterator[tuple[int, list[str]]]:
        number = start + 1
        try:
            for cells in reader:
                yield number, cells
                number = start + reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"Line {number} has a broken quotation ({error}). Put the whole cell in double "
                "quotes, and double any quote inside it."
            ) from None

    rows = numbered()
    header = next(rows, (0, [""]))[1]
    while len(header) > 1 and not header[-1].strip():
        header.pop()
    layout = keys.find(header)
    return layout, _records(rows, header, layout, delimiter)


def _find_header(lines: list[str], keys: Keys) -> tuple[int, str, str]:
    """The first line, and the delimiter, that give the most of the two names we look for."""

    def merit(candidate: tuple[int, str, str]) -> tuple[int, bool]:
        cells = [cell.strip().strip('"') for cell in candidate[2].split(candidate[1])]
        return min(keys.recognised(cells), 2), len(cells) > 1

    candidates = [(at, mark, line) for at, line in enumerate(lines) for mark in _DELIMITERS]
    return max(candidates, key=merit)


def _records(
    rows: Iterator[tuple[int, list[str]]], header: list[str], layout: Layout, delimiter: str
) -> Iterator[Record]:
    needed = 1 + max(map(header.index, layout.columns))
    names = list(map(plain_name, header))
    for number, cells in rows:
        # Files that were joined repeat their header.
        is_header = all(
            plain_name(cell[:200]) == name for cell, name in zip(cells, names, strict=False)
        )
        if not "".join(cells).strip() or (is_header and len(cells) >= len(header)):
            continue
        require(
            len(cells) >= needed and not "".join(cells[len(header) :]).strip(),
            f"Line {number} has {len(cells)} cells, and the header has {len(header)}. Put cells "
            f"that hold a {delimiter!r} or a line break in double quotes, or remove the line.",
        )
        yield f"Line {number}", dict(zip(header, cells, strict=False))
