"""Deciding which of the candidates that a reply names it commits to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from refevals.text import cues
from refevals.text.cues import after, before, between
from refevals.text.markers import marked_answer
from refevals.text.mentions import Mention

# Only this many claims at each end of a reply are weighed, which bounds the time.
_CLAIMS_WEIGHED = 300


class Commitment(NamedTuple):
    chosen: frozenset[str] = frozenset()
    """Empty if the reply names nothing, or hedges."""
    hedged: frozenset[str] = frozenset()
    """What the reply leaves open, if it hedges."""
    rejected: frozenset[str] = frozenset()


class _Stance(Enum):
    DECLARED = auto()  # "The answer is B"
    APPROVED = auto()  # "B is correct"
    CONCLUDED = auto()  # "So the capital is Paris"
    STATED = auto()  # "The capital is Paris"
    NAMED = auto()  # "Paris lies on the Seine"
    ALLOWED = auto()  # "It could also be B"
    REJECTED = auto()  # "B is wrong"
    NONE = auto()  # "If B were right", "vitamin B"


@dataclass
class _Claim:
    """Mentions that stand together, as in "A, B and C"."""

    mentions: list[Mention]
    is_hedge: bool = False
    stance: _Stance = _Stance.NONE

    @property
    def start(self) -> int:
        return self.mentions[0].start

    @property
    def end(self) -> int:
        return self.mentions[-1].end

    @property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(mention.names for mention in self.mentions))


def commitment(text: str, mentions: Sequence[Mention]) -> Commitment:
    """What plain text commits to, given its mentions in order and without overlaps."""
    text = _masked(text, mentions)
    claims = _claims(text, mentions)
    del claims[_CLAIMS_WEIGHED:-_CLAIMS_WEIGHED]
    for claim in claims:
        claim.stance = _stance(text, claim)
    _weigh_lines(text, claims)
    rejected = _names(_with(_Stance.REJECTED, claims))
    decisive = _decisive(text, claims, rejected)
    if not decisive:
        return Commitment(hedged=_names(_with(_Stance.ALLOWED, claims)), rejected=rejected)

    names = _names(decisive)
    later = [claim for claim in claims if claim.start > decisive[-1].start]
    for claim in _with(_Stance.REJECTED, later):
        if claim.names >= names and before(cues.RECONSIDERS, text, claim.start):
            return Commitment(rejected=rejected)
    is_firm = decisive[0].stance in (_Stance.DECLARED, _Stance.APPROVED)
    # The reply may go on to an answer that is none of the candidates.
    marked = marked_answer(text[decisive[-1].end :])
    if marked and cues.MASK not in marked and (not is_firm or after(cues.REFUSAL, marked, 0)):
        return Commitment(rejected=rejected)
    others = _names(_with(_Stance.ALLOWED, later if is_firm else claims)) - names - rejected
    disagree = not is_firm and any(claim.names != names for claim in decisive)
    if others or disagree or any(claim.is_hedge for claim in decisive):
        return Commitment(hedged=names | others, rejected=rejected)
    return Commitment(names, rejected=rejected)


def _masked(text: str, mentions: Sequence[Mention]) -> str:
    characters = list(text)
    for start, end, *_ in mentions:
        characters[start:end] = cues.MASK * (end - start)
    return "".join(characters)


def _claims(text: str, mentions: Sequence[Mention]) -> list[_Claim]:
    claims: list[_Claim] = []
    for mention in mentions:
        end = claims[-1].end if claims else 0
        opening = before(cues.OPENING, text, mention.start)
        closing = after(cues.CLOSING, text, mention.end)
        mention = mention._replace(start=max(opening.start(), end), end=closing.end())
        if claims and between(cues.OR, text, end, mention.start):
            claims[-1].mentions.append(mention)
            claims[-1].is_hedge = True
        elif claims and _continues(text, claims[-1].mentions[-1], mention):
            claims[-1].mentions.append(mention)
        else:
            claims.append(_Claim([mention]))
    return [part for claim in claims for part in _parted(text, claim)]


def _continues(text: str, last: Mention, mention: Mention) -> bool:
    if between(cues.AND, text, last.end, mention.start):
        return True
    if last.is_heading and mention.is_heading and max(last.names) < min(mention.names):
        return between(cues.NEXT_HEADING, text, last.end, mention.start)
    return False


def _parted(text: str, claim: _Claim) -> list[_Claim]:
    """In "The answer is C, A and B are wrong", the first mention is a claim of its own."""
    first, *others = claim.mentions
    if (
        others
        and after(cues.DISMISSED, text, claim.end)
        and any(before(cue, text, claim.start) for cue in (cues.DECLARES, cues.CHOOSES, "^"))
        and (claim.start > 0 or text[first.end] == ";")
    ):
        return [_Claim([first]), _Claim(others)]
    return [claim]


def _stance(text: str, claim: _Claim) -> _Stance:
    def follows(cue: str) -> bool:
        return before(cue, text, claim.start) is not None

    def precedes(cue: str) -> bool:
        return after(cue, text, claim.end) is not None

    wavers = len(claim.names) > 1 and (claim.is_hedge or follows(cues.WAVERS))
    claim.is_hedge = wavers or precedes(cues.LEFT_OPEN)
    if follows(cues.SUPPOSES):
        return _Stance.NONE
    if follows(cues.DENIES):
        return _Stance.REJECTED
    if follows(cues.DECLARES) and not precedes(cues.ASKED):
        return _Stance.STATED if follows(cues.IMAGINES) else _Stance.DECLARED
    if precedes(cues.DISMISSED):
        return _Stance.REJECTED
    if precedes(cues.ASKED):
        return _Stance.NONE
    ends = precedes(cues.ENDS)
    if follows(cues.CHOOSES) or (ends and follows(cues.CORRECTS)):
        return _Stance.DECLARED
    if precedes(cues.ALSO_ALLOWED) or (ends and follows(cues.ALSO_ALLOWS)):
        return _Stance.ALLOWED
    if precedes(cues.APPROVED):
        is_last_word = follows(cues.SUMS_UP) or follows(cues.RECONSIDERS)
        return _Stance.DECLARED if is_last_word else _Stance.APPROVED
    is_clear = any(mention.is_clear for mention in claim.mentions)
    if (ends or is_clear) and follows(cues.STATES):
        return _Stance.CONCLUDED if ends and follows(cues.CONCLUDES) else _Stance.STATED
    if ends and not claim.mentions[-1].is_heading and follows(cues.SENTENCE_START):
        return _Stance.STATED
    return _Stance.NAMED if is_clear else _Stance.NONE


def _weigh_lines(text: str, claims: list[_Claim]) -> None:
    """Weigh the claims that open a line. Many such lines are a review of the options."""
    openers = [
        claim
        for claim in claims
        if before(cues.LINE_START, text, claim.start)
        and (claim.mentions[0].is_heading or after(cues.ENDS, text, claim.end))
    ]
    undecided = (_Stance.NONE, _Stance.NAMED, _Stance.STATED)
    if len({claim.names for claim in openers}) == 1:
        is_answer = [_opens_or_closes(text, claim) for claim in openers]
    else:
        is_answer = [_stands_apart(text, claim) for claim in openers]
    for claim, answers in zip(openers, is_answer, strict=True):
        if claim.stance in undecided:
            claim.stance = _line_stance(text, claim)
            if answers and claim.stance is not _Stance.REJECTED:
                claim.stance = _Stance.DECLARED
    _join_lists(text, openers, claims)


def _opens_or_closes(text: str, claim: _Claim) -> bool:
    """Whether the claim is the reply's first words or its last line."""
    if before(cues.REPLY_START, text, claim.start):
        return not after(cues.SCORED, text, claim.end)
    if claim.mentions[0].is_heading:
        return "\n" not in text[claim.end :]
    return bool(after(cues.REPLY_END, text, claim.end))


