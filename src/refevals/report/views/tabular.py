"""Flat columns as CSV and as a data frame."""

import csv
import io
import json
import math
from typing import TYPE_CHECKING, Any

from refevals._errors import RefevalsError
from refevals.data.files.formula_guard import guarded
from refevals.report.views.view import printable

if TYPE_CHECKING:
    from pandas import DataFrame


def to_csv(columns: dict[str, Any]) -> str:
    stream = io.StringIO()
    writer = csv.writer(stream)
    writer.writerow(map(_cell, columns))
    writer.writerows(map(_cell, row) for row in zip(*columns.values(), strict=True))
    return stream.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return "" if math.isnan(value) else float(value)
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    return printable(guarded(value.replace("\r\n", "\n")), keep="\t\n")


def to_pandas(columns: dict[str, Any], index: Any) -> "DataFrame":
    try:
        import pandas
    except ImportError:
        raise RefevalsError("to_pandas needs pandas. Run: pip install pandas") from None
    # pandas' own string type refuses lone surrogates.
    frame = pandas.DataFrame(
        {
            name: pandas.Series(values, dtype=object) if isinstance(values, list) else values
            for name, values in columns.items()
        }
    )
    return frame if index is None else frame.set_axis(index)
