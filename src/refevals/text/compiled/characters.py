"""Tables that tell a kernel what each Unicode character is."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from refevals.text.scripts import NOTHING, assigned_characters, members
from refevals.text.tokenize import Tokenizer

Characters = NDArray[np.uint32]

# An entry has these flags in its low bits, and above them the character that stands for this one.
JOINED, ALONE, POINT, DASH, DIGIT, IRREGULAR = (1 << bit for bit in range(6))
SHIFT = 8
WIDTH_SHIFT = 6
"""In a tokenizer's table a character stands as bytes, and two bits here say how many."""
CODE_POINTS = 0x110000

DEPENDS_ON_NEIGHBOURS = r"[\P{NFC_QC=Yes}\P{ccc=0}İΣ]"
"""What lower case and NFC do not turn into one character, the same in every place."""


def code_points(text: str) -> Characters:
    """numpy holds a string as its code points, and makes them faster than `str.encode`."""
    return np.ndarray(len(text), np.uint32, np.array(text))


@cache
def in_class(character_class: str) -> NDArray[np.bool_]:
    """For each code point, whether it is in a class of the `regex` module."""
    found = np.full(CODE_POINTS, bool(members(character_class, "\U00040000")))
    found[code_points(assigned_characters())] = False
    found[code_points(members(character_class, assigned_characters()))] = True
    return found


def lower_case() -> Characters:
    """Each character's lower case, which is right for those that do not depend on neighbours."""
    lowered = np.arange(CODE_POINTS, dtype=np.uint32)
    lowered[code_points(assigned_characters())] = code_points(
        assigned_characters().replace("İ", "i").lower()
    )
    return lowered


@cache
def table_of(tokenizer: Tokenizer) -> Characters:
    """For text that is prepared already."""
    flags = np.zeros(CODE_POINTS, np.uint8)
    for flag, character_class in [
        (JOINED, tokenizer.joined),
        (ALONE, tokenizer.alone),
        (POINT, tokenizer.points),
        (DASH, tokenizer.dashes),
    ]:
        if character_class != NOTHING:
            flags[in_class(character_class)] = flag
    if tokenizer.points != NOTHING:
        flags[in_class(tokenizer.digits)] |= DIGIT
    # ASCII takes one byte. The rest and NUL take three with their high bits set, so none is zero.
    points = np.arange(CODE_POINTS, dtype=np.uint32)
    sevens = points & 127 | (points >> 7 & 127) << 8 | points >> 14 << 16
    table = np.asarray((sevens | 0x808080) << SHIFT | 3 << WIDTH_SHIFT, np.uint32)
    table[1:128] = points[1:128] << SHIFT | 1 << WIDTH_SHIFT
    table[flags == 0] = 0
    table |= flags
    return table


@cache
def lowering_table_of(tokenizer: Tokenizer) -> Characters:
    """For text that is not prepared, where the tokenizer only lowers."""
    table = table_of(tokenizer)[lower_case()]
    table[in_class(DEPENDS_ON_NEIGHBOURS)] = IRREGULAR
    return table
