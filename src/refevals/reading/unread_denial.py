"""Keeping a strict metric from passing "Het is niet 5." for 5."""

import re

from refevals.languages.unread_denials import UNREAD_DENIALS
from refevals.reading.clean import Span
from refevals.text.phrases import UNSPACED, pattern_of

_COMMENT = "The answer stands beside a denial, in a language that refevals does not read."

_REACH = 30
_CLAUSE_END = re.compile(r"[.,;:=!?\n।،]")
_WHOLE_WORD = rf"(?<![^\W{UNSPACED}]){{}}(?![^\W{UNSPACED}])"


def unread_denial(text: str, span: Span | None) -> str | None:
    """The comment, if the clause around this place has the "not" of a language without a file."""
    if span is None:
        return None
    start, end = span
    before = _CLAUSE_END.split(text[max(start - _REACH, 0) : start])[-1]
    after = _CLAUSE_END.split(text[end : end + _REACH])[0]
    denial = pattern_of(UNREAD_DENIALS, _WHOLE_WORD).search(f"{before} {after}")
    return _COMMENT if denial else None
