"""Finding the query in a reply, fenced or not. Of several, the last counts."""

import contextlib
import json
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from refevals.kinds.query.recognition import KEYWORDS, LEADING, QUERY_START, is_query

_FLAGS = re.IGNORECASE | re.VERBOSE
_STATEMENT_START = rf"""(?: {QUERY_START}
    | (?:insert|replace|merge)\s+(?:or\s+\w+\s+)?into\b | delete\s+from\b | update\s+\S+\s+set\b
    | (?:create|drop|alter)\s+(?:\w+\s+){{0,3}}?
      (?:table|view|index|trigger|schema|database|macro|function|secret)\b
    | (?-i:ATTACH|BEGIN|CALL|COPY|DETACH|EXPLAIN|EXPORT|GRANT|INSTALL|LOAD|PRAGMA|SET|TRUNCATE
      |VACUUM)\b | (?:attach|pragma|vacuum)\b | explain\s+(?:query|analy[sz]e|select)\b )"""
_STATEMENT = re.compile(rf"(?<![a-z0-9_]){_STATEMENT_START}", _FLAGS)
_IS_STATEMENT = re.compile(LEADING + _STATEMENT_START, _FLAGS)
_IS_QUERY = re.compile(rf"{LEADING}(?:{QUERY_START}|from\b|values\b)", _FLAGS)
_BLOCK = re.compile(
    r"""(?P<fence>```|~~~)[`~]*(?:[ \t]*(?!select\b|with\b)[\w+-]+[ \t]*(?=\r?\n)|sql\b)?
        (?P<fenced>.*?)(?:(?P=fence)[`~]*|\Z)                   # ```sql … ```
    # <sql>…</sql>, unless a fence lies inside
    | <(?P<tag>sql|query|answer)>(?P<tagged>(?:(?!```|</?(?P=tag)>).)*)(?:</(?P=tag)>|\Z)
    """,
    _FLAGS | re.DOTALL,
)
# Quotes and comments, which hide what is in them, or else a place where a query may end.
_END = re.compile(
    r"""'[^']*' | "[^"]*" | --[^\n]* | /\*.*?(?:\*/|\Z)
    | (?P<sure>; | \.(?=\s|\Z)(?<!\d\.(?=\s+[A-Z]{2})) | [。；] | </\w+> | <\| | ```)
    | (?P<line>\n)""",
    re.VERBOSE | re.DOTALL,
)
_INSIDE_A_QUERY = re.compile(r"(?:\(|\b(?:UNION|ALL|EXCEPT|INTERSECT|union|intersect))\s*\Z")
# A line of prose, such as "This counts", "- The join", "**Note", "SQLResult:" or "这个查询".
_PROSE = re.compile(
    r"\s*(?:[-*#>]+\s*|\d+\.\s+|\()?\**([A-Z][a-z]+\b|[AI] |\w+:(?!:)|[^\x00-\x7f])(.*)"
)
_WRAPPERS = "**", "`", '"'
_MOST_TRIES = 20


class Found(NamedTuple):
    text: str
    span: tuple[int, int] | None


def find_query(reply: str, parses: Callable[[str], bool]) -> Found | None:
    """A broken query is given too, whole: cutting it short could leave one that is right."""
    whole = _found(reply, 0, len(reply))
    if _IS_STATEMENT.match(whole.text) and "```" not in reply and _is_unbroken(whole.text):
        if parses(whole.text):
            return whole
    elif whole.text.startswith(("{", "[")) and (inner := _in_json(whole.text, parses)):
        return inner
    blocks = [
        _found(reply, *block.span("fenced" if block["fence"] else "tagged"))
        for block in _BLOCK.finditer(reply)
    ]
    if queries := [block for block in blocks if _IS_QUERY.match(block.text)]:
        return _last(queries, reply)
    if statements := [block for block in blocks if _IS_STATEMENT.match(block.text)]:
        return statements[-1]
    if _IS_QUERY.match(whole.text) and _is_unbroken(whole.text) and parses(whole.text):
        return whole
    return _in_prose(reply, parses)


