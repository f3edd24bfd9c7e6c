"""Normalising many texts at once.

"answer" and "transcript" are worked out on one array of all the texts' characters. A text that
has anything rare in it, such as Markdown or a combining mark, goes to the plain normaliser.
"""

import sys
import unicodedata
from collections.abc import Sequence

import numpy as np
import regex
from numpy.typing import NDArray

from refevals.text.markdown import MARKDOWN_CLUES
from refevals.text.normalize import NORMALIZERS, PUNCTUATION, Normalization, folded

Points = NDArray[np.int32]
Kinds = NDArray[np.uint16]
Places = NDArray[np.intp]

# Arrays of this many characters stay in the processor's cache.
_CHUNK = 100_000
_FEWEST_TEXTS = 16
_SEPARATOR = "\0"
# Room to look at the neighbours of the first and last characters.
_MARGIN = 5

# What a character is, as flags.
_KNOWN, _RARE, _MARK, _WORD, _LETTER, _LATIN, _DIGIT, _UNSPACED, _OPENER = 2 ** np.arange(
    9, dtype=np.uint16
)
_PATTERNS = {
    _MARK: PUNCTUATION,
    _WORD: r"\w",
    _LETTER: r"\p{L}",
    _LATIN: r"\p{Latin}",
    _DIGIT: r"\d",
    _UNSPACED: r"[\p{Han}\0]",
    _OPENER: r"""["“‘(\[]""",
}
# Characters that NFC may join to their neighbours, and Σ, whose small form depends on them.
_DEPENDS_ON_NEIGHBOURS = r"[\P{NFC_QC=Yes}Σ]"
# Each character's folded form and flags, filled in when it is first met.
_forms = np.zeros(sys.maxunicode + 1, np.int32)
_kinds = np.zeros(sys.maxunicode + 1, np.uint16)


