"""Deciding which of the candidates that a reply names it commits to."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from refevals.kinds.choice import cues
from refevals.kinds.choice.claims import Claim, Stance, claims_in, names_in
from refevals.kinds.choice.cues import after, before, between
from refevals.kinds.choice.mentions import Mention
from refevals.reading.markers import marked_answer


class Commitment(NamedTuple):
    chosen: frozenset[str] = frozenset()
    """Empty if the reply names nothing, or hedges."""
    hedged: frozenset[str] = frozenset()
    """What the reply leaves open, if it hedges."""
    rejected: frozenset[str] = frozenset()


def commitment(text: str, mentions: Sequence[Mention]) -> Commitment:
    """What plain text commits to, given its mentions in order and without overlaps."""
    text = _masked(text, mentions)
    claims = claims_in(text, mentions)
    rejected = names_in(_with(Stance.REJECTED, claims))
    decisive = _decisive(text, claims, rejected)
    if not decisive:
        return Commitment(hedged=names_in(_with(Stance.ALLOWED, claims)), rejected=rejected)

    names = names_in(decisive)
    later = [claim for claim in claims if claim.start > decisive[-1].start]
    for claim in _with(Stance.REJECTED, later):
        if claim.names >= names and before(cues.RECONSIDERS, text, claim.start):
            return Commitment(rejected=rejected)
    is_firm = decisive[0].stance in (Stance.DECLARED, Stance.APPROVED)
    # The reply may go on to an answer that is none of the candidates.
    marked = marked_answer(text[decisive[-1].end :])
    if marked and cues.MASK not in marked and (not is_firm or after(cues.REFUSAL, marked, 0)):
        return Commitment(rejected=rejected)
    others = names_in(_with(Stance.ALLOWED, later if is_firm else claims)) - names - rejected
    for one, other in pairwise(claims):
        if (one in decisive[-1:] or other in decisive[-1:]) and between(
            cues.OR_AGAIN, text, one.end, other.start
        ):
            others |= names_in([one, other]) - names - rejected
    disagree = not is_firm and any(claim.names != names for claim in decisive)
    if others or disagree or any(claim.is_hedge for claim in decisive):
        return Commitment(hedged=names | others, rejected=rejected)
    return Commitment(names, rejected=rejected)


def _masked(text: str, mentions: Sequence[Mention]) -> str:
    characters = list(text)
    for start, end, *_ in mentions:
        characters[start:end] = cues.MASK * (end - start)
    return "".join(characters)


def _decisive(text: str, claims: list[Claim], rejected: frozenset[str]) -> list[Claim]:
    """The claims that settle it: those of the firmest kind that the reply has."""
    approved = _with(Stance.APPROVED, claims)
    if declared := _with(Stance.DECLARED, claims):
        last = declared[-1]
        since = [claim for claim in approved if claim.start > last.start]
        # One other option that is called correct is a change of mind. Several are an explanation,
        # as when the question asks which statement is false.
        changed = len(names_in(since)) == 1 and not names_in(since) <= last.names
        return since if changed else [last]
    if approved:
        return approved
    standing = [claim for claim in claims if not claim.names <= rejected]
    return (
        _with(Stance.CONCLUDED, standing)[-1:]
        or _with(Stance.STATED, standing)
        or _with(Stance.NAMED, standing)
    )


def _with(stance: Stance, claims: Iterable[Claim]) -> list[Claim]:
    return [claim for claim in claims if claim.stance is stance]
