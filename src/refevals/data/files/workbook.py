"""Excel workbooks. Each cell becomes the text that it would be in a CSV."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import Any

from refevals._errors import InputError, RefevalsError, describe, require, warn
from refevals.data.files.cells import without_last_blanks
from refevals.data.files.file_options import FileOptions
from refevals.data.files.names import header_merit
from refevals.data.files.records import HEADER_SEARCH_ROWS, Records
from refevals.data.files.source import Source, require_within_limit

_BYTES_PER_CELL = 8  # An empty cell takes no room in the file, but it does in a row of ours.
_EXCEL_ROWS = 2**20
# Excel writes a control character as in "_x000D_", and an underscore before such text as "_x005F_".
_ESCAPE = re.compile("_x(00[01][0-9A-F]|005F)_")
# A number format that only adds zeros or a per cent sign: "000", "0.00", "0%" or "0.0%".
_SIMPLE_FORMAT = re.compile(r"(?P<whole>0+)(\.(?P<decimals>0+))?(?P<percent>%?)")


def read_workbook(source: Source, options: FileOptions) -> Records:
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            # zipfile never gives more of a member than the size that it declares.
            require_within_limit(sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They are about styles and other parts that we skip.
            return _Workbook(source, options).records()
    except RefevalsError:
        raise
    except Exception as error:  # openpyxl has no one type for a damaged file.
        raise InputError(
            f"It is not an .xlsx workbook, or is damaged ({describe(error):.200}). "
            "Save it again as .xlsx or CSV. If it is a zip archive, unpack it."
        ) from None


class _Workbook:
    def __init__(self, source: Source, options: FileOptions) -> None:
        self._source, self._options = source, options
        self._book = self._open(results=False)

    def _open(self, *, results: bool) -> Any:
        from openpyxl import load_workbook

        data = io.BytesIO(self._source.data)
        return load_workbook(data, read_only=True, data_only=results, keep_links=False)

    @cached_property
    def _results(self) -> Any:
        """openpyxl gives a formula or its result, never both, so this is a second reading."""
        return self._open(results=True)

    def records(self) -> Records:
        name = self._choose_sheet()
        if len(self._book.worksheets) > 1:
            warn(f"{self._source.path}: Read the sheet {name!r}.")
        start, header = self._find_header(name)
        require(header, f"The sheet {name!r} is empty.")
        doubts: dict[str, str] = {}
        records = Records.below(header, self._lines(name, start, header, doubts))
        records.doubts = doubts
        return records

    def _choose_sheet(self) -> str:
        names = [sheet.title for sheet in self._book.worksheets]
        if wanted := self._options.sheet:
            alike = {name.strip().lower(): name for name in names}
            numbered = {str(number): name for number, name in enumerate(names, 1)}
            found = (numbered | alike).get(wanted.strip().lower())
            require(found, f"There is no sheet {wanted!r}. The sheets are {names!r:.400}.")
            return str(found)
        visible = [name for name in names if self._book[name].sheet_state == "visible"] or names
        merits = {
            name: header_merit(header, self._options)
            for name in visible
            if (header := self._find_header(name)[1])
        }
        require(merits, "It is empty.")
        best = [name for name, merit in merits.items() if merit == max(merits.values())]
        require(len(best) == 1, f"The sheets {best!r:.400} all fit. Choose with --sheet.")
        return str(best[0])

    def _find_header(self, name: str) -> tuple[int, list[str]]:
        top = islice(_rows(self._book[name]), HEADER_SEARCH_ROWS)
        rows = [(number, [_text(cell) for cell in cells]) for number, cells in top]
        start, header = max(
            (row for row in rows if any(row[1])),
            key=lambda row: (header_merit(row[1], self._options), sum(map(bool, row[1])) > 1),
            default=(0, []),
        )
        return start, without_last_blanks(header)

    def _lines(
        self, name: str, start: int, header: list[str], doubts: dict[str, str]
    ) -> Iterator[tuple[str, list[str]]]:
        size, results = 0, None
        for number, cells in islice(_rows(self._book[name], len(header)), start, None):
            if all(cell.value is None for cell in cells):
                continue
            stored = cells
            if any(cell.data_type == "f" for cell in cells):
                results = results or _rows(self._results[name], len(header))
                stored = next(row for at, row in results if at == number)
            texts = list(map(_shown, cells, stored))
            for column, cell, text in zip(header, cells, texts, strict=True):
                if column not in doubts and (kind := _doubtful_kind(cell)):
                    doubts[column] = (
                        f"Cell {cell.coordinate} is {kind}, and is read as {text!r:.60}. "
                        "If you meant another text, format the column as Text and fill it again."
                    )
            # A workbook stores each text once, however many cells hold it.
            size += sum(map(len, texts)) + _BYTES_PER_CELL * len(texts)
            require_within_limit(size)
            yield f"Row {number}", texts


def _rows(sheet: Any, width: int | None = None) -> Iterator[tuple[int, tuple[Any, ...]]]:
    sheet.reset_dimensions()  # Some programs declare a wrong size, which would cut rows off.
    for number, cells in enumerate(sheet.iter_rows(max_col=width), 1):
        require(number <= _EXCEL_ROWS, "It has more rows than a sheet can. Save it as CSV.")
        yield number, cells


def _shown(cell: Any, result: Any) -> str:
    """A formula that was never worked out is most likely a text that starts with "="."""
    is_worked_out = result.value is not None or result.data_type == "str"
    return _text(result if is_worked_out else cell)


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value).replace("\r\n", "\n")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number_text(value, cell.number_format)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    if isinstance(value, datetime.time) and not value.second:
        return value.isoformat("minutes")
    return str(value)


def _number_text(value: float, number_format: str) -> str:
    """As Excel shows it, but never rounded: 7 under "000" is 007, and 0.125 under "0%" is 12.5%."""
    shape = _SIMPLE_FORMAT.fullmatch(number_format) or _SIMPLE_FORMAT.fullmatch("0")
    assert shape
    if shape["percent"]:
        value = float(f"{value * 100:.15g}")  # 0.07 * 100 is 7.000000000000001.
    whole, _, decimals = f"{Decimal(str(value)).normalize():f}".partition(".")
    decimals = decimals.ljust(len(shape["decimals"] or ""), "0")
    return f"{whole.zfill(len(shape['whole']))}.{decimals}".removesuffix(".") + shape["percent"]


def _doubtful_kind(cell: Any) -> str | None:
    """What a cell is, if the text that was typed into it cannot be known."""
    if cell.value is None:
        return None
    if cell.data_type == "n" and abs(cell.value) >= 10**15:
        return "a number of more than 15 digits, which Excel rounds"
    is_formatted = cell.data_type == "n" and cell.number_format not in ("General", "@")
    if is_formatted and not _SIMPLE_FORMAT.fullmatch(cell.number_format):
        return f"a number with the format {cell.number_format}"
    return {"d": "a date or a time", "f": "a formula", "e": "an error value"}.get(cell.data_type)
