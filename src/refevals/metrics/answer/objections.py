"""The rules that fail a reply although it has many of the reference's words, or leave it in doubt."""

import re

from refevals.kinds.literal import complexities, literals_in
from refevals.kinds.phrase import relations
from refevals.kinds.phrase.overlap import Overlap
from refevals.kinds.phrase.standing import Sought, Stand, standing
from refevals.kinds.phrase.terms import NOT, is_character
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
_OPERATOR = re.compile(r"[<>=≠≤≥+*^%&|]|(?<= )[-/](?= )")
_LONGEST_ITEM = 4
_MOST_ITEMS = 20
_LONGEST_STATEMENT = 10
_LIKELY_MENTION = 0.5

Objection = tuple[Rule | None, Span | None]


def objection(overlap: Overlap, references: list[Wording], row: Row) -> Objection:
    """The rule that objects, if one does, and where the reply has the reference."""
    reply, reference = overlap.reply, overlap.reference
    if overlap.recall < 1 and row.refuses:
        refusals = row.lexicon.replies.refusals
        if any(has(refusals, each.text) for each in references):
            return Rule.SAME_REFUSAL, None
        return (
            Rule.REFUSAL if overlap.lenient_recall < _LIKELY_MENTION / 2 else Rule.PARTLY_REFUSED,
            None,
        )
    ours, theirs = complexities(reply.text), complexities(reference.text)
    if ours and theirs and ours.isdisjoint(theirs):
        return Rule.OTHER_IDENTIFIER, None
    if not overlap.recall:
        return None, None
    if parts := _required_parts(overlap, row):
        return _of_a_list(overlap, parts, row) or _contradiction(overlap), None
    rule, span = _of_one_answer(overlap, references, row)
    return rule or _contradiction(overlap), span


def _of_one_answer(overlap: Overlap, references: list[Wording], row: Row) -> Objection:
    """Whether the reply does not stand by any of its mentions of the reference."""
    reply, expected, question = overlap.reply, overlap.reference, overlap.question
    mentions = overlap.mentions(expected.vocabulary) if overlap.recall >= _LIKELY_MENTION else []
    if not mentions or expected.is_negative:
        return None, None
    known = set().union(*(each.vocabulary for each in references if each.size <= _LONGEST_ITEM))
    is_a_name = expected.vocabulary <= expected.capitalised | expected.known.kinds
    stand, span = standing(
        reply, mentions, Sought(known | expected.vocabulary, question, is_a_name)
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


def _of_a_list(overlap: Overlap, parts: list[list[int]], row: Row) -> Rule | None:
    reference, reply, places = overlap.reference, overlap.reply, []
    terms, sought = reference.terms, Sought(reference.vocabulary, row.question, is_a_name=False)
    for part in parts:
        # A word that other parts have too, as in "New York and New Jersey", does not show this one.
        own = [at for at in part if terms.count(terms[at]) == 1] or part
        if all(overlap.credits[at] < 1 for at in own):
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
    if overlap.size > _LONGEST_STATEMENT:
        return None
    for at in overlap.missing:
        term = reference.terms[at]
        has_opposite = (
            reply.known.opposite.get(term) in reply.vocabulary and term not in reply.vocabulary
        )
        if has_opposite and (overlap.is_short or overlap.stand_ins(at)):
            return Rule.OPPOSITE
        if overlap.is_short and _is_identifier(term) and _lacks_identifier(overlap, at):
            return Rule.OTHER_IDENTIFIER
    if _lacks_opening(overlap):
        return Rule.PART_MISSING
    if reference.is_negative and len(overlap.missing) == 1 and not reply.is_negative:
        return Rule.OPPOSITE
    is_replaced = overlap.is_short and any(_is_replaced(overlap, at) for at in overlap.missing)
    return Rule.REPLACED if is_replaced else None


def _lacks_opening(overlap: Overlap) -> bool:
    """Whether the reply has "Korea" for "North Korea", or "B major" for "B flat major"."""
    reference, words = overlap.reference, overlap.reference.lexicon.words
    if len(overlap.missing) != 1 or not overlap.is_short or not reference.capitalised:
        return False
    [at] = overlap.missing
    is_given = reference.terms[at] in overlap.question.vocabulary
    return not is_given and has(f"{words.name_openers},{words.prefixes}", reference.tokens[at])


def _is_identifier(term: str) -> bool:
    return not term.isalpha() and any(map(str.isdigit, term))


def _lacks_identifier(overlap: Overlap, at: int) -> bool:
    """Whether the reply has another number, or none where it is part of a name: "Apollo 11"."""
    reply, reference = overlap.reply, overlap.reference
    new = reply.vocabulary - reference.vocabulary - overlap.question.vocabulary
    return (at > 0 and bool(reference.terms[at - 1])) or any(map(_is_identifier, new))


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
    return bool(stand_ins - {term[0]}) and not overlap.is_misspelled(at)


def difference(overlap: Overlap, references: list[Wording], row: Row) -> str | None:
    """What the two texts differ in, where that is more than shared words can weigh."""
    reply, reference = overlap.reply, overlap.reference
    lacking = {reference.terms[at] for at in overlap.missing} - row.question.vocabulary
    if not lacking.isdisjoint(reference.capitalised - reference.known.kinds):
        return "The texts differ in a name."
    if any(map(_is_identifier, lacking)) or any(
        each not in reply.text for each in literals_in(reference.text)
    ):
        return "The texts differ in a number or an identifier."
    if any(sign not in reply.text for sign in _OPERATOR.findall(reference.text)):
        return "The texts differ in an operator."
    if NOT in lacking or any(
        reply.known.opposite.get(term) in reply.vocabulary for term in lacking
    ):
        return "One text may say the opposite of the other."
    if overlap.recall == 1 and overlap.is_short and _is_in_other_words(overlap, references):
        return "The reply has the reference inside a longer name, or among other names."
    return None


def _is_in_other_words(overlap: Overlap, references: list[Wording]) -> bool:
    """As "John Quincy Adams" has "John Adams", and 東京都 has 京都."""
    reply, wanted = overlap.reply, overlap.reference.vocabulary
    known = overlap.question.vocabulary.union(
        reply.known.kinds, *(each.vocabulary for each in references)
    )
    runs = "".join(
        "x"
        if term in wanted
        else "n"
        if term
        and term not in known
        and (is_character(term) or term in reply.capitalised)
        and len(term.encode()) > 1
        else " "
        for term in reply.terms
    ).split()
    ours = [run for run in runs if "x" in run]
    if any(map(is_character, wanted)):
        return (
            bool(ours)
            and all(run.count("n") == 1 for run in ours if run.count("x") >= len(wanted))
            and any(run.count("x") >= len(wanted) for run in ours)
        )
    return bool(ours) and all(
        re.search("xn+x|n.*n.*n", run) or (len(wanted) == 1 and "xn" in run) for run in ours
    )
