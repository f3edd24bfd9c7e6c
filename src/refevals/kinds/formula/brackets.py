"""Cutting a formula at the marks that stand outside all brackets."""

import re

# Any bracket closes any other, as it does in the interval [0, 1).
_OPENS = r"\\begin\{\w+\}|\\langle|\\?\{|[(\[]"
_CLOSES = r"\\end\{\w+\}|\\rangle|\\?\}|[)\]]"
_BRACKET = re.compile(rf"(?P<opens>{_OPENS})|{_CLOSES}")


def split(formula: str, mark: str) -> list[str]:
    """The pieces between the matches of `mark`, a pattern, that no bracket encloses."""
    return split_keeping(formula, mark)[::2]


def split_keeping(formula: str, mark: str) -> list[str]:
    """The same, with each mark between its two pieces."""
    pieces, depth, start = [], 0, 0
    for token in re.finditer(rf"(?P<opens>{_OPENS})|(?P<closes>{_CLOSES})|{mark}", formula):
        if token["opens"]:
            depth += 1
        elif token["closes"]:
            depth -= 1
        elif depth <= 0:
            pieces += [formula[start : token.start()].strip(), token[0].strip()]
            start = token.end()
    return [*pieces, formula[start:].strip()]


def closing(formula: str, start: int) -> re.Match[str] | None:
    """The bracket that closes the one at `start`."""
    depth = 0
    for bracket in _BRACKET.finditer(formula, start):
        depth += 1 if bracket["opens"] else -1
        if not depth:
            return bracket
    return None


def enclosed(formula: str) -> tuple[str, str]:
    """The two brackets around a whole formula, and what they hold: "[)" and "0, 1" for [0, 1)."""
    first = _BRACKET.match(formula)
    last = closing(formula, 0) if first and first["opens"] else None
    if not first or not last or last.end() != len(formula):
        return "", formula
    return first[0] + last[0], formula[first.end() : last.start()].strip()
