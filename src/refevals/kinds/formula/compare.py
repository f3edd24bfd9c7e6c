"""Whether two answers are equal, from their lists and labels down to their expressions."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

import sympy

from refevals.kinds.formula.brackets import enclosed, split, split_keeping
from refevals.kinds.formula.expressions import (
    Expression,
    UnreadableError,
    are_equal,
    parse,
    same_expressions,
)
from refevals.kinds.formula.items import RELATION, SEPARATOR, Item, items_of
from refevals.kinds.formula.real_sets import same_sets
from refevals.kinds.formula.without_algebra import nothing_clashes, same_words

Part = TypeVar("Part")
_SET_BRACKETS = (r"\{\}", "{}")
_FUNCTION = re.compile(r"(.+)\(([a-z])\)")  # f(x)
_ROOT = re.compile(r"[xz]_\d")  # x_1 and x_2 are roots, which have no order.


def same_answers(output: str, reference: str) -> bool:
    if verdict := same_sets(output, reference):
        return verdict
    if re.fullmatch(r"[\d,]+", output) and ", " in reference:
        output = output.replace(",", ", ")  # Against a list, 120,240 is two numbers.
    (ours, we_gave_a_set), (theirs, they_gave_a_set) = _members(output), _members(reference)
    if we_gave_a_set or they_gave_a_set:
        ours, theirs = _distinct(ours), _distinct(theirs)
    elif len(ours) == 1 < len(theirs) or len(theirs) == 1 < len(ours):
        ours, theirs = _coordinates(ours), _coordinates(theirs)  # "1, 2, 3" against (1, 2, 3)
        return _in_order(ours, theirs, _same_items)
    return _in_any_order(ours, theirs, _same_items)


def _members(formula: str) -> tuple[list[Item], bool]:
    """The answer's items, and whether it is written as a set."""
    items = items_of(formula)
    brackets, inside = enclosed(items[0].value) if len(items) == 1 else ("", "")
    if brackets in _SET_BRACKETS and len(split(inside, r"\|")) != 2:
        return items_of(inside), True
    return _as_points([_in_order_of_labels(item) for item in items]), False


