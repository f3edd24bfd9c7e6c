"""A text as it is read, and the way back to how it was written."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from refevals.reading.clean import Span, plain_text, traced


class Written:
    """Each part, such as a line, is cleaned by itself. So tracing is quick at any size."""

    def __init__(self, parts: Sequence[str]) -> None:
        self._parts, self._plain_parts = parts, list(map(plain_text, parts))
        self.plain = "\n".join(self._plain_parts)
        self._starts, self._plain_starts = _starts(parts), _starts(self._plain_parts)

    def parts(self) -> list[Span]:
        """Where each part that is not blank stands in the plain text."""
        both = zip(self._plain_starts, self._plain_parts, strict=False)
        return [(start, start + len(part)) for start, part in both if part]

    def place(self, span: Span) -> Span:
        """Where a span of the plain text stands in the parts, with a line break after each."""
        at, (start, end) = self._in_its_part(span)
        return self._starts[at] + start, self._starts[at] + end

    def quoted(self, span: Span) -> str:
        at, (start, end) = self._in_its_part(span)
        return self._parts[at][start:end].strip()

    def _in_its_part(self, span: Span) -> tuple[int, Span]:
        at = bisect_right(self._plain_starts, span[0]) - 1
        part, plain = self._parts[at], self._plain_parts[at]
        inside = span[0] - self._plain_starts[at], span[1] - self._plain_starts[at]
        if inside == (0, len(plain)):
            return at, (len(part) - len(part.lstrip()), len(part.rstrip()))
        # A part that is too long to trace has mostly kept its length.
        return at, traced(inside, plain, part) or (
            min(inside[0], len(part)),
            min(inside[1], len(part)),
        )


def _starts(parts: Sequence[str]) -> list[int]:
    return [0, *accumulate(len(part) + 1 for part in parts)]
