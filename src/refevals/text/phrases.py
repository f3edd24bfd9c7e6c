"""Finding the phrases that a language lists. languages/language.py says how they are written."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import product
from typing import Any, TypeVar

Key = TypeVar("Key")

# Thai and its neighbours, kana and Han, in which no space parts the words.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3007\u3040-\u30ff\u3400-\u9fff"
HANGUL = "가-힣"
LETTER = "(?-i:[A-Za-zÀ-ÖØ-öø-ɏΑ-ԯḀ-ỿ])"
"""Latin, Greek or Cyrillic. Korean is left out, as it writes particles onto its words."""

_NOT_INSIDE_A_WORD = f"(?!(?<={LETTER}){LETTER})"
# The "(|d)" of "rule(|d) out".
_VARIANTS = re.compile(r"\(([^()]*)\)")
_LONGEST_PHRASE = 48


@cache
def phrases(listed: str) -> tuple[str, ...]:
    """Each phrase of a list, with its variants spelled out."""
    found: list[str] = []
    for phrase in listed.split(","):
        parts = _VARIANTS.split(phrase)
        choices = (part.split("|") if at % 2 else [part] for at, part in enumerate(parts))
        found += (" ".join("".join(each).split()) for each in product(*choices))
    return tuple(filter(None, found))


def by_phrase(table: Mapping[Key, str]) -> dict[str, Key]:
    """The table turned around. A phrase that stands twice keeps its first key."""
    return {each: key for key, listed in reversed([*table.items()]) for each in phrases(listed)}


def any_of(listed: str | Iterable[str], star: str = ".*") -> str:
    """A pattern for the longest of these phrases, as whole words. `star` is for any ending."""
    tree: dict[str, Any] = {}
    for phrase in phrases(listed) if isinstance(listed, str) else listed:
        node = tree
        for character in phrase.removesuffix("*").rstrip():
            node = node.setdefault(character, {})
        node[""] = r"(?:\W.*)?" if phrase.endswith(" *") else star * phrase.endswith("*")
    return f"(?:{_NOT_INSIDE_A_WORD}{_branches(tree)}{_NOT_INSIDE_A_WORD})" if tree else "(?:(?!))"


def _branches(tree: dict[str, Any]) -> str:
    """Phrases share their openings, so that a text is not tried against each in turn."""
    branches = [re.escape(first) + _branches(rest) for first, rest in tree.items() if first]
    if "" in tree:
        branches.append(tree[""])
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"


@cache
def pattern_of(listed: str, template: str = "{}") -> re.Pattern[str]:
    return re.compile(template.format(any_of(listed)), re.IGNORECASE)


def has(listed: str, text: str) -> bool:
    return pattern_of(listed).search(text) is not None


def ending_at(listed: str, text: str, end: int) -> re.Match[str] | None:
    """The phrase that stands just before this place. It is the match's first group."""
    return pattern_of(listed, r"({}),? ?\Z").search(text, max(end - _LONGEST_PHRASE, 0), end)


def starting_at(listed: str, text: str, start: int) -> re.Match[str] | None:
    """The phrase that stands just after this place. It is the match's first group."""
    return pattern_of(listed, " ?({})").match(text, start)
