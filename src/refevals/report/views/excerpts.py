"""A text as pieces: what differs from the other side, what was read, and what is left out."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from refevals.reading.markers import marked_answer
from refevals.report.views.view import Output
from refevals.text.align import differences

Kind = Literal["plain", "differs", "answer", "gap"]
Span = tuple[int, int]

_KINDS: tuple[Kind, ...] = "plain", "differs", "answer", "gap"
_RUN = re.compile(rb"\x00+|\x01+|\x02+|\x03+")  # Of characters of one kind, by its position above.
_ALIGNED_CHARACTERS = 4_000
_CONTEXT = 100
_LEAST_ROOM = 450
_SHORTEST_WINDOW = 100
_LONGEST_WORD = 12
_SHORT_TEXT = 200
_MOSTLY = 0.85


class Piece(NamedTuple):
    kind: Kind
    text: str


def excerpts(output: Output, length: int) -> tuple[list[Piece], list[Piece]]:
    """An output and its best reference, each cut to about `length` around what decided it."""
    text, reference = output.text or "", output.references[0] if output.references else ""
    read = [found for answer in output.answers.values() if (found := _find(answer, text))]
    ours, theirs = _differing(text, reference, output) if text and reference else ([], [])
    if _is_mostly(ours, text):
        ours = []
    # Against a short reference, little of a long output matters.
    length = min(length, max(_LEAST_ROOM, 3 * len(reference)))
    telling = [reference, marked_answer(text) or ""] if len(text) > length else []
    decisive = [
        *read,
        *filter(None, (_find(part, text) for part in telling)),
        *ours[:1],
        *ours[-1:],
    ]
    their_decisive = [*theirs[:1], *theirs[-1:]]
    if output.passed or output.by_answer:
        ours, theirs = [], []
    return (
        _pieces(text, {"differs": ours, "answer": read}, decisive, length),
        _pieces(reference, {"differs": theirs}, their_decisive, length),
    )


def excerpt(text: str, length: int, around: str | None = None) -> list[Piece]:
    """Any other text. Its start and its end are kept, and the part `around` if it is there."""
    found = _find(around, text) if around else None
    return _pieces(text, {}, [found] if found else [], length)


def as_text(pieces: Iterable[Piece]) -> str:
    return "".join(" … " if kind == "gap" else text for kind, text in pieces).strip()


def _find(part: str, text: str) -> Span | None:
    """The last place where the part stands by itself, as B does in "B." and not in "Because"."""
    if len(part) == 1 and part.isupper():  # The option A is not the article.
        needle, haystack = part, text
    else:
        needle, haystack = _lower(part.strip()), _lower(text)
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


def _lower(text: str) -> str:
    """Of the same length. İ is the one letter whose lower case is two characters."""
    return text.replace("İ", "i").lower()


def _differing(text: str, reference: str, output: Output) -> tuple[list[Span], list[Span]]:
    """Case and spacing count only where nothing else differs, and no metric forgave them."""
    ours, theirs = _align(_lower(text), _lower(reference), with_spacing=False)
    if ours or theirs or output.is_forgiven:
        return ours, theirs
    return _align(text, reference, with_spacing=True)


def _align(text: str, reference: str, *, with_spacing: bool) -> tuple[list[Span], list[Span]]:
    """Long texts are aligned from their first difference on, as far as is quick."""
    start = max(Prefix.similarity(text, reference) - _CONTEXT, 0)
    same_end = max(Postfix.similarity(text[start:], reference[start:]) - _CONTEXT, 0)
    middles = [each[start : len(each) - same_end] for each in (text, reference)]
    aligned = differences(*(middle[:_ALIGNED_CHARACTERS] for middle in middles))
    ours, theirs, left, right = [], [], start, start
    for mine, yours in aligned:
        if mine != yours and (with_spacing or mine.split() != yours.split()):
            ours.append(_span(mine, left))
            theirs.append(_span(yours, right))
        left, right = left + len(mine), right + len(yours)
    if max(map(len, middles)) > _ALIGNED_CHARACTERS and len(ours) > 1:
        del ours[-1], theirs[-1]  # It may only come from where the texts were cut.
    return ours, theirs


def _span(piece: str, start: int) -> Span:
    """Without the spaces at its ends, unless it has nothing else."""
    core = piece.strip() or piece
    start += piece.find(core)
    return start, start + len(core)


def _is_mostly(spans: Sequence[Span], text: str) -> bool:
    """A long text that is marked from end to end is only harder to read."""
    marked = sum(stop - start for start, stop in spans)
    return len(text) > _SHORT_TEXT and marked > _MOSTLY * min(len(text), _ALIGNED_CHARACTERS)


def _pieces(
    text: str, marks: dict[Kind, list[Span]], decisive: Sequence[Span], length: int
) -> list[Piece]:
    kinds = bytearray(len(text))
    for kind, spans in (marks | {"gap": _gaps(text, decisive, length)}).items():
        for start, stop in spans:
            kinds[start:stop] = bytes([_KINDS.index(kind)]) * (stop - start)
    runs = (run.span() for run in _RUN.finditer(kinds))
    return [Piece(_KINDS[kinds[start]], text[start:stop]) for start, stop in runs]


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
