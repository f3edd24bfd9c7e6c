"""A file for each language: words and data, and no logic. `language.py` says what they hold."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # Even exact_match imports this package, and needs none of it.
    from refevals.languages.language import Language

# Where a text fits two languages equally well, the earlier one is taken.
_FILES = (
    "english",
    "chinese",
    "german",
    "french",
    "spanish",
    "portuguese",
    "russian",
    "japanese",
    "korean",
    "italian",
)


@cache
def all_languages() -> tuple["Language", ...]:
    return tuple(getattr(import_module(f"{__name__}.{name}"), name.upper()) for name in _FILES)


@cache
def in_every_language(group: str, field: str) -> str:
    """One list of all languages' phrases, for work that is done before the language is known."""
    return ",".join(getattr(getattr(each, group), field) for each in all_languages())
