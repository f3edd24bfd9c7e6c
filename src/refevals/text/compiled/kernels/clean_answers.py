"""What ../../normalize.py does to articles and punctuation. The tests hold the two equal."""

import numpy as np

from refevals.languages.fixed_words import AFTER_A_LETTER, ARTICLES
from refevals.text.compiled.answers import LATIN, LETTER, MARK, WORD
from refevals.text.compiled.characters import DIGIT, IRREGULAR, SHIFT
from refevals.text.compiled.kernels.common import signed, unsigned
from refevals.text.compiled.kernels.jit import (
    Array,
    CodePoints,
    Number,
    Offsets,
    Symbols,
    helper,
    kernel,
)

_SPACE, _POINT, _DASH, _BANG, _EQUALS = map(ord, " .—!=")
_APOSTROPHES = tuple(map(ord, "'’"))
_IN_NUMBERS = tuple(map(ord, ".,:\u066b\u066c"))
_OPENERS = tuple(map(ord, '"“‘(['))
# Short words as numbers, with a byte for each letter.
_A, _AN, _THE, _AND, _OR, _IS = (
    int.from_bytes(word.encode(), "big") for word in (*ARTICLES, *AFTER_A_LETTER)
)


@helper
def _entry(text: Array, table: Array, at: int) -> int:
    """Beyond its ends, a text reads as spaces."""
    return signed(table[text[at]]) if 0 <= at < len(text) else _SPACE << SHIFT


@helper
def _is_among(character: int, characters: tuple[int, ...]) -> bool:
    found = False
    for each in characters:
        found |= character == each
    return found


@helper
def _is_article(text: Array, table: Array, start: int, end: int) -> bool:
    """Whether "a", "an" or "the" is a word, and stands before what it can be the article of."""
    before = _entry(text, table, start - 1) >> SHIFT
    if before != _SPACE and not _is_among(before, _OPENERS):
        return False
    while end < len(text) and table[text[end]] >> SHIFT == _SPACE:
        end += 1
    word, at = 0, end
    while at < end + 4 and _entry(text, table, at) & WORD:
        word, at = word << 8 | min(_entry(text, table, at) >> SHIFT, 255), at + 1
    if word in (_AND, _OR, _IS):
        return False
    following = _entry(text, table, end)
    while _is_among(following >> SHIFT, _OPENERS) or following >> SHIFT == _APOSTROPHES[0]:
        end += 1
        following = _entry(text, table, end)
    return following & (LATIN | DIGIT) != 0


@helper
def _in_place_of_mark(text: Array, table: Array, at: int) -> int:
    """The mark itself if it has a meaning, -1 if it joins its neighbours, or else a space."""
    mark = _entry(text, table, at) >> SHIFT
    before, after = _entry(text, table, at - 1), _entry(text, table, at + 1)
    if before & after & LETTER and _is_among(mark, _APOSTROPHES):
        return -1
    if mark == _POINT and before & after & LATIN:
        beyond = _entry(text, table, at - 2) | _entry(text, table, at + 2)
        return _SPACE if beyond & WORD else -1
    if after & DIGIT:
        if before & DIGIT and _is_among(mark, _IN_NUMBERS):
            return mark
        if not before & WORD and (mark == _DASH or (mark == _POINT and before >> SHIFT != _POINT)):
            return mark
    return mark if mark == _BANG and after >> SHIFT == _EQUALS else _SPACE


@kernel
def clean_answers(
    characters: CodePoints, starts: Offsets, table: Symbols, drops_articles: Number, out: Symbols
) -> Array:
    """Write the cleaned texts to `out`, and move `starts` to match. Runs of spaces remain.

    Gives 1 for each text that it leaves out, because it is irregular or nothing would be left.
    """
    is_left = np.zeros(len(starts) - 1, np.int64)
    begin = written = 0
    for index in range(len(is_left)):
        text, begin = characters[begin : starts[index + 1]], starts[index + 1]
        flags = content = word = 0
        for at in range(len(text)):
            entry = signed(table[text[at]])
            character = entry >> SHIFT
            flags |= entry
            if entry & MARK:
                character = _in_place_of_mark(text, table, at)
            is_short_word = (word == _A) | (word == _AN) | (word == _THE)
            if is_short_word & (entry >> SHIFT == _SPACE) & (drops_articles != 0):
                length = 1 if word == _A else 2 if word == _AN else 3
                if _is_article(text, table, at - length, at):
                    written -= length
            word = (word << 8 | min(character, 255)) & -signed(entry & WORD != 0)
            out[unsigned(written)] = character
            written += character >= 0
            content |= character ^ _SPACE
        if flags & IRREGULAR or not content:
            is_left[index], written = 1, starts[index]
        starts[index + 1] = written
    return is_left
