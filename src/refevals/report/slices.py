"""A report or a comparison, split by the values of an attribute."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Generic, TypeVar

from refevals._errors import require
from refevals.report.views import slices as view
from refevals.report.views.exports import Tabular, columns_of_records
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
    ) -> None:
        self._attribute, self._parts = _attribute, _parts
        self._summarise, self._columns = _summarise, _columns

    def __getitem__(self, value: Any) -> Part:
        if value not in self._parts:
            raise KeyError(f"No row has the {self._attribute} {value!r}. Try {list(self)!r:.200}.")
        return self._parts[value]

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

    def _flat_columns(self) -> dict[str, Any]:
        return columns_of_records(self._records())


def rows_by_value(attributes: Mapping[str, list[Any]], name: str) -> dict[Any, list[int]]:
    """Numbers come first, then texts, then None."""
    how_to_add = 'Pass some to evaluate, as in attributes={"topic": topics}.'
    cure = f"Choose from: {', '.join(attributes)}." if attributes else how_to_add
    require(isinstance(name, str) and name in attributes, f"There is no attribute {name!r}. {cure}")
    rows = defaultdict(list)
    for row, value in enumerate(attributes[name]):
        values = (value or [None]) if isinstance(value, list) else [value]
        for key in set(map(_as_key, values)):
            rows[key].append(row)
    order = sorted(rows, key=lambda key: (key is None, isinstance(key, str), key))
    return {key: rows[key] for key in order}


def _as_key(value: Any) -> Any:
    is_nested = isinstance(value, dict | list)
    return json.dumps(value, ensure_ascii=False, sort_keys=True) if is_nested else value
