"""One number written in digits, with its sign, exponent and scale, read without rounding."""

import decimal
import re
from decimal import Decimal
from functools import cache

from refevals.kinds.quantity import cldr
from refevals.kinds.quantity.quantity import EXACT, ROUNDED, Quantity
from refevals.kinds.quantity.units import CURRENCY, Unit, units_of
from refevals.languages import all_languages
from refevals.reading.lexicon import Lexicon, lexicon_of
from refevals.text.phrases import HANGUL, LETTER, any_of, by_phrase, phrases

_LETTER_SCALES = {"k": 10**3, "m": 10**6, "mm": 10**6, "b": 10**9, "t": 10**12, "tn": 10**12}
_SHARE_SIGNS = {"%": 100, "‰": 1_000}
# 12, 1,200.5, the Indian 1,20,000, or .5
_DIGITS = r"(?:(?:\d{1,3}(?:,\d\d){0,9}(?:,\d{3}(?!\d)){1,99}|\d+)(?:\.\d+)?|(?<![\w.)])\.\d+)"
# Digits that mean the same in every language, unlike "1.000".
_BARE = re.compile(r"-?[0-9]{1,99}(?:\.(?![0-9]{3}\Z)[0-9]{1,99})?")
_ONE = Decimal(1)
_NOT_ZERO = r"(?![0.]*(?![\d.]))"


@cache
def scales_of(lexicon: Lexicon) -> dict[str, int]:
    return cldr.scales(lexicon) | by_phrase(lexicon.numbers.scales)


@cache
def _usual_scales() -> dict[str, int]:
    return cldr.scales(lexicon_of(all_languages()[0]))


@cache
def scale_pattern(lexicon: Lexicon) -> str:
    """Such as "million" or 万, but not the 千 of 千克, a kilogram, nor the 百 of 百分之."""
    scales, under_over = scales_of(lexicon), phrases(lexicon.numbers.under_over)
    others = [name for name in units_of(lexicon).meanings if name[0] in scales]
    others += [scale + word for scale in scales for word in under_over]
    return f"(?!{any_of(others)}){any_of(scales)}"


def number_pattern(lexicon: Lexicon) -> str:
    words, scale = lexicon.numbers, rf"(?:[ -]?{scale_pattern(lexicon)})"
    under_over, share = any_of(words.under_over), any_of(_shares(lexicon))
    whole_and = any_of(words.whole_and)
    return rf"""
    (?P<minus> (?<!{LETTER})(?<![\d)%°])[-–] | (?<!\d[ ]){_minus_word(lexicon)}[ ]? )?
    (?: (?P<currency>{CURRENCY}) [ ]? (?P<inner_minus>-)? )?
    (?:
        (?: (?P<whole>\d{{1,99}}) (?:[ ]|[ ]?{whole_and}[ ]?) (?=\d+(?:/|{under_over})) )?
        (?: (?P<top>{_DIGITS}) [ ]?/[ ]? {_NOT_ZERO} (?P<bottom>{_DIGITS})            # 2 1/2
          | {_NOT_ZERO} (?P<under>\d+) {under_over} [ ]? (?P<over>{_DIGITS}) )        # 3分之1
      | (?P<molar>(?=0\.0))? (?P<digits>{_DIGITS})                                    # 0.01M
        (?: e (?P<exponent> [-+]?\d{{1,9}} ) (?!\d)                                   # 1.5e3
          | (?P<times_ten> [ ]?[×x*·][ ]?10 )?                                        # 3 × 10^8
            \^ (?P<open>\()? (?P<power> [-+]?\d{{1,9}} ) (?(open)\)|(?!\.?\d))        # 2^(10)
        )?
    )
    (?P<scales>
        {scale}{{1,3}}                                                                # 3 million
        (?: (?:[ ](?=[\d.,]+{scale})|(?<!{LETTER})) {_DIGITS} {scale}{{0,3}} ){{0,6}} # 3万5千
        (?: (?<=[{HANGUL}]) [ ] \d{{2,4}} (?=[{HANGUL}]) )?                           # 12만 3456원
      | (?(currency) (?:[kmbt]|mm|tn) | (?(molar)(?!)|(?-i:[kKMB])) ) (?![a-z\d])     # $5m, 5M
      | [ ](?-i:[kM])(?=[ ]?[€$£])                                                    # 5 M€
    )?
    (?: [ ]? (?P<share>{share}) )?"""


