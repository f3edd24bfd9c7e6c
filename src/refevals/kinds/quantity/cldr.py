"""What Babel knows of a language: its decimal mark, months, scales, units and currencies."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from refevals.reading.clean import plain_characters
from refevals.reading.lexicon import Lexicon


@cache
def _locale(code: str) -> Any:
    from babel import Locale

    return Locale.parse(code)


def _locales(lexicon: Lexicon) -> list[Any]:
    return [_locale(language.code) for language in lexicon.languages]


def _name(written: str) -> str:
    return plain_characters(written).strip(" .").lower()


@cache
def has_decimal_comma(lexicon: Lexicon) -> bool:
    return bool(_locales(lexicon)[0].number_symbols["latn"]["decimal"] == ",")


@cache
def writes_the_day_first(lexicon: Lexicon) -> bool:
    return bool(_locales(lexicon)[0].date_formats["short"].pattern.startswith("d"))


@cache
def months(lexicon: Lexicon) -> dict[str, int]:
    """By name, long or short. A name with a digit, as in Chinese, is read as a number."""
    names = _calendar_names(locale.months for locale in _locales(lexicon))
    # "Sept" is as common as "Sep".
    names |= {name[:4]: at for name, at in names.items() if at == 9 and name.isascii()}
    return {name: at for name, at in names.items() if name.isalpha() and len(name) > 2}


@cache
def weekdays(lexicon: Lexicon) -> dict[str, int]:
    names = _calendar_names(locale.days for locale in _locales(lexicon))
    return {name: at for name, at in names.items() if len(name.encode()) > 4}


def _calendar_names(calendars: Iterable[Any]) -> dict[str, int]:
    return {
        _name(name): at
        for calendar in reversed([*calendars])
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for at, name in calendar[context][width].items()
    }


def scales(lexicon: Lexicon) -> dict[str, int]:
    """Such as "millions" and "Mio". A German Billion is an English trillion."""
    found = {}
    for locale in reversed(_locales(lexicon)):
        for width in "short", "long":
            for patterns in locale.compact_decimal_formats[width].values():
                for size, pattern in patterns.items():
                    digits, name = pattern.pattern[:1], pattern.pattern[1:].replace("'", "")
                    # Letters such as the M of "5M" are read in every language.
                    if digits == "0" and "0" not in name and len(_name(name).encode()) > 2:
                        found[_name(name)] = int(size)
    return found


def unit_names(lexicon: Lexicon, unit: str) -> Iterator[str]:
    """The long names of a unit such as "length-meter", and those short ones that are not Latin."""
    for locale in _locales(lexicon):
        widths = locale._data["unit_patterns"].get(unit, {})  # noqa: SLF001  Babel lists them only here.
        for width in "long", "short":
            for count, pattern in widths.get(width, {}).items():
                name = _name(pattern.replace("{0}", ""))
                if count != "per" and name and (width == "long" or not name.isascii()):
                    yield name


def currency_names(lexicon: Lexicon, code: str) -> Iterator[str]:
    from babel.numbers import get_currency_name

    for locale in _locales(lexicon):
        for count in None, 1, 2, 5:
            yield _name(get_currency_name(code, count, locale))
