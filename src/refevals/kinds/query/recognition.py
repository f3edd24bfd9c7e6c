"""Telling SQL from prose by its shape alone, which is quick and needs no parser."""

import re

QUERY_START = r"""select\b | with\s+(?:recursive\s+)?\S+?(?:\s*\([^()]{0,500}\)\s*|\s+)as\s*
    (?:(?:not\s+)?materialized\s*)?\("""
"""SELECT, or "WITH recent (id) AS (". For a verbose pattern that ignores case."""
LEADING = r"(?:\s|\(|--[^\n]*\n|/\*(?:[^*]|\*(?!/))*\*/)*"
"""The spaces, brackets and comments that may come before a statement's first word."""

KEYWORDS = frozenset(
    """all and any as asc between by case cast collate cross desc distinct else end escape except
    exists false fetch filter first from full glob group having ilike in inner intersect interval is
    join last lateral left like limit minus natural not null nulls offset on only or order outer
    over partition qualify recursive right row rows select then top true union using values when
    where window with""".split()  # noqa: SIM905
)

_START = re.compile(rf"\s*(?:```\w*)?{LEADING}(?={QUERY_START})", re.IGNORECASE | re.VERBOSE)
_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|`[^`\n]+`|--[^\n]*|/\*.*?\*/""", re.DOTALL)
_PIECE = re.compile(r"\w+|\S")
# What prose seldom has: "count(", "a.b", "first_name", "*", "=", or a closing semicolon.
_SIGN_OF_CODE = re.compile(r"\w\(|\w\.[^\W\d]|\w_\w|[*=<>]|;\s*$")
_LONGEST_LOOK = 2_000


def is_query(text: str) -> bool:
    """Whether a text is a query and nothing else. "Select the blue option" is not."""
    start = _START.match(text, 0, _LONGEST_LOOK)
    if not start:
        return False
    code = _QUOTED.sub("''", text[start.end() : _LONGEST_LOOK].replace("```", ""))
    pieces = _PIECE.findall(code)
    if pieces[0].lower() == "with":
        return True
    names = "".join("n" if _is_name(piece) else " " for piece in pieces)
    if "nnn" in names or pieces[-1] in ".!?:":  # SQL has at most a name and its alias in a row.
        return False
    has_from = "from" in map(str.lower, pieces)
    if _SIGN_OF_CODE.search(code):
        return has_from or "nn" not in names
    if pieces[0] == "SELECT":
        return ("FROM" in pieces and not code.isupper()) or (has_from and "nn" not in names)
    return has_from and "nn" not in names and (pieces[0] == "select" or "from" not in pieces)


def _is_name(piece: str) -> bool:
    return piece[0].isalpha() and piece.lower() not in KEYWORDS
