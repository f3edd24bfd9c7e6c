"""The rules that fail a reply although it has many of the reference's words."""

import re
from collections.abc import Callable

from refevals.metrics.answer.rules import Rule
from refevals.metrics.answer.shared_words import Overlap
from refevals.text.wording import contrasts, relations, stance
from refevals.text.wording.terms import KINDS, Wording, size_in_words
from refevals.text.wording.vocabulary import OPPOSITE

# "Name both" and "哪两个", which make "Mars, Venus" two answers and not a place's address.
_ASKS_FOR_SEVERAL = re.compile(
    r"\b(?:[2-9]|two|three|four|five|both|all|list|are|were|names|examples|some"
    r"|(?:what|which) (?!does)\w{3,}s)\b|哪些|哪几|[两三四五]|列举"
)
_ASKS_FOR_AN_ORDER = re.compile(
    r"\bin (?:\w+ )?order\b(?! to)|\b(?:rank|sort|arrange)\b|顺序|排序|排列"
)
_ASKS_FOR_A_PLACE = re.compile(r"\bwhere\b|在哪|位于")
_CONJUNCTIONS = frozenset(["and", "、", "和", "与", "及", "以及"])
_SEPARATORS = _CONJUNCTIONS | {",", ";", "\n"}
# An opening that names an answer: "The capital of Australia is Sydney." or "首都是悉尼，".
_STATEMENT = re.compile(
    r"\s*([^,.;。，]{2,120}?)(?: (?:is|was) (?:the )?(?=[A-Z])|是)([^,.;。，]{1,30})[,.;。，]"
)
# What brings in an answer, or another name for one: "it is", "known as", "or", "即".
_NAMING = re.compile(
    r"(?:\b(?:is|was|it|as|called|or|mean|actually|name|in|of|by)|[是即为称叫于在(:])\W*(?:the )?\Z"
)
# What makes another place of a place: "New York" and "West Virginia".
_OPENS_A_NAME = re.compile(r"\b(?:new|north|south|east|west) \Z")
_LONGEST_ITEM = 4
_LONGEST_STATEMENT = 10
_LIKELY_MENTION = 0.5
_MENTIONS_READ = 20

Span = tuple[int, int]


def objection(overlap: Overlap, references: list[Wording]) -> Rule | None:
    reply, reference = overlap.reply, overlap.reference
    if not reply.text.strip():
        return Rule.REFUSAL
    if overlap.recall < 1 and stance.refuses(reply.text) and not stance.refuses(reference.text):
        return Rule.REFUSAL
    if contrasts.notations_differ(reply.written, reference.written):
        return Rule.OTHER_IDENTIFIER
    if not overlap.recall:
        return None
    if parts := _required_parts(overlap):
        return _of_a_list(overlap, parts) or _contradiction(overlap)
    return _of_one_answer(overlap, references) or _contradiction(overlap)


def _of_one_answer(overlap: Overlap, references: list[Wording]) -> Rule | None:
    """Whether the reply does not stand by any of its mentions of the reference."""
    reply, expected = overlap.reply, overlap.reference
    if overlap.recall < _LIKELY_MENTION:
        return None
    mentions = _mentions(overlap, expected.vocabulary)
    if not mentions:
        return None
    if all(map(_denial_test(overlap), mentions)):
        return Rule.DENIED
    if overlap.recall == 1 and contrasts.is_swapped(reply, expected):
        return Rule.OTHER_ORDER
    if not overlap.is_short or " or " in expected.text:
        return None

    def is_beside_a_wrong_guess(mention: Span) -> bool:
        guess = stance.other_guess(reply.text, *mention)
        words = Wording(guess).vocabulary - expected.vocabulary if guess else set()
        return bool(words) and all(words.isdisjoint(each.vocabulary) for each in references)

    if all(map(is_beside_a_wrong_guess, mentions)) or _is_list_of_guesses(overlap, references):
        return Rule.HEDGED
    if all(_is_in_a_longer_name(overlap, *mention) for mention in mentions):
        return Rule.LONGER_NAME
    if all(relations.describes_another(reply, *mention, overlap.question) for mention in mentions):
        return Rule.RELATED
    return Rule.OTHER_FIRST if _names_another_first(overlap, references, mentions) else None


