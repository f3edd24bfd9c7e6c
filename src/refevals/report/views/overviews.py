"""Short tables by attribute, which a report or a comparison shows without being asked."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import Any

from refevals.report.slices import rows_by_value
from refevals.report.views.view import Grid, Section
from refevals.report.views.wording import slice_name

_MOST_OVERVIEWS = 3
_MOST_VALUES = 12
_SAMPLE = 1_000


def overviews(
    what: str,
    attributes: Mapping[str, list[Any]],
    headers: list[str],
    figures: Callable[[list[int]], list[str]],
) -> Iterator[Section]:
    """A table for each of the first attributes that sort the rows into a few groups."""
    for name, groups in islice(_groupings(attributes), _MOST_OVERVIEWS):
        cells = [[slice_name(value), *figures(rows)] for value, rows in groups.items()]
        grid = Grid([name, *headers], cells, spare=range(2, len(headers)))
        yield Section(f"{what} by {name}", grid)


def _groupings(attributes: Mapping[str, list[Any]]) -> Iterator[tuple[str, dict[Any, list[int]]]]:
    for name, values in attributes.items():
        # A glance at the first rows rules out ids and free text quickly.
        if len(rows_by_value({name: values[:_SAMPLE]}, name)) <= _MOST_VALUES:
            groups = rows_by_value(attributes, name)
            if 1 < len(groups) <= min(_MOST_VALUES, len(values) - 1):
                yield name, groups
