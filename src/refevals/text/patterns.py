"""Users' regular expressions, compiled and matched in bounded time."""

from collections import deque
from collections.abc import Callable
from functools import lru_cache
from time import thread_time
from typing import TypeAlias

import regex

from refevals._errors import InputError, require

Match: TypeAlias = "regex.Match[str] | None"

SECONDS = 1
"""Of the processor's time, on the thread that searches."""
MAX_LENGTH = 10_000
_MAX_EXPANDED_LENGTH = 200_000
# One piece of a pattern: the count in "{3}" or "{3,5}", "\d", a class such as "[a-z]", or "x".
_PIECE = r"(?s)\{(\d+)(?:,\d*)?\}|\\.|\[\^?\]?(?:\\.|[^\]\\\[])*+\]|."


@lru_cache(maxsize=256)
def compile_pattern(pattern: str, ignore_case: bool = False) -> "regex.Pattern[str]":
    require(
        len(pattern) <= MAX_LENGTH and _expanded_length(pattern) <= _MAX_EXPANDED_LENGTH,
        f"The pattern {pattern!r:.80} is too large. Keep it within {MAX_LENGTH:,} characters, "
        "and use smaller counts in braces.",
    )
    try:
        return regex.compile(pattern, regex.IGNORECASE if ignore_case else 0)
    except (regex.error, ValueError, RecursionError, OverflowError) as error:
        raise InputError(
            f"{pattern!r:.80} is not a valid regular expression: {error}. "
            "Put a backslash before a mark that is meant literally."
        ) from None


def _expanded_length(pattern: str) -> int:
    """The compiler writes repeats out, so (a{999}){999} would take it a million steps."""
    groups, last = [0], 0
    for piece in regex.finditer(_PIECE, pattern):
        if piece[1]:
            count = max(int(piece[1][:10]), 1)
            groups[-1] += last * (count - 1)
            last *= count
        elif piece[0] == "(":
            groups.append(0)
        elif not piece[0].isspace():  # In a verbose pattern, "a {9}" repeats the a.
            last = groups.pop() if piece[0] == ")" and len(groups) > 1 else 1
            groups[-1] += last
    return sum(groups)


def find(pattern: "regex.Pattern[str]", text: str, *, full: bool) -> Match:
    """The first match, which must be the whole text if `full`."""
    search = pattern.fullmatch if full else pattern.search
    return _in_time(pattern, lambda timeout: search(text, timeout=timeout, concurrent=True))


def last_match(pattern: "regex.Pattern[str]", text: str) -> str | None:
    """The last match, or its first group if the pattern has one."""

    def search(timeout: float) -> Match:
        matches = pattern.finditer(text, timeout=timeout, concurrent=True)
        # A pattern such as "(.*)" also matches the empty text after its real match.
        last = deque((each for each in matches if each[0] or any(each.groups())), maxlen=1)
        return last[0] if last else None

    if (match := _in_time(pattern, search)) is None:
        return None
    return next((part for part in match.groups() or (match[0],) if part is not None), None)


def _in_time(pattern: "regex.Pattern[str]", search: Callable[[float], Match]) -> Match:
    """`regex` counts the time of all threads against a timeout. A search that got only a share
    of it starts again, with a timeout long enough for that share to be its full time."""
    timeout = float(SECONDS)
    while True:
        start = thread_time()
        try:
            return search(timeout)
        except MemoryError:
            break
        except TimeoutError:
            had = (thread_time() - start) / SECONDS
        if had > 0.9:
            break
        timeout *= 1.2 / max(had, 0.125)  # In steps, since the other threads may soon be done.
    raise InputError(
        f"The pattern {pattern.pattern!r:.80} took more than {SECONDS} s on this output. "
        "Simplify it: a repeat inside a repeat, as in (a+)+, is the usual cause."
    )
