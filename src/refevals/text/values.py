"""When two scalars of a structure are the same value."""

import decimal
import re
from collections.abc import Callable

from refevals.text.normalize import NORMALIZERS, Normalization, light

# A number and nothing else: "35", "-0.50", "1,200" or "1e-07". "007" is a code, and stays text.
_NUMBER = re.compile(
    r"[-+]?(?:(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0)(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,3})?"
)
# In an address or a path each mark counts: a.b@x.org is not ab@x.org, nor ./run /run.
_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+|[a-z]+://\S+|[.~]{0,2}/\S+", re.IGNORECASE)
_EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)


def canonical_value(value: str | float, normalize: Normalization) -> str:
    """A text that is equal for equal values. 35.0 is "35", but true is not 1."""
    if isinstance(value, bool):
        return repr(str(value).lower())
    if not isinstance(value, str):
        return _number(str(value))
    if _NUMBER.fullmatch(text := value.strip()):
        return _number(text)
    normalized = _normalizer(text, normalize)(value)
    # "**35**" is a number, but the seat "A 12" has only lost what looked like an article.
    if _NUMBER.fullmatch(normalized) and not any(map(str.isalpha, text)):
        return _number(normalized)
    return repr(normalized)


def _number(text: str) -> str:
    number = decimal.Decimal(text.replace(",", ""))
    return str(_EXACT.normalize(number)) if number else "0"


def _normalizer(text: str, normalize: Normalization) -> Callable[[str], str]:
    if normalize in ("answer", "transcript") and _ADDRESS.fullmatch(text):
        return lambda address: light(address).removesuffix(".")
    return NORMALIZERS[normalize]
