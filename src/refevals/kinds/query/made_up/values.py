"""Values for made-up rows: ordinary ones, and those at and beside a query's constants."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from typing import Any, Literal

from refevals.kinds.query.engines.functions import ISO_MOMENT, as_moment, shift

Kind = Literal["boolean", "integer", "date", "timestamp", "digits", "real", "number", "text"]
"""From narrow to wide. Digits are numbers in a column of texts. A number may not be whole."""

NOW = "2024-06-15 12:30:00"
"""What the clock says on made-up rows."""
MOMENTS = "date", "timestamp"

# Texts sort in another order than their lengths and their lower case, numbers than their digits.
_TEXTS = "Elm ash Birch oak Yew Maple cedar Fir Willow pine Alder larch Teak".split()  # noqa: SIM905
_INTEGERS = [3, 10, 1, 25, 4, 7, 100, 2, 0, 42, 9, -2, 12]
_REALS = [2.5, 10.0, 0.75, 7.3333, 120.5, 4.0, 19.99, 0.0, 1.125, 3.0, -1.5, 48.0, 9.0625]
_DAYS_AGO = [3, 400, 4, 35, 366, 0, 800, 65, 2000, 160, 12, 9000, 31]
_TIMES = "09:15:00", "23:59:59", "14:00:30"


def ordinary(kind: Kind, number: int) -> Any:
    """A different value for each number, but for booleans."""
    lap, at = divmod(number, len(_TEXTS))
    if kind == "text":
        return f"{_TEXTS[at]} {lap}" if lap else _TEXTS[at]
    if kind == "boolean":
        return number % 2
    if kind in MOMENTS:
        day = as_moment(NOW).date() - timedelta(days=9_000 + number if lap else _DAYS_AGO[at])
        return str(day) if kind == "date" else f"{day} {_TIMES[number % len(_TIMES)]}"
    if lap:
        return 200 + number
    return _REALS[at] if kind == "real" or (kind == "number" and at % 4 == 2) else _INTEGERS[at]


def as_kind(value: Any, kind: Kind) -> Any:
    """The constant as a column of this kind would hold it, or None if none could."""
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return None
    if kind in MOMENTS:
        with suppress(ValueError):
            return value if is_moment(value) and as_moment(value) else None
        return None
    if kind == "text" or (kind == "digits" and isinstance(value, str)):
        return value if isinstance(value, str | bytes) else str(value)
    if isinstance(value, str):
        if kind == "boolean":
            return value  # Such columns often hold 'T' and 'F'.
        value = float(value) if re.fullmatch(r"-?\d{1,15}(\.\d+)?", value) else None
    if not isinstance(value, int | float):
        return None
    return int(value) if value == int(value) and abs(value) < 2**63 - 1 else float(value)


def is_moment(value: Any) -> bool:
    return isinstance(value, str) and ISO_MOMENT.fullmatch(value) is not None


def around(value: Any, kind: Kind) -> tuple[list[Any], list[Any], list[Any]]:
    """The values just below a constant, equal to it and just above it."""
    if kind in MOMENTS:
        with suppress(ValueError, OverflowError):
            return _around_a_moment(value, kind)
    elif kind == "boolean":
        return [0] * (value == 1), [value], [1] * (value == 0)
    elif isinstance(value, str):
        lower = value[:-1] + chr(max(ord(value[-1]) - 1, 32)) if value else ""
        return [lower] * (lower < value), [value], [value + "a"]
    elif isinstance(value, int | float):
        if kind in ("integer", "digits"):
            is_held = value == int(value) or kind == "digits"
            return [math.ceil(value) - 1], [value] * is_held, [math.floor(value) + 1]
        places = len(f"{value:.15f}".rstrip("0").partition(".")[2]) if abs(value) < 1 else 0
        places = places or len(str(value).partition(".")[2])
        step = 10.0**-places / 2
        return [round(value - step, places + 1)], [value], [round(value + step, places + 1)]
    return [], [value], []


def _around_a_moment(value: str, kind: Kind) -> tuple[list[Any], list[Any], list[Any]]:
    day = value[:10]
    if kind == "date":
        is_midnight = as_moment(value) == as_moment(day)
        before = shift(day, -1, "day") if is_midnight else day
        return [before], [day] * is_midnight, [shift(day, 1, "day")]
    moment, second = as_moment(value), timedelta(seconds=1)
    later = [str(moment + second)] + [f"{shift(day, 1, 'day')} 00:00:00"] * (value == day)
    return [str(moment - second)], [str(moment)], later


def for_pattern(pattern: str, many: str, one: str, escape: str) -> tuple[list[str], list[str]]:
    """Texts that a pattern such as "A%" matches, and some that a pattern much like it would."""
    pieces = re.findall(f"{re.escape(escape)}.|." if escape else ".", pattern, re.DOTALL)
    least, more = (
        "".join({many: filler, one: "z"}.get(piece, piece[-1]) for piece in pieces)
        for filler in ("", "x")
    )
    others = [f"x{least}", f"{least}x", least.swapcase(), pattern, least.replace("_", "z")]
    return [more, least], others


def to_try(kind: Kind, constants: Iterable[Any]) -> list[Any]:
    """Values of which some may well meet a condition that has these constants, in rising order."""
    texts = [each for each in constants if isinstance(each, str)]
    numbers = [each for each in constants if isinstance(each, int | float) and abs(each) < 1e15]
    numbers += [int(digits) for text in texts for digits in re.findall(r"\d{1,9}", text)]
    exact = [
        as_kind(each, kind)
        for each in (texts if kind == "text" else numbers)
        if kind not in MOMENTS
    ]
    numbers = list(dict.fromkeys(numbers))[:6]
    found: list[Any]
    if kind in MOMENTS:
        found = _moments_to_try(kind, texts, [int(abs(each)) for each in numbers])
    elif kind == "text":
        found = _texts_to_try(texts, [int(each) for each in numbers if 0 <= each <= 1_000])
    else:
        found = _numbers_to_try(kind, numbers)
    return sorted({*exact, *found, *(ordinary(kind, number) for number in range(len(_TEXTS)))})


def _numbers_to_try(kind: Kind, numbers: list[float]) -> list[float]:
    pairs = [(a, b) for a in numbers for b in numbers if b]
    made = [each for a, b in pairs for each in (a + b, a - b, a * b, a / b, abs(a) ** 0.5)]
    centres = (as_kind(round(each, 9), kind) for each in (*numbers, *made, *(-n for n in numbers)))
    return [each for centre in centres for side in around(centre, kind) for each in side]


def _texts_to_try(texts: list[str], numbers: list[int]) -> list[str]:
    found = [str(number + step) for number in numbers for step in (-1, 0, 1)]
    lengths = {max(number + step, 0) for number in (1, *numbers) for step in (-1, 0, 1)}
    found += ["x" * length for length in lengths]
    cores = list(dict.fromkeys(text.replace("%", "") for text in texts))[:8]
    cores += [separator + core for separator in cores[:3] for core in cores[:3]]
    for core in cores:
        found += core, core.lower(), core.upper(), core.title(), f" {core} ", f"{core}x"
        found += ["x" * length + core for length in lengths if length < 20]
    return found


def _moments_to_try(kind: Kind, texts: list[str], numbers: list[int]) -> list[str]:
    years = [each for each in numbers if 1000 <= each <= 9000] or [int(NOW[:4])]
    small = [each for each in numbers if 1 <= each <= 31]
    centres = [text for text in texts if is_moment(text)]
    centres += [f"{year + step}-01-01" for year in years for step in (0, 1)]
    for year in years:
        months = {each + step for each in small for step in (0, 1)} | {4, 7, 10}
        centres += [f"{year}-{month:02}-{day:02}" for month in months for day in (1, *small)]
    centres += [f"{NOW[:10]} {hour:02}:00:00" for hour in numbers if hour < 24]
    steps: list[tuple[float, str]] = [(count, "day") for count in range(7)]
    for count in numbers:
        steps += [(count + more, unit) for more in (0, 1) for unit in ("day", "month", "year")]
        steps += [(count, "hour"), (count * 365, "day"), (count * 365.25, "day")]
        centres += [f"{int(NOW[:4]) - count + more}-01-01" for more in (0, 1)]
    for start in {NOW, NOW[:10], *filter(is_moment, texts)}:
        for amount, unit in steps:
            with suppress(ValueError, OverflowError):
                centres += shift(start, -amount, unit), shift(start, amount, unit)
    valid = filter(None, (as_kind(centre, kind) for centre in centres))
    return [each for centre in valid for side in around(centre, kind) for each in side]
