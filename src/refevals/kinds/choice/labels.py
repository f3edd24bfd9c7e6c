"""Comparing class labels, and finding the one that a wordy reply commits to."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum

from refevals.kinds.boolean import with_its_opening, yes_no_mentions
from refevals.kinds.choice.mentions import find_phrases, plain, words
from refevals.languages import in_every_language
from refevals.reading import frames
from refevals.reading.claims import Mention, claims_in, outline_of
from refevals.reading.clean import Span, traced
from refevals.reading.commitment import commitment
from refevals.reading.lexicon import Lexicon
from refevals.reading.roles import SYMBOLS
from refevals.reading.row_language import languages_of
from refevals.text.normalize import answer
from refevals.text.phrases import UNSPACED, phrases

_BOOLEANS = {"true": "yes", "false": "no"}
# "1.0": pandas makes floats of a column of integers that has a gap, and saves them so.
_WHOLE_FLOAT = re.compile(r"-?\d+\.0")
_CHARACTER = re.compile(f"[{UNSPACED}]")
_CONTEXT = 24


def canonical_label(value: object) -> str:
    """The form in which labels are compared. True, "true" and "Yes." are all "yes"."""
    if isinstance(value, Enum):
        value = value.value
    label = answer(str(value))
    if _WHOLE_FLOAT.fullmatch(label):
        return label.removesuffix(".0")
    return _BOOLEANS.get(label, label)


def committed_label(
    reply: str, labels: Iterable[str], question: str = ""
) -> tuple[str | None, Span | None]:
    """The label that the reply commits to, and where. None if it names none, or hedges."""
    given = {canonical_label(label): label for label in labels}
    if (whole := canonical_label(reply)) in given:
        return given[whole], None
    text = plain(reply)
    lexicon, opposites = languages_of(text, " ".join(given), question).ours, _opposites(given)
    mentions = find_phrases(text, [*_spellings(given, opposites)], lexicon)
    mentions = [each for each in mentions if _is_a_label(text, each, lexicon)]
    if given.keys() >= {"yes", "no"}:
        mentions = _with_other_ways_to_say_yes_and_no(text, mentions, given, lexicon)
    claims = claims_in(text, mentions, lexicon)
    found = commitment(with_its_opening(claims) if "yes" in given else claims)
    names = found.chosen
    if not names and not found.hedged and len(found.rejected) == 1:
        names = frozenset(opposites[name] for name in found.rejected if name in opposites)
    if len(names) != 1:
        return None, None
    return given[min(names)], traced(found.span, text, reply)


def _with_other_ways_to_say_yes_and_no(
    text: str, mentions: list[Mention], given: dict[str, str], lexicon: Lexicon
) -> list[Mention]:
    others = [each for each in mentions if each.values.isdisjoint(("yes", "no"))]
    said = [
        each._replace(values=frozenset(["yes" if True in each.values else "no"]))
        for each in yes_no_mentions(text, lexicon)
        if not any(other.start < each.end and each.start < other.end for other in others)
    ]
    return sorted(others + said)


def _opposites(labels: Iterable[str]) -> dict[str, str]:
    """For each label, the one that denies it, if there is one: {"toxic": "non-toxic"}."""
    by_words = {words(label): label for label in labels}
    having = "", *phrases(in_every_language("words", "having"))
    return {
        by_words[denied]: label
        for label in by_words.values()
        for prefix in phrases(in_every_language("words", "denying_prefixes"))
        if label.startswith(prefix)
        for has in having
        if (denied := words(has + label.removeprefix(prefix))) in by_words
    }


def _spellings(given: dict[str, str], opposites: dict[str, str]) -> Iterator[tuple[str, str]]:
    for name, label in given.items():
        yield plain(str(label)), name
    for denied, name in opposites.items():
        for prefix in phrases(in_every_language("words", "denying_prefixes")):
            yield from ((prefix + denied, name), (f"{prefix} {denied}", name))


def _is_a_label(text: str, mention: Mention, lexicon: Lexicon) -> bool:
    """A label may also be an everyday word, as in "no doubt" and "a review", or a part of one."""
    said, rest = text[mention.start : mention.end], text[mention.end : mention.end + _CONTEXT]
    role = outline_of(said, lexicon)
    is_character = len(said) == 1 and _CHARACTER.match(said)
    if not is_character and role not in (SYMBOLS["ARTICLE"], SYMBOLS["SMALL"], SYMBOLS["NOT"]):
        return True
    if is_character:
        opening = outline_of(text[max(mention.start - _CONTEXT, 0) : mention.start], lexicon)
        if not frames.before(frames.STANDS_FREE, opening, len(opening)):
            return False
    following = outline_of(rest, lexicon)
    return frames.after(frames.LINKED, following, 0) or frames.after(frames.ENDS, following, 0)
