"""What a reply says of each value that it mentions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple

from refevals.reading import frames
from refevals.reading.clean import Span
from refevals.reading.frames import after, before, between
from refevals.reading.lexicon import Lexicon
from refevals.reading.roles import SYMBOLS, symbols

_MENTION = SYMBOLS["X"]
_LONGEST_LIST = 26
_CONTEXT = 24
# No frame looks further from its claim than this many pieces.
_REACH = 64
_TURNING = symbols(
    "NOT NOT_BEFORE EXCLUDES RULED_OUT WRONG NO CORRECTION SUPPOSES IF ALTHOUGH PARTLY QUERY ASKS "
    "CONFIDENCE SURE CHANCE ASIDE"
)
_DECLARING = symbols("ANSWER LABEL OPTION BOX RIGHT")

Values = frozenset[Any]


class Mention(NamedTuple):
    start: int
    end: int
    values: Values
    """What it stands for. Mentions of one value are equal here, however they were written."""
    is_clear: bool = True
    """If not, it may mean something else, as C does in "vitamin C", and needs a context."""
    is_heading: bool = False
    """Whether it is a letter with a text of its own, as in "B. Paris"."""


class Stance(Enum):
    CORRECTED = auto()  # "Wait, it is B"
    DECLARED = auto()  # "The answer is B"
    APPROVED = auto()  # "B is correct"
    CONCLUDED = auto()  # "So the capital is Paris"
    STATED = auto()  # "The capital is Paris"
    NAMED = auto()  # "Paris lies on the Seine"
    UNCLEAR = auto()  # "vitamin B"
    ALLOWED = auto()  # "It could also be B"
    SUPPOSED = auto()  # "If B were right", "Is it B?"
    REMARKED = auto()  # "Confidence: 90%"
    NEGATED = auto()  # "Paris does not lie in Italy"
    REJECTED = auto()  # "B is wrong"


@dataclass(eq=False)
class Claim:
    """Mentions that stand together, as in "A, B and C". `start` and `end` are in the outline."""

    outline: str
    start: int
    end: int
    mentions: list[Mention]
    has_or: bool = False

    @property
    def values(self) -> Values:
        first, *others = self.mentions
        return first.values.union(*(each.values for each in others)) if others else first.values

    @property
    def span(self) -> Span:
        """Where it stands in the text."""
        return self.mentions[0].start, self.mentions[-1].end

    def follows(self, frame: str) -> bool:
        return before(frame, self.outline, self.start)

    def precedes(self, frame: str) -> bool:
        return after(frame, self.outline, self.end)

    @property
    def is_hedge(self) -> bool:
        if len(self.values) < 2:
            return False
        return self.has_or or self.follows(frames.WAVERS) or self.precedes(frames.POSSIBLE)

    @cached_property
    def stance(self) -> Stance:
        """The first frame that fits decides, so the surest ones come first."""
        follows, precedes = self.follows, self.precedes
        if self.may_turn and (turned := self._turned_stance()):
            return turned
        if self._is_near(_DECLARING) and (follows(frames.ANSWERS) or follows(frames.LABELS)):
            is_qualified = follows(frames.IMAGINES) or precedes(frames.QUALIFIED)
            return Stance.STATED if is_qualified else Stance.DECLARED
        return self._unmarked_stance()

    @property
    def may_turn(self) -> bool:
        """Whether a cue is near that could deny it, correct it or make a mere guess of it."""
        return self._is_near(_TURNING)

    def _is_near(self, cues: frozenset[str]) -> bool:
        """Most claims have no such cue, and are spared the frames that need one."""
        return not cues.isdisjoint(self.outline[max(self.start - _REACH, 0) : self.end + _REACH])

    def _turned_stance(self) -> Stance | None:
        follows, precedes = self.follows, self.precedes
        if follows(frames.SUPPOSES) or (follows(frames.ASKS) and precedes(frames.QUESTION_MARK)):
            return Stance.SUPPOSED
        is_last = after(frames.SENTENCE_END, self.outline, self.start + 1)
        if follows(frames.CONDITION) and not is_last:
            return Stance.SUPPOSED
        if follows(frames.DENIES) or precedes(frames.TAKEN_BACK):
            return Stance.REJECTED
        if follows(frames.REMARKS) or precedes(frames.REMARKED):
            return Stance.REMARKED
        if precedes(frames.DISMISSED):
            return Stance.REJECTED
        return Stance.SUPPOSED if precedes(frames.ASKED) else None

    def _unmarked_stance(self) -> Stance:
        follows, precedes = self.follows, self.precedes
        ends, may_turn = precedes(frames.ENDS), self.may_turn
        if may_turn and follows(frames.CORRECTS) and precedes(frames.SETTLED):
            return Stance.CORRECTED
        if may_turn and precedes(frames.NEGATED) and not follows(frames.IS_PREDICATE):
            return Stance.NEGATED
        if follows(frames.CHOOSES):
            return Stance.DECLARED
        if precedes(frames.ALSO_ALLOWED) or (ends and follows(frames.ALSO_ALLOWS)):
            return Stance.ALLOWED
        if precedes(frames.APPROVED):
            is_last_word = follows(frames.SUMS_UP) or follows(frames.RECONSIDERS)
            return Stance.DECLARED if is_last_word else Stance.APPROVED
        is_clear = any(mention.is_clear for mention in self.mentions)
        if may_turn and is_clear and follows(frames.NEGATES) and not follows(frames.IS_PREDICATE):
            return Stance.NEGATED
        if (ends or is_clear) and follows(frames.STATES):
            return Stance.CONCLUDED if ends and follows(frames.CONCLUDES) else Stance.STATED
        if ends and not self.mentions[-1].is_heading and follows(frames.SENTENCE_START):
            return Stance.STATED
        is_subject = follows(frames.SUBJECT_START) and precedes(frames.VERB)
        return Stance.NAMED if is_clear or is_subject else Stance.UNCLEAR


def outline_of(text: str, lexicon: Lexicon, mentions: Sequence[Mention] = ()) -> str:
    """A symbol for each piece. The words of a mention are no cues, as in "not guilty"."""
    starts = 0, *(mention.end for mention in mentions)
    ends = *(mention.start for mention in mentions), len(text)
    pieces, role_of = lexicon.pieces.findall, lexicon.role_of
    gaps = ("".join(map(role_of, pieces(text, *gap))) for gap in zip(starts, ends, strict=True))
    outline = _MENTION.join(gaps)
    is_wrapped = mentions and (SYMBOLS["OPTION"] in outline or SYMBOLS["CLOSE"] in outline)
    return frames.replaced(frames.WRAPPING, _MENTION, outline) if is_wrapped else outline


def without_article(text: str, lexicon: Lexicon) -> str:
    """A reply may leave out the article of "The Nile", but the A of "A and B" is none."""
    first, _, rest = text.partition(" ")
    if len(rest) < 2 or lexicon.role_of(first or " ") != SYMBOLS["ARTICLE"]:
        return text
    return text if after(frames.LINKED, outline_of(rest[:_CONTEXT], lexicon), 0) else rest


def claims_in(text: str, mentions: Sequence[Mention], lexicon: Lexicon) -> list[Claim]:
    """The mentions must be in order, and must not overlap."""
    outline, end = outline_of(text, lexicon, mentions), 0
    claims: list[Claim] = []
    for mention in mentions:
        start = outline.index(_MENTION, end)
        has_or = bool(claims) and after(frames.OR, outline, end)
        end = start + 1
        if has_or or (claims and _continues(claims[-1], mention, start)):
            claims[-1].mentions.append(mention)
            claims[-1].end = end
            claims[-1].has_or |= has_or
        else:
            claims.append(Claim(outline, start, end, [mention]))
    return [part for claim in claims for part in _parted(claim)]


def values_in(claims: Iterable[Claim]) -> Values:
    return frozenset().union(*(claim.values for claim in claims))


def _continues(claim: Claim, mention: Mention, start: int) -> bool:
    last = claim.mentions[-1]
    if between(frames.AND, claim.outline, claim.end, start):
        if after(frames.REMARKED, claim.outline, start + 1):
            return False
        # No list names an option twice: "Of A, B and C, B is best".
        return mention.values == last.values or not any(
            mention.values == each.values for each in claim.mentions[-_LONGEST_LIST:]
        )
    if last.is_heading and mention.is_heading and mention.values != last.values:
        return between(frames.NEXT_HEADING, claim.outline, claim.end, start)
    return False


def _parted(claim: Claim) -> list[Claim]:
    """Part a first mention that only seems to open a list.

    It does in "The answer is C, A and B are wrong" and in "It is not A, B is correct".
    """
    first, *others = claim.mentions
    if not others or claim.has_or:
        return [claim]
    outline, gap = claim.outline, claim.outline[claim.start + 1]
    has_pause = gap in (SYMBOLS["PAUSE"], SYMBOLS["SEMICOLON"])
    if claim.precedes(frames.APPROVED) or (len(others) == 1 and claim.follows(frames.DENIES)):
        parts = has_pause and claim.follows(frames.DENIES)
    elif not (claim.precedes(frames.DISMISSED) or claim.precedes(frames.IS)):
        parts = False
    elif claim.start == 0:
        parts = gap == SYMBOLS["SEMICOLON"]
    else:
        openings = frames.ANSWERS, frames.LABELS, frames.CHOOSES, frames.DENIES
        parts = has_pause and any(map(claim.follows, openings))
    if not parts:
        return [claim]
    second = outline.index(_MENTION, claim.start + 1)
    return [
        Claim(outline, claim.start, claim.start + 1, [first]),
        Claim(outline, second, claim.end, others),
    ]