def _stands_apart(text: str, claim: _Claim) -> bool:
    """Whether the claim is the whole of the first paragraph or of the last one."""
    if claim.start == 0:
        if claim.mentions[0].is_heading:
            return bool(after(cues.EXPLAINED, text, claim.end))
        return bool(
            after(cues.PARAGRAPH_END, text, claim.end) or after(cues.EXPLAINED, text, claim.end)
        )
    return bool(before(r"\n ?\n", text, claim.start) and after(cues.REPLY_END, text, claim.end))


def _join_lists(text: str, openers: list[_Claim], claims: list[_Claim]) -> None:
    """Several answers, one a line, after "Answer:" or as the whole reply, are one claim."""
    for first, *others in _consecutive_lines(text, openers):
        is_whole_reply = before(cues.REPLY_START, text, first.start) and others[-1:] == claims[-1:]
        if not others or not (is_whole_reply or first.stance is _Stance.DECLARED):
            continue
        listed = [first, *others]
        is_selection = len(listed) <= 3 and all(claim.stance is _Stance.NAMED for claim in others)
        if not is_selection:
            # The options are being gone through, so the first is no more the answer than the rest.
            if first.stance is _Stance.DECLARED and first.mentions[0].is_heading:
                first.stance = _line_stance(text, first)
        elif first.stance in (_Stance.NAMED, _Stance.DECLARED):
            first.mentions = [mention for claim in listed for mention in claim.mentions]
            first.stance = _Stance.DECLARED


def _consecutive_lines(text: str, openers: list[_Claim]) -> list[list[_Claim]]:
    runs: list[list[_Claim]] = []
    for claim in openers:
        if runs and text.count("\n", runs[-1][-1].end, claim.start) == 1:
            runs[-1].append(claim)
        else:
            runs.append([claim])
    return runs


def _line_stance(text: str, claim: _Claim) -> _Stance:
    if after(cues.LINE_DISMISSED, text, claim.end):
        return _Stance.REJECTED
    return _Stance.APPROVED if after(cues.LINE_APPROVED, text, claim.end) else _Stance.NAMED


def _decisive(text: str, claims: list[_Claim], rejected: frozenset[str]) -> list[_Claim]:
    """The claims that settle it: those of the firmest kind that the reply has."""
    approved = _with(_Stance.APPROVED, claims)
    if declared := _with(_Stance.DECLARED, claims):
        last = declared[-1]
        since = [claim for claim in approved if claim.start > last.start]
        # One other option that is called correct is a change of mind. Several are an explanation,
        # as when the question asks which statement is false.
        changed = len(_names(since)) == 1 and not _names(since) <= last.names
        return since if changed else [last]
    if approved:
        return approved
    standing = [claim for claim in claims if not claim.names <= rejected]
    return (
        _with(_Stance.CONCLUDED, standing)[-1:]
        or _with(_Stance.STATED, standing)
        or _with(_Stance.NAMED, standing)
    )


def _with(stance: _Stance, claims: Iterable[_Claim]) -> list[_Claim]:
    return [claim for claim in claims if claim.stance is stance]


def _names(claims: Iterable[_Claim]) -> frozenset[str]:
    return frozenset().union(*(claim.names for claim in claims))
