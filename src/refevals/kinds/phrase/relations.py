"""Whether a reply that mentions something means another thing: "a pupil of Plato", "non-metal"."""

import re
from functools import cache
from itertools import islice

from refevals.kinds.phrase.wording import Wording
from refevals.reading.clean import Span
from refevals.reading.lexicon import Lexicon
from refevals.reading.roles import symbols
from refevals.text.phrases import any_of, ending_at, has, starting_at

_REACH = 80
_LONGEST_LINK = 3
_SENTENCE_END = re.compile(r"[.;。\n]")


def describes_another(reply: Wording, span: Span, question: Wording) -> bool:
    """Whether the mention only says how something else, which the question lacks, is related to it.

    To "Which planet does Europa orbit?", "Europa is a moon of Jupiter" does answer Jupiter.
    """
    lexicon, (start, end) = reply.lexicon, span
    before, after = reply.text[max(start - _REACH, 0) : start], reply.text[end : end + _REACH]
    leads, follows = _relations(lexicon)
    relation, named_next = leads.search(before), follows.match(after)
    if not (relation or named_next) or has(lexicon.words.relatives, question.text):
        return False
    if named_next and (named := Wording(named_next[1], lexicon).vocabulary):
        return named.isdisjoint(question.vocabulary) and (
            not named.isdisjoint(reply.capitalised) or not reply.capitalised
        )
    subject = Wording(
        _SENTENCE_END.split(before[: relation.start()] if relation else before)[-1], lexicon
    )
    if not subject.has_content:
        return symbols("PRONOUN").isdisjoint(subject.roles)
    names = [term for term in subject.terms if term in reply.capitalised]
    return bool(names) and names[-1] not in question.vocabulary


@cache
def _relations(lexicon: Lexicon) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """For "a rival of [Leonardo]", and for "[Einstein]'s wife Mileva" with Mileva as a group."""
    words = lexicon.words
    relative, article = any_of(words.relatives), any_of(lexicon.cues.article)
    return (
        re.compile(
            rf"(?i)(?:{relative} {any_of(words.of)}|{any_of(words.outdoes)}) ?(?:{article} )?\Z"
        ),
        re.compile(rf"(?i){any_of(words.whose)} ?{relative},? ?([^,.;。]*)"),
    )


def has_affix(reply: Wording, span: Span, known: str) -> bool:
    """Whether a prefix or an ending, which `known` lacks, makes another word of the mention."""
    text, words = reply.text, reply.lexicon.words
    affix = ending_at(words.prefixes, text, span[0]) or starting_at(words.suffixes, text, span[1])
    return bool(affix and affix[1].strip("-").lower() not in known.lower())


def is_the_loser(reply: Wording, span: Span, question: str) -> bool:
    """Whether the question asks who won, and the reply says that the mentioned side did not."""
    text, lexicon = reply.text, reply.lexicon
    if not has(lexicon.questions.winner, question) or has(lexicon.questions.loser, question):
        return False
    article = ending_at(lexicon.cues.article, text, span[0])
    beaten = ending_at(lexicon.words.beats, text, article.start() if article else span[0])
    return bool(beaten or starting_at(lexicon.words.loses, text, span[1]))


def is_swapped(reply: Wording, reference: Wording) -> bool:
    """Whether the reply has the reference with two words exchanged: "Rome to Paris"."""
    ours, theirs = _in_order(reply), _in_order(reference)
    found = False
    for shift in range(len(ours) - len(theirs) + 1):
        moved = list(islice((at for at, word in enumerate(theirs) if ours[shift + at] != word), 3))
        if not moved:
            return False
        if len(moved) == 2 and [ours[shift + at] for at in moved[::-1]] == [
            theirs[at] for at in moved
        ]:
            between = theirs[moved[0] + 1 : moved[1]]
            is_content = reference.vocabulary.issuperset(theirs[at] for at in moved)
            is_a_list = len(between) <= _LONGEST_LINK and not reference.known.either_way.isdisjoint(
                between
            )
            found |= bool(between) and is_content and not is_a_list
    return found


def _in_order(text: Wording) -> list[str]:
    """Its terms, and its other words but for articles."""
    known = text.known
    return [
        token if token in known.either_way else term or token
        for token, term in zip(text.tokens, text.terms, strict=True)
        if (term or token == "," or token.isalpha()) and token not in known.articles
    ]
