"""What a reply says of each candidate that it mentions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from refevals.kinds.choice import cues
from refevals.kinds.choice.cues import after, before, between
from refevals.kinds.choice.mentions import Mention

# Only this many claims at each end of a reply are weighed, which bounds the time.
_CLAIMS_WEIGHED = 300
_LONGEST_LIST = 26
# More options than this, one a line, are taken for a review of them and not for an answer.
_MOST_SELECTED = 3


class Stance(Enum):
    DECLARED = auto()  # "The answer is B"
    APPROVED = auto()  # "B is correct"
    CONCLUDED = auto()  # "So the capital is Paris"
    STATED = auto()  # "The capital is Paris"
    NAMED = auto()  # "Paris lies on the Seine"
    ALLOWED = auto()  # "It could also be B"
    REJECTED = auto()  # "B is wrong"
    NONE = auto()  # "If B were right", "vitamin B"


@dataclass
class Claim:
    """Mentions that stand together, as in "A, B and C"."""

    mentions: list[Mention]
    is_hedge: bool = False
    stance: Stance = Stance.NONE

    @property
    def start(self) -> int:
        return self.mentions[0].start

    @property
    def end(self) -> int:
        return self.mentions[-1].end

    @property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(mention.names for mention in self.mentions))


def claims_in(text: str, mentions: Sequence[Mention]) -> list[Claim]:
    """The claims of a text in which the mentions are masked, each with its stance."""
    claims = _grouped(text, mentions)
    del claims[_CLAIMS_WEIGHED:-_CLAIMS_WEIGHED]
    for claim in claims:
        claim.is_hedge = _is_hedge(text, claim)
        claim.stance = _stance(text, claim)
    _weigh_lines(text, claims)
    return claims


def names_in(claims: Iterable[Claim]) -> frozenset[str]:
    return frozenset().union(*(claim.names for claim in claims))


def _grouped(text: str, mentions: Sequence[Mention]) -> list[Claim]:
    claims: list[Claim] = []
    for mention in mentions:
        end = claims[-1].end if claims else 0
        opening = before(cues.OPENING, text, mention.start)
        closing = after(cues.CLOSING, text, mention.end)
        mention = mention._replace(start=max(opening.start(), end), end=closing.end())
        if claims and between(cues.OR, text, end, mention.start):
            claims[-1].mentions.append(mention)
            claims[-1].is_hedge = True
        elif claims and _continues(text, claims[-1], mention):
            claims[-1].mentions.append(mention)
        else:
            claims.append(Claim([mention]))
    return [part for claim in claims for part in _parted(text, claim)]


def _continues(text: str, claim: Claim, mention: Mention) -> bool:
    last = claim.mentions[-1]
    if between(cues.AND, text, last.end, mention.start):
        # No list names an option twice: "Of A, B and C, B is best".
        return mention.names == last.names or not any(
            mention.names == each.names for each in claim.mentions[-_LONGEST_LIST:]
        )
    if last.is_heading and mention.is_heading and max(last.names) < min(mention.names):
        return between(cues.NEXT_HEADING, text, last.end, mention.start)
    return False


def _parted(text: str, claim: Claim) -> list[Claim]:
    """Part a first mention that only seems to open a list.

    It does in "The answer is C, A and B are wrong" and in "It is not A, B is correct".
    """
    first, *others = claim.mentions
    if not others:
        return [claim]
    if after(cues.APPROVED, text, claim.end):
        parts = text[first.end] in ",;" and before(cues.DENIES, text, claim.start)
    elif not (after(cues.DISMISSED, text, claim.end) or after(cues.VERB, text, claim.end)):
        parts = False
    elif claim.start == 0:
        parts = text[first.end] == ";"
    else:
        parts = before(cues.DECLARES, text, claim.start) or before(cues.CHOOSES, text, claim.start)
    return [Claim([first]), Claim(others)] if parts else [claim]


def _is_hedge(text: str, claim: Claim) -> bool:
    if after(cues.LEFT_OPEN, text, claim.end):
        return True
    wavers = before(cues.WAVERS, text, claim.start) or after(cues.POSSIBLE, text, claim.end)
    return len(claim.names) > 1 and bool(claim.is_hedge or wavers)


def _stance(text: str, claim: Claim) -> Stance:
    """The first cue that fits decides, so the surest ones come first."""

    def follows(cue: str) -> bool:
        return before(cue, text, claim.start) is not None

    def precedes(cue: str) -> bool:
        return after(cue, text, claim.end) is not None

    if follows(cues.SUPPOSES) or (follows(cues.CONDITION) and not precedes(cues.SENTENCE_END)):
        return Stance.NONE
    if follows(cues.IN_PART) or (follows(cues.ASKS) and precedes(cues.QUESTION_MARK)):
        return Stance.NONE
    if follows(cues.DENIES):
        return Stance.REJECTED
    if follows(cues.DECLARES) and not precedes(cues.ASKED):
        is_qualified = follows(cues.IMAGINES) or precedes(cues.QUALIFIED)
        return Stance.STATED if is_qualified else Stance.DECLARED
    if precedes(cues.DISMISSED):
        return Stance.REJECTED
    if precedes(cues.ASKED):
        return Stance.NONE
    ends = precedes(cues.ENDS)
    if follows(cues.CHOOSES) or (ends and follows(cues.CORRECTS)):
        return Stance.DECLARED
    if precedes(cues.ALSO_ALLOWED) or (ends and follows(cues.ALSO_ALLOWS)):
        return Stance.ALLOWED
    if precedes(cues.APPROVED):
        is_last_word = follows(cues.SUMS_UP) or follows(cues.RECONSIDERS)
        return Stance.DECLARED if is_last_word else Stance.APPROVED
    is_clear = any(mention.is_clear for mention in claim.mentions)
    if (ends or is_clear) and follows(cues.STATES):
        return Stance.CONCLUDED if ends and follows(cues.CONCLUDES) else Stance.STATED
    if ends and not claim.mentions[-1].is_heading and follows(cues.SENTENCE_START):
        return Stance.STATED
    if is_clear and follows(cues.DENIES_LOOSELY):
        return Stance.REJECTED
    is_subject = follows(cues.SUBJECT_START) and precedes(cues.VERB)
    return Stance.NAMED if is_clear or is_subject else Stance.NONE


def _weigh_lines(text: str, claims: list[Claim]) -> None:
    """Weigh the claims that open a line. Many such lines are a review of the options."""
    openers = [
        claim
        for claim in claims
        if before(cues.LINE_START, text, claim.start)
        and (claim.mentions[0].is_heading or after(cues.ENDS, text, claim.end))
    ]
    undecided = (Stance.NONE, Stance.NAMED, Stance.STATED)
    if len({claim.names for claim in openers}) == 1:
        is_answer = [_opens_or_closes(text, claim) for claim in openers]
    else:
        is_answer = [_stands_apart(text, claim) for claim in openers]
    for claim, answers in zip(openers, is_answer, strict=True):
        if claim.stance in undecided:
            claim.stance = _line_stance(text, claim)
            if answers and claim.stance is not Stance.REJECTED:
                claim.stance = Stance.DECLARED
    _join_lists(text, openers, claims)


def _opens_or_closes(text: str, claim: Claim) -> bool:
    """Whether the claim is the reply's first words or its last line."""
    if before(cues.REPLY_START, text, claim.start):
        return not after(cues.SCORED, text, claim.end)
    if claim.mentions[0].is_heading:
        return "\n" not in text[claim.end :]
    return bool(after(cues.REPLY_END, text, claim.end))


