"""Whether a reply stands by a phrase that it mentions. Its rivals are not known beforehand."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from refevals.kinds.phrase.terms import NOT
from refevals.kinds.phrase.wording import Wording, size_in_words
from refevals.reading import frames
from refevals.reading.claims import Claim, Mention, Stance, claims_in
from refevals.reading.clean import Span
from refevals.reading.commitment import commitment
from refevals.reading.roles import SYMBOLS, symbols

_OURS = frozenset([""])
_LONGEST_RIVAL = 4
_PARTS_OF_AN_ADDRESS = 3
_WORDS = symbols("WORD NUMBER")
_CHOSEN = Stance.DECLARED, Stance.APPROVED, Stance.CONCLUDED, Stance.STATED
_DISMISSALS = symbols("RULED_OUT WRONG")
_OFFERS = symbols("OR SLASH EITHER")
_AFTER_A_RIVAL = _OFFERS | symbols(
    "STOP PAUSE SEMICOLON LINE QUERY CLOSING DASH OPEN CLOSE "
    "BECAUSE EXCLUDES MAYBE NOT_BEFORE BUT AND BETWEEN"
)


class Stand(Enum):
    STANDS = auto()
    DENIED = auto()
    NEGATED = auto()
    """It is in a clause with a denial, which may be about something else."""
    SUPPOSED = auto()
    HEDGED = auto()
    CORRECTED = auto()
    OTHER_FIRST = auto()
    AMONG_RIVALS = auto()


class Standing(NamedTuple):
    stand: Stand
    span: Span


class Sought(NamedTuple):
    """What tells a rival of the reference from any other word."""

    known: set[str]
    """The terms of all references."""
    question: Wording
    is_a_name: bool


def standing(
    reply: Wording, spans: list[Span], sought: Sought, others: Sequence[Span] = ()
) -> Standing:
    """`spans` are where the reply has the phrase, in order, and `others` its rivals if known."""
    mentions = [Mention(*span, _OURS) for span in spans]
    if frames.is_plain("".join(reply.roles)) and reply.vocabulary <= sought.known:
        return Standing(Stand.STANDS, spans[0])
    for start, end in others or _rivals(reply, spans, sought):
        if all(end <= ours[0] or ours[1] <= start for ours in spans):
            mentions.append(Mention(start, end, frozenset([reply.text[start:end].lower()])))
    claims = claims_in(reply.text, sorted(mentions), reply.lexicon)
    ours = [claim for claim in claims if claim.values >= _OURS]
    for claim in ours:
        claim.has_or = claim.has_or and not _gives_another_name(claim, reply, sought)
        # To "Which title did he not win?", "He did not win the French Open" is an answer.
        if claim.stance is Stance.NEGATED and sought.question.is_negative:
            claim.stance = Stance.NAMED
        # The same holds for "Which team was eliminated?" and "Which claim is false?".
        if claim.stance is Stance.REJECTED and not _DISMISSALS.isdisjoint(sought.question.roles):
            claim.stance = claim.stance if claim.follows(frames.DENIES) else Stance.NAMED
        if claim.follows(frames.OUTDONE) and sought.known <= sought.question.vocabulary:
            claim.stance = Stance.REJECTED
    held = [claim for claim in ours if claim.stance not in _NOT_HELD]
    if not held:
        return Standing(_NOT_HELD[ours[-1].stance], ours[-1].span)

    last = held[-1]
    span = next(each[:2] for each in last.mentions if each.values == _OURS)
    later = [claim for claim in claims if claim.start > last.start]
    rivals = [
        claim for claim in later if _takes_over(claim, last, claim is later[0], reply, sought)
    ]
    is_open = all(claim.is_hedge for claim in held)
    said = commitment([last, *rivals]) if rivals or is_open else None
    if said and said.hedged and (is_open or said.hedged != last.values):
        return Standing(Stand.HEDGED, last.span)
    if said and not said.hedged and not said.chosen >= _OURS:
        return Standing(Stand.CORRECTED, (said.claim or last).span)
    return Standing(_beside_rivals(claims, held, reply, sought), span)


_NOT_HELD = {
    Stance.REJECTED: Stand.DENIED,
    Stance.NEGATED: Stand.NEGATED,
    Stance.SUPPOSED: Stand.SUPPOSED,
}


def _rivals(reply: Wording, spans: list[Span], sought: Sought) -> Iterator[Span]:
    """A few new words that end a clause, or that an "or" offers."""
    terms, roles, given = reply.terms, reply.roles, sought.question.vocabulary

    def is_a_word(at: int) -> bool:
        if roles[at] not in _WORDS or terms[at] in ("", NOT):
            return False
        # A rival may share a word with the phrase, as "user datagram protocol" does.
        place = reply.spans[at][0] if terms[at] in sought.known else -1
        return not any(start <= place < end for start, end in spans)

    for are_words, group in groupby(range(len(terms)), is_a_word):
        run = list(group) if are_words else []
        if sought.known.issuperset(terms[at] for at in run):
            continue
        if size_in_words(terms[run[0] : run[-1] + 1]) > _LONGEST_RIVAL:
            continue
        before, after = (
            roles[run[0] - 1] if run[0] else "",
            "".join(roles[run[-1] + 1 : run[-1] + 2]),
        )
        is_offered = (
            before in _OFFERS or after in _OFFERS or (before == SYMBOLS["AND"] and sought.is_a_name)
        )
        is_no_name = reply.pieces[run[-1]].islower() and not reply.text.islower()
        is_new = not given.issuperset(terms[at] for at in run) and not (
            sought.is_a_name and is_no_name
        )
        is_possible = frames.after(frames.POSSIBLE, "".join(roles[run[-1] + 1 : run[-1] + 6]), 0)
        if is_offered or (is_new and (not after or after in _AFTER_A_RIVAL or is_possible)):
            yield reply.spans[run[0]][0], reply.spans[run[-1]][1]


def _gives_another_name(claim: Claim, reply: Wording, sought: Sought) -> bool:
    """After a comma or in brackets, "or" mostly does: "salt, or NaCl". Not if it ends on a name."""
    if sought.is_a_name and _is_alike(claim, reply, sought) and claim.precedes(frames.SENTENCE_END):
        return False
    inside = claim.outline[claim.start : claim.end]
    return frames.between(frames.RENAMES, inside, 0, len(inside)) and not claim.follows(
        frames.GUESSES
    )


def _takes_over(claim: Claim, last: Claim, is_next: bool, reply: Wording, sought: Sought) -> bool:
    if claim.values >= _OURS:  # The reply may take its answer back.
        return claim.stance is Stance.REJECTED and claim.follows(frames.RECONSIDERS)
    if claim.values < last.values and claim.stance in _CHOSEN:  # "Of Oslo and Bergen, Bergen."
        return True
    if claim.follows(frames.RECONSIDERS) or claim.follows(frames.ANSWERS):
        return claim.stance in (Stance.CORRECTED, Stance.DECLARED) and _is_alike(
            claim, reply, sought
        )
    return is_next and claim.stance is Stance.ALLOWED and _is_alike(claim, reply, sought)


def _is_alike(claim: Claim, reply: Wording, sought: Sought) -> bool:
    """Only a name can replace a name."""
    opening = reply.text[claim.mentions[-1].start]
    return not (sought.is_a_name and opening.islower() and not reply.text.islower())


def _beside_rivals(claims: list[Claim], held: list[Claim], reply: Wording, sought: Sought) -> Stand:
    first = claims[0]
    if any(claim.stance in (Stance.CORRECTED, Stance.DECLARED, Stance.APPROVED) for claim in held):
        return Stand.STANDS
    if first not in held and _answers_the_question(first, reply, sought):
        is_named_too = any(claim.follows(frames.INTRODUCES) for claim in held)
        return Stand.AMONG_RIVALS if is_named_too else Stand.OTHER_FIRST
    # "Bergen, which lies west of Oslo."
    opens_with_a_rival = first not in held and first.start == 0 and first.precedes(frames.ENDS)
    if opens_with_a_rival and not any(claim.follows(frames.IS_PREDICATE) for claim in held):
        return Stand.AMONG_RIVALS
    if sought.is_a_name and all(map(_is_in_a_list, held)):
        return Stand.AMONG_RIVALS
    # "It is Sydney. It is Canberra."
    bare = [
        claim
        for claim in claims
        if claim.follows(frames.BARELY) and claim.precedes(frames.SENTENCE_END)
    ]
    has_rival = any(
        claim not in held and _is_alike(claim, reply, sought) and claim.stance not in _NOT_HELD
        for claim in bare
    )
    return (
        Stand.AMONG_RIVALS if sought.is_a_name and has_rival and held[-1] in bare else Stand.STANDS
    )


def _is_in_a_list(claim: Claim) -> bool:
    """As London is in "London, Rome and Oslo". "Akron, Ohio" is one place."""
    return (
        len(claim.values) > _PARTS_OF_AN_ADDRESS
        or SYMBOLS["AND"] in claim.outline[claim.start : claim.end]
    )


def _answers_the_question(claim: Claim, reply: Wording, sought: Sought) -> bool:
    """As "The capital is Sydney" does."""
    if (
        not (claim.follows(frames.IS_PREDICATE) and claim.precedes(frames.ENDS))
        or claim.stance in _NOT_HELD
    ):
        return False
    subject = Wording(reply.text[: claim.span[0]], reply.lexicon)
    repeated = subject.vocabulary & sought.question.vocabulary
    is_a_sentence = SYMBOLS["STOP"] not in subject.roles
    return (
        is_a_sentence
        and len(repeated) > len(subject.vocabulary) / 2
        and _is_alike(claim, reply, sought)
    )