def _minus_word(lexicon: Lexicon) -> str:
    """The French "moins" is a sign in "moins 7", but not in "au moins 7", which is "at least 7"."""
    words = lexicon.numbers
    longer = (lead for lead in phrases(words.openers) if lead.endswith(phrases(words.minus)))
    return any_of(words.minus) + "".join(rf"(?<!\b{re.escape(lead)})" for lead in longer)


def _shares(lexicon: Lexicon) -> dict[str, int]:
    return _SHARE_SIGNS | by_phrase(lexicon.numbers.shares)


def bare_number(text: str) -> Quantity | None:
    """The value of a text that is nothing but a plain number."""
    if not _BARE.fullmatch(text):
        return None
    number = Decimal(text)
    return Quantity(text, "number", number, _ONE, _step(number) if "." in text else _ONE)


def read_number(match: re.Match[str], lexicon: Lexicon) -> Quantity:
    """The value of a match of `number_pattern`."""
    if bare := bare_number(match[0]):
        return bare
    with decimal.localcontext(EXACT):
        size = _decimal(match) if match["digits"] else _fraction(match)
        if size is None:
            return Quantity(match[0], "formula", key=re.sub("[ ()]", "", match[0]))
        top, bottom, step = size
        if match["scales"]:
            top, step = _scaled(top, step, match["scales"].lower(), lexicon)
        whole = _shares(lexicon)[match["share"].lower()] if match["share"] else 0
        if match["under"] in ("100", "1000"):  # Chinese writes a percentage as a fraction.
            whole, bottom, step = int(bottom), Decimal(1), _step(top)
        if whole:
            top, step = (each.scaleb(1 - len(str(whole))) for each in (top, step))
        if match["minus"] or match["inner_minus"]:
            top = -top
    sign = match["currency"]
    unit = Unit(units_of(lexicon).named(sign), written=sign) if sign else None
    is_scaled = bool(match["scales"])
    return Quantity(match[0], "number", top, bottom, step, bool(whole), unit, is_scaled=is_scaled)


def _digits(written: str) -> Decimal:
    return Decimal(written.replace(",", ""))


def _step(number: Decimal) -> Decimal:
    return Decimal((0, (1,), int(number.as_tuple().exponent)))


def _fraction(match: re.Match[str]) -> tuple[Decimal, Decimal, Decimal] | None:
    bottom = _digits(match["bottom"] or match["under"])
    top = Decimal(match["whole"] or 0) * bottom + _digits(match["top"] or match["over"])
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


def _scaled(
    first: Decimal, step: Decimal, scales: str, lexicon: Lexicon
) -> tuple[Decimal, Decimal]:
    """The value and step of a number with what follows it, such as 1 and "亿2000万"."""
    terms, scale = [first], 1
    sizes = _LETTER_SCALES | scales_of(lexicon)
    pieces = _scale_pieces(lexicon).findall(scales)
    for piece in pieces:
        if piece[-1].isdecimal():
            terms.append(_digits(piece))
            step = _step(terms[-1])
        else:
            # Two of the French or German "billion" would have a plural ending, so it is English.
            scale = (terms[-1] >= 2 and _usual_scales().get(piece)) or sizes[piece]
            # A scale covers all smaller terms before it: 2千5百万 is 2,500万.
            covered = terms.pop()
            while terms and terms[-1].copy_abs() < scale:
                covered = ROUNDED.add(covered, terms.pop())
            terms.append(covered * scale)
            step *= scale
    if len(pieces[-1]) == 1 and pieces[-1].isdecimal():
        terms[-1] *= scale // 10  # 3万5 is short for 3万5千.
        step *= scale // 10
    with decimal.localcontext(ROUNDED):
        return sum(terms[1:], terms[0]), step


@cache
def _scale_pieces(lexicon: Lexicon) -> re.Pattern[str]:
    """Finds each part of "3万5千" or "2 million"."""
    return re.compile(rf"[\d.,]+|{any_of(_LETTER_SCALES | scales_of(lexicon))}")