def _as_points(items: list[Item]) -> list[Item]:
    """x = 1, y = 2 is the point (x, y) = (1, 2), and a second x starts a second point."""
    labels = list(dict.fromkeys(item.label for item in items))
    if all(map(_ROOT.fullmatch, labels)):
        return [item._replace(label=item.label[0]) if len(items) > 1 else item for item in items]
    is_system = len(labels) > 1 and all(label and "text" not in label for label in labels)
    if not is_system or [item.label for item in items] != labels * (len(items) // len(labels)):
        return items
    points = []
    for start in range(0, len(items), len(labels)):
        values = ", ".join(item.value for item in items[start : start + len(labels)])
        points.append(_in_order_of_labels(Item("", f"({values})", f"({','.join(labels)})")))
    return points


def _in_order_of_labels(item: Item) -> Item:
    """(y, x) = (2, 1) is (x, y) = (1, 2)."""
    labels, values = split(enclosed(item.label)[1], ","), split(enclosed(item.value)[1], ",")
    if len(labels) != len(values) or len(labels) < 2 or "\\" in item.label:
        return item
    labels, values = map(list, zip(*sorted(zip(labels, values, strict=True)), strict=True))
    return item._replace(label=f"({','.join(labels)})", value=f"({', '.join(values)})")


def _distinct(items: list[Item]) -> list[Item]:
    return list({item.value: item for item in items}.values())


def _coordinates(items: list[Item]) -> list[Item]:
    brackets, inside = enclosed(items[0].value)
    is_point = brackets == "()" or (brackets == "[]" and inside.count(",") > 1)
    return items_of(inside.replace(",", ", ")) if len(items) == 1 and is_point else items


def _in_order(
    ours: Sequence[Part], theirs: Sequence[Part], same: Callable[[Part, Part], bool]
) -> bool:
    return len(ours) == len(theirs) and all(map(same, ours, theirs))


def _in_any_order(ours: list[Part], theirs: list[Part], same: Callable[[Part, Part], bool]) -> bool:
    if len(ours) != len(theirs):
        return False
    unmatched = list(theirs)
    for part in ours:
        # Trying a part that is written alike first keeps a long list quick.
        candidates = sorted(unmatched, key=lambda other: other != part)
        partner = next((other for other in candidates if same(part, other)), None)
        if partner is None:
            return False
        unmatched.remove(partner)
    return True


def _same_items(output: Item, reference: Item) -> bool:
    if not nothing_clashes(output, reference):
        return False
    value = _value_under(reference.label, output)
    if value is not None and _same_values(value, reference.value):
        return True
    equations = [split(item.whole, "=") for item in (output, reference)]
    if [len(sides) for sides in equations] == [2, 1] and not re.search(r"\d", equations[0][0]):
        return _same_values(equations[0][1], reference.value)  # a + b = 7 answers "what is a + b?"
    if all(len(sides) == 2 for sides in equations):  # y = 2x + 1 against 2x - y + 1 = 0
        has_variables = re.search(r"[a-z].*=.*[a-z]|[-+].*=", f"{output.whole}|{reference.whole}")
        try:
            return bool(has_variables) and _same_relations(output.whole, reference.whole)
        except UnreadableError:
            return False
    return False


def _value_under(label: str, item: Item) -> str | None:
    """The item's value if it can go by that label: f(t) = 2t is f(x) = 2x, but y = 3 no x = 3."""
    if not label or not item.label or label.casefold() == item.label.casefold():
        return item.value
    ours, theirs = _FUNCTION.fullmatch(item.label), _FUNCTION.fullmatch(label)
    if ours and theirs and ours[1] == theirs[1]:
        # Commands are matched too, so that the t of \sqrt stays.
        letters = rf"\\[a-zA-Z]+|{ours[2]}"
        return re.sub(letters, lambda m: theirs[2] if m[0] == ours[2] else m[0], item.value)
    is_a_graph = (ours or theirs) and "y" in (label, item.label)
    is_a_name = (r"\text" in label) != (r"\text" in item.label)  # \text{area} = 6 against A = 6
    return item.value if is_a_graph or is_a_name else None


def _same_values(output: str, reference: str) -> bool:
    if output.replace(" ", "") == reference.replace(" ", ""):
        return True
    if output.startswith(r"\text") and reference.startswith(r"\text"):
        return same_words(output, reference)
    if (verdict := same_sets(output, reference)) is not None:
        return verdict
    (our_kind, ours), (their_kind, theirs) = _parts(output), _parts(reference)
    if "ratio" in (our_kind, their_kind):
        return our_kind == their_kind and _in_proportion(ours, theirs)
    is_matrix_algebra = (
        "matrix" in output and "matrix" in reference and "" in (our_kind, their_kind)
    )
    if (our_kind or their_kind) and not is_matrix_algebra:
        if our_kind == their_kind == "set":
            return same_answers(output, reference)
        return our_kind == their_kind and _in_order(ours, theirs, _same_values)
    if len(split(output, RELATION)) > 1 or len(split(reference, RELATION)) > 1:
        return _same_relations(output, reference)
    return same_expressions(output, reference)


def _parts(formula: str) -> tuple[str, list[str]]:
    """The kind of a formula that holds several values, and those values."""
    brackets, inside = enclosed(formula)
    if "matrix" in brackets and "vmatrix" not in brackets:
        rows = [split(row, "&") for row in split(inside, r"\\\\") if row]
        cells = [cell for row in rows for cell in row]
        is_vector = len(rows) == 1 or len(cells) == len(rows)
        return "()" if is_vector else f"{len(rows)} rows", cells
    parts = split(inside, SEPARATOR)
    if brackets == r"\{\}":
        return "set", parts
    if brackets and len(parts) > 1:
        is_interval = len(parts) == 2 and brackets in ("[]", "(]", "[)")
        return brackets if is_interval else "()", parts
    if "matrix" in inside and brackets in ("()", "[]"):
        return _parts(inside)
    terms = split(formula, ":")
    return ("ratio", terms) if len(terms) > 2 else ("", [])


def _in_proportion(ours: list[str], theirs: list[str]) -> bool:
    def same_share(our: str, their: str) -> bool:
        return are_equal(parse(our) / parse(ours[0]), parse(their) / parse(theirs[0]))

    return _in_order(ours, theirs, same_share)


def _same_relations(output: str, reference: str) -> bool:
    ours, theirs = _relations(output), _relations(reference)
    return bool(ours) and _in_any_order(ours, theirs, _same_relation)


def _relations(formula: str) -> list[tuple[Expression, str, Expression]]:
    """Each link of a chain such as a > b = c, turned so that the smaller side comes first."""
    chain = split_keeping(formula, RELATION)
    turned = {">": "<", r"\ge": r"\le"}
    return [
        (parse(right), turned[sign], parse(left))
        if sign in turned
        else (parse(left), sign, parse(right))
        for left, sign, right in zip(chain[::2], chain[1::2], chain[2::2], strict=False)
    ]


def _same_relation(
    output: tuple[Expression, str, Expression], reference: tuple[Expression, str, Expression]
) -> bool:
    """Whether one is the other with its terms moved, or multiplied by a constant."""
    if output[1] != reference[1]:
        return False
    ours, theirs = output[0] - output[2], reference[0] - reference[2]
    if not (ours.free_symbols and theirs.free_symbols):  # 1 < 2 is as true as 3 < 5, but not it.
        return are_equal(output[0], reference[0]) and are_equal(output[2], reference[2])
    if are_equal(ours, theirs):
        return True
    has_direction = output[1] in ("<", r"\le")
    if not has_direction:  # y = 1/x is xy = 1.
        ours, theirs = (sympy.numer(sympy.together(side)) for side in (ours, theirs))
    factor = sympy.simplify(ours / theirs)
    return bool(factor.is_number and (factor.is_positive if has_direction else factor.is_nonzero))
