"""A text as it is read, and the way back to how it was written."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from refevals.reading.clean import Span, plain_text, traced

# A line. A very long one is cut after a sentence, or else anywhere.
_PART = re.compile(r".{1,4000}(?:$|[.!?] |。)|.{4000}", re.MULTILINE)
# "## Returns", "**Returns**", or the first line of a table, which has "|---|" under it.
_HEADING = re.compile(r"#{1,6} .*|\*\*[^*\n.。]+\*\*:?\s*$|\|.*\n *\|[-:| ]+$", re.MULTILINE)


def lines_of(text: str) -> Iterator[Span]:
    return (part.span() for part in _PART.finditer(text))


class Written:
    """Each part, such as a line, is cleaned by itself. So tracing is quick at any size."""

    def __init__(self, text: str, parts: list[Span]) -> None:
        self._text, self._parts = text, parts
        self._plain_parts = [plain_text(text[start:end]) for start, end in parts]
        self._plain_starts = [0, *accumulate(len(each) + 1 for each in self._plain_parts)]
        self.plain = "\n".join(self._plain_parts)

    def plain_parts(self) -> list[Span]:
        """Where each part that is not blank stands in the plain text."""
        both = zip(self._plain_starts, self._plain_parts, strict=False)
        return [(start, start + len(part)) for start, part in both if part]

    def place(self, span: Span) -> Span:
        """Where a span of the plain text was written. If that is lost, it is its whole part."""
        at = self._part_of(span)
        part, plain = self._text[slice(*self._parts[at])], self._plain_parts[at]
        inside = span[0] - self._plain_starts[at], span[1] - self._plain_starts[at]
        whole = len(part) - len(part.lstrip()), len(part.rstrip())
        start, end = whole if inside == (0, len(plain)) else traced(inside, plain, part) or whole
        if part.count("**", start, end) % 2:  # It begins or ends inside bold text.
            start -= 2 * part.endswith("**", 0, start)
            end += 2 * part.startswith("**", end)
        return self._parts[at][0] + start, self._parts[at][0] + end

    def quoted(self, span: Span) -> str:
        return self._text[slice(*self.place(span))]

    def is_a_heading(self, span: Span) -> bool:
        return bool(_HEADING.match(self._text, self._parts[self._part_of(span)][0]))

    def _part_of(self, span: Span) -> int:
        return bisect_right(self._plain_starts, span[0]) - 1
