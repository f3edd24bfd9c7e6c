"""Which of a reply's quantities is its answer."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from refevals.kinds.quantity import cldr
from refevals.kinds.quantity.numerals import numerals_of
from refevals.kinds.quantity.quantity import Found, Quantity
from refevals.kinds.quantity.scan import Scan, scan
from refevals.kinds.quantity.units import units_of
from refevals.languages import all_languages
from refevals.languages.language import Language
from refevals.reading import frames
from refevals.reading.claims import Claim, Mention, Stance, claims_in
from refevals.reading.clean import Span
from refevals.reading.commitment import Commitment, conclusion, final_part
from refevals.reading.lexicon import Lexicon, lexicon_of
from refevals.reading.markers import last_marked
from refevals.reading.roles import SYMBOLS
from refevals.reading.row_language import RowLanguages, languages_of
from refevals.text.phrases import ending_at, phrases

# An answer stands at the end, so only this much of a longer text is read.
_LONGEST_READ = 10_000
_LONGEST_BARE_VALUE = 60
# At least this many characters at the end are read first. An answer among their first pieces may
# depend on what came before.
_ENDING, _PIECES_BEFORE = 60, 12
_LAST_SENTENCE_START = re.compile(r".*(?:\n|[a-z]{4}\. (?=[A-Z])|。)", re.DOTALL)
_DIGIT = re.compile(r"\d")
_UP_TO_THE_LAST_DIGIT = re.compile(r".*\d", re.DOTALL)
_LATIN_WORD = re.compile(r"[a-zß-ÿ]{3,}")
# [1, 2], which is no citation where a list is expected.
_BRACKETED_LIST = re.compile(r"\[(\d{1,3}(?:, ?\d{1,3}){1,9})\]")


class Answer(NamedTuple):
    quantity: Quantity | None
    scan: Scan
    commitment: Commitment = Commitment()
    span: Span | None = None
    """In the scan's text."""


def row_languages(reply: str, reference: str = "", question: str = "") -> RowLanguages:
    """As `languages_of`. In a short answer, a month, a unit or a number word may tell: "3. Mai"."""
    row = languages_of(reply, reference, question)
    is_short = max(len(reply), len(reference)) <= _LONGEST_BARE_VALUE
    if not (is_short and _DIGIT.search(reply + reference) and _is_latin(row.ours.languages[0])):
        return row
    ours, theirs = _by_its_values(reply, row.ours), _by_its_values(reference, row.theirs)
    if not (ours or theirs) or (question and languages_of(question).is_evident):
        return row
    # A side without words goes with the other.
    ours = ours or (row.ours if _LATIN_WORD.search(reply) else theirs)
    theirs = theirs or (row.theirs if _LATIN_WORD.search(reference) else ours)
    return row._replace(ours=ours or row.ours, theirs=theirs or row.theirs)


def _is_latin(language: Language) -> bool:
    return "a-z" in language.script


def _by_its_values(text: str, assumed: Lexicon) -> Lexicon | None:
    """Another language in Latin letters, if it knows more of the words."""
    words = set(_LATIN_WORD.findall(text.lower()))
    unknown = [word for word in words if not _knows(assumed, word)]
    if 2 * len(unknown) <= len(words):  # Then no other locale needs loading.
        return None
    others = map(lexicon_of, filter(_is_latin, all_languages()))
    likely = [each for each in others if any(_is_a_value(each, word) for word in unknown)]
    best = max([assumed, *likely], key=lambda each: sum(_knows(each, word) for word in words))
    return None if best is assumed else best


def _knows(lexicon: Lexicon, word: str) -> bool:
    return lexicon.role_of(word) != SYMBOLS["WORD"] or _is_a_value(lexicon, word)


@lru_cache(maxsize=50_000)
def _is_a_value(lexicon: Lexicon, word: str) -> bool:
    words = lexicon.numbers
    listed = phrases(",".join([words.hour_marks, *words.after.values(), *words.spelled.values()]))
    is_listed = word in listed or word in cldr.months(lexicon)
    return is_listed or units_of(lexicon).is_a_name(word) or numerals_of(lexicon).may_open(word)