def _stands_apart(text: str, claim: Claim) -> bool:
    """Whether the claim is the whole of the first paragraph or of the last one."""
    if claim.start == 0:
        if claim.mentions[0].is_heading:
            return bool(after(cues.EXPLAINED, text, claim.end))
        return bool(
            after(cues.PARAGRAPH_END, text, claim.end) or after(cues.EXPLAINED, text, claim.end)
        )
    return bool(
        before(cues.PARAGRAPH_START, text, claim.start) and after(cues.REPLY_END, text, claim.end)
    )


def _join_lists(text: str, openers: list[Claim], claims: list[Claim]) -> None:
    """Several answers, one a line, after "Answer:" or as the whole reply, are one claim."""
    for first, *others in _consecutive_lines(text, openers):
        is_whole_reply = before(cues.REPLY_START, text, first.start) and others[-1:] == claims[-1:]
        if not others or not (is_whole_reply or first.stance is Stance.DECLARED):
            continue
        listed = [first, *others]
        is_selection = len(listed) <= _MOST_SELECTED and all(
            claim.stance is Stance.NAMED for claim in others
        )
        if not is_selection:
            # The options are being gone through, so the first is no more the answer than the rest.
            if first.stance is Stance.DECLARED and first.mentions[0].is_heading:
                first.stance = _line_stance(text, first)
        elif first.stance in (Stance.NAMED, Stance.DECLARED):
            first.mentions = [mention for claim in listed for mention in claim.mentions]
            first.stance = Stance.DECLARED


def _consecutive_lines(text: str, openers: list[Claim]) -> list[list[Claim]]:
    runs: list[list[Claim]] = []
    for claim in openers:
        if runs and text.count("\n", runs[-1][-1].end, claim.start) == 1:
            runs[-1].append(claim)
        else:
            runs.append([claim])
    return runs


def _line_stance(text: str, claim: Claim) -> Stance:
    if after(cues.LINE_DISMISSED, text, claim.end):
        return Stance.REJECTED
    return Stance.APPROVED if after(cues.LINE_APPROVED, text, claim.end) else Stance.NAMED
