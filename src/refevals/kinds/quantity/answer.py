"""Which of a reply's quantities is its answer."""

import re
from collections.abc import Iterator
from itertools import chain

from refevals.kinds.quantity.number import written_plainly
from refevals.kinds.quantity.plain import plain_answer
from refevals.kinds.quantity.quantity import Quantity
from refevals.kinds.quantity.scan import REACH_OF_WORDS, Found, from_the_end
from refevals.kinds.quantity.words import Certainty, has_number_words
from refevals.reading.markers import last_marked

# These keep the time short on a very long answer.
_LONGEST_LIST = 10_000
_LONGEST_GAP = 40

_LABEL = r"(?:[^\W\d]\w{0,9} ?= ?|\(?[a-h]\) ?)?"  # "x = " or "(a) "
_BRACKETS = r"""[ \\(\[{"']*"""
# What may stand between the numbers of a list, as in "3, 5 and x = 15".
_LIST_GAP = re.compile(
    rf"""\s*|[ \\)\]}}"']*(?:[,;、]|,? ?(?:and|or|[和或與与及]|或者)) ?{_LABEL}{_BRACKETS}"""
)
# What may stand before a list's first number on a line, and after its last.
_LIST_START = re.compile(rf"\s*(?:[-*•] )?{_LABEL}{_BRACKETS}")
_LIST_END = re.compile(r"""[\s\\)\]}.。,;"']*""")
# [1, 2], which is no citation where a list is expected.
_BRACKETED_LIST = re.compile(r"\[(\d{1,3}(?:, ?\d{1,3}){1,9})\]")
# What may stand before an answer that comes at once: "about", or "x = ".
_OPENS = re.compile(rf"\s*(?:about |approximately |[约約≈~] ?)?{_LABEL}")
# What follows an answer when the rest only explains it: "72 clips in 2 months", "72 (48 + 24)".
_ASIDE = re.compile(
    r"[^\W\d]{0,20}(?: [^\W\d]{1,20}){0,3}?"
    r"(?: ?[(,.;。—]| (?:in|for|per|after|over|at|on|from|with|when|if|as)\b)"
)
_DENIAL = re.compile(r"(?:\b(?:not|rather than|instead of) |不是|而非)$")  # "4, not 5"
_RESULT_SIGN = re.compile(r"=(?![^()]{0,99}\))")  # An equals sign outside brackets.


def quantities(text: str) -> list[Quantity]:
    """All of the text's quantities, in order."""
    return [found.quantity for found in quantities_in_context(text)]


def quantities_in_context(text: str) -> list[Found]:
    """The same, each with the words around it."""
    return list(_found(text, Certainty.PASSING))[::-1]


def final_quantity(text: str) -> Quantity | None:
    """The quantity that the text marks as its answer, or else its last one."""
    return answer_to(None, text)


def reference_quantity(text: str) -> Quantity | None:
    """As `final_quantity`, but a text that is only a list of numbers is read whole."""
    if plain := plain_answer(text):
        return written_plainly(plain)
    quantity = _only_a_list(text) or final_quantity(text)
    if quantity and quantity.written.startswith("1") and len(text) > _LONGEST_GAP:
        # A long reference with only a lone "one" in it is prose, and not the number 1.
        return quantity if any(from_the_end(text, Certainty.PASSING)) else None
    return quantity


def answer_to(reference: Quantity | None, text: str) -> Quantity | None:
    """The text's answer. It is read as a list or a range where the reference is one."""
    length = len(reference.parts) if reference and reference.kind == "list" else 0
    if not length and (plain := plain_answer(text)):
        return written_plainly(plain)
    if marked := last_marked(text):
        found = list(_found(marked.answer[-_LONGEST_LIST:]))
        if found and len(marked.answer) <= _LONGEST_LIST:
            if whole := _only_a_list(marked.answer):
                return whole
            if not length and _opens_with_answer(found):
                return found[-1].quantity
        # "Answer:" at the very start may only open the working, which then goes on for lines.
        text = marked.answer if found and not marked.opens_the_text else text[marked.start :]
    if length:
        return _closing_list(text, length)
    last = _last_stated(text)
    if last and last.kind == "range" and reference and reference.kind != "range" and not marked:
        return last.parts[-1]  # The dash in "Step 3 - 5 apples" makes no range.
    return last


def _last_stated(text: str) -> Quantity | None:
    """Numbers that only a comma parts stay together, since 3,5 is 3.5 in much of the world."""
    taken: list[Found] = []
    for found in _found(text):
        if taken or not _DENIAL.search(found.before[-_LONGEST_GAP:]):
            taken.append(found)
            if found.before != "," or len(taken) > 1:
                break
    return _list(taken) if len(taken) > 1 else taken[0].quantity if taken else None


def _found(text: str, least: Certainty = Certainty.STATED) -> Iterator[Found]:
    """The quantities, last first. Less certain number words count only if there is no other."""
    for certainty in reversed(Certainty):
        if certainty <= least:
            found = from_the_end(text, certainty)
            if last := next(found, None):
                return chain([last], found)
            if not has_number_words(text[-REACH_OF_WORDS:]):
                break
    return iter(())


def _opens_with_answer(last_first: list[Found]) -> bool:
    first, *others = reversed(last_first)
    if not _fits(_OPENS, first.before):
        return False
    rest = first.after + "".join(each.quantity.written + each.after for each in others)
    return not others or bool(_ASIDE.match(rest) and not _RESULT_SIGN.search(rest))


def _only_a_list(text: str) -> Quantity | None:
    taken: list[Found] = []
    length = 0
    for found in from_the_end(text, Certainty.PASSING):
        if not (_in_one_list(found, taken[-1]) if taken else _fits(_LIST_END, found.after)):
            return None
        taken.append(found)
        length += len(found.quantity.written) + len(found.after)
        if length > _LONGEST_LIST and len(taken) > 1:  # So long a list equals only the same text.
            return Quantity(text, "formula", key=text)
    return _list(taken) if len(taken) > 1 and _fits(_LIST_START, taken[-1].before) else None


def _closing_list(text: str, length: int) -> Quantity | None:
    """The last `length` quantities, and any that stand in one list with them."""
    taken: list[Found] = []
    text = _BRACKETED_LIST.sub(r"(\1)", text[-2 * _LONGEST_LIST :])
    for found in _found(text, Certainty.PASSING):
        if len(taken) >= length and not _in_one_list(found, taken[-1]):
            break
        taken.append(found)
    return _list(taken) if taken else None


def _in_one_list(found: Found, following: Found) -> bool:
    if found.ends_its_line:
        ends_alone = _fits(_LIST_START, found.before) or _fits(_LIST_GAP, found.before)
        starts_alone = _fits(_LIST_START, following.before)
        return ends_alone and starts_alone and _fits(_LIST_END, found.after)
    return _fits(_LIST_GAP, found.after)


def _fits(pattern: re.Pattern[str], gap: str) -> bool:
    return len(gap) <= _LONGEST_GAP and bool(pattern.fullmatch(gap))


def _list(last_first: list[Found]) -> Quantity:
    parts = tuple(found.quantity for found in reversed(last_first))
    return Quantity(", ".join(part.written for part in parts), "list", parts=parts)