def _of_a_list(overlap: Overlap, parts: list[list[int]]) -> Rule | None:
    terms, is_denied, places = overlap.reference.terms, _denial_test(overlap), []
    for part in parts:
        # A word that other parts have too, as in "New York and New Jersey", does not show this one.
        own = [at for at in part if terms.count(terms[at]) == 1] or part
        if all(overlap.credits[at] < 1 for at in own):
            return Rule.PART_MISSING
        if mentions := _mentions(overlap, {terms[at] for at in own}):
            if all(map(is_denied, mentions)):
                return Rule.DENIED
            places.append(mentions[0])
    if _ASKS_FOR_AN_ORDER.search(overlap.question.text) and places != sorted(places):
        return Rule.OTHER_ORDER
    is_bare_choice = overlap.precision == 1 and "or" in overlap.reply.tokens
    return Rule.HEDGED if is_bare_choice and "or" not in overlap.reference.tokens else None


def _denial_test(overlap: Overlap) -> Callable[[Span], bool]:
    reply, reference, question = overlap.reply, overlap.reference, overlap.question
    if stance.has_negation(reference.text):
        return lambda mention: False
    is_an_option = reference.vocabulary <= question.vocabulary
    return lambda mention: (
        stance.denies(reply.text, *mention, question.text)
        or relations.is_the_loser(reply.text, *mention, question.text)
        or (is_an_option and stance.is_outdone(reply.text, mention[0]))
    )


def _mentions(overlap: Overlap, wanted: set[str]) -> list[Span]:
    """The stretches of the reply that have the most of the wanted terms."""
    reply = overlap.reply
    runs: list[list[int]] = [[]]
    for at, term in enumerate(reply.terms):
        if term in wanted:
            runs[-1].append(at)
        elif runs[-1] and (term or not overlap.reference.has_token(reply.tokens[at])):
            runs.append([])
    new = wanted - overlap.question.vocabulary or wanted
    sizes = [len(new.intersection(reply.terms[at] for at in run)) for run in runs]
    most = max(*sizes, 1)
    fullest = [run for run, size in zip(runs, sizes, strict=True) if size == most]
    return [(reply.spans[run[0]][0], reply.spans[run[-1]][1]) for run in fullest[:_MENTIONS_READ]]


def _items(text: Wording) -> list[list[int]]:
    """The places of each item's words, if the text is a list of short items and nothing else."""
    if _SEPARATORS.isdisjoint(text.tokens):
        return []
    items: list[list[int]] = [[]]
    for at, token in enumerate(text.tokens):
        if token in _SEPARATORS:
            items.append([])
        elif text.terms[at]:
            items[-1].append(at)
    longest = max(size_in_words(text.terms[at] for at in item) for item in items)
    return list(filter(None, items)) if longest <= _LONGEST_ITEM else []


def _required_parts(overlap: Overlap) -> list[list[int]]:
    """The parts of "red, white and blue". "Akron, Ohio" is one answer."""
    items, question = _items(overlap.reference), overlap.question.text
    if not 2 <= len(items) <= _MENTIONS_READ:
        return []
    if not _CONJUNCTIONS.isdisjoint(overlap.reference.tokens):
        return items
    is_list = len(items) > 2 or _ASKS_FOR_SEVERAL.search(question)
    return items if is_list and not _ASKS_FOR_A_PLACE.search(question) else []


def _is_list_of_guesses(overlap: Overlap, references: list[Wording]) -> bool:
    """Such as "Oslo, Bergen, Bodø", where one answer was asked for."""
    reply, question = overlap.reply, overlap.question
    items = _items(reply)
    if len(items) < 3 or _ASKS_FOR_SEVERAL.search(question.text):
        return False
    if len(items) == 3 and "、" not in reply.text and _ASKS_FOR_A_PLACE.search(question.text):
        return False  # Akron, Ohio, USA
    if any(map(reply.has_token, ("is", "was", "it", "是"))):
        return False  # A sentence.
    known = question.vocabulary.union(*(each.vocabulary for each in references))
    return sum(known.isdisjoint(reply.terms[at] for at in item) for item in items) >= 2


