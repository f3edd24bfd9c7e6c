"""One number written in digits, with its sign, exponent and scale, read without rounding."""

import decimal
import re
from decimal import Decimal

from refevals.kinds.quantity.quantity import EXACT, ROUNDED, Quantity
from refevals.kinds.quantity.units import unit_named

SCALE_WORDS = {
    **{"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6},
    **{"crore": 10**7, "billion": 10**9, "bn": 10**9, "trillion": 10**12, "quadrillion": 10**15},
    # German, French, Spanish and Russian, in which a million would else pass for a billion.
    # An ending may follow, as in "millones" and "миллионов".
    **dict.fromkeys(["millionen", "mio", "millón", "millone", "миллион", "млн"], 10**6),
    **dict.fromkeys(["milliarde", "milliarden", "mrd", "milliard", "миллиард", "млрд"], 10**9),
    "тыс": 10**3,
}
_SCALES = {
    **SCALE_WORDS,
    **{"十": 10, "百": 100, "千": 10**3, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8},
    **{"천": 10**3, "만": 10**4, "억": 10**8},
    **{"k": 10**3, "m": 10**6, "mm": 10**6, "mn": 10**6, "b": 10**9, "t": 10**12, "tn": 10**12},
}
_SHARES = {"‰": -3, "千分之": -3, "万分之": -4}  # Any other share is a percentage.
CURRENCY_CODES = "USD|EUR|GBP|CNY|RMB|JPY|INR|CAD|AUD|CHF|HKD|NZD|SGD|TWD|BRL|MXN|KRW"
_NAMED_DOLLAR = r"(?<![a-z])(?-i:US|AU?|CA?|HK|NZ|NT|S|R)\$"  # US$ or A$

# 12, 1,200.5, the Indian 1,20,000, or .5
_DIGITS = r"(?:(?:\d{1,3}(?:,\d\d){0,9}(?:,\d{3}(?!\d)){1,99}|\d+)(?:\.\d+)?|(?<![\w.)])\.\d+)"
_NOT_ZERO = r"(?![0.]*(?![\d.]))"
# " million" or "万", but not the 千 of 千克, which is a kilogram.
_HAN_SCALE = "(?:[十万萬亿億천만억]|百(?!分)|千(?![克米瓦焦卡]))"
_SCALE = rf"(?:[ -]?(?a:{'|'.join(SCALE_WORDS)})s?(?![a-z])|[ ]?{_HAN_SCALE})"

NUMBER = rf"""
    (?P<minus> (?<![a-zà-ž\d)%°π-])[-–] | [负負] | 零下 | \bnegative[ ] | (?<!\d[ ])\bminus[ ] )?
    (?: (?P<currency> [$€£¥₹₩₽] | \b(?:{CURRENCY_CODES}) | {_NAMED_DOLLAR} )
        [ ]? (?P<inner_minus>-)? )?
    (?P<share_before> [百千万]分之 )?
    (?:
        (?: (?P<whole>\d{{1,99}}) (?:[ ]|又|[ ]and[ ]) (?=\d+(?:/|分之)) )?       # 2 1/2
        (?: (?P<top>{_DIGITS}) [ ]?/[ ]? {_NOT_ZERO} (?P<bottom>{_DIGITS})
          | {_NOT_ZERO} (?P<han_bottom>\d+) 分之 (?P<han_top>\d+) )               # 3分之1
      | (?P<digits>{_DIGITS})
        (?: e (?P<exponent> [-+]?\d{{1,9}} ) (?!\d)                               # 1.5e3
          | (?P<times_ten> [ ]?[×x*·][ ]?10 )?                                    # 3 × 10^8
            \^ (?P<open>\()? (?P<power> [-+]?\d{{1,9}} ) (?(open)\)|(?!\.?\d))    # 2^(10)
        )?
    )
    (?P<scales>
        (?:{_SCALE}){{1,3}}                                                       # 3 million
        (?: (?:零|[ ](?=[\d.]+{_SCALE})|(?<![a-z])) {_DIGITS} (?:{_SCALE}){{0,3}} ){{0,6}}  # 3万5千
      | (?(currency) (?:[kmbt]|mm|mn|tn) | (?-i:[kKMB]) ) (?![a-z\d])             # $5m, 5M
    )?
    (?P<share_after> [ ]? (?:[%‰]|per[ ]?cent(?![a-z])) )?
"""
# One piece of "3万5千" or "2 million".
_SCALE_PIECE = re.compile(r"[\d.,]+|[a-zóа-я]+|\w")


def read_number(match: re.Match[str]) -> Quantity:
    """The value of a match of NUMBER."""
    with decimal.localcontext(EXACT):
        size = _decimal(match) if match["digits"] else _fraction(match)
        if size is None:
            return Quantity(match[0], "formula", key=re.sub("[ ()]", "", match[0]))
        top, bottom, step = size
        if match["scales"]:
            top, step = _scaled(top, step, match["scales"].lower())
        if share := match["share_before"] or match["share_after"]:
            shift = _SHARES.get(share.strip(), -2)
            top, step = top.scaleb(shift), step.scaleb(shift)
        if match["minus"] or match["inner_minus"]:
            top = -top
    unit = unit_named(match["currency"]) if match["currency"] else None
    return Quantity(match[0], "number", top, bottom, step, bool(share), unit)


def written_plainly(digits: str) -> Quantity:
    number = Decimal(digits)
    return Quantity(digits, numerator=number, step=_step(number))


def _digits(written: str) -> Decimal:
    return Decimal(written.replace(",", ""))


def _step(number: Decimal) -> Decimal:
    return Decimal((0, (1,), int(number.as_tuple().exponent)))


def _fraction(match: re.Match[str]) -> tuple[Decimal, Decimal, Decimal] | None:
    bottom = _digits(match["bottom"] or match["han_bottom"])
    top = Decimal(match["whole"] or 0) * bottom + _digits(match["top"] or match["han_top"])
    return (top, bottom, Decimal(0)) if bottom else None


def _decimal(match: re.Match[str]) -> tuple[Decimal, Decimal, Decimal] | None:
    """The numerator, denominator and step, or None for a power too long to work out."""
    number, power = _digits(match["digits"]), int(match["power"] or match["exponent"] or 0)
    if match["times_ten"] or not match["power"]:
        number = number.scaleb(power)
        return number, Decimal(1), _step(number)
    if number == 10:
        return Decimal(1).scaleb(power), Decimal(1), Decimal(0)
    if not number or len(match["digits"]) * abs(power) > ROUNDED.prec:
        return None
    raised = number ** abs(power)
    return (raised, Decimal(1), Decimal(0)) if power >= 0 else (Decimal(1), raised, Decimal(0))


def _scaled(first: Decimal, step: Decimal, scales: str) -> tuple[Decimal, Decimal]:
    """The value and step of a number with what follows it, such as 1 and "亿2000万"."""
    terms, scale = [first], 1
    pieces = _SCALE_PIECE.findall(scales)
    for piece in pieces:
        if piece[-1].isdecimal():
            terms.append(_digits(piece))
            step = _step(terms[-1])
        elif piece != "零":
            scale = _SCALES[piece.removesuffix("s")]
            # A scale covers all smaller terms before it: 2千5百万 is 2,500万.
            covered = terms.pop()
            while terms and terms[-1].copy_abs() < scale:
                covered = ROUNDED.add(covered, terms.pop())
            terms.append(covered * scale)
            step *= scale
    if len(pieces[-1]) == 1 and pieces[-1].isdecimal() and pieces[-2] != "零":
        terms[-1] *= scale // 10  # 3万5 is short for 3万5千.
        step *= scale // 10
    with decimal.localcontext(ROUNDED):
        return sum(terms[1:], terms[0]), step
