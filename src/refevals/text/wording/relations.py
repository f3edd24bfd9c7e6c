"""Whether a reply that mentions something means another thing: "a pupil of Plato", "non-metal".

The functions take text in lower case, as `terms.fold` gives it.
"""

import re

from refevals.text.wording.terms import Wording

_REACH = 80

_RELATIVE = (
    r"(?:(?:grand)?(?:son|daughter|father|mother)|wife|husband|widow|brother|sister|uncle|aunt"
    r"|nephew|niece|cousin|friend|rival|enemy|ally|colleague|contemporary|assistant|student|pupil"
    r"|teacher|mentor|successor|predecessor|neighbou?r|moon|suburb|tributary|subsidiary|sequel)"
)
_CHINESE_RELATIVE = (
    r"(?:儿子|女儿|父亲|母亲|妻子|丈夫|[哥弟姐妹]{2}|朋友|好友|对手|学生|弟子|老师|支流|卫星)"
)
_ANY_RELATIVE = re.compile(rf"\b{_RELATIVE}s?\b|{_CHINESE_RELATIVE}")
# "a rival of [Leonardo]" and "followed by [India]".
_RELATIVE_BEFORE = re.compile(
    rf"\b(?:{_RELATIVE} (?:of|to)|followed by|ahead of|second only to) (?:the )?\Z"
)
# "[Einstein]'s wife Mileva" and "[李白]的朋友杜甫". The group is whoever is named next.
_RELATIVE_AFTER = re.compile(rf"(?: {_RELATIVE}\b,?|的{_CHINESE_RELATIVE}) ?([^,.;。，]*)")
_SENTENCE_END = re.compile(r"[.;。\n]")
_PRONOUN = re.compile(r"\b(?:it|he|she|they|this|that)\b|[他她它这]")

# "non-[metal]", "vice [president]" and "副[总统]".
_PREFIX = re.compile(
    r"(?:\b(?:non|anti|vice|deputy)[- ]|\b(?:great|half|step|semi)-|副|(?<!除)非)\Z"
)
_SUFFIX = re.compile(r"[- ]in[- ]law\b")

# "beat the [Celtics]", "a win over [France]" and "击败了[法国]".
_BEATEN_BEFORE = re.compile(
    r"(?:\b(?:beat|beating|defeat(?:ed|ing)|(?:win|won|victory) (?:over|against)) (?:the )?"
    r"|(?:击败|战胜|打败)了?)\Z"
)
_LOST_AFTER = re.compile(r" (?:lost\b|(?:was|were) (?:beaten|defeated)\b)|队?(?:输|不敌|负于)")
_ASKS_WHO_WON = re.compile(r"\b(?:won|wins?|winner)\b|赢|获胜|夺冠|冠军")
_ASKS_WHO_LOST = re.compile(
    r"\b(?:beat|defeat|los[est]|against|opponent|play)|击败|战胜|打败|输|对手"
)


def describes_another(reply: Wording, start: int, end: int, question: Wording) -> bool:
    """Whether the mention only says how something else, which the question lacks, is related to it.

    To "Which planet does Europa orbit?", "Europa is a moon of Jupiter" does answer Jupiter.
    """
    before, after = reply.text[max(start - _REACH, 0) : start], reply.text[end : end + _REACH]
    relation, named_next = _RELATIVE_BEFORE.search(before), _RELATIVE_AFTER.match(after)
    if not (relation or named_next) or _ANY_RELATIVE.search(question.text):
        return False
    opening = _SENTENCE_END.split(before[: relation.start()] if relation else before)[-1]
    subject = Wording(opening)
    if named_next and (named := Wording(named_next[1]).vocabulary):
        return named.isdisjoint(question.vocabulary) and (
            not named.isdisjoint(reply.names) or not reply.names
        )
    if names := [term for term in subject.terms if subject.has_content and term in reply.names]:
        return names[-1] not in question.vocabulary
    return not subject.has_content and not _PRONOUN.search(opening)


def has_affix(text: str, start: int, end: int, known: str) -> bool:
    """Whether a prefix or an ending, which `known` lacks, makes another word of the mention."""
    affix = _PREFIX.search(text[max(start - 8, 0) : start]) or _SUFFIX.match(text, end)
    return bool(affix and affix[0].strip("- ") not in known)


def is_the_loser(text: str, start: int, end: int, question: str) -> bool:
    """Whether the question asks who won, and the reply says that the mentioned side did not."""
    if not _ASKS_WHO_WON.search(question) or _ASKS_WHO_LOST.search(question):
        return False
    before = text[max(start - _REACH, 0) : start]
    return bool(_BEATEN_BEFORE.search(before) or _LOST_AFTER.match(text, end))
