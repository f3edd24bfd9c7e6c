"""Where an output and its reference differ, however long they are."""

import unicodedata
from collections.abc import Iterator

import regex
from rapidfuzz.distance import Postfix, Prefix

from refevals.report.views.listing import Output, Span
from refevals.text.align import differences

UNSEEN = r"[\p{Cf}\p{Default_Ignorable_Code_Point}]"
"""Characters without a shape, such as a zero-width space."""

_UNSEEN_OR_SPACE = regex.compile(rf"{UNSEEN}|\s")
_ALIGNED_CHARACTERS = 4_000
_CONTEXT = 100
_LANDMARK = 24
_LANDMARK_PLACES = 0.5, 0.45, 0.55, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8
_LONGEST_WORD = 20


def differing(text: str, reference: str, *, is_forgiven: bool) -> tuple[list[Span], list[Span]]:
    """Case and spacing count only where nothing else differs, and no metric forgave them."""
    ours, theirs = _align(lower(text), lower(reference), with_spacing=False)
    if ours or theirs or is_forgiven:
        return ours, theirs
    return _align(text, reference, with_spacing=True)


def lower(text: str) -> str:
    """Of the same length. İ is the one letter whose lower case is two characters."""
    return text.replace("İ", "i").lower()


def hint_of(output: Output) -> str | None:
    """Why a row failed, where that cannot be seen from its texts."""
    if output.passed or output.text is None or not output.references or output.is_structure:
        return None
    if not output.text.strip():
        return "The output has only white space." if output.text else "The output is empty."
    return _hidden_difference(output.text, output.references[0])


def _hidden_difference(text: str, reference: str) -> str | None:
    if not _look_alike(text, reference):  # A metric may have forgiven their case.
        text, reference = lower(text), lower(reference)
    start = Prefix.similarity(text, reference)
    end = Postfix.similarity(text[start:], reference[start:])
    ours, theirs = (each[start : len(each) - end] for each in (text, reference))
    if ours == theirs or not (_look_alike(text, reference) or _are_twins(ours, theirs)):
        return None
    if ours.isspace() and theirs.isspace():
        return f"The output has {_called(ours)} where the reference has {_called(theirs)}."
    for side, own in ("output", ours), ("reference", theirs):
        if _UNSEEN_OR_SPACE.match(own) and not own.startswith(" "):
            return f"The {side} has a character that cannot be seen: {_called(own)}."
    if not ours or not theirs or " " in (ours[0], theirs[0]):
        return "The output and the reference differ in their spacing."
    return f"The output has {_called(ours)} where the reference has {_called(theirs)}."


def _look_alike(*texts: str) -> bool:
    return len({unicodedata.normalize("NFC", _UNSEEN_OR_SPACE.sub("", t)) for t in texts}) == 1


def _are_twins(ours: str, theirs: str) -> bool:
    """One Latin letter in place of a Greek or Cyrillic one, or the reverse."""
    if not len(ours) == len(theirs) == 1:
        return False
    scripts = {unicodedata.name(letter, "").partition(" ")[0] for letter in (ours, theirs)}
    return scripts in ({"LATIN", "GREEK"}, {"LATIN", "CYRILLIC"})


def _called(text: str) -> str:
    """Its first character, as in "U+200B (zero width space)"."""
    name = unicodedata.name(text[0], "").lower() or ascii(text[0])[1:-1]
    return f"U+{ord(text[0]):04X} ({name})"


def _align(text: str, reference: str, *, with_spacing: bool) -> tuple[list[Span], list[Span]]:
    ours, theirs, left, right = [], [], 0, 0
    for mine, yours in _aligned(text, reference):
        if mine != yours and (with_spacing or mine.split() != yours.split()):
            ours.append(_span(mine, left))
            theirs.append(_span(yours, right))
        left, right = left + len(mine), right + len(yours)
    return ours, theirs


def _aligned(text: str, reference: str) -> Iterator[tuple[str, str]]:
    """Aligning costs the product of the lengths, so long texts are cut where they agree."""
    if text == reference or not text or not reference:
        yield text, reference
    elif len(text) * len(reference) <= _ALIGNED_CHARACTERS**2:
        yield from differences(text, reference)
    else:
        ours, theirs = _cuts(text, reference)
        yield from _aligned(text[:ours], reference[:theirs])
        yield from _aligned(text[ours:], reference[theirs:])


def _cuts(text: str, reference: str) -> Span:
    """A place in each text at which both say the same, or else their middles."""
    if len(text) > len(reference):
        theirs, ours = _cuts(reference, text)
        return ours, theirs
    start, end = Prefix.similarity(text, reference), Postfix.similarity(text, reference)
    if start > max(len(text) // 4, 2 * _CONTEXT):
        return (_word_start(text, start - _CONTEXT),) * 2
    if end > max(len(text) // 4, 2 * _CONTEXT):
        cut = _word_start(text, len(text) - end + _CONTEXT)
        return cut, cut + len(reference) - len(text)
    for share in _LANDMARK_PLACES:
        cut, about = _word_start(text, int(share * len(text))), int(share * len(reference))
        landmark = text[cut : cut + _LANDMARK]
        places = reference.find(landmark, about), reference.rfind(landmark, 0, about + _LANDMARK)
        if found := [place for place in places if place > 0]:
            return cut, min(found, key=lambda place: abs(place - about))
    return _word_start(text, len(text) // 2), _word_start(reference, len(reference) // 2)


def _word_start(text: str, position: int) -> int:
    return text.find(" ", position, min(position + _LONGEST_WORD, len(text) - 1)) + 1 or position


def _span(piece: str, start: int) -> Span:
    """Without the spaces at its ends, unless it has nothing else."""
    core = piece.strip() or piece
    start += piece.find(core)
    return start, start + len(core)
