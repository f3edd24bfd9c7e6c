"""A short cut for the commonest reply: one that ends in a plain number and marks no answer."""

import re
from collections.abc import Iterable

from refevals.text.markers import has_clue
from refevals.text.quantities.moments import MONTHS
from refevals.text.quantities.number import CURRENCY_CODES, SCALE_WORDS
from refevals.text.quantities.units import UNIT_NAMES
from refevals.text.quantities.words import ENGLISH_WORDS, HAN_DIGITS

_JOINING = (
    "not than am pm clock minus negative to over by of and or at on the per percent cent point oh "
    "pi ln log sin cos tan exp sqrt square sq cubic squared cubed"
)
_HAN_JOINING = "十拾百佰仟千万萬亿億和或者与與及至到是非号號下负負日月半整鐘点點时時"
_WORDS = {
    *_JOINING.split(),
    *f"{MONTHS}|{ENGLISH_WORDS}|{CURRENCY_CODES.lower()}".split("|"),
    *SCALE_WORDS,
    *HAN_DIGITS,
    *_HAN_JOINING,
    *(name if name.isascii() else name[-1] for name in UNIT_NAMES),
}
# The words that can make a neighbouring number a part of something larger, spelt backwards.
_BINDING = frozenset(f"{word}{plural}"[::-1] for word in _WORDS for plural in ("", "s"))

# This reads a text backwards, so that the time does not depend on its length.
_ENDING = re.compile(
    r"""
    [.。\n]{0,3} (?P<after> (?:[a-z]{2,}[ ])* )                 # " clips."
    (?P<number> (?:[1-9][0-9]*\.)? (?:[0-9]*[1-9]|0) )          # 72 or 7.25, but not 072 or 7.20
    (?: \Z | [ ] (?:
        [)"'”’）》」]{0,2} [.!?:。！？…] (?=[^\d ]|(?<=[.。！？]).)   # After "Done." or "A:",
        (?P<before_stop> [A-Za-z]* )
      | [)"'”’）》」]? (?P<before> [A-Za-z]{2,}(?=[ -]|\Z) | [一-鿿] )          # or after a word.
    ))
    """,
    re.VERBOSE,
)
_LONGEST_ENDING = 60


def plain_answers(texts: Iterable[str]) -> list[str | None]:
    """Each text's final quantity if it is that plain. Equal numbers are then equal texts."""
    answers: list[str | None] = []
    for text in texts:
        answer = None
        ending = _ENDING.match(text[:-_LONGEST_ENDING:-1])
        if ending and ending.end() < _LONGEST_ENDING - 1 and not has_clue(text):
            after, number, before_stop, before = ending.groups("")
            is_bound = (before or before_stop).lower() in _BINDING
            if not is_bound and (not after or _BINDING.isdisjoint(after.split())):
                answer = number[::-1]
        answers.append(answer)
    return answers
