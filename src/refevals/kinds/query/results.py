"""A query's rows, and whether they are those that the reference allows."""

import marshal
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple

from refevals.kinds.query.engines.limits import MOST_RESULT_BYTES
from refevals.kinds.query.faults import QueryError

Row = tuple[Any, ...]

_NOISE = 1e-11
_NOISE_AROUND_ZERO = 1e-12
_PLAIN, _NUMBERS = {int, str, bytes, type(None)}, {int, float}
_ROWS_AT_ONCE, _MANY_ROWS = 100, 200
_QUICKEST_FORMAT = 2  # Later ones, like pickle, look for values that occur twice.
_MOST_COLUMN_TRIES = 2_000


class Result(NamedTuple):
    columns: tuple[str, ...]
    """Empty if the database gave no names."""
    rows: list[Row]
    has_more: bool = False
    size: int = 0
    """About how many bytes the rows take."""
    seconds: float = 0.0

    @property
    def width(self) -> int:
        return len(self.rows[0]) if self.rows else len(self.columns)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpacked, (marshal.dumps(tuple(self), _QUICKEST_FORMAT),)


def _unpacked(packed: bytes) -> Result:
    return Result(*marshal.loads(packed))


class Ranking(NamedTuple):
    """How to read the reference's rows once they come with their sort keys and no LIMIT."""

    keys: tuple[int, ...]
    """The keys' positions. Those that were added to the row count from its end."""
    added: int
    offset: int
    is_distinct: bool


class Tie(NamedTuple):
    """So many rows in a row, which may be any of these in any order."""

    length: int
    allowed: list[Row]


def collect(columns: Iterable[str], rows: Iterable[Row], most_rows: int) -> Result:
    kept: list[Row] = []
    size, rest = 0, islice(rows, most_rows + 1)
    while some := list(islice(rest, _ROWS_AT_ONCE)):
        size += len(marshal.dumps(some, _QUICKEST_FORMAT))
        if size > MOST_RESULT_BYTES:
            raise QueryError(f"gives more than the limit of {MOST_RESULT_BYTES // 10**6} MB")
        kept += some
    return Result(tuple(columns), kept[:most_rows], len(kept) > most_rows, size)


def plain_row(row: Iterable[Any]) -> Row:
    """A driver's values as numbers, texts and tuples, so that equal ones are equal in Python."""
    return tuple([value if type(value) in _PLAIN else _plain(value) for value in row])


def _plain(value: Any) -> Any:
    if isinstance(value, float | Decimal):
        if value != value:
            return "NaN"
        is_whole = isinstance(value, Decimal) and value.is_finite() and value == int(value)
        return int(value) if is_whole else float(value)
    if isinstance(value, datetime) and value == value:
        moment = value.astimezone(timezone.utc).replace(tzinfo=None) if value.tzinfo else value
        return str(moment).removesuffix(" 00:00:00")
    if isinstance(value, Mapping):
        return plain_row(sorted(value.items(), key=lambda item: str(item[0])))
    if isinstance(value, list | tuple):
        return plain_row(value)
    if isinstance(value, bytearray | memoryview):
        return bytes(value)
    if hasattr(value, "tolist") and not isinstance(value, date | time | timedelta):  # numpy's
        return plain_row([value.tolist()])[0]
    return int(value) if isinstance(value, int) else str(value)


def in_any_order(rows: list[Row]) -> list[Tie]:
    return [Tie(len(rows), rows)]


def in_this_order(rows: list[Row]) -> list[Tie]:
    return [Tie(len(run := list(equal)), run) for _, equal in groupby(rows)]


def ties(ranked: list[Row], ranking: Ranking, length: int) -> tuple[list[Tie], bool]:
    """What may stand in each of `length` places, and whether the last tie may go on further."""
    width = len(ranked[0]) - ranking.added if ranked else 0
    if ranking.is_distinct and ranking.added:
        first: dict[Row, Row] = {}
        ranked = [row for row in ranked if first.setdefault(row[:width], row) is row]
    [keys] = without_noise([[tuple(row[key] for key in ranking.keys) for row in ranked]])
    found, start = [], 0
    for _, run in groupby(keys):
        end = start + sum(1 for _ in run)
        if (kept := min(end, ranking.offset + length) - max(start, ranking.offset)) > 0:
            found.append(Tie(kept, [row[:width] for row in ranked[start:end]]))
        if (start := end) >= ranking.offset + length:
            break
    return found, start == len(ranked)


