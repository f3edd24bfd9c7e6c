"""Cutting a text, from its end, at the places that no quantity reaches across."""

import re
import zlib
from collections.abc import Iterator

from refevals.kinds.quantity.moments import SHORT_MONTHS

ABBREVIATIONS = (*SHORT_MONTHS, "al", "ft", "hr", "hrs", "lb", "lbs", "m", "min", "sq")
"""A stop after one of these ends no sentence: "Mar. 15", "5 ft. 3 in." or "7 a.m. on 3 May"."""
STOPS = ".!?。！？…"
CLOSERS = ")\"'”’）》」"

_LONGEST_SENTENCE = 12_000
# The last stop, with its closing quotes, that has a space after it. 。 needs no space.
_LAST_STOP = re.compile(
    rf"(?s).*(?:[{STOPS}][{CLOSERS} ]{{0,3}} |。)(?![-+*/×=)}}])",
)
_ABBREVIATED = re.compile(rf"(?i)(?<![a-z])(?:{'|'.join(ABBREVIATIONS)})\.[{CLOSERS} ]*$|\\! *$")


def sentences_from_the_end(text: str) -> Iterator[tuple[str, bool]]:
    """Each sentence, last first, and whether it ends a line."""
    for line in reversed(text.splitlines()):
        end = len(line := line.rstrip())
        while end:
            floor = max(end - _LONGEST_SENTENCE, 0)
            start = _start_of_sentence(line, floor, end)
            if start is None and floor:
                start = max(line.rfind(mark, floor, floor + 5_000) for mark in " ，") + 1
            if start or not floor:
                yield line[start or 0 : end], end == len(line)
            else:  # A number cut in two could pass for another, so a checksum stands for the rest.
                checksum = zlib.crc32(line[:floor].encode(errors="replace"))
                yield f"{checksum}+{line[floor:end]}", end == len(line)
            end = start or floor


def _start_of_sentence(line: str, floor: int, end: int) -> int | None:
    end -= 1  # Its own stop is not the one before it.
    while stop := _LAST_STOP.match(line, floor, end):
        if not _ABBREVIATED.search(line, max(stop.end() - 10, 0), stop.end()):
            return stop.end()
        end = stop.end() - 1
    return None
