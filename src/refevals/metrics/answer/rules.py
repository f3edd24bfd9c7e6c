"""The rules by which a row can be decided, and what each finds."""

from enum import Enum
from typing import NamedTuple

from refevals.reading.clean import Span

# Where the fit starts from. Only an exact rule starts out sure: any other has to earn that.
_EXACTLY_RIGHT, _LIKELY, _UNLIKELY, _EXACTLY_WRONG = 0.98, 0.7, 0.25, 0.02


class Rule(Enum):
    """What `explain=True` says, and the chance of a right answer that the fit starts from.

    The weights file names the rules in lower case.
    """

    SAME_TEXT = "The texts are the same", _EXACTLY_RIGHT
    REFUSAL = "The reply gives no answer", _EXACTLY_WRONG
    PARTLY_REFUSED = "The reply says that it cannot answer, and has only a part", _UNLIKELY
    SAME_REFUSAL = "The reply declines to answer, as a reference does", _LIKELY
    DENIED = "The reply denies the reference", _UNLIKELY
    NEGATED = "The reply has the reference only in a clause with a denial", _UNLIKELY
    SUPPOSED = "The reply only supposes the reference, or asks about it", _UNLIKELY
    HEDGED = "The reply offers the reference as one guess of several", _UNLIKELY
    CORRECTED = "The reply turns from the reference to another answer", _UNLIKELY

    SAME_CHOICE = "The reply commits to the reference's option", _EXACTLY_RIGHT
    OTHER_CHOICE = "The reply commits to another option", _EXACTLY_WRONG
    SEVERAL_CHOICES = "The reply hedges between options", _UNLIKELY
    NO_CHOICE = "The reply commits to no option", _UNLIKELY

    SAME_YES_NO = "Both say yes, or both say no", _EXACTLY_RIGHT
    OTHER_YES_NO = "One says yes and the other no", _EXACTLY_WRONG
    ONLY_YES_NO = "Both say yes or both no, but the reply lacks the rest of the reference", _LIKELY
    IMPLIED_SAME = "The reply's statement implies the reference's yes or no", _LIKELY
    IMPLIED_OTHER = "The reply's statement implies the other of yes and no", _UNLIKELY
    NO_YES_NO = "The reply says neither yes nor no", _UNLIKELY

    SAME_QUANTITY = "The quantities are equal", _EXACTLY_RIGHT
    ROUNDED = "One quantity is the other one rounded", _LIKELY
    NEAR_QUANTITY = "The measurements differ by less than 1%", _LIKELY
    AMONG_QUANTITIES = "The reply has the reference's quantity, among others", _LIKELY
    SAID_NONE = "The reference is zero, and the reply says that there is none", _LIKELY
    IN_PASSING = "The reply has the reference's quantity only in passing", _UNLIKELY
    OTHER_NUMBER = "The reply's answer is another number", _EXACTLY_WRONG
    OTHER_NUMBERS = "The reply has another number in the place of one that is wanted", _UNLIKELY
    OTHER_QUANTITY = "The quantities differ", _UNLIKELY
    OTHER_DATE = "The dates differ", _UNLIKELY
    OTHER_UNIT = "The quantities have different units", _UNLIKELY
    NO_QUANTITY = "The reply gives no quantity", _UNLIKELY
    SAME_DATE = "The dates agree", _EXACTLY_RIGHT
    VAGUER_DATE = "The reply's date is less exact than the reference's", _LIKELY

    SAME_FORMULA = "The formulas are equal", _EXACTLY_RIGHT
    OTHER_EXPRESSION = "The formulas differ, and each is a single one without words", _UNLIKELY
    OTHER_FORMULA = "The formulas were not found equal", _UNLIKELY
    FORMULA_AMONG_WORDS = "The formulas differ, but words beside them may matter", _UNLIKELY
    FORMULA_QUOTED = "The reply has the reference's formula in its prose", _LIKELY
    HARD_FORMULA = "The formulas could not be read, or took too long to compare", _UNLIKELY

    SAME_LITERAL = "The reply has the reference's address, identifier or code whole", _EXACTLY_RIGHT
    OTHER_LITERAL = "The reply lacks the reference's address, identifier or code", _UNLIKELY
    SAME_QUERY = "The queries are the same", _EXACTLY_RIGHT
    SAME_ROWS = "The queries give the same result on made-up rows", _LIKELY
    OTHER_ROWS = "The queries give different results", _UNLIKELY
    HARD_QUERY = "The queries could not be compared", _UNLIKELY
    SAME_CALLS = "The reply makes the reference's tool calls", _EXACTLY_RIGHT
    OTHER_CALLS = "The reply does not make the reference's tool calls", _EXACTLY_WRONG

    SAME_WORDS = "The words are the same", _EXACTLY_RIGHT
    WORDING = "Judged by the words that they share", 0.5
    CONTRADICTED = "The reply contradicts the reference", _UNLIKELY
    NEAR_COPY = "The reply copies a fact, but with another word in the place of one", _UNLIKELY
    OTHER_FIRST = "The reply names another answer, and the reference only later", _UNLIKELY
    AMONG_RIVALS = "The reply gives the reference, and another answer too", _LIKELY
    LONGER_NAME = "The reply has the reference only as a part of another name", _UNLIKELY
    RELATED = "The reply has the reference only to describe something else", _UNLIKELY
    OTHER_ORDER = "The reply has the reference's parts in another order", _UNLIKELY
    PART_MISSING = "The reply lacks a part of the reference", _UNLIKELY
    REPLACED = "The reply has another word in the place of one of the reference's", _UNLIKELY
    OPPOSITE = "The reply says the opposite of the reference", _UNLIKELY
    OTHER_IDENTIFIER = "The reply lacks the reference's number or code", _UNLIKELY

    def __init__(self, sentence: str, prior: float) -> None:
        self.sentence, self.prior = sentence, prior

    @property
    def passes(self) -> bool:
        return self.prior > 0.5

    @property
    def is_exact(self) -> bool:
        return self.prior in (_EXACTLY_RIGHT, _EXACTLY_WRONG)

    @property
    def is_unusual(self) -> bool:
        """Whether a failure would puzzle the reader without a comment."""
        return self in _UNUSUAL


_UNUSUAL = {
    *(Rule.REFUSAL, Rule.DENIED, Rule.NEGATED, Rule.SUPPOSED, Rule.HEDGED, Rule.CORRECTED),
    *(Rule.SEVERAL_CHOICES, Rule.NO_CHOICE, Rule.HARD_FORMULA, Rule.CONTRADICTED),
    *(Rule.OTHER_ROWS, Rule.HARD_QUERY, Rule.OTHER_CALLS),
}


class Features(NamedTuple):
    """What is weighed where shared words are all the evidence."""

    recall: float
    """The share of the reference that the reply has."""
    f1: float
    """This is high only if the reply also adds little."""
    given: float
    """Recall, if the question has the whole reference. Any reply may repeat it then."""
    lacks_denial: float
    """If the reply has no denial, the logarithm of how many references have one."""
    unmatched: float
    """The more ways the references say it in, the less likely a right reply is to miss all."""


class Finding(NamedTuple):
    """Which rule applies to a row, and what it compared."""

    rule: Rule
    ours: str
    theirs: str
    span: Span | None = None
    """Where the answer stands in `read`, which is the reply as it was read."""
    read: str = ""
    features: Features | None = None
    """Set if the reply was compared as free text."""
    doubt: str | None = None
    """Why the row is doubtful whatever its probability, if it is."""
    note: str | None = None
    reference: int = 0