def fits(rows: list[Row], expected: list[Tie]) -> bool:
    """Whether the rows are as expected, in some order of their columns."""
    if len(rows) != sum(tie.length for tie in expected):
        return False
    if not rows:
        return True
    if len(rows[0]) != len(expected[0].allowed[0]):
        return False
    if len(rows) > _MANY_ROWS and all(tie.length == len(tie.allowed) for tie in expected):
        # Totals are quick to work out, and mostly settle which column is which.
        choices = _alike_columns(rows, list(chain.from_iterable(tie.allowed for tie in expected)))
        if not all(choices):
            return False
        order = [each[0] for each in choices]
        if order != sorted(order) and len({*order}) == len(order):
            rows = list(map(itemgetter(*order), rows))
    if _fits(rows, expected, tuple, tuple):
        return True
    rows, *allowed = without_noise([rows, *(tie.allowed for tie in expected)])
    expected = [Tie(tie.length, each) for tie, each in zip(expected, allowed, strict=True)]
    return any(islice(_column_orders(rows, expected), _MOST_COLUMN_TRIES))


def _alike_columns(rows: list[Row], expected: list[Row]) -> list[list[int]]:
    """For each expected column, the rows' columns that could hold the same values."""
    ours, theirs = (
        [_totals(list(map(itemgetter(at), each))) for at in range(len(each[0]))]
        for each in (rows, expected)
    )
    return [
        [at for at, (h, t, _) in enumerate(ours) if h == hashes and not abs(t - total) > noise]
        for hashes, total, noise in theirs
    ]


def _totals(column: list[Any]) -> tuple[int, float, float]:
    """The sum of its other values' hashes, that of its numbers, and the noise in the second."""
    kinds = set(map(type, column))
    if kinds.isdisjoint(_NUMBERS):
        return sum(map(hash, column)), 0, 0
    numbers = column if kinds <= _NUMBERS else [each for each in column if type(each) in _NUMBERS]
    others = () if numbers is column else (each for each in column if type(each) not in _NUMBERS)
    noise = 100 * _NOISE * sum(map(abs, numbers)) + len(numbers) * _NOISE_AROUND_ZERO
    return sum(map(hash, others)), sum(numbers), noise


def _fits(
    rows: list[Row], expected: list[Tie], ours: Callable[[Row], Any], theirs: Callable[[Row], Any]
) -> bool:
    rest = map(ours, rows)
    for length, allowed in expected:
        if len(allowed) == 1:
            if next(rest) != theirs(allowed[0]):
                return False
            continue
        some = list(islice(rest, length))
        if len(distinct := set(some)) == length:  # Sets are quicker, where no row is repeated.
            distinct.difference_update(map(theirs, allowed))
            if distinct:
                return False
            continue
        given, wanted = Counter(some), Counter(map(theirs, allowed))
        if not (given.items() == wanted.items() if length == len(allowed) else given <= wanted):
            return False
    return True


def _column_orders(rows: list[Row], expected: list[Tie]) -> Iterator[bool]:
    """Pair the columns one by one, and give True once all are paired and False for each try."""
    columns = list(zip(*rows, strict=True))
    begun: list[tuple[int, ...]] = [()]
    while begun:
        chosen = begun.pop()
        if chosen:
            is_possible = _fits(
                rows, expected, itemgetter(*chosen), itemgetter(*range(len(chosen)))
            )
            yield is_possible and len(chosen) == len(columns)
            if not is_possible:
                continue
        # Of columns that hold the same values, one stands for all.
        left = {columns[each]: each for each in range(len(columns)) if each not in chosen}
        theirs = itemgetter(len(chosen))
        fitting = (
            each for each in left.values() if _fits(rows, expected, itemgetter(each), theirs)
        )
        begun += reversed([(*chosen, each) for each in fitting])


def without_noise(tables: Sequence[list[Row]]) -> Sequence[list[Row]]:
    """The same rows, with one number standing for all that differ from it only by noise."""
    if float not in set(map(type, chain.from_iterable(chain.from_iterable(tables)))):
        return tables
    values = list(chain.from_iterable(chain.from_iterable(tables)))
    floats = {value for value in values if type(value) is float}
    numbers = floats.union(value for value in values if type(value) is int)
    tiny = (each for each in floats if 0 in numbers and 0 < abs(each) < _NOISE_AROUND_ZERO)
    stands_for = dict.fromkeys(tiny, 0.0)
    first = math.nan
    for number in sorted(numbers - stands_for.keys()):
        is_close = math.isclose(first, number, rel_tol=_NOISE) and abs(first - number) < 1
        if is_close or (first in floats and math.isclose(first, number, rel_tol=1e-14)):
            stands_for[number] = first
        else:
            first = number
    if not stands_for:
        return tables
    return [[tuple(stands_for.get(each, each) for each in row) for row in rows] for rows in tables]
