"""References that are a number, a date or a few of them: which of the reply's is its answer."""

from collections.abc import Callable
from decimal import Decimal

from refevals.kinds.phrase.wording import Wording
from refevals.kinds.quantity import cldr
from refevals.kinds.quantity.agreement import Agreement, Precision, agreement, are_alike, date_of
from refevals.kinds.quantity.answer import answering_part, claims_of, concluded
from refevals.kinds.quantity.asked import Asked, asked_in
from refevals.kinds.quantity.expected import Expected, ends, expected_quantities
from refevals.kinds.quantity.quantity import Quantity
from refevals.kinds.quantity.scan import Found, Scan
from refevals.metrics.answer.row import Row
from refevals.metrics.answer.rules import Finding, Rule
from refevals.reading import frames
from refevals.reading.claims import Claim, Stance
from refevals.reading.commitment import is_denied
from refevals.text.phrases import has

_MOST_QUANTITIES_READ = 200
_WORDS_AFTER = 24
_TWO_READINGS = "A number can be read in two ways."
_OTHER_WORDS = "The words beside the numbers differ."


def compare_quantities(row: Row, expected: Expected) -> Finding:
    finding = _compare(row, expected, None)
    if finding.rule.passes or (
        "," not in row.reply + expected.text and "." not in expected.text + row.reply
    ):
        return finding
    ours, theirs = (cldr.has_decimal_comma(each) for each in row.languages[:2])
    if row.languages.is_evident and not (ours or theirs):
        return finding
    # 1.000 is a thousand to some and one to others, and a dataset need not follow its language.
    other = expected_quantities(expected.text, row.languages.theirs, not theirs)
    readings = _compare(row, expected, not ours), other and _compare(row, other, None)
    is_ambiguous = any(
        each and each.rule in (Rule.SAME_QUANTITY, Rule.ROUNDED) for each in readings
    )
    return finding._replace(doubt=_TWO_READINGS) if is_ambiguous else finding


def _compare(row: Row, expected: Expected, comma: bool | None) -> Finding:
    read, is_marked = answering_part(row.reply, row.lexicon, comma)
    if not read.found:
        return Finding(_without_a_quantity(row, expected), row.final[0], expected.text)
    asked = asked_in(row.asked, row.languages.theirs)
    precision = Precision.ROUGH if expected.is_rough else asked.precision
    found = read.found[-_MOST_QUANTITIES_READ:]
    if len(expected.quantities) > 1:
        span = found[0].start, found[-1].end
        return Finding(
            _several(read, expected, precision), row.final[0], expected.text, span, read.text
        )

    [wanted] = expected.quantities
    agreements = {each: asked.agreement(each.quantity, wanted, precision) for each in found}
    candidates = _candidates(read, wanted, asked, agreements)
    claims = claims_of(
        read,
        [each._replace(is_clear=each.is_clear or each.quantity.value != 1) for each in candidates],
    )
    places, objection = _answers(claims, candidates, agreements, is_marked, row)
    best = max(reversed(places), key=agreements.__getitem__)
    rule = Rule[agreements[best].name]
    if rule.passes and objection:
        rule = objection
    elif rule.passes and not all(
        agreements[each].passes or _is_the_same_amount(each, best) for each in places
    ):
        rule = Rule.AMONG_QUANTITIES if best in (places[0], places[-1]) else Rule.IN_PASSING
    elif rule is Rule.OTHER_QUANTITY:
        rule = _other(best.quantity, wanted, row)
    finding = Finding(rule, _spelled(best.quantity), expected.text, best[:2], read.text)
    return _with_words_beside(finding, read, best, expected, row) if rule.passes else finding


def _without_a_quantity(row: Row, expected: Expected) -> Rule:
    if row.refuses:
        return Rule.REFUSAL
    is_zero = [each.value for each in expected.quantities] == [0]
    return (
        Rule.SAID_NONE
        if is_zero and has(row.lexicon.numbers.none, row.answer.text)
        else Rule.NO_QUANTITY
    )


def _candidates(
    read: Scan, wanted: Quantity, asked: Asked, agreements: dict[Found, Agreement]
) -> list[Found]:
    """The quantities that could be the answer. Each test must leave one."""
    tests: list[Callable[[Found], bool]] = [
        lambda each: (
            bool(date_of(each.quantity)) == bool(date_of(wanted))
            or (not date_of(each.quantity) and wanted.kind == "number" and not each.quantity.unit)
        ),
        lambda each: not asked.gives(each.quantity) or each.end >= len(read.text.rstrip(" .。\n")),
    ]
    candidates = list(agreements)
    for is_likely in tests:
        candidates = [
            each for each in candidates if agreements[each].passes or is_likely(each)
        ] or candidates
    return candidates


