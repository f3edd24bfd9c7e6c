"""Checking the lists and pandas columns that users pass, and making a Table of them."""

import json
import math
from collections.abc import Iterable, Mapping, Set
from typing import Any

from refevals._errors import InputError, require, warn
from refevals.data.identity import as_ids, identifies_examples, require_same_references
from refevals.data.serialise import serialise, simplify
from refevals.data.table import Table


def table_of(
    predictions: Any, references: Any, inputs: Any = None, ids: Any = None, attributes: Any = None
) -> Table:
    if isinstance(predictions, Table):  # From a file or an experiment.
        return predictions
    outputs = as_list(predictions, "predictions")

    def column(values: Any, name: str) -> list[Any]:
        items = [None] * len(outputs) if values is None else as_list(values, name)
        require(
            len(items) == len(outputs),
            f"predictions and {name} differ in length: {len(outputs):,} and {len(items):,}. "
            "Give one for each row; alternative references go in a list within their row.",
        )
        return items

    table = Table(
        outputs,
        column(references, "references"),
        column(inputs, "inputs"),
        index=_pandas_index(predictions, references, inputs),
    )
    require(outputs, "There are no rows to score: predictions and references are empty.")
    require(
        attributes is None or hasattr(attributes, "keys"),
        'attributes must map names to columns, as in attributes={"topic": topics}.',
    )
    for name, values in ({} if attributes is None else attributes).items():
        table.attributes[str(name)] = as_attributes(column(values, f"attribute {name!r}"))
    if ids is not None:
        table.ids = as_ids(column(ids, "ids"))
        require_same_references(table.ids, table.references)
    elif table.index is not None and identifies_examples(list(table.index), table.references):
        table.ids = as_ids(list(table.index))
    return table


def as_list(values: Any, name: str) -> list[Any]:
    is_frame = hasattr(values, "columns")
    is_unordered = isinstance(values, Mapping | Set)
    if (
        is_frame
        or is_unordered
        or isinstance(values, str | bytes)
        or not isinstance(values, Iterable)
    ):
        raise InputError(
            f"{name} must be a list, a column or another ordered iterable with an item for each "
            f"row, not {type(values).__name__}. For one row, put it in a list."
        )
    return list(values)


def as_attributes(values: list[Any]) -> list[Any]:
    is_plain = set(map(type, values)) <= {str, int, bool, type(None)}
    return values if is_plain else list(map(as_attribute, values))


def as_attribute(value: Any) -> Any:
    """A value that JSON can hold, so that a saved report has the same attributes."""
    value = simplify(value)
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    if value is None or isinstance(value, str | int | float):
        return value
    try:
        return json.loads(serialise(value), parse_constant=lambda name: None)
    except InputError:
        return str(value)


def _pandas_index(*columns: Any) -> Any:
    """The first index among the columns that is not pandas' default of 0, 1, 2 and so on."""
    indexes = [each.index for each in columns if hasattr(each, "iloc")]
    for other in indexes[1:]:
        if not other.equals(indexes[0]) and set(other) == set(indexes[0]):
            warn(
                "The columns have the same index in different orders, and are paired by position. "
                "To pair them by index, pass references.loc[predictions.index]."
            )
    return next((each for each in indexes if list(each) != list(range(len(each)))), None)
