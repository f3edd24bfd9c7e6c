"""Telling SQL from prose by its shape alone, which is quick and needs no parser."""

import re

QUERY_START = r"""select\b | with\s+(?:recursive\s+)?(?:\w+|["`\[].{1,99}?["`\]])
    (?:\s*\([^()]{0,500}\)\s*|\s+)as\s*(?:(?:not\s+)?materialized\s*)?\("""
"""SELECT, or "WITH recent (id) AS (". For a verbose pattern that ignores case."""
LEADING = r"(?:\s|\(|--[^\n]*\n|/\*(?:[^*]|\*(?!/))*\*/)*"
"""The spaces, brackets and comments that may come before a statement's first word."""

KEYWORDS = frozenset(
    """all and any as asc at between by case cast collate cross current desc distinct div else end
    escape except exists false fetch filter first following for from full glob group having ilike in
    inner intersect interval into is join last lateral left like limit minus natural next not null
    nulls offset on only or order outer over partition preceding precision qualify range recursive
    regexp right row rows select separator then top true unbounded union using values when where
    window with within zone""".split()  # noqa: SIM905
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
    words = [piece.lower() for piece in pieces]
    if words[0] == "with":
        return "select" in words
    names = "".join("n" if _is_name(piece) else " " for piece in pieces)
    if "nnn" in names or words[-1] in ".!?:":  # SQL has at most a name and its alias in a row.
        return False
    has_alias, has_signs = "nn" in names, bool(_SIGN_OF_CODE.search(code))
    if "from" not in words:
        is_constant = len(words) > 1 and "n" not in names and words[1] not in KEYWORDS
        return not has_alias and (
            bool(re.search(r"\w\(", code)) or (is_constant and pieces[0] != "Select")
        )
    if pieces[0] == "Select" and "from" in pieces:  # As a sentence would be written
        return has_signs and not (has_alias and "(" not in words and "=" not in words)
    return has_signs or not has_alias or ({"SELECT", "FROM"} <= {*pieces} and not code.isupper())


def _is_name(piece: str) -> bool:
    return piece[0].isalpha() and piece.lower() not in KEYWORDS