def quantities(text: str) -> list[Quantity]:
    """All the quantities of a text that stands by itself."""
    return [each.quantity for each in scan(text, row_languages(text).ours).found]


def final_quantity(text: str, lexicon: Lexicon | None = None) -> Quantity | None:
    """The quantity that a text marks as its answer, or else ends on."""
    return answer_to(None, text, lexicon or row_languages(text).ours).quantity


@lru_cache(maxsize=1_024)  # Systems and repeats share their references.
def reference_quantity(text: str, lexicon: Lexicon) -> Quantity | None:
    """As `final_quantity`, but a text that is only a list of numbers is read whole."""
    if len(text) > _LONGEST_READ:
        is_a_list = not re.search(r"[^\W\d]{3}", text)  # So long a list equals only the same text.
        return Quantity(text, "formula", key=text) if is_a_list else final_quantity(text, lexicon)
    read = scan(_BRACKETED_LIST.sub(r"(\1)", text) if "[" in text else text, lexicon)
    if len(read.found) < 2:
        # A long reference with only a "one" in it is prose.
        is_long = len(text) > _LONGEST_BARE_VALUE
        is_prose = not read.found or (is_long and read.found[0].may_be_an_article)
        return None if is_prose else read.found[0].quantity
    claims = claims_of(read)
    if whole := _whole_list(read, claims):
        return whole
    if last_marked(text):
        return final_quantity(text, lexicon)
    said = _answer_among(claims, read, None, is_marked=False)
    # Unlike a reply, a reference that only supposes its numbers still has one.
    return said.quantity if said.commitment.claim else read.found[-1].quantity


def claims_of(read: Scan, found: Iterable[Found] | None = None) -> list[Claim]:
    """What the text says of its quantities, or of some of them."""
    mentions = [
        Mention(start, end, frozenset([_identity(quantity)]), is_clear)
        for start, end, quantity, is_clear in (read.found if found is None else found)
    ]
    return claims_in(read.text, mentions, read.lexicon) if mentions else []


def _identity(quantity: Quantity) -> object:
    return quantity.key or quantity.written if quantity.value is None else quantity.value


def answering_part(text: str, lexicon: Lexicon, comma: bool | None = None) -> tuple[Scan, bool]:
    """The part of a reply in which its answer stands, and whether that is marked as the answer."""
    part, is_marked = final_part(text, lexicon)
    read = _scan_of_the_end(part, lexicon, comma)
    if is_marked and (marked := last_marked(text)):
        # "Answer:" at the very start may only open the working, which then goes on for lines.
        is_an_opening = marked.opens_the_text and not _given_at_once(claims_of(read))
        if not read.found or is_an_opening:
            return _scan_of_the_end(text[marked.start :], lexicon, comma), False
    return read, is_marked


def _scan_of_the_end(text: str, lexicon: Lexicon, comma: bool | None) -> Scan:
    """Of a very long text only the end is read, or else what stands around its last digit."""
    if len(text) <= _LONGEST_READ:
        return scan(text, lexicon, comma)
    # A number that is cut in two must not pass for its second half.
    end = re.sub(r"\A[\d.,]+", f"x^{len(text)}", text[-_LONGEST_READ:])
    read = scan(end, lexicon, comma)
    digit = None if read.found else _UP_TO_THE_LAST_DIGIT.match(text, 0, len(text) - _LONGEST_READ)
    if not digit:
        return read
    reach = _LONGEST_READ // 2
    return scan(text[max(digit.end() - reach, 0) : digit.end() + reach], lexicon, comma)


def answer_to(reference: Quantity | None, text: str, lexicon: Lexicon) -> Answer:
    """The text's answer. It is read as a list or a range where the reference is one."""
    if reference and reference.kind == "list":
        text = _BRACKETED_LIST.sub(r"(\1)", text)
    elif answer := _in_the_last_sentences(reference, text, lexicon):
        return answer
    read, is_marked = answering_part(text, lexicon)
    return _answer_among(claims_of(read), read, reference, is_marked=is_marked)


