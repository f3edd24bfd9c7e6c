"""What it says that a claim opens a line. One such line is an answer, and many are a review."""

from refevals.reading import frames
from refevals.reading.claims import Claim, Stance
from refevals.reading.roles import SYMBOLS

# More options than this, one a line, are taken for a review of them and not for an answer.
_MOST_SELECTED = 3
_UNDECIDED = Stance.UNCLEAR, Stance.NAMED, Stance.STATED


def weigh_lines(claims: list[Claim]) -> None:
    openers = [
        claim
        for claim in claims
        if claim.follows(frames.LINE_START)
        and (claim.mentions[0].is_heading or claim.precedes(frames.ENDS))
    ]
    is_answer = _opens_or_closes if len({each.values for each in openers}) == 1 else _stands_apart
    for claim in openers:
        if claim.stance in _UNDECIDED:
            claim.stance = _line_stance(claim)
            if claim.stance is not Stance.REJECTED and is_answer(claim):
                claim.stance = Stance.DECLARED
    _join_lists(openers, claims)


def _opens_or_closes(claim: Claim) -> bool:
    """Whether the claim is the reply's first words or its last line."""
    if claim.follows(frames.REPLY_START):
        return not claim.precedes(frames.SCORED)
    if claim.mentions[0].is_heading:
        return SYMBOLS["LINE"] not in claim.outline[claim.end :]
    return claim.precedes(frames.REPLY_END)


def _stands_apart(claim: Claim) -> bool:
    """Whether the claim is the whole of the first paragraph or of the last one."""
    if claim.start:
        return claim.follows(frames.PARAGRAPH_START) and claim.precedes(frames.REPLY_END)
    is_alone = not claim.mentions[0].is_heading and claim.precedes(frames.PARAGRAPH_END)
    return is_alone or claim.precedes(frames.EXPLAINED)


def _join_lists(openers: list[Claim], claims: list[Claim]) -> None:
    """Several answers, one a line, after "Answer:" or as the whole reply, are one claim."""
    for first, *others in _consecutive_lines(openers):
        is_whole_reply = first.follows(frames.REPLY_START) and others[-1:] == claims[-1:]
        if not others or not (is_whole_reply or first.stance is Stance.DECLARED):
            continue
        listed = [first, *others]
        if len(listed) > _MOST_SELECTED or any(each.stance is not Stance.NAMED for each in others):
            # The options are being gone through, so the first is no more the answer than the rest.
            if first.stance is Stance.DECLARED and first.mentions[0].is_heading:
                first.stance = _line_stance(first)
        elif first.stance in (Stance.NAMED, Stance.DECLARED):
            first.mentions = [mention for claim in listed for mention in claim.mentions]
            first.stance = Stance.DECLARED


def _consecutive_lines(openers: list[Claim]) -> list[list[Claim]]:
    runs: list[list[Claim]] = []
    for claim in openers:
        if runs and claim.outline.count(SYMBOLS["LINE"], runs[-1][-1].end, claim.start) == 1:
            runs[-1].append(claim)
        else:
            runs.append([claim])
    return runs


def _line_stance(claim: Claim) -> Stance:
    if claim.precedes(frames.LINE_DISMISSED):
        return Stance.REJECTED
    return Stance.APPROVED if claim.precedes(frames.LINE_APPROVED) else Stance.NAMED
