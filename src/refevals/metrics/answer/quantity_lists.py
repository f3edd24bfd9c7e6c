"""References that are several quantities, each of which needs one of its own in the reply."""

from refevals.kinds.quantity.agreement import Agreement, is_one_amount
from refevals.kinds.quantity.answer import claims_of, is_only_a_list
from refevals.kinds.quantity.asked import Asked
from refevals.kinds.quantity.expected import Expected, ends
from refevals.kinds.quantity.quantity import Quantity
from refevals.kinds.quantity.scan import Scan
from refevals.metrics.answer.rules import Rule
from refevals.reading.claims import Stance
from refevals.reading.commitment import is_denied


def rule_for_several(read: Scan, expected: Expected, asked: Asked) -> Rule:
    claims, wanted = claims_of(read), expected.quantities
    turned = (each for each in claims if is_denied(each) or each.stance is Stance.REMARKED)
    left_out = {mention.start for claim in turned for mention in claim.mentions}
    given = [end for it in read.found if it.start not in left_out for end in ends(it.quantity)]
    last = given[-2 * len(wanted) :]  # A long working has any number somewhere.
    found = _paired(last, expected, asked)
    adds_nothing = bool(found) and len(last) == len(found)
    if adds_nothing:
        is_whole = len(found) == len(wanted) or _is_given_twice(wanted)
        return Rule[min(found).name] if is_whole else Rule.PART_MISSING
    if len(found) == len(wanted):
        return Rule.OTHER_QUANTITY if is_only_a_list(claims) else Rule.AMONG_QUANTITIES
    lacking = [each for each in wanted if not any(asked.is_close(it, each) for it in given)]
    lacking = [it for it in lacking if not any(asked.agreement(g, it).passes for g in given)]
    is_read = len(given) >= len(wanted) and not _is_given_twice(wanted)
    return Rule.OTHER_NUMBERS if lacking and is_read else Rule.OTHER_QUANTITY


def _paired(spare: list[Quantity], expected: Expected, asked: Asked) -> list[Agreement]:
    """How well each of the reference's quantities is met, for those that are."""
    found = []
    for wanted in expected.quantities:
        agreements = [asked.agreement(each, wanted) for each in spare]
        at = next((at for at, each in enumerate(agreements) if each.passes), None)
        if at is not None:
            found.append(agreements[at])
            spare = spare[at + 1 :] if expected.is_ordered else spare[:at] + spare[at + 1 :]
    return found


def _is_given_twice(wanted: list[Quantity]) -> bool:
    """Whether the reference gives one amount in two ways, as in "100 °C (212 °F)"."""
    first, *others = wanted
    return all(each.unit != first.unit and is_one_amount(each, first) for each in others)
