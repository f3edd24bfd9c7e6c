"""Functions that translated queries need and SQLite lacks, and a clock that stands still.

Their names begin with "refevals_". A moment is an ISO text, with no time of day at midnight, so
that a date and its first moment are equal, as they are in databases that have such types.
"""

import calendar
import json
import math
import operator
import re
import sqlite3
import statistics
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cache, lru_cache, partial
from random import Random
from typing import Any

MONTHS = {"year": 12, "quarter": 3, "month": 1}
SECONDS = {"week": 604_800, "day": 86_400, "hour": 3_600, "minute": 60, "second": 1}
ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?")
PARTS: dict[str, Callable[[datetime], float]] = {
    **{name: operator.attrgetter(name) for name in ("year", "month", "day", "hour", "minute")},
    "second": lambda moment: moment.second,
    "quarter": lambda moment: (moment.month + 2) // 3,
    "dow": lambda moment: moment.isoweekday() % 7,
    "isodow": datetime.isoweekday,
    "doy": lambda moment: moment.timetuple().tm_yday,
    "isoweek": lambda moment: moment.isocalendar().week,
    "epoch": lambda moment: (moment - datetime(1970, 1, 1)).total_seconds(),
}

_A_MONDAY = datetime(2001, 1, 1)
# SQLite's own functions of time, with the place of the argument that may be "now".
_CLOCKS = {"date": 0, "time": 0, "datetime": 0, "julianday": 0, "unixepoch": 0, "strftime": 1}
_TODAY = {"current_date": "date", "current_time": "time", "current_timestamp": "datetime"}


def add_to(connection: sqlite3.Connection, now: str | None) -> None:
    add = partial(connection.create_function, deterministic=True)
    for name, function in _STRICT.items():
        add(f"refevals_{name}", -1, partial(_unless_null, function))
    add("refevals_quantified", 4, _quantified)
    for name, summary in _SUMMARIES.items():
        connection.create_aggregate(f"refevals_{name}", 1, partial(_Summary, summary))
    if now:
        for name in _CLOCKS:
            add(name, -1, partial(_at, now, name))
        for name, clock in _TODAY.items():
            add(name, 0, partial(_at, now, clock))


def seed(connection: sqlite3.Connection) -> None:
    connection.create_function("random", 0, partial(Random(0).randint, -(2**63), 2**63 - 1))


def as_moment(text: str) -> datetime:
    return datetime.fromisoformat(text[:19])


def as_text(moment: datetime) -> str:
    return str(moment).removesuffix(" 00:00:00")


def shift(text: str, count: float, unit: str) -> str:
    moment = as_moment(text)
    if unit in SECONDS:
        return as_text(moment + timedelta(seconds=float(count) * SECONDS[unit]))
    year, month = divmod(moment.year * 12 + moment.month - 1 + int(count) * MONTHS[unit], 12)
    day = min(moment.day, calendar.monthrange(year, month + 1)[1])
    return as_text(moment.replace(year, month + 1, day))


@cache
def _untouched() -> sqlite3.Connection:
    return sqlite3.connect(":memory:")


@lru_cache(maxsize=4_096, typed=True)
def _at(now: str, name: str, *arguments: Any) -> Any:
    place = _CLOCKS[name]
    if len(arguments) == place or str(arguments[place]).lower() == "now":
        arguments = (*arguments[:place], now, *arguments[place + 1 :])
    call = f"SELECT {name}({', '.join('?' * len(arguments))})"
    return _untouched().execute(call, arguments).fetchone()[0]


def _unless_null(function: Callable[..., Any], *arguments: Any) -> Any:
    return None if None in arguments else function(*arguments)


