"""The words around a tag or a bracket that tell what it is there for.

Each field is a regular expression, which may be left out. These are needed before a reply's
language is known, and even by exact_match, so they stand apart from the languages' own files.
"""

from typing import NamedTuple


class Markup(NamedTuple):
    before_a_mention: str = ""
    """What comes before a tag that a sentence is talking about: "end it with </think>"."""
    after_a_mention: str = ""
    """What comes after one: "</think> tag", "<think> is a"."""
    between_tags: str = ""
    """As in "<think> and </think>"."""
    before_a_value: str = ""
    """Introduces an array of numbers: "the ids are [1, 2]"."""
    before_a_citation: str = ""
    """As in "Sources: [1]"."""


_ENGLISH = Markup(
    before_a_mention=r"\b(?:the|(?-i:an?)|with|use[sd]?|using|and|or|by|of|emits?|tags?|tokens?) ",
    after_a_mention=r" (?:(?:tag|token|marker)s?|is (?:an?|the|used))\b",
    between_tags="and|or",
    before_a_value=r"\b(?:is|are)",
    before_a_citation="sources?|references?|citations?",
)
_CHINESE = Markup(
    before_a_mention="(?:使用|(?<![所可])以|和|标签) ?",
    after_a_mention=" ?(?:标签|标记)(?![:：])",
    between_tags="和",
    before_a_value="[是为]",
    before_a_citation="来源|参考",
)

MARKUP = Markup(
    *(f"(?:{'|'.join(filter(None, each))})" for each in zip(_ENGLISH, _CHINESE, strict=True))
)
"""Of all the languages together."""
