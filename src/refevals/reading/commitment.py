"""Deciding which of the values that a reply mentions it stands by."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from refevals.reading import frames
from refevals.reading.claims import Claim, Stance, Values, outline_of, values_in
from refevals.reading.clean import Span
from refevals.reading.lexicon import Lexicon
from refevals.reading.lines import weigh_lines
from refevals.reading.markers import last_marked

# Only this many claims at each end of a reply are weighed, which bounds the time.
_CLAIMS_WEIGHED = 300
_READ_AFTER_A_MARKED_ANSWER = 600
_DECLARED = Stance.CORRECTED, Stance.DECLARED
_ASIDE = Stance.UNCLEAR, Stance.REMARKED
_DENIED = Stance.REJECTED, Stance.NEGATED


class Commitment(NamedTuple):
    chosen: Values = frozenset()
    """Empty if the reply names nothing, or hedges."""
    hedged: Values = frozenset()
    """What the reply leaves open, if it hedges."""
    rejected: Values = frozenset()
    claim: Claim | None = None
    """The one that settles it."""

    @property
    def span(self) -> Span | None:
        return self.claim.span if self.claim else None


def final_part(reply: str, lexicon: Lexicon) -> tuple[str, bool]:
    """The marked answer and True. If it has none, or reopens it, all that counts and False."""
    marked = last_marked(reply)
    if marked is None:
        return reply, False
    rest = reply[marked.end : marked.end + _READ_AFTER_A_MARKED_ANSWER]
    if frames.after(frames.REOPENS, outline_of(rest, lexicon), 0):
        return reply[marked.start :], False
    return marked.answer, True


def commitment(claims: list[Claim]) -> Commitment:
    """What a reply commits to among candidates, of which it may discuss each in turn."""
    if len(claims) > 2 * _CLAIMS_WEIGHED:
        claims = claims[:_CLAIMS_WEIGHED] + claims[-_CLAIMS_WEIGHED:]
    weigh_lines(claims)
    denied = _with(claims, *_DENIED)
    rejected = values_in(denied)
    decisive = _decisive(claims, rejected)
    if not decisive:
        allowed = _with(claims, Stance.ALLOWED)
        is_alone = len(allowed) + len(denied) == len(claims)
        if is_alone and len(values_in(allowed)) == 1:  # "It could be B."
            return Commitment(allowed[0].values - rejected, rejected=rejected, claim=allowed[0])
        hedges = (each for each in _with(claims, Stance.UNCLEAR) if each.is_hedge)
        return Commitment(hedged=values_in([*allowed, *hedges]), rejected=rejected)

    last, values = decisive[-1], values_in(decisive)
    later = [claim for claim in claims if claim.start > last.start]
    is_firm = last.stance in (*_DECLARED, Stance.APPROVED)
    is_taken_back = any(
        claim.values >= values and claim.follows(frames.RECONSIDERS)
        for claim in _with(later, *_DENIED)
    )
    # The reply may go on to an answer that is none of the candidates.
    if is_taken_back or last.precedes(frames.ANSWERS_NONE if is_firm else frames.ANSWERS_OTHERWISE):
        return Commitment(rejected=rejected)
    others = values_in(_with(later if is_firm else claims, Stance.ALLOWED))
    others = (others | _alternatives(last, claims)) - values - rejected
    disagree = not is_firm and any(claim.values != values for claim in decisive)
    if others or disagree or any(claim.is_hedge for claim in decisive):
        return Commitment(hedged=values | others, rejected=rejected, claim=last)
    return Commitment(values, rejected=rejected, claim=last)


def conclusion(claims: list[Claim]) -> Commitment:
    """What a working ends on. It has many values on its way, so the last that stands counts."""
    if len(claims) == 1 and not (claims[0].may_turn or claims[0].is_hedge):
        return Commitment(claims[0].values, claim=claims[0])  # Its stance makes no difference.
    rejected: Values = frozenset()
    fallback = None
    for at in reversed(range(max(len(claims) - _CLAIMS_WEIGHED, 0), len(claims))):
        claim = claims[at]
        if is_denied(claim):
            rejected |= claim.values
        elif claim.values <= rejected or claim.stance is Stance.SUPPOSED:
            continue
        elif claim.stance in _ASIDE:
            fallback = fallback or claim
        else:
            return _concluded(claim, claims[max(at - 1, 0) : at + 1], rejected)
    return _concluded(fallback, [], rejected) if fallback else Commitment(rejected=rejected)


def is_denied(claim: Claim) -> bool:
    """As "it does not cost 12" denies 12, and "12 did not pass" does not."""
    if claim.stance is Stance.NEGATED:
        return claim.follows(frames.NEGATES_VERB) or claim.precedes(frames.IS_NOT_THE)
    return claim.stance is Stance.REJECTED


def _concluded(claim: Claim, last_two: list[Claim], rejected: Values) -> Commitment:
    others = _alternatives(claim, last_two)
    if claim.stance is Stance.ALLOWED and not is_denied(last_two[0]):
        others |= last_two[0].values
    if claim.is_hedge or others - claim.values:
        return Commitment(hedged=claim.values | others, rejected=rejected, claim=claim)
    return Commitment(claim.values, rejected=rejected, claim=claim)


def _alternatives(claim: Claim, claims: list[Claim]) -> Values:
    """What an "or" sets beside the whole claim: "Answer: A or Answer: B"."""
    return values_in(
        each
        for one, other in pairwise(claims)
        if claim in (one, other)
        and frames.between(frames.OR_AGAIN, one.outline, one.end, other.start)
        for each in (one, other)
    )


def _decisive(claims: list[Claim], rejected: Values) -> list[Claim]:
    """The claims that settle it: those of the firmest kind that the reply has."""
    approved = _with(claims, Stance.APPROVED)
    if declared := _with(claims, *_DECLARED):
        last = declared[-1]
        since = [claim for claim in approved if claim.start > last.start]
        # One other option that is called correct is a change of mind. Several are an explanation,
        # as when the question asks which statement is false.
        changed = len(values_in(since)) == 1 and not values_in(since) <= last.values
        return since if changed else [last]
    standing = [claim for claim in claims if not claim.values <= rejected]
    return (
        approved
        or _with(standing, Stance.CONCLUDED)[-1:]
        or _with(standing, Stance.STATED)
        or _with(standing, Stance.NAMED)
        or [each for each in _with(standing, *_ASIDE) if each.precedes(frames.ENDS_IT)]
    )


def _with(claims: Iterable[Claim], *stances: Stance) -> list[Claim]:
    return [claim for claim in claims if claim.stance in stances]
