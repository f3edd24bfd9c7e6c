"""The whole number with which a text closes after a stop or a word, for numeric_match."""

import numpy as np

from refevals.text.compiled.kernels.jit import Array, CodePoints, Offsets, helper, kernel

_SPACE, _STOP, _COMMA, _ZERO, _NINE = map(ord, " .,09")
_LOWER_CASE = 32  # The bit that parts an ASCII capital from its small letter.
_MOST_DIGITS = 18


@helper
def _is_among(character: int, characters: Array) -> bool:
    for each in characters:  # noqa: SIM110  numba cannot compile any().
        if each == character:
            return True
    return False


@helper
def _ends_in_one_of(text: Array, end: int, words: Array) -> bool:
    """Whether text[:end] ends in one of the words, in any case. Each has a space after it."""
    for last in range(len(words)):
        if words[last] == _SPACE:
            back = 1
            while back <= min(last, end) and words[last - back] != _SPACE:
                if words[last - back] | _LOWER_CASE != text[end - back] | _LOWER_CASE:
                    break
                back += 1
            if back > last or words[last - back] == _SPACE:
                return True
    return False


@helper
def _ends_in_an_ordinary_word(text: Array, end: int, binding: Array) -> bool:
    """`binding` has the other words' last eight letters, a byte each and in order of size."""
    start, letters = end, 0
    while start and ord("a") <= text[start - 1] | _LOWER_CASE <= ord("z"):
        start -= 1
        if end - start <= 8:
            letters = letters * 256 + int(text[start] | _LOWER_CASE)
    if end - start < 2 or (start and text[start - 1] != _SPACE):
        return False
    place = int(np.searchsorted(binding, letters))
    return bool(place == len(binding) or binding[place] != letters)


@kernel
def read_closing_numbers(
    characters: CodePoints,
    starts: Offsets,
    stops: CodePoints,
    closers: CodePoints,
    clues: CodePoints,
    abbreviations: CodePoints,
    binding: Offsets,
) -> Array:
    """-1 for a text that ends in another way, or that holds a clue to a marked answer."""
    # A clue is sought only where a character and the one before it could be its last two.
    could_end_a_clue = np.zeros((256, 256), np.bool_)
    for at in range(1, len(clues)):
        if clues[at] == _SPACE:
            if clues[at - 2] == _SPACE:
                could_end_a_clue[clues[at - 1] & 255, :] = True
            could_end_a_clue[clues[at - 1] & 255, clues[at - 2] & 255] = True
    numbers = np.full(len(starts) - 1, -1, np.int64)
    for row in range(len(numbers)):
        text = characters[starts[row] : starts[row + 1]]
        end = len(text) - 1 if len(text) and text[-1] == _STOP else len(text)
        start, number, place = end, 0, 1
        while start and end - start < _MOST_DIGITS and _ZERO <= text[start - 1] <= _NINE:
            start -= 1
            number, place = number + place * (int(text[start]) - _ZERO), place * 10
        if start == end or text[start] == _ZERO or (start and text[start - 1] != _SPACE):
            continue
        if start:
            mark = start - 2
            if mark > 0 and (_is_among(text[mark], closers) or text[mark] == _COMMA):
                mark -= 1
            if mark < 1 or text[mark - 1] == ord("\\"):
                continue
            if not _is_among(text[mark], stops):
                if not _ends_in_an_ordinary_word(text, mark + 1, binding):
                    continue
            elif text[mark + 1] == _COMMA or (
                text[mark] == _STOP and _ends_in_one_of(text, mark, abbreviations)
            ):
                continue
        numbers[row] = number
        for at in range(start):
            before = text[at - 1] if at else text[at]
            if could_end_a_clue[text[at] & 255, before & 255] and _ends_in_one_of(
                text, at + 1, clues
            ):
                numbers[row] = -1
                break
    return numbers
