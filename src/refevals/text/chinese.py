"""Reading traditional Chinese as simplified."""

import re
from functools import cache

# The blocks of Han characters in which OpenCC knows of any traditional ones.
_BLOCKS = (range(0x3400, 0xA000), range(0x20000, 0x323B0))
_HAN = re.compile("[\u3400-\u9fff\U00020000-\U000323af]")


def simplified(text: str) -> str:
    """Each character in its simplified form.

    Neighbours play no part, so a phrase reads the same alone as inside a longer text.
    """
    if text.isascii() or not _HAN.search(text):
        return text
    return text.translate(simplified_forms())


@cache
def simplified_forms() -> dict[int, str]:
    """The simplified form of each traditional character, by its code point."""
    from opencc import OpenCC

    convert = OpenCC("t2s").convert
    characters = [chr(point) for block in _BLOCKS for point in block]
    # One a line, so that no two are read as a phrase. Twice, for 薴 becomes 苧 and that 苎.
    forms = convert(convert("\n".join(characters))).split("\n")
    table = {ord(old): new for old, new in zip(characters, forms, strict=True) if old != new}
    return table | {ord("著"): "着"}  # Taiwan writes 著 for both, so OpenCC leaves it.
