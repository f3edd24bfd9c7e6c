"""A sample as a sheet for people to fill in, and their labels when it comes back."""

import math
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from refevals._errors import InputError, require, warn
from refevals.data.files.file_options import FileOptions
from refevals.data.files.formats import naming, read_records
from refevals.data.files.names import plain_name
from refevals.data.files.records import Records
from refevals.data.files.source import Source
from refevals.data.table import Table
from refevals.report.files import PathLike
from refevals.report.label_sample import draw
from refevals.report.labels import has_repeats, label_in_cell, read_labels, row_keys
from refevals.report.strata import Strata, chosen_metric, metrics_from_0_to_1
from refevals.report.views.view import printable
from refevals.scoring.column import Columns

_COMPARED_CHARACTERS = 10_000  # A workbook cuts longer texts.
# What a spreadsheet makes of text that looks like a date or a formula: "4-Mar", "3/4/26", "#NAME?".
_REWRITTEN = re.compile(r"(\d+|[^\W\d]{3})[-/:.年月][\w\-/:. ]{1,20}|#[A-Z/0]+[?!]")
# A date as "4 Mar 2024" or "March 4, 2024", or as its count of days: "45355".
_SPELT_DATE = re.compile(r"(\d\d?)\.? [^\W\d]+\.?,? \d{2,4}|[^\W\d]+\.? (\d\d?),? \d{4}")
_SERIAL_DATE = re.compile(r"(\d{5})(?:[.,]\d+)?")
_DAY_ZERO = date(1899, 12, 30)


def sheet_to_label(
    table: Table,
    columns: Columns,
    count: int,
    name: str | None = None,
    labels: Any = None,
    seed: int = 0,
) -> dict[str, list[Any]]:
    """Flat columns, without a score that could sway people. Labelled rows come first."""
    column = columns[chosen_metric(columns, name, else_first=True)]
    given = read_labels({} if labels is None else labels, table)
    rows = [*np.flatnonzero(~np.isnan(given)).tolist(), *draw(column, count, given, seed)]
    keys, texts = row_keys(table), table.take(rows)
    sheet: dict[str, list[Any]] = {"id": [keys[row][0] for row in rows]}
    if has_repeats(table):
        sheet["n"] = [keys[row][1] for row in rows]
    if any(texts.inputs):
        sheet["question"] = texts.inputs
    return sheet | {
        "reference": texts.references,
        "output": texts.outputs,
        "correct": [{1: "yes", 0: "no"}.get(given[row]) for row in rows],
        "draw": [Strata.of(column).mark] * len(rows),
    }


class _Line(NamedTuple):
    place: str
    example: str
    repeat: str
    output: str | None
    label: bool


@dataclass(frozen=True)
class LabelFile:
    _source: Source
    _lines: list[_Line]
    """Those that have a label."""
    _marks: set[str]
    """Of the strata in which its rows were drawn."""

    def labels_for(self, table: Table) -> list[bool | None]:
        """One for each row of a report."""
        labels: list[bool | None] = [None] * len(table)
        rows = {(example, str(n)): row for row, (example, n) in enumerate(row_keys(table))}
        with naming(self._source):
            for line in self._lines:
                row = _row_of(line, rows)
                require(
                    line.output is None or _is_output(line.output, table.outputs[row] or ""),
                    f"{line.place} has the output {line.output!r:.60}, but the id {line.example} "
                    f"has {table.outputs[row]!r:.60}. Use the file that the sample was drawn "
                    "from, or draw a new sample. If only the cell was edited, empty it.",
                )
                require(
                    labels[row] in (None, line.label),
                    f"{line.place} contradicts an earlier label of the same row. Keep one.",
                )
                labels[row] = line.label
        return labels

    def metric_in(self, columns: Columns) -> str:
        """The metric that drew the sample."""
        usual = chosen_metric(columns, None, else_first=True)
        for name in usual, *metrics_from_0_to_1(columns):
            if self._marks <= {Strata.of(columns[name]).mark}:
                return name
        warn(
            f"{self._source.path}: Its rows were drawn by other scores than these, so the estimate "
            "may be off. Give the same file, --metrics and options as to `refevals label`."
        )
        return usual