def _in_the_last_sentences(
    reference: Quantity | None, text: str, lexicon: Lexicon
) -> Answer | None:
    """Most long replies settle on their answer there, and then the rest need not be read."""
    start = len(text) > 2 * _ENDING and _LAST_SENTENCE_START.match(text[-_LONGEST_READ:-_ENDING])
    if not start or last_marked(text):
        return None
    read = scan(text[-_LONGEST_READ:][start.end() :], lexicon)
    answer = _answer_among(claims_of(read), read, reference, is_marked=False)
    claim = answer.commitment.claim
    is_settled = claim and claim.stance not in (Stance.UNCLEAR, Stance.REMARKED, Stance.ALLOWED)
    return answer if claim and is_settled and claim.start >= _PIECES_BEFORE else None


def _answer_among(
    claims: list[Claim], read: Scan, reference: Quantity | None, *, is_marked: bool
) -> Answer:
    if is_marked and (whole := _whole_list(read, claims)):
        return Answer(whole, read, span=(read.found[0].start, read.found[-1].end))
    length = len(reference.parts) if reference and reference.kind == "list" else 0
    said = concluded(claims, is_marked and not length)
    if not said.claim or (said.hedged and not length):
        return Answer(None, read, said, said.claim.span if said.claim else None)
    so_far = [each for each in read.found if each.end <= said.claim.span[1]]
    if length:
        taken = _last_list(so_far, length, len(said.claim.mentions))
        return Answer(_list(taken), read, said, (taken[0].start, taken[-1].end))
    start, end, quantity, _ = so_far[-1]
    if quantity.kind == "range" and reference and reference.kind != "range" and not is_marked:
        # Neither "Step 3 - 5 apples" nor "rose from 4 to 6" is a range.
        is_a_change = ending_at(read.lexicon.numbers.start, read.text, start)
        quantity = quantity.parts[-1] if is_a_change or "-" in quantity.written else quantity
    return Answer(quantity, read, said, (start, end))


def _last_list(found: list[Found], length: int, together: int) -> list[Found]:
    """Those that stand together at the end, and enough before them to make up the length."""
    taken = found[-max(length, together) :]
    while len(taken) > together and len(_list(taken[1:]).parts) >= length:
        del taken[0]
    return taken


def concluded(claims: list[Claim], is_marked: bool) -> Commitment:
    """In a marked answer, what follows the first value may only explain it: "72 in 2 months"."""
    if is_marked and _given_at_once(claims):
        first, *others = claims
        is_reopened = any(each.stance in (Stance.CORRECTED, Stance.ALLOWED) for each in others)
        if not is_reopened and not first.precedes(frames.WORKED_ON):
            first.mentions = first.mentions if first.is_hedge else first.mentions[:1]
            return conclusion([first])
    return conclusion(claims)


def _given_at_once(claims: list[Claim]) -> bool:
    if not claims or not claims[0].follows(frames.OPENS):
        return False
    return len(claims) == 1 or claims[0].precedes(frames.SETTLED)


def _whole_list(read: Scan, claims: list[Claim]) -> Quantity | None:
    if len(read.found) < 2:
        return None
    is_an_aside = read.text[read.found[0].end : read.found[1].start] == " ("
    return _list(read.found) if not is_an_aside and is_only_a_list(claims) else None


def is_only_a_list(claims: list[Claim]) -> bool:
    outline = claims[0].outline
    return frames.between(frames.ONLY_A_LIST, outline, 0, len(outline))


def _list(found: list[Found]) -> Quantity:
    listed = (each.quantity for each in found)
    parts = tuple(
        part for each in listed for part in (each.parts if each.kind == "list" else [each])
    )
    return Quantity(", ".join(part.written for part in parts), "list", parts=parts)
