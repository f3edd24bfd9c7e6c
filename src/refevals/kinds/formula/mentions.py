"""Where a reply has formulas, and which of them it stands by."""

import re
from typing import NamedTuple

from refevals.reading import frames
from refevals.reading.claims import Mention, Stance, claims_in
from refevals.reading.clean import Span, plain_characters, traced
from refevals.reading.commitment import Commitment, conclusion, final_part, is_denied
from refevals.reading.lexicon import Lexicon

_LONGEST_READ = 4_000
_SIGN = r"[A-Za-z\d\\^_{}()\[\]+*/=<>|√π²³%-]"
_RUN = rf"{_SIGN}(?:{_SIGN}|\.(?=\d)|[ ]%){{0,200}}"
_FORMULA = re.compile(
    rf"""
      \$\$?[^$]{{1,999}}\$\$?(?!\d) | \\\(.{{1,999}}?\\\) | \\\[.{{1,999}}?\\\]     # $a b$
    | {_RUN} (?: (?:[ ][-+*/=<>≤≥][ ] | ,[ ]?(?=[^()\[\]\n]{{1,30}}[)\]])) {_RUN} ){{0,50}}  # x^2 + 1
    """,
    re.VERBOSE | re.DOTALL,
)
_MATHS = re.compile(r"[\d\\^+=<>$√π]")
# Relations that "or" joins make one answer: "x < 1 or x > 2".
_RELATION = re.compile(r"[<>=≤≥∈]|\\(?:[lg]e|in)")


class Standing(NamedTuple):
    text: str | None
    """What to read the answer from. None if the reply stands by no formula."""
    commitment: Commitment
    span: Span | None


def standing_formula(reply: str, lexicon: Lexicon, *, is_a_list: bool) -> Standing:
    part, is_marked = final_part(reply, lexicon)
    text = plain_characters(part[-_LONGEST_READ:])
    mentions = [
        Mention(*each.span(), frozenset([re.sub(r"[\s$]", "", each[0])]))
        for each in _FORMULA.finditer(text)
        if _MATHS.search(each[0])
    ]
    claims = claims_in(text, mentions, lexicon)
    if not claims:
        return Standing(reply, Commitment(), None)
    last, said = claims[-1], conclusion(claims)
    span = traced((said.claim or last).span, text, reply)
    is_one_answer = any(map(_RELATION.search, said.hedged)) and not last.follows(frames.GUESSES)
    if said.hedged and not is_a_list and not is_one_answer:
        return Standing(None, said, span)
    is_turned = is_denied(last) or last.stance in (Stance.REMARKED, Stance.CORRECTED)
    if not is_turned and (is_marked or last.stance is not Stance.SUPPOSED or len(claims) > 1):
        return Standing(reply, said, span)
    return Standing(text[slice(*said.claim.span)] if said.claim else None, said, span)
