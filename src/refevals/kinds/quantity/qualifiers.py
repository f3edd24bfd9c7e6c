"""The words beside a number that change what it says: "at most 5" is not "at least 5"."""

import re
from functools import cache

from refevals.kinds.quantity import cldr
from refevals.reading.lexicon import Lexicon
from refevals.text.phrases import any_of, by_phrase

_SIGNS = {
    "bound: above": ">",
    "bound: below": "<",
    "bound: at least": "≥, >=",
    "bound: at most": "≤, <=",
}
_LIMITS = "bound: at least", "bound: at most"
_ZONES = "utc,gmt cet cest bst ist jst aest est,edt,et cst,cdt,ct mst,mdt pst,pdt,pt"
_PARTS_OF_A_YEAR = {
    f"part of a year: {each}": each for each in ("q1", "q2", "q3", "q4", "h1", "h2")
}
_REACH = 32
# A word or two may stand between a rate and its number: "the monthly price is 5".
_BEFORE = r"(?! |(?<=[a-z])[a-z])(?:(%s),? ?|(%s) \w\w |(%s)[^\d,;.。\n]{0,20})\Z"
# A short word may stand beside a weekday: "5 pm on Monday". A limit that ends its clause belongs to
# the number before it: "5 people at most.", but not "in 2020 at most 5 people".
_AFTER = r" ?(?:(%s)(?!(?<=\d)\d)|\w\w (%s))|(?: [^\W\d]+)?,? \(?(%s)(?=[.,;!)\n]|\Z)"


class Qualifiers:
    def __init__(self, lexicon: Lexicon) -> None:
        days = {name: f"day: {at}" for name, at in cldr.weekdays(lexicon).items()}
        either = days | by_phrase(_PARTS_OF_A_YEAR)
        zones = by_phrase({f"time zone: {names}": names for names in _ZONES.split()})
        after = either | zones | by_phrase(lexicon.numbers.after)
        before = either | by_phrase(_SIGNS) | by_phrase(lexicon.numbers.before)
        self._said = after | before
        rates = (phrase for phrase, said in self._said.items() if said.startswith("per:"))
        limits = (phrase for phrase, said in self._said.items() if said in _LIMITS)
        self._opening = re.compile(
            _BEFORE % (any_of(before), any_of(days), any_of(rates)), re.IGNORECASE
        )
        self._closing = re.compile(
            _AFTER % (any_of(after), any_of(days), any_of(limits)), re.IGNORECASE
        )

    def runs_past(self, text: str, start: int, end: int) -> bool:
        """Whether this stretch, after a number, is only the start of a longer qualifier."""
        closing = self._closing.match(text, start)
        return bool(closing and closing.end(1) > end)

    def around(self, text: str, floor: int, start: int, end: int) -> dict[str, str]:
        """For each aspect, such as "bound", what is said of the number at this place."""
        opening = self._opening.search(text, max(start - _REACH, floor), start)
        closing = self._closing.match(text, end)
        if not (opening or closing):
            return {}
        said = (match[match.lastindex or 0].lower() for match in (opening, closing) if match)
        found = (self._said.get(phrase) for phrase in said)
        return dict(each.split(": ") for each in found if each)


qualifiers_of = cache(Qualifiers)
