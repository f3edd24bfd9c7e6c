"""A short cut for the commonest reply: one that ends in a plain number and marks no answer."""

import re
from collections.abc import Sequence

import numpy as np

from refevals.kinds.quantity.moments import MONTHS
from refevals.kinds.quantity.number import CURRENCY_CODES, SCALE_WORDS
from refevals.kinds.quantity.qualifiers import AFTER, BEFORE
from refevals.kinds.quantity.sentences import ABBREVIATIONS, CLOSERS, STOPS
from refevals.kinds.quantity.units import UNIT_NAMES
from refevals.kinds.quantity.words import ENGLISH_WORDS, HAN_DIGITS
from refevals.reading.markers import CLUES, has_clue, last_marked
from refevals.text.compiled import kernel
from refevals.text.compiled.blocks import Integers, lay_out
from refevals.text.compiled.characters import code_points
from refevals.text.normalize import as_typed


def _backwards(*groups: str) -> frozenset[str]:
    """The words of each group, and their plurals, spelt backwards."""
    words = re.split("[ |]", " ".join(groups))
    return frozenset(f"{word}{plural}"[::-1] for word in words for plural in ("", "s"))


# The words that can make the number after them a part of something larger: "May 5", "minus 5".
_LEADING = _backwards(
    MONTHS,
    CURRENCY_CODES.lower(),
    "not than minus negative to over by of in between and past power the st nd rd th",
    "pi ln log sin cos tan exp sqrt 至 到 是 非 号 號 下 负 負 月 年",
    *(f"{word}." for word in ABBREVIATIONS),
    *(phrase.split()[-1] if phrase.isascii() else phrase[-1] for phrase in BEFORE),
    "at 了",
)
# All the words that can belong to a quantity, or to a list of them: "5 kg", "3 or 5".
_BINDING = _LEADING | _backwards(
    ENGLISH_WORDS,
    "or on am pm clock per percent point oh square sq cubic squared cubed",
    *SCALE_WORDS,
    *(phrase.split()[0] for phrase in AFTER),
    *f"{HAN_DIGITS}十拾百佰仟千万萬亿億和或者与與及日半整鐘点點时時",
    *(name.lower() if name.isascii() else name[-1] for name in UNIT_NAMES),
)
_PACKED = np.unique(
    [int.from_bytes(word[:8].encode(), "big") for word in _BINDING if word.isascii()]
)
# The signs that can join a number to what stands before it.
_SIGNS = r"-‐‑–—−~～<>≤≥＜＞+*/×·÷^±∓√∛∜π$€£¥₹₩₽'′’°(（．\s"
# A digit or a mark that leaves no doubt: no letter, no stop, and nothing of a label or of LaTeX.
_MARK = r"(?![ ]\.)[^A-Za-z一-鿿!?。！？…=＝\\\n{}$\[`]"
# A word between spaces, which is no label as "ab" is in "ab = 3".
_WORD = re.compile("(?<=[^=] )[a-z]{3,}(?= )")

# This reads a text backwards, so that the time does not depend on its length.
_ENDING = re.compile(
    rf"""
    [.。\n]{{0,3}} (?P<after> (?:[a-z]{{2,}}[ ])* )            # " clips."
    (?P<number> (?:[1-9][0-9]*\.)? (?:[0-9]*[1-9]|0) )         # 72 or 7.25, but not 072 or 7.20
    (?: \Z | [ ] (?:
        [{CLOSERS} ]{{0,3}} (?P<stop> \.[A-Za-z]* | [{STOPS}](?!\\) )       # after "Done."
      | (?! [{_SIGNS}] | [:：][ ] | (?<=\d{{3}}[ ])(?<!\d{{4}}[ ])\d )      # not "+ 5" or "12 500"
        (?:{_MARK})* (?P<word> [A-Za-z]{{2,}}(?=[ ".#-]|\Z) | [一-鿿] )     # after "total:"
    ))
    """,
    re.VERBOSE,
)
_LONGEST_ENDING = 60


def plain_answer(text: str) -> str | None:
    """The text's final quantity if it is that plain. Equal numbers are then equal texts."""
    ending = _ENDING.match(text[:-_LONGEST_ENDING:-1])
    if not ending or ending.end() == _LONGEST_ENDING - 1:
        return None
    after, number, stop, word = ending.groups("")
    before = (stop or word).lower()
    if before in _LEADING or not _BINDING.isdisjoint(after.split()):
        return None
    if before in _BINDING and _BINDING.issuperset(_WORD.findall(ending.string)):
        return None  # The text may be only a list, such as "3 kg and 5".
    return None if has_clue(text) and last_marked(as_typed(text)) else number[::-1]


def closing_numbers(texts: Sequence[str]) -> Integers:
    """The commonest plain answers, compiled: whole numbers after a stop or word. Else -1."""
    words = ("".join(f"{word} " for word in words) for words in (CLUES, ABBREVIATIONS))
    tables = map(code_points, (STOPS, CLOSERS, *words))
    numbers: Integers = kernel("read_closing_numbers")(*lay_out(texts), *tables, _PACKED)
    return numbers
