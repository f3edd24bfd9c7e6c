"""The words of texts after the "answer" or "transcript" normaliser, without a call for each text.

A kernel has the rules for ordinary text. The rest, such as Markdown, goes to the normaliser itself.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from refevals.text.chinese import simplified_forms
from refevals.text.compiled import kernel
from refevals.text.compiled.blocks import Block, Integers, lay_out, split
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
from refevals.text.markdown import MARKDOWN_CLUES
from refevals.text.normalize import NORMALIZERS, PUNCTUATION, Normalization, fold_width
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


def block_of_answers(texts: Sequence[str], bounds: Integers, normalize: Normalization) -> Block:
    characters, starts = lay_out(texts)
    cleaned = np.empty_like(characters)
    is_left = kernel("clean_answers")(characters, starts, _table(), normalize == "answer", cleaned)
    pieces, lengths, taken = [], np.diff(starts), 0
    for text in np.flatnonzero(is_left).tolist():
        normalized = code_points(NORMALIZERS[normalize](texts[text]))
        pieces += cleaned[taken : starts[text]], normalized
        lengths[text], taken = len(normalized), starts[text]
    if pieces:
        cleaned, starts[1:] = np.concatenate([*pieces, cleaned[taken:]]), lengths.cumsum()
    block = split(cleaned, starts, bounds, table_of(WORDS))
    assert block is not None  # No character is irregular in this table.
    return block


@cache
def _table() -> Characters:
    """Each character after folding its width, its script and its case, with that one's flags."""
    folded = np.arange(CODE_POINTS, dtype=np.uint32)
    irregular = in_class(DEPENDS_ON_NEIGHBOURS).copy()
    irregular[[ord(clue[0]) for clue in MARKDOWN_CLUES]] = True
    forms = {point: fold_width(chr(point)) for point in (0x2212, *range(0xFF00, 0xFFF0))}
    for point, form in (forms | simplified_forms()).items():
        folded[point] = ord(form[0])
        irregular[point] |= len(form) > 1
    folded = lower_case()[folded]
    folded[~in_class(NOT_SPACE)] = ord(" ")
    flags = np.zeros(CODE_POINTS, np.uint8)
    for flag, character_class in _CLASSES.items():
        flags[in_class(character_class)] |= flag
    table = folded << SHIFT | flags[folded]
    table[irregular] = IRREGULAR
    return table
