"""A report or a comparison, split by the values of an attribute."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Generic, Protocol, TypeVar

from refevals._errors import require
from refevals.report.gates.checks import Failure
from refevals.report.views import slices as view
from refevals.report.views.exports import Tabular, Viewable, columns_of_records, page_of
from refevals.report.views.view import View, printable
from refevals.scoring.column import Columns


class _Gated(Protocol):
    @property
    def require(self) -> Callable[..., None]: ...


Part = TypeVar("Part", bound=_Gated)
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
        _missing: Sequence[Failure] = (),
    ) -> None:
        self._attribute, self._parts, self._whole = _attribute, _parts, _whole
        self._summarise, self._columns, self._missing = _summarise, _columns, _missing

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

    def require(self, **gates: Any) -> None:
        """Call each slice's `require`, and raise one AssertionError for all that fail."""
        __tracebackhide__ = True  # pytest then points at the caller's line.
        failures = []
        for value, part in self._parts.items():
            try:
                part.require(**gates)
            except AssertionError as failure:
                failures.append(f"{printable(f'{self._attribute} {value!r:.80}')}: {failure}")
        if not (failures or gates.get("allow_missing")):  # The candidate may lack a whole slice.
            failures = list(map(str, self._missing))
        if failures:
            raise AssertionError("\n\n".join(failures))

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
        try:
            rows[value].append(row)
        except TypeError:  # A list or a dict.
            for key in set(map(_as_key, (value or [None]) if isinstance(value, list) else [value])):
                rows[key].append(row)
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