def _answers(
    claims: list[Claim],
    candidates: list[Found],
    agreements: dict[Found, Agreement],
    is_marked: bool,
    row: Row,
) -> tuple[list[Found], Rule | None]:
    """The quantities that the reply gives as its answer, and why none of them counts, if so."""
    by_start = {each.start: each for each in candidates}

    def inside(*some: Claim) -> list[Found]:
        return [by_start[mention.start] for claim in some for mention in claim.mentions]

    def is_turned(claim: Claim) -> bool:
        may_deny = claim.stance is Stance.NEGATED and row.question.is_negative
        return claim.stance is Stance.SUPPOSED or (is_denied(claim) and not may_deny)

    held = [claim for claim in claims if not is_turned(claim)]
    if not held:
        return inside(*claims), Rule.DENIED if any(map(is_denied, claims)) else Rule.SUPPOSED
    said = concluded(claims, is_marked)
    if not said.claim:  # All that it held, it took back.
        return inside(*held), None if row.question.is_negative else Rule.DENIED
    outline = claims[0].outline
    if said.hedged or (
        len(claims) == 1
        and len(candidates) > 2
        and frames.between(frames.ONLY_A_LIST, outline, 0, len(outline))
    ):
        guesses = [
            each
            for each in candidates
            if each in inside(said.claim) or each.quantity.value in said.hedged
        ]
        is_one_amount = all(_is_the_same_amount(each, guesses[0]) for each in guesses)
        return guesses, None if is_one_amount else Rule.HEDGED
    if is_marked or frames.after(frames.IS_A_WORKING, outline, 0):
        last = inside(said.claim)
        return last if all(_is_the_same_amount(each, last[-1]) for each in last) else last[
            -1:
        ], None
    stated = [
        claim
        for claim in held
        if claim.stance is not Stance.REMARKED and not claim.values <= said.rejected
    ]
    places = inside(*stated or held)
    best = max(places, key=agreements.__getitem__)
    is_hedged = all(claim.is_hedge for claim in held if best in inside(claim))
    alike = [each for each in places if are_alike(each.quantity, best.quantity)]
    return alike if agreements[best].passes else places, Rule.HEDGED if is_hedged else None


def _is_the_same_amount(ours: Found, theirs: Found) -> bool:
    """As in "18 km (11 miles)"."""
    if (
        ours.quantity.unit == theirs.quantity.unit
        and ours.quantity.is_scaled == theirs.quantity.is_scaled
    ):
        return ours.quantity.equals(theirs.quantity)
    return agreement(ours.quantity, theirs.quantity, Precision.ROUGH).passes


def _other(ours: Quantity, wanted: Quantity, row: Row) -> Rule:
    if date_of(wanted):
        return Rule.REFUSAL if row.refuses else Rule.OTHER_DATE
    is_plain = all(each.kind == "number" for each in (ours, wanted)) and not wanted.qualifiers
    if (
        is_plain
        and wanted.value
        and ours.value
        and (wanted.unit or wanted.step < 1 or wanted.is_scaled)
    ):
        is_plain = not Decimal("0.9") < abs(ours.value / wanted.value) < Decimal("1.1")
    return Rule.OTHER_NUMBER if is_plain else Rule.OTHER_QUANTITY


def _with_words_beside(
    finding: Finding, read: Scan, ours: Found, expected: Expected, row: Row
) -> Finding:
    """A limit is no answer, and "5 oranges" is none for "5 apples"."""
    bound = dict(ours.quantity.qualifiers).get("bound")
    if (
        bound in ("above", "below")
        and not expected.quantities[0].qualifiers
        and not expected.is_rough
    ):
        return finding._replace(rule=Rule.HEDGED)
    lacking = expected.words - row.question.vocabulary
    after = Wording(read.text[ours.end : ours.end + _WORDS_AFTER], row.lexicon)
    if (
        not lacking
        or lacking <= row.answer.vocabulary
        or not (after.has_content and after.terms[0])
    ):
        return finding
    is_bare = not read.text[: ours.start].strip() and after.size <= 1 and not ours.quantity.unit
    if is_bare and not row.asks(row.lexicon.questions.how_many):
        return finding._replace(rule=Rule.OTHER_UNIT)
    return finding._replace(doubt=_OTHER_WORDS)


def _several(read: Scan, expected: Expected, precision: Precision) -> Rule:
    """Each of the reference's quantities needs one of its own in the reply."""
    claims = claims_of(read, read.found[-_MOST_QUANTITIES_READ:])
    turned = [each for each in claims if is_denied(each) or each.stance is Stance.REMARKED]
    left_out = {mention.start for claim in turned for mention in claim.mentions}
    given = [
        end for each in read.found if each.start not in left_out for end in ends(each.quantity)
    ]
    given = given[-2 * len(expected.quantities) :]  # A long working has any number somewhere.
    spare, found = given, []
    for wanted in expected.quantities:
        agreements = [agreement(each, wanted, precision) for each in spare]
        at = next((at for at, each in enumerate(agreements) if each.passes), None)
        if at is not None:
            found.append(agreements[at])
            spare = spare[at + 1 :] if expected.is_ordered else spare[:at] + spare[at + 1 :]
    adds_nothing = bool(found) and len(given) == len(found)
    if adds_nothing and (len(found) == len(expected.quantities) or _is_one_amount(expected)):
        return Rule[min(found).name]
    if len(found) == len(expected.quantities):
        outline = claims[0].outline
        is_bare = frames.between(frames.ONLY_A_LIST, outline, 0, len(outline))
        return Rule.OTHER_QUANTITY if is_bare else Rule.AMONG_QUANTITIES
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
