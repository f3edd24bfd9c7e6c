"""A text as pieces: what counted against it, what was read, and what is folded away."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Literal, NamedTuple

from refevals.report.views.listing import Marked, Output, Span
from refevals.report.views.word_marks import differing, lower

Kind = Literal["plain", "differs", "answer"]

_KINDS: tuple[Kind, ...] = "plain", "differs", "answer"
# A byte for each character holds its kind's position above, plus this if it is folded away.
_FOLDED = len(_KINDS)
_FOLD = bytes((byte % _FOLDED) + _FOLDED for byte in range(256))
_RUN = re.compile(rb"\x00+|\x01+|\x02+|\x03+|\x04+|\x05+")
_BLANK_LINES = re.compile(r"(?:\r?\n[ \t]*){5,}")
_MOST_LINES = 28
_LEAST_ROOM = 450
_SHORTEST_WINDOW = 100
_LONGEST_WORD = 12
_SHORT_TEXT = 200
_MOSTLY = 0.85


class Piece(NamedTuple):
    kind: Kind
    text: str
    is_folded: bool = False


def excerpts(output: Output, length: int) -> tuple[list[Piece], list[Piece]]:
    """An output and its best reference, each folded to about `length` around what decided it."""
    text, reference = output.text or "", output.references[0] if output.references else ""
    # Against a short reference, little of a long output matters.
    length = min(length, max(_LEAST_ROOM, 3 * len(reference)))
    is_unmarked = output.faults is None and (output.passed or output.by_answer)
    if output.faults is not None:
        ours, theirs = output.faults
    elif output.text is None or not reference or (is_unmarked and len(reference) <= length):
        ours, theirs = [], []
    else:
        ours, theirs = differing(text, reference, is_forgiven=output.is_forgiven)
        ours = [] if _is_mostly(ours, text) else ours
    # These are only kept in sight. A report of an earlier release has answers without places.
    telling = [*(() if output.read else output.answers.values()), reference]
    found = filter(None, (_find(part, text) for part in telling if len(text) > _SHORTEST_WINDOW))
    decisive, their_decisive = [*output.read, *found, *_ends_first(ours)], _ends_first(theirs)
    if is_unmarked:
        ours, theirs = [], []
    return (
        _pieces(text, {"differs": ours, "answer": output.read}, decisive, length),
        _pieces(reference, {"differs": theirs}, their_decisive, length),
    )


def excerpt(text: str, length: int, around: str | None = None) -> list[Piece]:
    """Any other text. Its start and its end are kept, and the part `around` if it is there."""
    found = _find(around, text) if around else None
    return _pieces(text, {}, [found] if found else [], length)


def marked_excerpt(marked: Marked, length: int) -> list[Piece]:
    return _pieces(marked.text, {"differs": marked.spans}, _ends_first(marked.spans), length)


def runs(pieces: Iterable[Piece]) -> list[tuple[bool, list[Piece]]]:
    """The stretches that are folded and those that are not, in turn."""
    return [(folded, list(run)) for folded, run in groupby(pieces, attrgetter("is_folded"))]


def as_text(pieces: Iterable[Piece]) -> str:
    parts = (
        " … " if folded else "".join(each.text for each in run) for folded, run in runs(pieces)
    )
    return "".join(parts).strip()


def _ends_first(spans: Sequence[Span]) -> list[Span]:
    return [*spans[:1], *spans[-1:], *spans[1:3]]


def _find(part: str, text: str) -> Span | None:
    """The last place where the part stands by itself, as B does in "B." and not in "Because"."""
    if len(part) == 1 and part.isupper():  # The option A is not the article.
        needle, haystack = part, text
    else:
        needle, haystack = lower(part.strip()), lower(text)
    end = len(haystack)
    while needle and (start := haystack.rfind(needle, 0, end)) >= 0:
        stop = start + len(needle)
        if not _is_inside_a_word(haystack, start) and not _is_inside_a_word(haystack, stop):
            return start, stop
        end = start
    return None


def _is_inside_a_word(text: str, position: int) -> bool:
    pair = text[max(position - 1, 0) : position + 1]
    return len(pair) == 2 and pair.isascii() and pair.isalnum()


def _is_mostly(spans: Sequence[Span], text: str) -> bool:
    """A long text that is marked from end to end is only harder to read."""
    marked = sum(stop - start for start, stop in spans)
    return len(text) > _SHORT_TEXT and marked > _MOSTLY * len(text)


def _pieces(
    text: str, marks: dict[Kind, Sequence[Span]], decisive: Sequence[Span], length: int
) -> list[Piece]:
    kinds = bytearray(len(text))
    for kind, spans in marks.items():
        for start, stop in spans:
            kinds[start:stop] = bytes([_KINDS.index(kind)]) * len(kinds[start:stop])
    blanks = [found.span() for found in _BLANK_LINES.finditer(text)] if "\n" in text else []
    folds = [*blanks, *_gaps(text, decisive, length)]
    # Short lines take more room than their characters do.
    while length > 2 * _MOST_LINES and _lines_outside(folds, text) > _MOST_LINES:
        length = min(length, len(text)) * 2 // 3
        folds = [*blanks, *_gaps(text, decisive, length)]
    for start, stop in folds:
        kinds[start:stop] = kinds[start:stop].translate(_FOLD)
    return [
        Piece(_KINDS[kinds[start] % _FOLDED], text[start:stop], kinds[start] >= _FOLDED)
        for start, stop in (run.span() for run in _RUN.finditer(kinds))
    ]


def _lines_outside(folds: Sequence[Span], text: str) -> int:
    lines, shown_from = 0, 0
    for start, stop in sorted([*folds, (len(text), len(text))]):
        lines += text.count("\n", shown_from, start)
        shown_from = max(shown_from, stop)
    return lines


def _gaps(text: str, decisive: Sequence[Span], length: int) -> list[Span]:
    """What to leave out, so as to keep the start, the decisive parts and, given room, the end."""
    size = len(text)
    if size <= length:
        return []
    head = length // 4
    most = max((length - head) // _SHORTEST_WINDOW, 1)
    spots = [spot for spot in dict.fromkeys([*decisive, (size, size)]) if spot[1] > head][:most]
    width = (length - head) // len(spots)
    starts = []
    for start, stop in spots:
        margin = max(width - (stop - start), width // 4) // 2
        starts.append(min(max(start - margin, head), size - width))
    gaps, kept_to = [], head
    for start in sorted(starts):
        gaps.append((kept_to, start))
        kept_to = start + width
    gaps.append((kept_to, size))
    return [_between_words(text, *gap) for gap in gaps if gap[1] - gap[0] > 2 * _LONGEST_WORD]


def _between_words(text: str, start: int, stop: int) -> Span:
    """A little less of a gap, if that keeps the words at its ends whole."""
    after = text.find(" ", start, start + _LONGEST_WORD)
    before = text.rfind(" ", stop - _LONGEST_WORD, stop) if stop < len(text) else -1
    return max(after, start), before + 1 or stop
