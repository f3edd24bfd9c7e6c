"""The rules that fail a reply although it has many of the reference's words."""

from refevals.kinds.literal import complexities
from refevals.kinds.phrase import relations
from refevals.kinds.phrase.overlap import Overlap
from refevals.kinds.phrase.standing import Sought, Stand, standing
from refevals.kinds.phrase.terms import is_character
from refevals.kinds.phrase.wording import Wording, size_in_words
from refevals.metrics.answer.row import Row
from refevals.metrics.answer.rules import Rule
from refevals.reading.clean import Span
from refevals.reading.roles import SYMBOLS, symbols
from refevals.text.phrases import ending_at, has

OF_A_STAND = {
    Stand.DENIED: Rule.DENIED,
    Stand.NEGATED: Rule.NEGATED,
    Stand.SUPPOSED: Rule.SUPPOSED,
    Stand.HEDGED: Rule.HEDGED,
    Stand.CORRECTED: Rule.CORRECTED,
    Stand.OTHER_FIRST: Rule.OTHER_FIRST,
    Stand.AMONG_RIVALS: Rule.AMONG_RIVALS,
}
_SEPARATORS = symbols("AND PAUSE SEMICOLON LINE")
_IN_A_SENTENCE = symbols("BE PRONOUN")
_LONGEST_ITEM = 4
_MOST_ITEMS = 20
LIKELY_MENTION = 0.5

Objection = tuple[Rule | None, Span | None]


def objection(overlap: Overlap, references: list[Wording], row: Row) -> Objection:
    """The rule that objects, if one does, and where the reply has the reference."""
    reply, reference = overlap.reply, overlap.reference
    if overlap.recall < 1 and row.refuses:
        refusals = row.lexicon.replies.refusals
        if any(has(refusals, each.text) for each in references):
            return Rule.SAME_REFUSAL, None
        return (
            Rule.REFUSAL if overlap.lenient_recall < LIKELY_MENTION / 2 else Rule.PARTLY_REFUSED,
            None,
        )
    ours, theirs = complexities(reply.text), complexities(reference.text)
    if ours and theirs and ours.isdisjoint(theirs):
        return Rule.OTHER_IDENTIFIER, None
    if not overlap.lenient_recall:
        return None, None
    if parts := _required_parts(overlap, row):
        return _of_a_list(overlap, parts, row) or _contradiction(overlap), None
    rule, span = _of_one_answer(overlap, references, row)
    return rule or _contradiction(overlap), span


def _of_one_answer(overlap: Overlap, references: list[Wording], row: Row) -> Objection:
    """Whether the reply does not stand by any of its mentions of the reference."""
    reply, expected, question = overlap.reply, overlap.reference, overlap.question
    is_mentioned = overlap.recall >= LIKELY_MENTION or is_a_name(expected)  # As by a surname.
    mentions = overlap.mentions(expected.vocabulary) if is_mentioned else []
    if not mentions or (expected.is_negative and not expected.text.istitle()):
        return None, None
    known = set().union(*(each.vocabulary for each in references if each.size <= _LONGEST_ITEM))
    stand, span = standing(
        reply, mentions, Sought(known | expected.vocabulary, question, is_a_name(expected))
    )
    if stand in (Stand.DENIED, Stand.NEGATED):
        return OF_A_STAND[stand], span
    if overlap.recall == 1 and len(expected.pieces) > 2 and relations.is_swapped(reply, expected):
        return Rule.OTHER_ORDER, span
    if not overlap.is_short or SYMBOLS["OR"] in expected.roles:
        return None, span
    if all(relations.is_the_loser(reply, each, question.text) for each in mentions):
        return Rule.DENIED, span
    if _is_list_of_guesses(overlap, references, row):
        return Rule.HEDGED, span
    is_split = overlap.recall == 1 and reply.text[slice(*span)].count(" ") < expected.size - 1
    if (any if is_split else all)(_is_in_a_longer_name(overlap, each) for each in mentions):
        return Rule.LONGER_NAME, span
    if all(relations.describes_another(reply, each, question) for each in mentions):
        return Rule.RELATED, span
    return OF_A_STAND.get(stand), span


def is_a_sentence(text: Wording) -> bool:
    has_a_verb = not _IN_A_SENTENCE.isdisjoint(text.roles)
    return text.size > _LONGEST_ITEM - 2 * has_a_verb and not is_a_name(text)


def is_a_name(text: Wording) -> bool:
    return text.vocabulary <= text.capitalised | text.known.kinds


def _of_a_list(overlap: Overlap, parts: list[list[int]], row: Row) -> Rule | None:
    reference, reply, places = overlap.reference, overlap.reply, []
    terms, sought = reference.terms, Sought(reference.vocabulary, row.question, is_a_name=False)
    for part in parts:
        # A word that other parts have too, as in "New York and New Jersey", does not show this one.
        own = [at for at in part if terms.count(terms[at]) == 1] or part
        if all(overlap.credits[at] < 1 and not overlap.is_misspelled(at) for at in own):
            return Rule.PART_MISSING
        if mentions := overlap.mentions({terms[at] for at in own}):
            may_deny = reply.is_negative and not reference.is_negative
            if may_deny and standing(reply, mentions, sought).stand is Stand.DENIED:
                return Rule.DENIED
            places.append(mentions[0])
    if row.asks(row.lexicon.questions.order) and places != sorted(places):
        return Rule.OTHER_ORDER
    is_bare_choice = overlap.precision == 1 and SYMBOLS["OR"] in reply.roles
    return Rule.HEDGED if is_bare_choice and SYMBOLS["OR"] not in reference.roles else None


