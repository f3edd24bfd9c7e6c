"""The words of texts after the "answer" or "transcript" normaliser, without a call for each text.

A kernel has the rules for ordinary text. Any with combining marks or invisible characters goes to
the normaliser itself, and so does a transcript with a hyphen, a digit or the like.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from refevals.text.chinese import simplified_forms
from refevals.text.compiled import kernel
from refevals.text.compiled.blocks import Block, Integers, lay_out, offsets, split
from refevals.text.compiled.characters import (
    CODE_POINTS,
    DEPENDS_ON_NEIGHBOURS,
    DIGIT,
    IRREGULAR,
    SHIFT,
    Characters,
    code_points,
    in_class,
    lower_case,
    table_of,
)
from refevals.text.markdown import MARKDOWN_CLUES, without_markdown
from refevals.text.normalize import (
    INVISIBLE,
    NORMALIZERS,
    PUNCTUATION,
    NormalizerName,
    as_typed,
    fold_width,
)
from refevals.text.scripts import NOT_SPACE
from refevals.text.tokenize import WORDS

# Flags in the table, beside DIGIT and IRREGULAR.
MARK, LETTER, LATIN, WORD = (1 << bit for bit in range(4))

_CLASSES = {
    MARK: PUNCTUATION,
    LETTER: r"\p{L}",
    LATIN: r"\p{Latin}",
    WORD: r"\w",
    DIGIT: r"\d",
    IRREGULAR: DEPENDS_ON_NEIGHBOURS,
}


def block_of_answers(texts: list[str], bounds: Integers, normalize: NormalizerName) -> Block:
    joined, starts, plain = "".join(texts), offsets(texts), list(texts)
    for text in set(_with_markdown_clues(joined, starts)):
        plain[text] = without_markdown(texts[text])
    characters, starts = (code_points(joined), starts) if plain == texts else lay_out(plain)
    cleaned = np.empty_like(characters)
    is_answer = normalize == "answer"
    table = _table() if is_answer else _transcript_table()
    is_left = kernel("clean_answers")(characters, starts, table, is_answer, cleaned)
    pieces: list[Characters] = []
    lengths, taken = np.diff(starts), 0
    for text in np.flatnonzero(is_left).tolist():
        normalized = code_points(NORMALIZERS[normalize](texts[text]))
        pieces += cleaned[taken : starts[text]], normalized
        lengths[text], taken = len(normalized), starts[text]
    if pieces:
        cleaned, starts[1:] = np.concatenate([*pieces, cleaned[taken:]]), lengths.cumsum()
    block = split(cleaned, starts, bounds, table_of(WORDS))
    assert block is not None  # No character is irregular in this table.
    return block


def _with_markdown_clues(joined: str, starts: Integers) -> Iterator[int]:
    """Searching all texts at once is much quicker than searching each."""
    for clue in MARKDOWN_CLUES:
        at = joined.find(clue[0])
        while at >= 0:
            following = int(starts.searchsorted(at, "right"))
            yield following - 1
            at = joined.find(clue[0], starts[following])


@cache
def _table() -> Characters:
    """Each character after folding its width, its script and its case, with that one's flags."""
    folded = np.arange(CODE_POINTS, dtype=np.uint32)
    irregular = in_class(DEPENDS_ON_NEIGHBOURS).copy()
    irregular[list(map(ord, INVISIBLE))] = True
    points = 0x2010, 0x2011, 0x2212, *range(0xFF00, 0xFFF0)
    forms = {point: fold_width(as_typed(chr(point))) for point in points}
    for point, form in (forms | simplified_forms()).items():
        folded[point] = ord(form[0])
        irregular[point] |= len(form) > 1
    folded = lower_case()[folded]
    folded[~in_class(NOT_SPACE)] = ord(" ")
    flags = np.zeros(CODE_POINTS, np.uint8)
    for flag, character_class in _CLASSES.items():
        flags[in_class(character_class)] |= flag
    table = np.asarray(folded << SHIFT | flags[folded], np.uint32)
    table[irregular] = IRREGULAR
    return table


@cache
def _transcript_table() -> Characters:
    from refevals.text.unheard import CHANGED

    table = _table().copy()
    table[in_class(CHANGED)[table >> SHIFT]] = IRREGULAR
    return table