def _found(reply: str, start: int, end: int) -> Found:
    text = reply[start:end].lstrip().lstrip("\ufeff")
    start = end - len(text)
    text = text.rstrip()
    return Found(text, (start, start + len(text)))


def _is_unbroken(text: str) -> bool:
    """Whether no sentence ends in it. "FROM t. It works" would parse, with a table "t.It"."""
    return all(end["sure"] in (None, ";") for end in _END.finditer(text))


def _last(queries: list[Found], reply: str) -> Found:
    """An explanation quotes parts of the query, which are no new answers."""
    chosen = queries[0]
    for query in queries[1:][-_MOST_TRIES:]:
        new, old = (" ".join(each.text.lower().rstrip(";").split()) for each in (query, chosen))
        rest = reply[query.span[1] :].strip() if query.span else ""
        is_final = ";" in (query.text[-1:], rest[:1]) or not rest.strip("`~.")
        is_excerpt = new in old and not (old.startswith(new) and is_final)
        if not is_excerpt and "..." not in new and ("from" in new or "from" not in old):
            chosen = query
    return chosen


def _in_json(text: str, parses: Callable[[str], bool]) -> Found | None:
    with contextlib.suppress(ValueError, RecursionError):
        texts = islice(filter(_STATEMENT.search, _texts(json.loads(text))), _MOST_TRIES)
        found = [query for each in texts if (query := find_query(each, parses))]
        if found:
            return Found(([each for each in found if parses(each.text)] or found)[-1].text, None)
    return None


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _in_prose(reply: str, parses: Callable[[str], bool]) -> Found | None:
    sound: list[Found] = []
    broken: list[Found] = []
    position = 0
    for _ in range(_MOST_TRIES):
        if not (first_word := _STATEMENT.search(reply, position)):
            break
        start, position = first_word.span()
        before = reply[max(start - 20, 0) : start]
        if _INSIDE_A_QUERY.search(before) and (broken or "FROM" in reply[:start].upper()):
            continue
        readings = [_found(reply, start, end) for end in _ends(reply, start)]
        query = next((each for each in readings if parses(each.text)), None)
        is_set_apart = before.endswith("`") or before.rstrip(" \t*\"'")[-1:] in "\n:：>"
        is_marked = is_set_apart or first_word[0].split()[0].isupper()
        if query and (is_marked or is_query(query.text)):
            sound.append(query)
            position = start + len(query.text)
        elif is_marked:
            broken.append(readings[0])
    if sound:
        return _last([each for each in sound if _IS_QUERY.match(each.text)] or sound, reply)
    return next((each for each in broken if each.text[:4].isupper()), broken[0] if broken else None)


def _ends(reply: str, start: int) -> list[int]:
    """Where the statements that begin here may end, from the furthest to the nearest."""
    for wrapper in _WRAPPERS:
        if reply.endswith(wrapper, 0, start) and (end := reply.find(wrapper, start)) > 0:
            return [end]
    ends: list[int] = []
    for mark in _END.finditer(reply, start):
        if mark["sure"] == ";" and _is_statement(reply, mark.end()):
            continue
        if mark["sure"]:
            return [mark.start(), *reversed(ends)]
        if mark["line"] and len(ends) < 3 and _is_prose(reply, mark.end()):
            ends.append(mark.start())
    return [len(reply), *reversed(ends)]


def _is_statement(reply: str, start: int) -> bool:
    """After a semicolon, "Select the rows" is prose and "select 1" is not."""
    prose = _PROSE.match(reply, start)
    return bool(_IS_STATEMENT.match(reply, start)) and not (prose and _ends_a_sentence(prose[2]))


def _is_prose(reply: str, start: int) -> bool:
    line = _PROSE.match(reply, start, start + 500)
    return bool(line and (line[1].lower() not in KEYWORDS or _ends_a_sentence(line[2])))


def _ends_a_sentence(line: str) -> bool:
    return line.rstrip().endswith((".", ":", "!"))
