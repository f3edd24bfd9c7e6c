"""What `normalize="spoken"` needs to know of a language. All words are in lower case."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Speech:
    contractions: Mapping[str, str] = field(default_factory=dict)
    """Words with an apostrophe, spelt out. A key such as "-n't" is an ending of any word."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """One spelling for words that sound the same. They are read without their punctuation."""
    symbols: Mapping[str, str] = field(default_factory=dict)
    """The symbol for a word after a number, such as "%". Only "-" is for a word before one."""
    ones: tuple[str, ...] = ()
    """Words for 1 that are articles too, and so stay words unless a number goes on."""
    not_numbers: tuple[str, ...] = ()
    """Ordinary words that text2num takes for numbers, in this language or in another."""
    zero_in_a_number: str = ""
    """As in "nineteen oh five"."""
    numerals: str = ""
    """The characters that cn2an reads, for a language that text2num does not know."""
    decimal_point: str = ""
    percent_before: str = ""
    """What comes before those numerals in a percentage."""
