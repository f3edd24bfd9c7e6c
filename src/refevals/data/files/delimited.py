"""CSV and TSV. Cells stay text."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from refevals._errors import InputError, warn
from refevals.data.files.file_options import FileOptions, TsvStyle
from refevals.data.files.formula_guard import is_ours, unguarded
from refevals.data.files.names import header_merit
from refevals.data.files.records import HEADER_SEARCH_ROWS, Records
from refevals.data.files.source import MAX_BYTES, Source

Line = tuple[str, list[str]]


def read_delimited(source: Source, options: FileOptions) -> Records:
    lines = io.StringIO(source.text, newline=None).readlines()
    delimiters = "\t,;|" if source.suffix == ".tsv" else ",\t;|"
    start, delimiter = _find_header(lines[:HEADER_SEARCH_ROWS], delimiters, options)
    if delimiter == "\t" and (options.tsv or _tsv_style(source, lines, start)) == "plain":
        rows = _split(lines, start)
    else:
        rows = _parse(lines, start, delimiter)
    records = Records.below(next(rows)[1], rows)
    records.delimiter = delimiter
    if is_ours(records.header):
        records.rows = [list(map(unguarded, cells)) for cells in records.rows]
    if len(records.rows) < len(lines) - start - 1:
        _warn_of_joined_lines(source, records, delimiter)
    return records


def _find_header(lines: list[str], delimiters: str, options: FileOptions) -> tuple[int, str]:
    """The header's line and its delimiter. A title may stand above it."""

    def merit(candidate: tuple[int, str]) -> tuple[int, bool]:
        cells = [cell.strip().strip('"') for cell in lines[candidate[0]].split(candidate[1])]
        return header_merit(cells, options), len(cells) > 1

    return max(((at, mark) for at in range(len(lines)) for mark in delimiters), key=merit)


def _split(lines: list[str], start: int) -> Iterator[Line]:
    """Plain TSV, in which a quotation mark is a character like any other."""
    for number, line in enumerate(islice(lines, start, None), start + 1):
        yield f"Line {number}", line.removesuffix("\n").split("\t")


def _parse(lines: list[str], start: int, delimiter: str) -> Iterator[Line]:
    csv.field_size_limit(MAX_BYTES)
    # A header such as "a, b" shows that the space belongs to the delimiter.
    after_delimiters = lines[start].rstrip("\n").rstrip(delimiter).split(delimiter)[1:]
    is_spaced = all(cell.startswith(" ") for cell in after_delimiters)
    reader = csv.reader(
        islice(lines, start, None), delimiter=delimiter, skipinitialspace=is_spaced, strict=True
    )
    number = start + 1
    try:
        for cells in reader:
            yield f"Line {number}", cells
            number = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"Line {number} has a broken quotation ({error}). Put the whole cell in double "
            "quotes, and double any quote inside it."
        ) from None


def _warn_of_joined_lines(source: Source, records: Records, delimiter: str) -> None:
    """A stray quotation mark opens a cell that only another, some rows below, closes."""
    # Prose has a space after its commas, and a row has none.
    between_cells, width = re.compile(rf"{re.escape(delimiter)}(?! )"), len(records.header)
    for cells, place in zip(records.rows, records.places, strict=True):
        for column, cell in enumerate(cells):
            if "\n" not in cell or delimiter not in cell:
                continue
            counts = [len(between_cells.findall(line)) for line in re.split("\n+", cell)]
            counts[0] += column  # The cells before this one are on its first line too.
            if set(counts[:-1]) == {width - 1} and counts[-1] == column:
                warn(
                    f"{source.path}: {place} has a cell of {len(counts):,} lines that look like "
                    f"rows: {cell!r:.80}. If a stray quotation mark joined them, put its cell in "
                    "double quotes, and double the mark."
                )
                return


def _tsv_style(source: Source, lines: list[str], start: int) -> TsvStyle:
    """Scripts write TSV with no quoting. Excel, pandas and R quote cells as they do in CSV."""
    if '"' in lines[start]:
        return "quoted"
    marked = [cell for _, cells in _split(lines, start) for cell in cells if '"' in cell]
    if not marked:
        return "plain"
    try:
        parsed = [cell for _, cells in _parse(lines, start, "\t") for cell in cells]
    except InputError:
        return "plain"
    has_doubled_quotes = any('""' in cell for cell in marked)
    if len({line.count("\t") for line in lines[start:] if line.strip()}) > 1:
        # The lines are not the rows, so some cell holds a tab or a line break.
        if not has_doubled_quotes and any("\t" in cell and "\n" in cell for cell in parsed):
            _warn_of_guess(source, "quoted", next(cell for cell in marked if cell[0] == '"'))
        return "quoted"
    if not all(map(_is_quoted, marked)):
        if any("\n" in cell for cell in parsed):
            _warn_of_guess(source, "plain", next(cell for cell in marked if cell[0] == '"'))
        return "plain"
    if has_doubled_quotes:
        return "quoted"
    # Excel also quotes a cell with a comma. Nothing would make it quote a bare "Yes".
    style: TsvStyle = "quoted" if all(re.search("[,;]", cell) for cell in marked) else "plain"
    _warn_of_guess(source, style, marked[0])
    return style


def _is_quoted(cell: str) -> bool:
    """Whether a program that quotes cells could have written this."""
    return len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', "")


def _warn_of_guess(source: Source, style: TsvStyle, cell: str) -> None:
    outcome, other = ("kept as text", "quoted") if style == "plain" else ("taken off", "plain")
    warn(
        f"{source.path}: The quotation marks of cells such as {cell!r:.60} are {outcome}. "
        f"If that is wrong, pass --tsv {other}."
    )
