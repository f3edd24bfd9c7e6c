"""Differences between two texts that their sets of words do not show."""

import re
import unicodedata
from itertools import combinations

from refevals.text.wording.terms import Wording

# Notations in which each sign matters: O(n log n), the grade or blood group A+, and F sharp major.
_NOTATIONS = [
    re.compile(r"\b[OΘΩ]\(((?:[^()]|\([^()]{1,20}\)){1,30})\)"),
    re.compile(r"\b((?:[A-FO]|AB)[+−-])(?![\w+-])"),
    re.compile(r"\b([A-G](?:[ -](?i:sharp|flat)|[#♯b♭])?[ -](?i:major|minor))\b"),
]
_SIGN = re.compile(r"[^\W_]|[+#!]")
_SAME_SIGN = {"♯": "#", "♭": "b", "sharp": "#", "flat": "b", "\\cdot": "", "\\times": ""}

# What may stand between two words that can change places: "salt and pepper", "mass times speed".
_EITHER_WAY = frozenset(
    [",", ";", ".", "(", ")", "\n", "、", "和", "与", "及", "以及", "或", "或者", "是", "乘", "加"]
) | {"and", "or", "is", "was", "are", "with", "times", "plus", "equals", "married", "vs", "versus"}
_ARTICLES = frozenset(["a", "an", "the"])
_MOST_WORDS = 12


def notations_differ(reply: str, reference: str) -> bool:
    """Whether both use one of the notations, and for different things."""
    for notation in _NOTATIONS:
        if theirs := set(map(_signs, notation.findall(reference))):
            ours = set(map(_signs, notation.findall(reply)))
            if ours and ours.isdisjoint(theirs):
                return True
    return False


def _signs(written: str) -> str:
    written = unicodedata.normalize("NFKC", written).lower()
    for spelling, sign in _SAME_SIGN.items():
        written = written.replace(spelling, sign)
    return "".join(_SIGN.findall(written))


def is_swapped(reply: Wording, reference: Wording) -> bool:
    """Whether the reply has the reference with two words exchanged: "Rome to Paris"."""
    if not 3 <= len(reference.tokens) <= _MOST_WORDS:
        return False
    theirs, ours = _words(reference), _spelled(_words(reply))
    while theirs and not theirs[-1][0].isalnum():
        theirs.pop()
    if _spelled(theirs) in ours:
        return False
    places = [at for at, word in enumerate(theirs) if word in reference.vocabulary]
    for first, second in combinations(places, 2):
        between = theirs[first + 1 : second]
        if between and _EITHER_WAY.isdisjoint(between):
            swapped = [*theirs[:first], theirs[second], *between, theirs[first]]
            if _spelled(swapped + theirs[second + 1 :]) in ours:
                return True
    return False


def _words(text: Wording) -> list[str]:
    both = zip(text.tokens, text.terms, strict=True)
    return [
        token if token in _EITHER_WAY else term or token
        for token, term in both
        if token not in _ARTICLES
    ]


def _spelled(words: list[str]) -> str:
    return f" {' '.join(words)} "
