"""References that say yes or no."""

import re

from refevals.kinds.choice.labels import committed_label
from refevals.metrics.answer.rules import Finding, Rule
from refevals.text.wording import stance
from refevals.text.wording.terms import Wording, fold

_YES = r"yes|true|correct|yeah|yep|没错|是的?|对的?|正确的?|会的?|能|可以|有|√|✓"
_NO = r"no|false|incorrect|nope|否|错误?的?|不(?:是|对|正确|会|能|可以)的?|没有|×|✗"
# The word alone, or with a reason after a stop: "No." and "Yes, because ...", but not "No. 5".
_OPENING = re.compile(
    rf"""[\s*"“(]*(?:(?P<yes>{_YES})|{_NO})[*"”)]*(?:\s*\Z|[,.!;:。\n](?! ?\d)| [-–—])"""
)
_LONGEST_OPENING = 40
_LETTERS = {"t": True, "y": True, "f": False, "n": False}
# What makes "T" and "F" stand for true and false.
_TRUE_OR_FALSE = re.compile(r"true\W+(?:or\W+)?false|\bt ?/ ?f\b|判断")
_SENTENCE_END = re.compile(r"[.!?。\n]")
# "It depends", "yes and no", or a bare "maybe".
_UNDECIDED = re.compile(
    r"\bit depends\b|\byes (?:and|or) no\b|\bmaybe yes\b|\A(?:maybe|perhaps|possibly)\Z"
    r"|不一定|看情况"
)
# Words that ask, and so deny nothing: "or not", and the 不 of 是不是.
_ASKING = re.compile(r"\bor not\b|(\w)[不没]\1")
# A verdict on the question's claim: "That is not true", "这个说法是错误的".
_CALLED_FALSE = re.compile(
    r"\b(?:false|incorrect|untrue|myth|wrong|not (?:true|correct|right))\b|错误|不正确|不对"
    r"|\A(?:absolutely|certainly|definitely|of course) not\b"
)
_CALLED_TRUE = re.compile(
    r"\b(?:is|that|it) (?:true|correct|right)\b|(?:判断|说法|是)正确"
    r"|\A(?:sure|indeed|absolutely|certainly|definitely|of course)\b"
)
# "It is" and "He did not".
_SHORT_STATEMENT = re.compile(
    r"(?:it|he|she|they|there) (?:is|are|was|were|do|does|did|can?|has|have|will|wo)(?P<not> +not)?"
)
# How much of the question a statement must repeat. "A whale is a fish" shares a word with
# "Is a whale a mammal?", and is no yes.
_REPEATED_IN_AN_ASSENT = 0.7
_REPEATED_IN_A_DENIAL = 0.3


def expected_yes(reference: str, question: Wording) -> bool | None:
    """None if the reference is neither a yes nor a no."""
    if reference.strip() in ("T", "F") and _TRUE_OR_FALSE.search(question.text):
        return reference.strip() == "T"
    return _opens_with_yes(fold(reference.lstrip()[:_LONGEST_OPENING]))


def compare_yes_no(reply: str, expected: bool, question: Wording) -> Finding:
    text, theirs = fold(reply).strip(), _word(expected)
    first_sentence = _SENTENCE_END.split(text, maxsplit=1)[0]
    if _UNDECIDED.search(first_sentence):
        return Finding(Rule.HEDGED, reply, theirs)
    said = _LETTERS.get(text.removesuffix("."), _opens_with_yes(text))
    if said is None and (not text or stance.refuses(text)):
        return Finding(Rule.REFUSAL, reply, theirs)
    if said is None and (label := committed_label(reply, ("yes", "no"))):
        said = label == "yes"
    if said is not None:
        rule = Rule.SAME_YES_NO if said == expected else Rule.OTHER_YES_NO
        return Finding(rule, _word(said), theirs)
    implied = _implied(first_sentence, question)
    rule = Rule.IMPLIED_SAME if implied == expected else Rule.IMPLIED_OTHER
    return Finding(rule, reply if implied is None else _word(implied), theirs)


def _opens_with_yes(text: str) -> bool | None:
    opening = _OPENING.match(text)
    return bool(opening["yes"]) if opening else None


def _implied(sentence: str, question: Wording) -> bool | None:
    """A reply may repeat the question as a statement, with or without a "not"."""
    if _CALLED_FALSE.search(sentence):
        return False
    if _CALLED_TRUE.search(sentence):
        return True
    if short := _SHORT_STATEMENT.fullmatch(sentence):
        return not short["not"]
    repeated = Wording(sentence).vocabulary & question.vocabulary
    share = len(repeated) / max(len(question.vocabulary), 1)
    if stance.has_negation(sentence) != stance.has_negation(_ASKING.sub("", question.text)):
        return False if share >= _REPEATED_IN_A_DENIAL else None
    return True if share >= _REPEATED_IN_AN_ASSENT else None


def _word(says_yes: bool) -> str:
    return "yes" if says_yes else "no"
