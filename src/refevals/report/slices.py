"""A report or a comparison, split by the values of an attribute."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Generic, TypeVar

from refevals._errors import require
from refevals.report.views import slices as view
from refevals.report.views.exports import Tabular, Viewable, columns_of_records, page_of
from refevals.report.views.view import View
from refevals.scoring.column import Columns

Part = TypeVar("Part")
Record = dict[str, Any]


class Slices(Tabular, Mapping[Any, Part], Generic[Part]):
    """What `by` gives: a report or a comparison for each value. None has the rows without one."""

    def __init__(
        self,
        _attribute: str,
        _parts: Mapping[Any, Part],
        _summarise: Callable[[Part], list[Record]],
        _columns: Columns,
        _whole: Viewable,
    ) -> None:
        self._attribute, self._parts, self._whole = _attribute, _parts, _whole
        self._summarise, self._columns = _summarise, _columns

    def __getitem__(self, value: Any) -> Part:
        if value in self._parts:
            return self._parts[value]
        for key, part in self._parts.items():
            if isinstance(key, int | float) and value in _spellings(key):
                return part
        raise KeyError(f"No row has the {self._attribute} {value!r}. Try {list(self)!r:.200}.")

    def __iter__(self) -> Iterator[Any]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)

    def __repr__(self) -> str:
        return f"<Slices by {self._attribute}: {list(self)!r:.200}>"

    def to_dict(self) -> dict[str, Any]:
        """The attribute, and a record for each slice and metric."""
        return {"attribute": self._attribute, "slices": self._records()}

    def _records(self) -> list[Record]:
        parts = self._parts.items()
        return [{"slice": value, **each} for value, part in parts for each in self._summarise(part)]

    def _view(self) -> View:
        names = getattr(next(iter(self.values()), None), "names", ())
        return view.view_of(self._attribute, self._records(), self._columns, names)

    def _page(self) -> View:
        return view.opened_at(page_of(self._whole), self._attribute, self._records(), self._view())

    def _flat_columns(self) -> dict[str, Any]:
        return columns_of_records(self._records())


def require_attribute(attributes: Mapping[str, list[Any]], name: str) -> None:
    how_to_add = 'Pass some to evaluate, as in attributes={"topic": topics}.'
    cure = f"Choose from: {', '.join(attributes)}." if attributes else how_to_add
    require(isinstance(name, str) and name in attributes, f"There is no attribute {name!r}. {cure}")


def rows_by_value(attributes: Mapping[str, list[Any]], name: str) -> dict[Any, list[int]]:
    """Numbers come first, then texts, then None. 1 and "1" are one value, as a CSV has them."""
    require_attribute(attributes, name)
    rows = defaultdict(list)
    for row, value in enumerate(attributes[name]):
        if isinstance(value, list):
            for key in set(map(_as_key, value or [None])):
                rows[key].append(row)
        else:
            rows[_as_key(value)].append(row)
    for number in [key for key in rows if isinstance(key, int | float)]:
        for text in _spellings(number) & rows.keys():
            rows[number] = sorted({*rows[number], *rows.pop(text)})
    order = sorted(rows, key=lambda key: (key is None, isinstance(key, str), key))
    return {key: rows[key] for key in order}


def _spellings(number: float) -> set[str]:
    return {str(number), str(number).removesuffix(".0")}


def _as_key(value: Any) -> Any:
    is_nested = isinstance(value, dict | list)
    return json.dumps(value, ensure_ascii=False, sort_keys=True) if is_nested else value