def read_label_file(path: PathLike) -> LabelFile:
    source = Source(Path(path), encoding_cure="save it as .xlsx, or as CSV in UTF-8")
    with naming(source):
        records = read_records(source, FileOptions())
        ids, words = _cells(records, "id", "example_id"), _cells(records, "correct", "label")
        if ids is None or words is None:
            raise InputError(
                "A file of labels needs the columns id and correct, as `refevals label` writes "
                f"them. It has: {', '.join(records.header):.300}."
            )
        blanks = [""] * len(ids)
        repeats, outputs = _cells(records, "n", "repeat") or blanks, _cells(records, "output")
        lines = []
        for at, (place, word) in enumerate(zip(records.places, words, strict=True)):
            label = label_in_cell(word)
            if label is None:
                raise InputError(f"{place} has the label {word!r:.40}. Write yes or no, or 1 or 0.")
            if not math.isnan(label):
                output = (outputs or blanks)[at] or None
                lines.append(_Line(place, ids[at], repeats[at], output, bool(label)))
        require(lines, "It has no labels yet. Write yes or no in the column correct, and save it.")
    return LabelFile(source, lines, set(filter(None, _cells(records, "draw") or ())))


def _cells(records: Records, *names: str) -> list[str] | None:
    """Of the first of these columns that there is."""
    headers = {plain_name(header): header for header in records.header}
    header = next((headers[name] for name in names if name in headers), None)
    if header is None:
        return None
    return ["" if cell is None else str(cell).strip() for cell in records.column(header)]


def _row_of(line: _Line, rows: dict[tuple[str, str], int]) -> int:
    example, repeat = line.example, _plain_count(line.repeat or "0")
    if (example, "0") not in rows:  # A spreadsheet makes 7 of the id 007.
        alike = {each for each, _ in rows if _plain_id(each) == _plain_id(example)}
        require(
            len(alike) == 1,
            f"{line.place} has the id {example!r:.60}, which the scored rows do not have. Use the "
            "file that the sample was drawn from. Excel can spoil ids in CSV, but not in .xlsx.",
        )
        [example] = alike
    require(
        line.repeat or (example, "1") not in rows,
        f"{line.place}: Several rows have the id {example!r:.60}. Say which one the label is for "
        "in a column n, counting from 0.",
    )
    require(
        (example, repeat) in rows,
        f"{line.place}: The id {example!r:.60} has no row with n = {repeat:.20}. It counts from 0.",
    )
    return rows[example, repeat]


def _plain_count(cell: str) -> str:
    """A spreadsheet may show 0 as "0.0", "0E+00" or "０"."""
    with suppress(ValueError):
        return str(float(cell.replace(",", "."))).removesuffix(".0")
    return cell


def _plain_id(example: str) -> str:
    return example.strip().lstrip("'0").removesuffix(".0")


def _is_output(cell: str, output: str) -> bool:
    """A label says nothing of another output. But a spreadsheet may have rewritten this one."""
    output = printable(output.replace("\r\n", "\n"), keep="\t\n")  # As it was written.
    try:
        return math.isclose(float(cell), float(output), rel_tol=1e-5) or cell == output.strip()
    except ValueError:
        has_lost_characters = cell.count("?") > output.count("?")  # As in an older encoding.
        return bool(
            _letters_and_digits(cell) == _letters_and_digits(output)
            or has_lost_characters
            or _REWRITTEN.fullmatch(cell)
            or _is_date_of(cell, output)
        )


def _is_date_of(cell: str, output: str) -> bool:
    """Only the day is compared, since a spreadsheet spells the month and may add the year."""
    if serial := _SERIAL_DATE.fullmatch(cell):
        day = (_DAY_ZERO + timedelta(int(serial[1]))).day
    elif spelt := _SPELT_DATE.fullmatch(cell):
        day = int(spelt[1] or spelt[2])
    else:
        return False
    is_date = _REWRITTEN.fullmatch(output.strip()) or _SPELT_DATE.fullmatch(output.strip())
    return bool(is_date) and day in map(int, re.findall(r"\d+", output))


def _letters_and_digits(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).lower()
    return "".join(filter(str.isalnum, plain))[:_COMPARED_CHARACTERS]