def normalize_many(texts: Sequence[str], normalization: Normalization) -> list[str]:
    """The same as normalising each text, and several times as fast."""
    normalize = NORMALIZERS[normalization]
    if normalization not in ("answer", "transcript") or len(texts) < _FEWEST_TEXTS:
        return list(map(normalize, texts))
    step = max(_CHUNK * len(texts) // (sum(map(len, texts)) + 1), 1)
    results = []
    for start in range(0, len(texts), step):
        results += _at_once(texts[start : start + step], normalization == "answer")
    if "" in results:
        results = [result or normalize(text) for result, text in zip(results, texts, strict=True)]
    return results


def _at_once(texts: Sequence[str], drops_articles: bool) -> list[str]:
    """The normalised texts, with "" for those that are left to the plain normaliser."""
    margin = [""] * _MARGIN
    joined = _SEPARATOR.join([*margin, *texts, *margin]).encode("utf-32-le", "surrogatepass")
    points, kinds = _look_up(np.frombuffer(joined, "<i4").astype(np.intp))
    separators = np.flatnonzero(points == ord(_SEPARATOR))
    if len(separators) >= len(texts) + 2 * _MARGIN:  # A text has the separator in it.
        return [""] * len(texts)

    rare = [np.flatnonzero(kinds & _RARE != 0)]
    rare += [_spelling(points, np.flatnonzero(points == ord("]")), "](")]  # A link.
    if drops_articles:
        rare += _blank_articles(points, kinds)
    joiners = _blank_punctuation(points, kinds)
    kept = _without_spare_spaces(points, kinds)
    kept[joiners] = False
    results = points[kept].tobytes().decode("utf-32-le", "surrogatepass").split(_SEPARATOR)
    for row in np.unique(np.searchsorted(separators, np.concatenate(rare))).tolist():
        results[row] = ""
    return results[_MARGIN:-_MARGIN]


def _look_up(points: Places) -> tuple[Points, Kinds]:
    kinds = _kinds.take(points)
    if not kinds.all():
        for point in np.unique(points[kinds == 0]).tolist():
            # The form comes first, because another thread trusts it once it sees the flags.
            _forms[point], _kinds[point] = _describe(chr(point))
        kinds = _kinds.take(points)
    return _forms.take(points), kinds


def _describe(character: str) -> tuple[int, int]:
    form = folded(character) or " "
    if (
        len(form) > 1
        or character in MARKDOWN_CLUES
        or unicodedata.combining(form)
        or regex.search(_DEPENDS_ON_NEIGHBOURS, character + form)
    ):
        return ord(character), int(_KNOWN | _RARE)
    flags = (flag for flag, pattern in _PATTERNS.items() if regex.match(pattern, form))
    return ord(form), int(_KNOWN + sum(flags))


def _blank_articles(points: Points, kinds: Kinds) -> list[Places]:
    """Turn the articles into spaces, and give the places that are too rare to be sure of."""
    spaces = np.flatnonzero(points == ord(" "))
    last_letters = points.take(spaces - 1)
    unsure = []
    for article in ("a", "an", "the"):
        starts = _spelling(points, spaces[last_letters == ord(article[-1])] - len(article), article)
        before, following = starts - 1, starts + len(article) + 1
        opens = _is(points[before], " \0") | _has(kinds[before], _OPENER)
        first_letters = kinds[following + _has(kinds[following], _OPENER)]
        is_article = opens & _has(first_letters, _LATIN | _DIGIT)
        unsure += [starts[_is(points[before], "'’") | (opens & ~is_article)]]
        starts, following = starts[is_article], following[is_article]
        for word in ("and", "or", "is"):  # As in "a or b".
            places = _spelling(points, following, word)
            unsure += [places[~_has(kinds[places + len(word)], _WORD)]]
        points[starts[:, None] + np.arange(len(article))] = ord(" ")
    return unsure


def _blank_punctuation(points: Points, kinds: Kinds) -> Places:
    """Turn idle punctuation into spaces, and give the places of the marks inside words."""
    places = np.flatnonzero(kinds & _MARK != 0)
    marks, before, after = points[places], kinds[places - 1], kinds[places + 1]
    is_point = marks == ord(".")
    is_initial = _has(before & after, _LATIN) & ~_has(kinds[places - 2] | kinds[places + 2], _WORD)
    joins = (_is(marks, "'’") & _has(before & after, _LETTER)) | (is_point & is_initial)
    parts_digits = _is(marks, ".,:\u066b\u066c") & _has(before, _DIGIT)
    is_sign = (is_point & (points[places - 1] != ord("."))) | (marks == ord("—"))
    has_meaning = (parts_digits | (is_sign & ~_has(before, _WORD))) & _has(after, _DIGIT)
    has_meaning |= (marks == ord("!")) & (points[places + 1] == ord("="))
    points[places[~(joins | has_meaning)]] = ord(" ")
    return np.extract(joins, places)


def _without_spare_spaces(points: Points, kinds: Kinds) -> NDArray[np.bool_]:
    """Which characters stay. A run of spaces leaves one, but none beside Han or a text's end."""
    kept: NDArray[np.bool_] = points != ord(" ")
    edges = np.flatnonzero(kept[1:] != kept[:-1])
    before, after = edges[::2], edges[1::2] + 1
    kept[before + 1] = ~_has(kinds.take(before) | kinds.take(after), _UNSPACED)
    return kept


def _spelling(points: Points, starts: Places, word: str) -> Places:
    """Those of the places at which the word starts."""
    for offset, letter in enumerate(word):
        starts = starts[points.take(starts + offset) == ord(letter)]
    return starts


def _has(kinds: Kinds, flags: np.uint16) -> NDArray[np.bool_]:
    return (kinds & flags).astype(np.bool_)


def _is(points: Points, characters: str) -> NDArray[np.bool_]:
    return np.asarray(np.logical_or.reduce([points == ord(each) for each in characters]))
