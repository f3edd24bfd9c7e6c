"""References that are a number, a date or a few of them: which of the reply's is its answer."""

import re
from collections.abc import Callable

from refevals.kinds.quantity import Found, Quantity, answer_to, quantities_in_context
from refevals.metrics.answer.expected import Expected, ends
from refevals.metrics.answer.rounding import Precision, agreement, date_of
from refevals.metrics.answer.rules import Finding, Rule
from refevals.text.wording import stance
from refevals.text.wording.terms import Wording, fold, size_in_words

_MOST_QUANTITIES_READ = 200

# "to two decimal places" and "on which day".
_ASKS_IN_FULL = re.compile(
    r"\bexact|decimal place|significant (?:fig|dig)|\bnearest\b"
    r"|\b(?:what|which|full) (?:date|day)\b|保留|精确|哪一?天|几[号日]"
)
_ASKS_FOR_AN_IDENTIFIER = re.compile(r"\b(?:version|release|section|code|id)\b|版本|编号")
_ASKS_HOW_MANY = re.compile(r"\bhow (?:many|much)\b|多少|几")
# "6.2 g at 25 °C"
_TWO_FIGURES = re.compile(r"\d[^\d.,]+\d")
# The signs of a working, whose answer comes last.
_WORKING = re.compile(
    r"""
      =[ ]?\W{0,2}\d                                                   # 3 * 4 = 12
    | \b(?: so(?![ ]far) | therefore | thus | hence | now | altogether # So he has 12
          | leaving | wait | actually | that[ ](?:makes|leaves|gives) )\b
    | 所以 | 因此 | 综上 | 还剩
    | \n \W{0,2} [a-z]{0,9} :?[ ]? \W? [\d,.]{1,30} \W{0,9} \Z         # A last line: "Total: 12"
    """,
    re.VERBOSE | re.IGNORECASE,
)
# What parts two guesses: "5 or 6", "5, maybe 6" and "5个或6个".
_BETWEEN_GUESSES = re.compile(
    r" ?\w{0,12}[ ,(]{0,3}(?:\bor|或者?是?|还是|也可能是|(?:or )?(?:maybe|perhaps|possibly))"
    r"(?: in)? ?"
)
# "None" and "It has no moons".
_NONE = re.compile(r"\A\W*(?:none|nothing)\b|\b(?:has|have|had|is|are|were) no(?:ne)?\b|没有")
# What makes a limit of the number after it: "more than 206".
_BOUND = re.compile(r"(?:\b(?:more|less|fewer|greater) than|\bbetween|超过|[大小多少]于) ?\Z")


def compare_quantities(
    reply: str, marked: str | None, expected: Expected, question: Wording
) -> Finding:
    answer = marked or reply
    found = quantities_in_context(answer)[-_MOST_QUANTITIES_READ:]
    if not found:
        return Finding(_without_a_quantity(fold(answer), expected), answer, expected.text)
    precision = _precision(expected, question.text)
    if len(expected.quantities) > 1:
        return Finding(_several(found, expected, precision), answer, expected.text)

    [wanted] = expected.quantities
    if len(found) == 1:
        places = [0]
    elif marked or _WORKING.search(reply):
        places = _concluded(found, answer_to(wanted, reply), question)
    else:
        places = _stated(found, wanted, question)
    rules = {at: agreement(found[at].quantity, wanted, precision) for at in places}
    best = max(places, key=lambda at: rules[at].prior)
    rule = rules[best]
    if rule.passes and (objection := _objection(found, best, expected, question)):
        rule = objection
    elif rule.passes and not all(each.passes for each in rules.values()):
        rule = Rule.AMONG_QUANTITIES if best in (places[0], places[-1]) else Rule.IN_PASSING
    return Finding(rule, _spelled(found[best].quantity), expected.text)


def _without_a_quantity(answer: str, expected: Expected) -> Rule:
    if not answer.strip() or stance.refuses(answer):
        return Rule.REFUSAL
    is_zero = [each.value for each in expected.quantities] == [0]
    return Rule.SAID_NONE if is_zero and _NONE.search(answer) else Rule.NO_QUANTITY


def _precision(expected: Expected, question: str) -> Precision:
    if expected.is_rough:
        return Precision.ROUGH
    if _ASKS_FOR_AN_IDENTIFIER.search(question) and not _ASKS_HOW_MANY.search(question):
        return Precision.IDENTIFIER
    if _ASKS_IN_FULL.search(question):
        return Precision.IN_FULL
    return Precision.WORKED_OUT if _TWO_FIGURES.search(question) else Precision.USUAL


