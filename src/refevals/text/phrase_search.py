"""Whether a phrase stands whole in a text, and where."""

from bisect import bisect_left
from collections.abc import Callable

import regex

from refevals.text.scripts import ALPHANUMERIC, NOT_SPACE, STANDS_ALONE

Span = tuple[int, int]

_WORD_CHARACTER = f"[{ALPHANUMERIC}--{STANDS_ALONE}]"
# A word, a number with its sign and separators, or any other character:
# "at -7.5!" is "at", "-7.5" and "!", so 7 is not found in it.
_WHOLE_UNIT = regex.compile(
    rf"(?:(?<!{_WORD_CHARACTER})(?:[-−]\.?|(?<!\.)\.)(?=\d))?"
    rf"(?:{_WORD_CHARACTER}|(?<=\d)[.,/](?=\d))++|{NOT_SPACE}\p{{M}}*",
    regex.V1,
)
_CONTEXT = 3  # This many characters on each side settle where a unit ends.
_MOST_PLACES = 1_000
_LONGEST_NARROWED = 20_000


def stands_whole(phrase: str, text: str) -> bool:
    # The usual cases settle it without splitting the text.
    padded = f" {text} "
    if f" {phrase} " in padded or f" {phrase}. " in padded or f" {phrase}, " in padded:
        return True
    return _as_units(phrase) in _as_units(text)


def _as_units(text: str) -> str:
    return f" {' '.join(_WHOLE_UNIT.findall(text))} "


def literal_span(phrase: str, text: str, is_whole: bool) -> Span | None:
    """The first place that has these very characters."""
    start = -1
    for _ in range(_MOST_PLACES):
        if (start := text.find(phrase, start + 1)) < 0:
            break
        if not is_whole or _splits_no_unit(text, start, start + len(phrase)):
            return start, start + len(phrase)
    return None


def _splits_no_unit(text: str, start: int, end: int) -> bool:
    if text[start - 1 : start] in ("", " ") and text[end : end + 2].partition(" ")[0] in ".,":
        return True
    units = _WHOLE_UNIT.finditer(text, max(start - _CONTEXT, 0), end + _CONTEXT)
    return not any(unit.start() < edge < unit.end() for unit in units for edge in (start, end))


def normalized_span(
    phrase: str, text: str, normalize: Callable[[str], str], is_whole: bool
) -> Span | None:
    """The part of a text that holds the phrase once it is normalised, as the whole text does.

    A normaliser keeps no positions, so the text is cut from each end for as long as it holds.
    """
    if len(text) > _LONGEST_NARROWED:
        return None

    def holds(start: int, end: int) -> bool:
        part = normalize(text[start:end])
        return stands_whole(phrase, part) if is_whole else phrase in part

    if is_whole:
        units = [unit.span() for unit in _WHOLE_UNIT.finditer(text)]
    else:
        units = [(at, at + 1) for at in range(len(text))]
    if not units:
        return None
    last = bisect_left(units, True, hi=len(units) - 1, key=lambda unit: holds(0, unit[1]))
    end = units[last][1]
    first = bisect_left(units, True, 1, last + 1, key=lambda unit: not holds(unit[0], end)) - 1
    return units[first][0], end
