"""Finding the rows that are plain text, and so need no reading."""

from itertools import compress, count, repeat
from operator import contains
from typing import Any

from refevals.data.serialise import MAX_CHARACTERS

# One search of many short texts shows that most marks are in none of them.
_SEARCHED_AT_ONCE, _SHORT_TEXT = 64, 500


def bare_text(value: Any) -> str | None:
    """A text within the limit, bare or under one key. No envelope has that form."""
    if type(value) is dict and len(value) == 1:
        [value] = value.values()
    return value if type(value) is str and len(value) <= MAX_CHARACTERS else None


def rows_with(texts: list[str], marks: tuple[str, ...]) -> set[int]:
    """Searching for one character is much quicker than for several."""
    suspects: dict[str, list[int]] = {mark[0]: [] for mark in marks}
    for start in range(0, len(texts), _SEARCHED_AT_ONCE):
        piece = texts[start : start + _SEARCHED_AT_ONCE]
        joined = "".join(piece) if len(piece[0]) < _SHORT_TEXT else None
        for first, rows in suspects.items():
            if joined is None or first in joined:
                rows += compress(count(start), map(contains, piece, repeat(first)))
    return {row for mark in marks for row in suspects[mark[0]] if _has(texts[row], mark)}


def _has(text: str, mark: str) -> bool:
    """Only the stretch in which the mark could begin is searched."""
    return mark in text[text.find(mark[0]) : text.rfind(mark[0]) + len(mark)]