def _concluded(found: list[Found], final: Quantity | None, question: Wording) -> list[int]:
    """Where the final quantity of a working is, and one just before it that may be meant."""
    places = [at for at, each in enumerate(found) if each.quantity == final]
    at = places[-1] if places else len(found) - 1
    if not at or found[at - 1].ends_its_line or "=" in found[at].before:
        return [at]
    # "So he pays $18 for 3 days", where the question gave the 3; "18 km (11 miles)"; "5, not 6".
    is_aside = found[at].before.strip() == "(" or _is_given(found[at].quantity, question)
    if _is_denied(found[at], question):
        return [at - 1]
    return [at, at - 1] if is_aside and not _is_given(found[at - 1].quantity, question) else [at]


def _stated(found: list[Found], wanted: Quantity, question: Wording) -> list[int]:
    """Where plain prose has quantities that could be its answer. Each test must leave one."""
    tests: list[Callable[[Found], bool]] = [
        lambda each: not _is_denied(each, question),
        lambda each: not _is_given(each.quantity, question) or each.quantity.equals(wanted),
        lambda each: bool(date_of(each.quantity)) == bool(date_of(wanted)),
        lambda each: _measure_alike(each.quantity, wanted),
    ]
    places = list(range(len(found)))
    for is_likely in tests:
        places = [at for at in places if is_likely(found[at])] or places
    return places


def _measure_alike(ours: Quantity, theirs: Quantity) -> bool:
    return bool(ours.unit and theirs.unit and ours.unit.measures_as(theirs.unit))


def _is_given(quantity: Quantity, question: Wording) -> bool:
    return Wording(quantity.written).vocabulary <= question.vocabulary


def _is_denied(found: Found, question: Wording) -> bool:
    before = fold(found.before)
    text = f"{before}0{fold(found.after)}"
    return stance.denies(text, len(before), len(before) + 1, question.text)


def _objection(found: list[Found], at: int, expected: Expected, question: Wording) -> Rule | None:
    """Why the right quantity, at this place, is still no right answer."""
    ours = found[at]
    if _is_denied(ours, question):
        return Rule.DENIED
    if _is_a_guess(found, at):
        return Rule.HEDGED
    if len(found) > 1 or ours.before.strip() or ours.quantity.unit or not expected.words:
        return None
    counted = Wording(ours.after)  # "5 oranges" for "5 apples"
    if counted.has_content and size_in_words(counted.terms) <= 1:
        counts_another = counted.vocabulary.isdisjoint(expected.words)
        if counts_another and not _ASKS_HOW_MANY.search(question.text):
            return Rule.OTHER_UNIT
    return None


def _is_a_guess(found: list[Found], at: int) -> bool:
    """Whether it is a limit, or stands beside another quantity that would do as well."""
    ours = found[at]
    opening = found[at - 1].before if at and ours.before == " and " else ours.before
    if _BOUND.search(opening[-20:].lower()):
        return True
    is_bare_list = not found[0].before.strip() and all(each.after == ", " for each in found[:-1])
    return any(
        (is_bare_list or _BETWEEN_GUESSES.fullmatch(gap))
        and not agreement(found[other].quantity, ours.quantity, Precision.USUAL).passes
        for other, gap in [(at - 1, ours.before), (at + 1, ours.after)]
        if 0 <= other < len(found)
    )


def _several(found: list[Found], expected: Expected, precision: Precision) -> Rule:
    """Each of the reference's quantities needs one of its own in the reply."""
    given = [end for each in found for end in ends(each.quantity)]
    given = given[-2 * len(expected.quantities) :]  # A long working has any number somewhere.
    spare, rules = given, []
    for wanted in expected.quantities:
        agreements = [agreement(each, wanted, precision) for each in spare]
        at = next((at for at, rule in enumerate(agreements) if rule.passes), None)
        if at is not None:
            rules.append(agreements[at])
            spare = spare[at + 1 :] if expected.is_ordered else spare[:at] + spare[at + 1 :]
    adds_nothing = len(given) == len(rules)
    if adds_nothing and (len(rules) == len(expected.quantities) or _is_one_amount(expected)):
        return min(rules, key=lambda rule: rule.prior)
    if len(rules) == len(expected.quantities):
        has_words = any(Wording(each.after).has_content for each in found)
        return Rule.AMONG_QUANTITIES if has_words else Rule.OTHER_QUANTITY
    return Rule.PART_MISSING if adds_nothing else Rule.OTHER_QUANTITY


def _is_one_amount(expected: Expected) -> bool:
    """Whether the reference gives one amount in two ways, as in "100 °C (212 °F)"."""
    first, *others = expected.quantities
    return all(agreement(each, first, Precision.ROUGH).passes for each in others) and any(
        each.unit != first.unit for each in others
    )


def _spelled(quantity: Quantity) -> str:
    unit = quantity.unit.written if quantity.unit else ""
    return quantity.written if unit in quantity.written else f"{quantity.written} {unit}"
