"""Finding and comparing the numbers written in a text, without rounding."""

import decimal
import unicodedata
from collections import deque
from decimal import Decimal
from typing import NamedTuple

import regex

from refevals.text.normalize import fold_width

# Wide enough for the product of any two numbers that fit in a text.
_EXACT = decimal.Context(prec=4_000_000, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)
_SCALES = {
    **{"%": -2, "percent": -2, "per cent": -2, "‰": -3},
    **{"thousand": 3, "million": 6, "billion": 9, "trillion": 12},
    **{"万": 4, "萬": 4, "百万": 6, "千万": 7, "亿": 8, "億": 8, "万亿": 12},
}
_LISTING_COMMA = regex.compile(r"(?<![０-９])，")
_LATEX_FRACTION = regex.compile(r"\\[dt]?frac\{(-?[\d.]++)\}\{([\d.]++)\}")
_LATEX_NOISE = regex.compile(r"\\(?=[%$])|\{(?=,\})|(?<=\{,)\}")
_VULGAR_FRACTION = regex.compile(r"[¼-¾⅐-⅞]")
_NUMBER = regex.compile(
    r"""
    (?P<minus> (?<![\p{Latin}\d)%-]) [-–] \p{Sc}? | [负負] )?
    (?P<hundredths> 百分之 )?
    (?:
        (?<!\d/) (?: (?P<whole>\d++) [ ] )? (?P<top>\d++(?:\.\d++)?) [/⁄]
        (?P<bottom> (?!0++(?!\.\d*[1-9])(?!\d)) \d++(?:\.\d++)? ) (?!/\d)
      | (?P<digits>
            (?: \d{1,3} (?:,\d\d){0,9} (?:[,\u00a0\u2009\u202f]\d{3}(?!\d))++ | \d++ ) (?:\.\d++)?
          | (?<![\w.]) \.\d++
        )
        (?:
            e (?P<exponent> [-+]?\d{1,9}+ ) (?!\d)
          | (?P<times_ten> [ ]? (?:[×x*·]|\\times|\\cdot) [ ]? 10 )?
            (?: \^[{(]? (?P<power> [-+]?\d{1,9}+ ) (?!\.?\d) [})]?
              | (?P<power> [⁻⁺]?[⁰¹²³⁴-⁹]{1,9} ) )
        )?
    )
    (?: [ ]? (?P<scale> \L<scales> ) (?!(?<=[a-z])[a-z]) )?
    """,
    regex.VERBOSE | regex.IGNORECASE,
    scales=list(_SCALES),
)


class Number(NamedTuple):
    written: str
    numerator: Decimal
    denominator: Decimal

    def is_close(self, reference: "Number", rel_tol: float, abs_tol: float) -> bool:
        with decimal.localcontext(_EXACT):
            ours = self.numerator * reference.denominator
            theirs = reference.numerator * self.denominator
            absolute = Decimal(str(abs_tol)) * self.denominator * reference.denominator
            return abs(ours - theirs) <= max(Decimal(str(rel_tol)) * abs(theirs), absolute)


def last_number(text: str) -> Number | None:
    text = fold_width(_LISTING_COMMA.sub("; ", text))
    text = _LATEX_FRACTION.sub(r"\1/\2", _LATEX_NOISE.sub("", text))
    text = _VULGAR_FRACTION.sub(lambda sign: " " + unicodedata.normalize("NFKC", sign[0]), text)
    matches = deque(_NUMBER.finditer(" ".join(filter(None, text.split(" ")))), maxlen=1)
    if not matches:
        return None
    with decimal.localcontext(_EXACT):
        return _value(matches[0])


def _value(match: "regex.Match[str]") -> Number:
    shift = _SCALES.get((match["scale"] or "").lower(), 0) - (2 if match["hundredths"] else 0)
    if match["top"]:
        bottom = Decimal(match["bottom"])
        top = Decimal(match["whole"] or 0) * bottom + Decimal(match["top"])
    else:
        top, bottom = Decimal(regex.sub(r"[^\d.]", "", match["digits"])), Decimal(1)
        power = int(fold_width(unicodedata.normalize("NFKC", match["power"] or "1")))
        if match["times_ten"]:
            shift += power
        elif power < 0 and top:
            top, bottom = bottom, top**-power
        elif top:
            top **= power
        shift += int(match["exponent"] or 0)
    return Number(match[0], (-top if match["minus"] else top).scaleb(shift), bottom or Decimal(1))
