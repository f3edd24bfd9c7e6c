"""Where a reply has formulas, and which of them it stands by."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from refevals.kinds.formula.remarks import last_remark
from refevals.reading import frames
from refevals.reading.claims import Claim, Mention, Stance, claims_in, outline_of
from refevals.reading.clean import Span, plain_characters, traced
from refevals.reading.commitment import Commitment, conclusion, final_part, is_denied
from refevals.reading.lexicon import Lexicon
from refevals.text.phrases import HANGUL, UNSPACED

_LONGEST_READ = 4_000
_SIGN = r"[A-Za-z\d\\^_{}()\[\]+*/=<>|√π²³%-]"
_RUN = rf"{_SIGN}(?:{_SIGN}|\.(?=\d)|[ ]%){{0,200}}"
# A sign with spaces around it, or the comma of "(1, 2)".
_LINK = r"(?:[ ][-+*/=<>≤≥][ ]|,[ ]?(?=[^()\[\]\n]{1,30}[)\]]))"
_FORMULA = re.compile(
    rf"""
      (?P<words> (?:[A-Za-z]{{1,200}}[ ](?=[A-Za-z\d]))+ )                          # passed over
    | \$\$?[^$]{{1,999}}\$\$?(?!\d) | \\\(.{{1,999}}?\\\) | \\\[.{{1,999}}?\\\]     # $a b$
    | {_RUN} (?: {_LINK} {_RUN} ){{0,50}}                                           # x^2 + 1
    """,
    re.VERBOSE | re.DOTALL,
)
_MATHS = re.compile(r"[\d\\^+=<>$√π]")
_UNSEEN = re.compile(r"[\s$]")
# The text's start, a word, or a clause's end, and after a formula a remark: ", if I am right."
_PROSE_BEFORE = re.compile(rf"(?:\A|\b[^\W\d]{{2,}}[,.:]? |[{UNSPACED}{HANGUL}][,、。:]? ?)\Z")
_PROSE_AFTER = re.compile(rf"(?:[,.] [^\W\d]{{2}}|[(,、 ]?[{UNSPACED}{HANGUL}])")
# Relations that "or" joins make one answer: "x < 1 or x > 2".
_RELATION = re.compile(r"[<>=≤≥∈]|\\(?:[lg]e|in)")
# Even inside a remark these count: "12 (no, wait, 13)".
_REOPENING = Stance.CORRECTED, Stance.DECLARED, Stance.ALLOWED
# "(wrong)", "(this is ruled out)", "(not correct)", but not "(by elimination)".
_ONLY_DISMISSES = "(?:FILL{0,3} BE)? SOFT? (?:WRONG | RULED_OUT | NOT RIGHT? | NO) STOP?"


class Standing(NamedTuple):
    text: str | None
    """What to read the answer from. None if the reply stands by no formula."""
    commitment: Commitment
    span: Span | None
    alone: str | None = None
    """The formula by itself, where the words around it cannot be a part of it."""


def standing_formula(reply: str, lexicon: Lexicon, *, is_a_list: bool) -> Standing:
    part, is_marked = final_part(reply, lexicon)
    text = plain_characters(part[-_LONGEST_READ:])
    claims = _claims(text, lexicon)
    if not claims:
        return Standing(reply, Commitment(), None)
    last, said = claims[-1], conclusion(claims)
    span = traced((said.claim or last).span, text, reply)
    is_one_answer = any(map(_RELATION.search, said.hedged)) and not last.follows(frames.GUESSES)
    if said.hedged and not is_a_list and not is_one_answer:
        return Standing(None, said, span)
    is_turned = is_denied(last) or last.stance in (Stance.REMARKED, Stance.CORRECTED)
    is_only_supposed = last.stance is Stance.SUPPOSED and len(claims) == 1 and not is_marked
    alone = text[slice(*said.claim.span)] if said.claim else None
    if is_turned or is_only_supposed:
        return Standing(alone, said, span)
    rest = _without_denied(text, claims) or reply
    return Standing(rest, said, span, alone if _is_among_words(said.claim, text) else None)


def _claims(text: str, lexicon: Lexicon) -> list[Claim]:
    """What a last remark mentions is no answer, but the remark may take one back: "12 (wrong)"."""
    remark = last_remark(text)
    if not remark:
        return claims_in(text, [*_mentions(text, 0, len(text))], lexicon)
    start, end = remark
    claims = claims_in(text, [*_mentions(text, 0, start - 1), *_mentions(text, *remark)], lexicon)
    before = [each for each in claims if each.span[0] < start]
    said = outline_of(text[start:end], lexicon)
    if any(each.stance in _REOPENING for each in claims[len(before) :]):
        return claims
    if before and frames.between(_ONLY_DISMISSES, said, 0, len(said)):
        return [*before[:-1], *_with_its_last_rejected(before[-1])]
    return before


def _with_its_last_rejected(claim: Claim) -> list[Claim]:
    """As in "x = 2 or x = -3 (rejected)"."""
    *others, last = claim.mentions
    kept, rejected = (
        Claim(claim.outline, claim.start, claim.end, each) for each in (others, [last])
    )
    rejected.stance = Stance.REJECTED
    return [kept, rejected] if others else [rejected]


def _without_denied(text: str, claims: list[Claim]) -> str | None:
    """If the last line denies formulas, the rest: "x - 3 is wrong, x + 1 is right" is no list."""
    line = text.rfind("\n", 0, claims[-1].span[0])
    in_line = takewhile(lambda claim: claim.span[0] > line, reversed(claims))
    denied = [claim.span for claim in in_line if claim.stance is Stance.REJECTED]
    for start, end in denied:
        text = text[:start] + text[end:]
    return text if denied else None


def _is_among_words(claim: Claim | None, text: str) -> bool:
    """Whether nothing beside the claim could be a part of its formula."""
    if not claim or len(claim.mentions) > 1:
        return False
    start, end = claim.span
    before = text[max(start - 9, 0) : start]
    return bool(_PROSE_BEFORE.search(before) and _PROSE_AFTER.match(text, end))


def _mentions(text: str, position: int, end: int) -> Iterator[Mention]:
    while formula := _FORMULA.search(text, position, end):
        start, position = formula.span()
        if formula["words"]:
            continue
        written = formula[0]
        # A bracket that has no partner belongs to the prose: "x + 1(not x)".
        excess = written.count("(") + written.count("[") - written.count(")") - written.count("]")
        if excess > 0 and "(" in written[1:] and written[0] not in "$\\":
            written = written[: written.rindex("(")]
            position = start + len(written) + 1
        elif excess < 0:
            written = written.removesuffix(")")
        if _MATHS.search(written):
            yield Mention(start, start + len(written), frozenset([_UNSEEN.sub("", written)]))
