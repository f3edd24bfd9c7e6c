"""Which of a reply's quantities is its answer."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from refevals.kinds.quantity import cldr
from refevals.kinds.quantity.number import scales_of
from refevals.kinds.quantity.numerals import numerals_of
from refevals.kinds.quantity.quantity import Quantity
from refevals.kinds.quantity.scan import Found, Scan, scan
from refevals.kinds.quantity.units import units_of
from refevals.languages import all_languages
from refevals.reading import frames
from refevals.reading.claims import Claim, Mention, Stance, claims_in
from refevals.reading.clean import Span
from refevals.reading.commitment import Commitment, conclusion, final_part
from refevals.reading.lexicon import Lexicon, lexicon_of
from refevals.reading.markers import last_marked
from refevals.reading.row_language import RowLanguages, languages_of
from refevals.text.phrases import ending_at

# An answer stands at the end, so only this much of a longer text is read.
_LONGEST_READ = 10_000
_LONGEST_BARE_VALUE = 60
# [1, 2], which is no citation where a list is expected.
_BRACKETED_LIST = re.compile(r"\[(\d{1,3}(?:, ?\d{1,3}){1,9})\]")


class Answer(NamedTuple):
    quantity: Quantity | None
    scan: Scan
    commitment: Commitment = Commitment()
    span: Span | None = None
    """In the scan's text."""


def row_languages(reply: str, reference: str = "", question: str = "") -> RowLanguages:
    """As `languages_of`. Where no cue tells the language, a month or a unit may: "3. Mai"."""
    row = languages_of(reply, reference, question)
    if row.is_evident or max(len(reply), len(reference)) > _LONGEST_BARE_VALUE:
        return row
    ours, theirs = (_by_its_values(text) for text in (reply, reference))
    return row._replace(ours=ours or theirs or row.ours, theirs=theirs or ours or row.theirs)


def _by_its_values(text: str) -> Lexicon | None:
    words = re.findall(r"[^\W\d]{3,}", text.lower())
    for language in all_languages() if words else ():
        own = lexicon_of(language)
        if re.match(f"[{language.script}]", "a") and any(_is_a_value(w, own) for w in words):
            return own
    return None


def _is_a_value(word: str, lexicon: Lexicon) -> bool:
    tables = cldr.months(lexicon), scales_of(lexicon), units_of(lexicon).meanings
    return any(word in table for table in tables) or numerals_of(lexicon).may_open(word)


def quantities(text: str) -> list[Quantity]:
    """All the quantities of a text that stands by itself."""
    return [each.quantity for each in scan(text, row_languages(text).ours).found]


def whole_quantity(text: str, lexicon: Lexicon | None = None) -> Quantity | None:
    """The quantity that is all of this text, if one is."""
    read = scan(text.strip(), lexicon or row_languages(text).ours)
    is_whole = len(read.found) == 1 and read.found[0][:2] == (0, len(read.text))
    return read.found[0].quantity if is_whole else None


def final_quantity(text: str, lexicon: Lexicon | None = None) -> Quantity | None:
    """The quantity that a text marks as its answer, or else ends on."""
    return answer_to(None, text, lexicon or row_languages(text).ours).quantity


def reference_quantity(text: str, lexicon: Lexicon) -> Quantity | None:
    """As `final_quantity`, but a text that is only a list of numbers is read whole."""
    if len(text) > _LONGEST_READ and not re.search(r"[^\W\d]{3}", text):
        return Quantity(text, "formula", key=text)  # So long a list equals only the same text.
    read = scan(_BRACKETED_LIST.sub(r"(\1)", text[-_LONGEST_READ:]), lexicon)
    if len(read.found) == 1 and not read.found[0].is_clear and len(text) > _LONGEST_BARE_VALUE:
        return None  # A long reference with only a "one" in it is prose.
    if len(read.found) == 1:
        return read.found[0].quantity
    return _only_a_list(read, claims_of(read)) or answer_to(None, text, lexicon).quantity


def claims_of(read: Scan, found: Iterable[Found] | None = None) -> list[Claim]:
    """What the text says of its quantities, or of some of them."""
    mentions = [
        Mention(start, end, frozenset([_identity(quantity)]), is_clear)
        for start, end, quantity, is_clear in (read.found if found is None else found)
    ]
    return claims_in(read.text, mentions, read.lexicon)


def _identity(quantity: Quantity) -> object:
    return quantity.key or quantity.written if quantity.value is None else quantity.value


def answering_part(text: str, lexicon: Lexicon, comma: bool | None = None) -> tuple[Scan, bool]:
    """The part of a reply in which its answer stands, and whether that is marked as the answer."""
    if len(text) > _LONGEST_READ:
        # A number that is cut in two must not pass for its second half.
        text = re.sub(r"\A[\d.,]+", lambda digits: f"x^{len(text)}", text[-_LONGEST_READ:])
    part, is_marked = final_part(text, lexicon)
    read = scan(part, lexicon, comma)
    if is_marked and (marked := last_marked(text)):
        # "Answer:" at the very start may only open the working, which then goes on for lines.
        is_an_opening = marked.opens_the_text and not _given_at_once(claims_of(read))
        if not read.found or is_an_opening:
            return scan(text[marked.start :], lexicon, comma), False
    return read, is_marked


def answer_to(reference: Quantity | None, text: str, lexicon: Lexicon) -> Answer:
    """The text's answer. It is read as a list or a range where the reference is one."""
    length = len(reference.parts) if reference and reference.kind == "list" else 0
    read, is_marked = answering_part(
        _BRACKETED_LIST.sub(r"(\1)", text) if length else text, lexicon
    )
    if not read.found:
        return Answer(None, read)
    claims = claims_of(read)
    if is_marked and (whole := _only_a_list(read, claims)):
        return Answer(whole, read, span=(read.found[0].start, read.found[-1].end))
    said = concluded(claims, is_marked and not length)
    if not said.claim or (said.hedged and not length):
        return Answer(None, read, said, said.claim and said.claim.span)
    taken = [each for each in read.found if each.end <= said.claim.span[1]]
    taken = taken[-max(length, len(said.claim.mentions)) if length else -1 :]
    while len(taken) > len(said.claim.mentions) and len(_list(taken[1:]).parts) >= length:
        del taken[0]
    quantity = _list(taken) if length else taken[0].quantity
    if quantity.kind == "range" and reference and reference.kind != "range" and not is_marked:
        # Neither "Step 3 - 5 apples" nor "rose from 4 to 6" is a range.
        is_a_change = ending_at(lexicon.numbers.start, read.text, taken[0].start)
        quantity = quantity.parts[-1] if is_a_change or "-" in quantity.written else quantity
    return Answer(quantity, read, said, (taken[0].start, taken[-1].end))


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


def _only_a_list(read: Scan, claims: list[Claim]) -> Quantity | None:
    if len(read.found) < 2:
        return None
    outline = claims[0].outline
    is_an_aside = read.text[read.found[0].end : read.found[1].start] == " ("
    is_a_list = not is_an_aside and frames.between(frames.ONLY_A_LIST, outline, 0, len(outline))
    return _list(read.found) if is_a_list else None


def _list(found: list[Found]) -> Quantity:
    listed = (each.quantity for each in found)
    parts = tuple(
        part for each in listed for part in (each.parts if each.kind == "list" else [each])
    )
    return Quantity(", ".join(part.written for part in parts), "list", parts=parts)