def _is_in_a_longer_name(overlap: Overlap, start: int, end: int) -> bool:
    known = f"{overlap.question.text} {overlap.reference.text}"
    if relations.has_affix(overlap.reply.text, start, end, known):
        return True
    opening = _OPENS_A_NAME.search(overlap.reply.text, max(start - 7, 0), start)
    is_written_so = opening and opening[0].title() in overlap.reply.written
    return bool(is_written_so and overlap.reference.names and overlap.recall == 1)


def _names_another_first(overlap: Overlap, references: list[Wording], mentions: list[Span]) -> bool:
    """As in "The capital is Sydney. Canberra is a small town."."""
    statement = _STATEMENT.match(overlap.reply.written)
    if not statement or mentions[0][0] < statement.end() - 1:
        return False
    subject, named = (Wording(part).vocabulary for part in statement.groups())
    is_about_the_question = len(subject & overlap.question.vocabulary) > len(subject) / 2
    if not is_about_the_question or not 0 < size_in_words(named) <= 2:
        return False
    if any(not named.isdisjoint(each.vocabulary) for each in references):
        return False
    text = overlap.reply.text
    is_an_address = text[statement.end() - 1 : mentions[0][0]].strip() == ","
    return not is_an_address and not any(
        _NAMING.search(text[max(at - 20, 0) : at]) for at, _ in mentions
    )


def _contradiction(overlap: Overlap) -> Rule | None:
    """One word can turn a short answer around, however many others match."""
    reply, reference = overlap.reply, overlap.reference
    if overlap.size > _LONGEST_STATEMENT:
        return None
    for at in overlap.missing:
        term = reference.terms[at]
        has_opposite = OPPOSITE.get(term) in reply.vocabulary and term not in reply.vocabulary
        if has_opposite and (overlap.is_short or overlap.stand_ins(at)):
            return Rule.OPPOSITE
        if _is_identifier(term) and _lacks_identifier(overlap, at):
            return Rule.OTHER_IDENTIFIER
    if _lacks_opening(overlap):
        return Rule.PART_MISSING
    is_negative = stance.has_negation(reference.text)
    if is_negative and len(overlap.missing) == 1 and not stance.has_negation(reply.text):
        return Rule.OPPOSITE
    is_replaced = overlap.is_short and any(_is_replaced(overlap, at) for at in overlap.missing)
    return Rule.REPLACED if is_replaced else None


def _lacks_opening(overlap: Overlap) -> bool:
    """Whether the reply has "Korea" for "North Korea"."""
    reference = overlap.reference
    if overlap.missing != [0] or len(reference.vocabulary) != 2:
        return False
    is_a_name = reference.vocabulary <= reference.names
    is_given = reference.terms[0] in overlap.question.vocabulary
    return is_a_name and not is_given and bool(_OPENS_A_NAME.match(f"{reference.tokens[0]} "))


def _is_identifier(term: str) -> bool:
    return not term.isalpha() and any(map(str.isdigit, term))


def _lacks_identifier(overlap: Overlap, at: int) -> bool:
    """Whether the reply has another number, or none where it is part of a name: "Apollo 11"."""
    reply, reference = overlap.reply, overlap.reference
    new = reply.vocabulary - reference.vocabulary - overlap.question.vocabulary
    is_in_a_name = overlap.is_short and at > 0 and bool(reference.terms[at - 1])
    return is_in_a_name or any(map(_is_identifier, new))


def _is_replaced(overlap: Overlap, at: int) -> bool:
    """Whether another word has this one's place, as in "Atlantic Ocean" for "Pacific Ocean"."""
    term, stand_ins = overlap.reference.terms[at], overlap.stand_ins(at)
    # "President" does not replace the "Richard" of Nixon, but "Lake" does the "Queen" of Victoria.
    stand_ins = stand_ins & KINDS if term in KINDS else stand_ins - KINDS
    if term not in overlap.reference.names:
        return bool(stand_ins)  # "Nitrite" is no way to spell "nitrate".
    # Only another name can replace a name. "The playwright Shakespeare" has none.
    if overlap.reply.names:
        stand_ins &= overlap.reply.names
    return bool(stand_ins - {term[0]}) and not overlap.is_misspelled(at)
