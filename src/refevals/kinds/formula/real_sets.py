"""Intervals, inequalities and their unions, read as sets of real numbers."""

import re
from typing import Any

import sympy

from refevals.kinds.formula.brackets import enclosed, split, split_keeping
from refevals.kinds.formula.expressions import are_equal, parse
from refevals.kinds.formula.items import RELATION, SEPARATOR, items_of

Set = Any
_REALS = sympy.Interval(-sympy.oo, sympy.oo)
_NAMED = {r"\mathbb{R}": _REALS, "R": _REALS, r"\emptyset": sympy.EmptySet}
_CLUE = re.compile(r"[<>]|\\(?:le|ge|ne|cup|cap|setminus|mathbb|emptyset)(?![a-zA-Z])|- ?\\\{")
_VARIABLE = re.compile(r"(?:[a-zA-Z]|\\(?!pi|infty)[a-z]+)(?:_\{?\w+\}?)?")
_MIRRORED = {"<": ">", ">": "<", r"\le": r"\ge", r"\ge": r"\le"}
# Between \{x and its condition: "|", ":" or "\in \mathbb{R} |".
_SUCH_THAT = re.compile(r"(\\?[a-zA-Z]+) ?(?:\\in ?(?:\\mathbb\{R\}|R) ?)?[|:](.+)")


class _NotASetError(Exception):
    pass


def same_sets(output: str, reference: str) -> bool | None:
    """None unless both describe sets of real numbers."""
    if not _CLUE.search(output + " " + reference):
        return None
    variables: set[str] = set()
    try:
        ours, theirs = _set_of(output, variables), _set_of(reference, variables)
    except _NotASetError:
        return None
    if len(variables) > 1:
        return None  # x < y and y > x are compared as relations.
    return _are_equal(ours, theirs)


def _are_equal(first: Set, second: Set) -> bool:
    if isinstance(first, sympy.Interval) and isinstance(second, sympy.Interval):
        same_ends = are_equal(first.start, second.start) and are_equal(first.end, second.end)
        return same_ends and first.args[2:] == second.args[2:]
    if isinstance(first, sympy.Union | sympy.FiniteSet) and type(first) is type(second):
        same = _are_equal if first.is_Union else are_equal
        return len(first.args) == len(second.args) and all(
            any(same(ours, theirs) for theirs in second.args) for ours in first.args
        )
    return bool(first == second)


def _set_of(formula: str, variables: set[str]) -> Set:
    """Read a set, and add the variable that it speaks of to `variables`."""
    if len(pieces := split(formula, r"[,;]|\\cup")) > 1:
        sets = [_set_of(piece, variables) for piece in pieces]
        union = sympy.Union(*sets)
        # "x > 0, x < 1" lists conditions that must all hold. Their union would say nothing.
        says_or = re.search(r";|\\cup", formula)
        return sympy.Intersection(*sets) if union == _REALS and not says_or else union
    if len(pieces := split(formula, r"\\land|\\cap")) > 1:
        sets = [_set_of(piece, variables) for piece in pieces]
        common = sympy.Intersection(*sets)
        # "(0, 1) and (2, 3)" lists the parts of one set.
        return sympy.Union(*sets) if common.is_empty and r"\cap" not in formula else common
    if len(pieces := split(formula, r"\\setminus|-(?= ?\\\{)")) == 2:
        return _set_of(pieces[0], variables) - _set_of(pieces[1], variables)
    if len(pieces := split(formula, r"\\in(?![a-zA-Z])")) == 2 and _VARIABLE.fullmatch(pieces[0]):
        variables.add(pieces[0])
        return _set_of(pieces[1], variables)
    if len(chain := split_keeping(formula, RELATION)) > 1:
        return _solutions(chain, variables)
    return _NAMED[formula] if formula in _NAMED else _in_brackets(formula)


def _in_brackets(formula: str) -> Set:
    brackets, inside = enclosed(formula)
    if brackets in (r"\{\}", "{}"):
        if condition := _SUCH_THAT.fullmatch(inside):
            variables = {condition[1]}
            found = _set_of(condition[2].strip(), variables)
            if len(variables) == 1:
                return found
        elif not re.search(r"[(\[].*,.*[)\]]", inside):
            return sympy.FiniteSet(*(parse(item.value) for item in items_of(inside)))
    elif brackets in ("()", "(]", "[)", "[]") and len(ends := split(inside, SEPARATOR)) == 2:
        interval = sympy.Interval(*map(_end, ends), brackets[0] == "(", brackets[1] == ")")
        if not interval.is_empty:
            return interval
    raise _NotASetError


def _end(formula: str) -> Any:
    end = parse(formula)
    if end.is_extended_real is False or end.is_Matrix:
        raise _NotASetError
    return end


def _solutions(chain: list[str], variables: set[str]) -> Set:
    """The set for "x < 2" or "0 < x < 1". One that is still to be solved, as 2x < 4, is no set."""
    sides, signs = chain[::2], chain[1::2]
    places = [1] if len(sides) == 3 else [0, 1]
    place = next((at for at in places if _VARIABLE.fullmatch(sides[at])), None)
    if place is None or len(sides) > 3:
        raise _NotASetError
    variables.add(sides[place])
    bounds = [(signs[place], sides[place + 1])] if place < len(signs) else []
    if place:
        bounds.append((_MIRRORED.get(signs[0], signs[0]), sides[0]))
    if any(parse(bound).has(parse(sides[place])) for _, bound in bounds if r"\pm" not in bound):
        raise _NotASetError
    found = sympy.Intersection(*(_side_of(sign, bound) for sign, bound in bounds))
    if found.is_empty:
        raise _NotASetError
    return found


def _side_of(sign: str, bound: str) -> Set:
    if sign in ("<", r"\le"):
        return sympy.Interval(-sympy.oo, _end(bound), right_open=sign == "<")
    if sign in (">", r"\ge"):
        return sympy.Interval(_end(bound), sympy.oo, left_open=sign == ">")
    points = sympy.FiniteSet(*(_end(item.value) for item in items_of(bound)))
    return points if sign == "=" else _REALS - points
