"""Rows that are awkward to store, and ways to store them."""

import csv
import io
import json

import openpyxl

ROWS = [
    ["007", "7"],
    ["NA", "null"],
    ["货物已经发出，明天到达。", "货物今天上午已经从仓库发出。"],
    ['She said "yes"; then, left', "two\nlines"],
    ["", "café"],
]
HEADER = ["output", "reference"]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def delimited(header=HEADER, rows=ROWS, **dialect):
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n", **dialect).writerows([header, *rows])
    return stream.getvalue()


def json_lines(records=RECORDS):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def workbook(**sheets):
    """A cell given as (value, format) gets that number format."""
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for number, row in enumerate(rows, 1):
            for column, given in enumerate(row, 1):
                value, shape = given if isinstance(given, tuple) else (given, None)
                cell = sheet.cell(number, column, value)
                cell.number_format = shape or cell.number_format
    book.save(stream)
    return stream.getvalue()


def pairs(table):
    return [list(pair) for pair in zip(table.outputs, table.references, strict=True)]
