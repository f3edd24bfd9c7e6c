"""Flat columns as an Excel workbook, in which every text is stored as text."""

import io
import json
import math
import re
from typing import Any

from refevals._errors import require, warn
from refevals.data.serialise import simplify
from refevals.report.views.view import printable

_MOST_ROWS = 2**20 - 1  # Below the header.
_MOST_CHARACTERS = 32_767
_EXACT_DIGITS = 15
_WIDEST_COLUMN = 60
# Excel reads "_x0041_" as the letter A, unless its first underscore is itself written "_x005F_".
_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_NOT_IN_XML = re.compile("[\ufffe\uffff]")


def to_xlsx(columns: dict[str, Any]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    count = len(next(iter(columns.values())))
    require(count <= _MOST_ROWS, f"A sheet holds {_MOST_ROWS:,} rows at most. Write CSV instead.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("results")
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{count + 1}"
    for number, (name, values) in enumerate(columns.items(), 1):
        sheet.column_dimensions[get_column_letter(number)].width = _width(name, values)
    cut_count = 0

    def cell(value: Any) -> Any:
        nonlocal cut_count
        value = _stored(value)
        if not isinstance(value, str):
            return value
        units = value.encode("utf-16-le")  # Excel counts an emoji as two characters.
        if len(units) > 2 * _MOST_CHARACTERS:
            cut_count += 1
            value = units[: 2 * _MOST_CHARACTERS - 2].decode("utf-16-le", "ignore") + "…"
        made = WriteOnlyCell(sheet, value)
        made.data_type = "s"  # Otherwise "=1+1" would be a formula, and "#N/A" an error.
        return made

    sheet.append(list(map(cell, columns)))
    for row in zip(*columns.values(), strict=True):
        sheet.append(list(map(cell, row)))
    if cut_count:
        warn(
            f"Texts that were cut to the {_MOST_CHARACTERS:,} characters that Excel allows: "
            f"{cut_count:,}. CSV and JSON keep them whole."
        )
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def _stored(value: Any) -> Any:
    value = simplify(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    is_long_number = isinstance(value, int) and abs(value) >= 10**_EXACT_DIGITS
    if is_long_number or isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    text = _NOT_IN_XML.sub("\ufffd", printable(value.replace("\r\n", "\n"), keep="\t\n"))
    return _ESCAPE.sub("_x005F_", text) or None


def _width(name: str, values: Any) -> int:
    """Enough for the name and for the texts of the first rows."""
    texts = [name, *(value for value in values[:100] if isinstance(value, str))]
    return min(max(map(len, texts)) + 4, _WIDEST_COLUMN)