def _items(text: Wording) -> list[list[int]]:
    """The places of each item's words, if the text is a list of short items and nothing else."""
    if _SEPARATORS.isdisjoint(text.roles):
        return []
    items: list[list[int]] = [[]]
    for at, role in enumerate(text.roles):
        if role in _SEPARATORS:
            items.append([])
        elif text.terms[at]:
            items[-1].append(at)
    longest = max(size_in_words(text.terms[at] for at in item) for item in items)
    is_a_sentence = not symbols("BE CORRECTION").isdisjoint(text.roles)
    return list(filter(None, items)) if longest <= _LONGEST_ITEM and not is_a_sentence else []


def _required_parts(overlap: Overlap, row: Row) -> list[list[int]]:
    """The parts of "red, white and blue". "Akron, Ohio" is one answer."""
    reference, asks = overlap.reference, row.lexicon.questions
    items = _items(reference)
    if not 2 <= len(items) <= _MOST_ITEMS:
        return []
    if SYMBOLS["AND"] in reference.roles or "、" in reference.text:
        return items
    is_list = len(items) > 2 or row.asks(asks.several)
    return items if is_list and not row.asks(asks.place) else []


def _is_list_of_guesses(overlap: Overlap, references: list[Wording], row: Row) -> bool:
    """Such as "Oslo, Bergen, Bodø", where one answer was asked for."""
    reply, asks = overlap.reply, row.lexicon.questions
    items = _items(reply)
    if len(items) < 3 or row.asks(asks.several):
        return False
    if len(items) == 3 and "、" not in reply.text and row.asks(asks.place):
        return False  # Akron, Ohio, USA
    known = overlap.question.vocabulary.union(*(each.vocabulary for each in references))
    return sum(known.isdisjoint(reply.terms[at] for at in item) for item in items) >= 2


def _is_in_a_longer_name(overlap: Overlap, span: Span) -> bool:
    reply, reference = overlap.reply, overlap.reference
    if relations.has_affix(reply, span, f"{overlap.question.text} {reference.text}"):
        return True
    opening = ending_at(reply.lexicon.words.name_openers, reply.text, span[0])
    return bool(opening and opening[0].istitle() and reference.capitalised and overlap.recall == 1)


def _contradiction(overlap: Overlap) -> Rule | None:
    """One word can turn a short answer around, however many others match."""
    reply, reference = overlap.reply, overlap.reference
    if reference.size > _LONGEST_ITEM or is_a_sentence(reference):
        return None  # It is a statement, which is compared as a fact.
    for at in overlap.missing:
        term = reference.terms[at]
        has_opposite = (
            reply.known.opposite.get(term) in reply.vocabulary and term not in reply.vocabulary
        )
        if has_opposite and (overlap.is_short or overlap.stand_ins(at)):
            return Rule.OPPOSITE
        if overlap.is_short and is_identifier(term) and _lacks_identifier(overlap, at):
            return Rule.OTHER_IDENTIFIER
    if _lacks_opening(overlap):
        return Rule.PART_MISSING
    if reference.is_negative and len(overlap.missing) == 1 and not reply.is_negative:
        return Rule.OPPOSITE
    is_replaced = reference.size < _LONGEST_ITEM and any(
        _is_replaced(overlap, at) for at in overlap.missing
    )
    return Rule.REPLACED if is_replaced else None


def _lacks_opening(overlap: Overlap) -> bool:
    """Whether the reply has "Korea" for "North Korea", or "B major" for "B flat major"."""
    reference, words = overlap.reference, overlap.reference.lexicon.words
    if len(overlap.missing) != 1 or not overlap.is_short or not reference.capitalised:
        return False
    [at] = overlap.missing
    is_given = reference.terms[at] in overlap.question.vocabulary
    return not is_given and has(f"{words.name_openers},{words.prefixes}", reference.tokens[at])


def is_identifier(term: str) -> bool:
    return not term.isalpha() and any(map(str.isdigit, term))


def _lacks_identifier(overlap: Overlap, at: int) -> bool:
    """Whether the reply has another number, or none where it is part of a name: "Apollo 11"."""
    reply, reference = overlap.reply, overlap.reference
    new = reply.vocabulary - reference.vocabulary - overlap.question.vocabulary
    return (at > 0 and bool(reference.terms[at - 1])) or any(map(is_identifier, new))


def _is_replaced(overlap: Overlap, at: int) -> bool:
    """Whether another word has this one's place, as in "Atlantic Ocean" for "Pacific Ocean"."""
    term, stand_ins, kinds = (
        overlap.reference.terms[at],
        overlap.stand_ins(at),
        overlap.reply.known.kinds,
    )
    # "President" does not replace the "Richard" of Nixon, but "Lake" does the "Queen" of Victoria.
    stand_ins = stand_ins & kinds if term in kinds else stand_ins - kinds
    if term not in overlap.reference.capitalised:
        return bool(stand_ins)  # "Nitrite" is no way to spell "nitrate".
    # Only another name can replace a name. "The playwright Shakespeare" has none.
    if overlap.reply.capitalised:
        stand_ins &= overlap.reply.capitalised
    others = (each for each in stand_ins if not _may_be_short_for(each, term))
    return any(others) and not overlap.is_misspelled(at)


def _may_be_short_for(ours: str, name: str) -> bool:
    """Initials and pet forms open as the name does: "B.R." for Bhimrao, "Dave" for David."""
    if not ours.isalpha() or is_character(ours):
        return False
    return name[0] in ours if len(ours) <= 2 else ours[:3] == name[:3]
