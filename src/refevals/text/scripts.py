"""Character classes for the `regex` module, in its V1 syntax."""

from functools import cache

import numpy as np
import regex
from numpy.typing import NDArray

# Line_Break=SA is Thai, Lao, Khmer, Myanmar and their neighbours.
UNSPACED = (
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Bopomofo}\p{Yi}\p{Tibetan}\p{Javanese}\p{Balinese}"
    r"\p{Line_Break=SA}\u3006\u30fc\uff70\uff9e\uff9f]"
)
CJK_PUNCTUATION = (
    r"[[\u3001-\u303f\u30a0\u30fb\ufe10-\ufe1f\ufe30-\ufe6f\uff00-\uffef]&&[\p{P}\p{S}]]"
)
STANDS_ALONE = f"[{UNSPACED}{CJK_PUNCTUATION}]"
ALPHANUMERIC = r"[\p{L}\p{M}\p{N}]"
# Unlike \S, this leaves out the four separators on which str.split also splits.
NOT_SPACE = r"[^\s\x1c-\x1f]"
NOTHING = r"[^\s\S]"


def members(character_class: str, among: str) -> str:
    """Those of the given characters that are in a class."""
    return "".join(regex.findall(f"{character_class}+", among, regex.V1))


@cache
def assigned_characters() -> str:
    """The planes of Unicode that have characters, other than those for private use."""
    points: NDArray[np.uint32] = np.r_[:0x40000, 0xE0000:0xE1000].astype("<u4")
    return points.tobytes().decode("utf-32-le", "surrogatepass")