def _units(text: str, unit: str) -> int:
    """How many whole units lie between a fixed Monday and this moment."""
    moment = as_moment(text)
    if unit in MONTHS:
        return ((moment.year - _A_MONDAY.year) * 12 + moment.month - 1) // MONTHS[unit]
    return int((moment - _A_MONDAY).total_seconds() // SECONDS[unit])


def _whole_units(end: str, start: str, unit: str) -> int:
    if as_moment(end) < as_moment(start):
        return -_whole_units(start, end, unit)
    count = _units(end, unit) - _units(start, unit)
    return count - (as_moment(shift(start, count, unit)) > as_moment(end))


def _add(first: Any, second: Any, sign: int) -> Any:
    """+ or -, which in other dialects also count days and join texts."""
    if not (isinstance(first, str) or isinstance(second, str)):
        return first + sign * second
    is_moment = [bool(ISO_MOMENT.fullmatch(str(each))) for each in (first, second)]
    if all(is_moment) and sign < 0:
        days = (as_moment(first) - as_moment(second)) / timedelta(days=1)
        return int(days) if days.is_integer() else days
    if isinstance(first, str) and isinstance(second, str) and sign > 0:
        return first + second
    if any(is_moment):
        moment, days = (first, second) if is_moment[0] else (second, first)
        return shift(moment, sign * float(days), "day")
    return float(first) + sign * float(second)


def _number(value: Any, decimals: str) -> float | None:
    """A cast, which keeps "all" decimals, or has them "rounded" or "cut"."""
    try:
        number = value if isinstance(value, int) else float(value)
    except ValueError:
        return None
    if decimals == "all":
        return float(number)
    if decimals == "rounded" and isinstance(number, float):
        number += math.copysign(0.5, number)
    return math.trunc(number)


def _like(text: Any, pattern: str, escape: str) -> bool:
    """LIKE that tells capitals apart."""
    pieces = re.findall(f"{re.escape(escape)}.|." if escape else ".", pattern, re.DOTALL)
    parts = ({"%": ".*", "_": "."}.get(piece) or re.escape(piece[-1]) for piece in pieces)
    return re.fullmatch("".join(parts), str(text), re.DOTALL) is not None


def _split_part(text: str, separator: str, number: int) -> str:
    parts = str(text).split(separator)
    return parts[number - (number > 0)] if 0 < abs(number) <= len(parts) else ""


def _quantified(value: Any, comparison: str, is_all: int, gathered: str | None) -> bool | None:
    """As in `value > ALL (…)`, where a NULL leaves the answer unknown."""
    compare = getattr(operator, comparison)
    truths = {_unless_null(compare, value, each) for each in json.loads(gathered or "[]")}
    deciding = not is_all
    return deciding if deciding in truths else None if None in truths else not deciding


class _Summary:
    def __init__(self, summarise: Callable[[list[Any]], Any]) -> None:
        self._summarise = summarise
        self._values: list[Any] = []

    def step(self, value: Any) -> None:
        self._values.append(value)

    def finalize(self) -> Any:
        return self._summarise(self._values)


def _statistic(function: Callable[[list[float]], float], least: int, values: list[Any]) -> Any:
    numbers = [float(each) for each in values if each is not None]
    return function(numbers) if len(numbers) >= least else None


_STRICT: dict[str, Callable[..., Any]] = {
    "add": _add,
    "boundaries": lambda end, start, unit: _units(end, unit) - _units(start, unit),
    "left": lambda text, count: str(text)[:count],
    "like": _like,
    "moment": lambda text: as_text(as_moment(text)),
    "number": _number,
    "part": lambda text, part: PARTS[part](as_moment(text)),
    "reverse": lambda text: str(text)[::-1],
    "right": lambda text, count: str(text)[-count:] if count else "",
    "search": lambda text, pattern: re.search(pattern, str(text)) is not None,
    "shift": shift,
    "split_part": _split_part,
    "start_of": lambda text, unit: shift(str(_A_MONDAY), _units(text, unit), unit),
    "whole_units": _whole_units,
}
_SUMMARIES: dict[str, Callable[[list[Any]], Any]] = {
    "gathered": json.dumps,
    "median": partial(_statistic, statistics.median, 1),
    "stddev_pop": partial(_statistic, statistics.pstdev, 1),
    "stddev_samp": partial(_statistic, statistics.stdev, 2),
    "variance_pop": partial(_statistic, statistics.pvariance, 1),
    "variance": partial(_statistic, statistics.variance, 2),
}
