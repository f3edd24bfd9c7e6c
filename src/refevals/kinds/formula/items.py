"""An answer as a list of items, each with its label and unit taken off."""

import re
from typing import NamedTuple

from refevals.kinds.formula.brackets import enclosed, split, split_keeping
from refevals.kinds.formula.latex import TEXT, words_for

SEPARATOR = r"[,;]|\\land"
RELATION = r"[<>=]|\\(?:le|ge|ne)(?![a-zA-Z])"

# x, x_1, \alpha, AB, \angle A, f(x) or f'(x)
_VARIABLE = (
    r"(?:\\(?:angle|triangle) ?)?(?:[A-Z]{1,3}|[a-z]|\\(?!pi|infty|sin|cos|tan|ln|log)[a-zA-Z]+)"
    rf"(?:_(?:\w|\{{(?:[^{{}}]|{TEXT})*\}}))?(?:'|\^\{{-1\}})*(?:\([a-z](?:, ?[a-z])*\))?"
)
# f(2), P(X = 1), |AB| or \frac{dy}{dx}
_NAMED_VALUE = r"[fghA-Z]'?\([^()]*\)|\|[A-Za-z]+\||\\frac\{d[a-z]\}\{d[a-z]\}"
# "x =", "(x, y) =", "x \in", "\text{area} =" or "\text{Ann}:".
_LABEL = re.compile(
    rf"(?P<variable>{_NAMED_VALUE}|{_VARIABLE}|"
    rf"\({_VARIABLE}(?: ?, ?{_VARIABLE})+\)) ?"
    r"(?:=|\\in(?![a-zA-Z])|\\approx)"
    rf"|(?P<name>{TEXT}|[A-Z](?=: )) ?(?:[:=]|\\approx)"
    r"|\([A-J]\) (?=[-\d\\])|[A-Z](?=\([^()]*,)"  # An option's letter, or a point's: A(1, 2).
)
# "\text{cm}^2" or "\text{yuan} (A)" after a value, or the base in 101_2.
_UNIT = re.compile(
    rf"(?<=\S) ?(?P<unit>(?:{TEXT}(?:\^\{{?-?\d\}}?)?[ /]?(?:\\cdot ?)?)+|(?<=\\circ) ?[CF]"
    r"|(?<=\d)_\{?\d+\}?)(?: ?\(\w\))?$"
)
# What opens a condition: "if n is even", "for x > 0" or "otherwise".
_CONDITION = (
    rf"\\text\{{(?:{words_for('condition')}[^{{}}]*|{words_for('where')}(?=\}} ?[a-z\\](?!ext)))\}}"
)
# 1,200 and 12,345.5 are one number each.
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?!,?\d)")
_PLUS_MINUS = re.compile(r"\\(pm|mp)(?![a-zA-Z])")


class Item(NamedTuple):
    whole: str
    value: str
    label: str = ""
    unit: str = ""
    condition: str = ""


def items_of(formula: str) -> list[Item]:
    """An item with ± in it stands for two."""
    pieces = filter(None, split(_without_digit_groups(formula), SEPARATOR))
    return [_item(each) for piece in pieces for each in _both_signs(piece)]


def _without_digit_groups(formula: str) -> str:
    """Inside brackets, as in the point (1,200), a comma parts two numbers."""

    def joined(number: re.Match[str]) -> str:
        before = formula[: number.start()]
        is_inside = len(re.findall(r"[(\[]|\\\{", before)) > len(re.findall(r"[)\]]|\\\}", before))
        return number[0] if is_inside else number[0].replace(",", "")

    return _GROUPED.sub(joined, formula)


def _both_signs(piece: str) -> list[str]:
    brackets, inside = enclosed(piece.rpartition("=")[2].strip())
    signs = _PLUS_MINUS.findall(piece)
    if not signs or brackets == r"\{\}" or r"\in" in piece:
        return [piece]
    if brackets and 1 < len(signs) <= 4 and "mp" not in signs and len(split(inside, ",")) > 1:
        # The signs of a point such as (±1, ±2) are chosen one by one.
        firsts = [_PLUS_MINUS.sub(sign, piece, count=1) for sign in "+-"]
        return [each for first in firsts for each in _both_signs(first)]
    return [_PLUS_MINUS.sub(minus, piece.replace(r"\pm", plus)) for plus, minus in ("+-", "-+")]


def _item(piece: str) -> Item:
    head, *condition = split_keeping(piece, _CONDITION)
    if head and condition:
        return _item(head)._replace(condition="".join(condition).replace(" ", ""))
    label = _LABEL.match(piece)
    value = piece[label.end() :].strip() if label else piece
    value = split(value, r"\\approx")[0] or split(value, r"\\approx")[-1]
    steps = split(value, "=")
    # The working in "x = 1 + 2 = 3" and "48 + 24 = 72" is passed over. "2x = 6" is an equation.
    if label or not re.search("[a-zA-Z]", re.sub(rf"{TEXT}|\\[a-zA-Z]+", "", steps[0])):
        value = steps[-1] if label or not re.search(r"(?<![a-zA-Z\\])[a-z]", steps[-1]) else value
    unit = _UNIT.search(value)
    name = (label["variable"] or label["name"] or "") if label else ""
    return Item(
        whole=piece,
        value=value[: unit.start()].strip() if unit else value,
        label=re.sub(r"[ {}]", "", name),
        unit=re.sub(r"\\text|[{}]", "", unit["unit"]).strip() if unit else "",
    )
