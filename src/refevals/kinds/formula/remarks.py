"""Telling a remark after a formula from a bracket that is a part of it."""

import re
from functools import cache

from refevals.kinds.formula.latex import TEXT, tidy, words_for
from refevals.kinds.quantity.answer import quantities
from refevals.languages import all_languages
from refevals.text.phrases import by_phrase

# A bracket, or words after a dash, with perhaps a unit before it and only words after it:
# "x + 1 (by step 2) is right", "5 cm [checked]", "x + 1 - that is all", but not "f(time)".
_LAST_ASIDE = re.compile(
    r"""
    (?: [\d})\]$*²³π°%] | \\pi | \\infty | \b[A-Za-z](?=[ （]) ) (?:[ ][^\W\d]{1,20}(?=[ （]))?
    (?P<aside> [ ]?[(\[（] (?P<inside> (?:[^()\[\]（）\n]|\([^()\n]{0,30}\)){3,200} ) [)\]）]
      | [ ][-–—][ ] (?P<words> [^\W\d]+ (?:[ ,'’]+[^\W\d]+){1,20} ) )
    (?: [ ,][ ]?[^\W\d]{2,20} ){0,9} [ .。!]* \Z
    """,
    re.VERBOSE,
)
_REACH = 300
_MOST_IN_A_ROW = 3
# Words that are terms or bounds: "2 (length + width)", "[0, \text{infinity})".
_TERMS = re.compile(rf"{TEXT} ?[-+*/^] ?{TEXT}|^{TEXT} ?[-+*/^]|^[^a-zA-Z]+[-+*/,] ?{TEXT}$")
# What belongs to the answer: "(if n is even)", "(for x > 0)", "(or x = 2 in the other case)".
_CONDITION = re.compile(rf" ?(?:{words_for('condition')}|{words_for('where')}|{words_for(';')})")
_EARLIER_ASIDE = re.compile(rf"[(\[]{TEXT}[^()]*[)\]] ?(?:[,;]|\\land)")


def last_remark(text: str) -> tuple[int, int] | None:
    """Where the words of a last remark stand, inside its brackets or after its dash."""
    found = _last_aside(text)
    return (
        found.span("inside" if found["inside"] else "words")
        if found and not _qualifies(found)
        else None
    )


def without_remarks(text: str) -> str:
    """A unit or a condition stays, and only loses its brackets."""
    for _ in range(_MOST_IN_A_ROW):
        if not (found := _last_aside(text)):
            break
        kept = f" {found['inside'] or found['words']}" if _qualifies(found) else ""
        text = text[: found.start("aside")] + kept + text[found.end("aside") :]
    return text


def _last_aside(text: str) -> re.Match[str] | None:
    if not any(mark in text[-_REACH:] for mark in (")", "]", "）", " - ", "–", "—")):
        return None
    line = text.rfind("\n") + 1
    found = _LAST_ASIDE.search(text, max(len(text) - _REACH, line))
    if not found:
        return None
    inside = tidy(said := found["inside"] or found["words"])
    if "\\text" not in inside or _TERMS.search(inside) or said.lower() in _bounds():
        return None
    # In "5 (Ann), 3 (Bob)" the brackets tell the items apart.
    before = tidy(text[max(found.start() - _REACH, line) : found.start("aside")])
    return None if _EARLIER_ASIDE.search(before) else found


@cache
def _bounds() -> set[str]:
    """What is no remark in "7 (at most)"."""
    tables = (by_phrase(language.numbers.before) for language in all_languages())
    return {phrase for each in tables for phrase, said in each.items() if said.startswith("bound")}


def _qualifies(aside: re.Match[str]) -> bool:
    """Whether it is a condition, a unit or a scale."""
    said = aside["inside"] or aside["words"]
    return bool(_CONDITION.match(said)) or any(
        each.spelled == f"2 {said}" for each in quantities(f"2 {said}")
    )
