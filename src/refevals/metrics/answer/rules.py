"""The rules by which a row can be decided, and what each finds."""

from enum import Enum
from typing import NamedTuple

from refevals.metrics.answer.shared_words import Features


class Rule(Enum):
    """What `explain=True` says, and the chance of a right answer that the fit starts from.

    The weights file names the rules in lower case.
    """

    SAME_CHOICE = "The reply commits to the reference's option", 0.98
    OTHER_CHOICE = "The reply commits to another option", 0.02
    SEVERAL_CHOICES = "The reply hedges between options", 0.1
    NO_CHOICE = "The reply commits to no option", 0.25
    SAME_YES_NO = "Both say yes, or both say no", 0.95
    OTHER_YES_NO = "One says yes and the other no", 0.05
    IMPLIED_SAME = "The reply's statement implies the reference's yes or no", 0.75
    IMPLIED_OTHER = "The reply's statement does not imply the reference's yes or no", 0.25
    SAME_QUANTITY = "The quantities are equal", 0.98
    ROUNDED = "One quantity is the other one rounded", 0.9
    NEAR_QUANTITY = "The measurements differ by less than 1%", 0.7
    AMONG_QUANTITIES = "The reply has the reference's quantity, among others", 0.7
    SAID_NONE = "The reference is zero, and the reply says that there is none", 0.75
    IN_PASSING = "The reply has the reference's quantity only in passing", 0.35
    OTHER_QUANTITY = "The quantities or dates differ", 0.05
    OTHER_UNIT = "The quantities have different units", 0.2
    NO_QUANTITY = "The reply gives no quantity", 0.15
    SAME_DATE = "The dates agree", 0.98
    VAGUER_DATE = "The reply's date is less exact than the reference's", 0.6
    SAME_FORMULA = "The formulas are equal", 0.98
    OTHER_FORMULA = "The formulas were not found equal", 0.2
    FORMULA_AMONG_WORDS = "The formulas differ, but words beside them may matter", 0.3
    FORMULA_QUOTED = "The reply has the reference's formula in its prose", 0.75
    HARD_FORMULA = "The formulas could not be read, or took too long to compare", 0.25
    SAME_WORDS = "The words are the same", 0.98
    WORDING = "Judged by the words that they share", 0.5
    REFUSAL = "The reply gives no answer", 0.02
    DENIED = "The reply denies the reference", 0.1
    HEDGED = "The reply offers the reference as one guess of several", 0.2
    OTHER_FIRST = "The reply names another answer, and the reference only later", 0.3
    LONGER_NAME = "The reply has the reference only as a part of another name", 0.3
    RELATED = "The reply has the reference only to describe something else", 0.3
    OTHER_ORDER = "The reply has the reference's parts in another order", 0.15
    PART_MISSING = "The reply lacks a part of the reference", 0.2
    REPLACED = "The reply has another word in the place of one of the reference's", 0.25
    OPPOSITE = "The reply says the opposite of the reference", 0.15
    OTHER_IDENTIFIER = "The reply lacks the reference's number or code", 0.1

    def __init__(self, sentence: str, prior: float) -> None:
        self.sentence, self.prior = sentence, prior

    @property
    def passes(self) -> bool:
        return self.prior > 0.5

    @property
    def is_unusual(self) -> bool:
        """Whether a failure would puzzle the reader without a comment."""
        unanswered = Rule.SEVERAL_CHOICES, Rule.NO_CHOICE, Rule.REFUSAL
        return self in (*unanswered, Rule.DENIED, Rule.HEDGED, Rule.HARD_FORMULA)


class Finding(NamedTuple):
    """Which rule applies to a row, and what it compared."""

    rule: Rule
    ours: str
    theirs: str
    features: Features | None = None
    """Set if the reply was compared as free text."""
