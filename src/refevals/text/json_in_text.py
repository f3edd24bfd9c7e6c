"""Finding the JSON object or array in a reply, in time that grows only with its length."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import regex

from refevals.languages.markup import MARKUP

# Where JSON, or an attempt at it, begins: {"a", {'a', {a:, {}, ["a", [{, [1, 2] or [1, 2 cut off.
# An interval such as [0, 1) and a placeholder such as {name} are not attempts.
_START = regex.compile(
    r"""
    \{ \s*+ (?: ["'“}] | \w++\s*+: | //|\Z )
  | \[ [\s\[]{0,200}+ (?: (?&word) \s*+,\s*+ )*+ (?: ["'“{\[] | (?&word)? \s*+ (?:\]|\Z) )
    (?(DEFINE) (?P<word> -?\d[\d.eE+-]*+ | true | false | null ) )
    """,
    regex.VERBOSE,
)
# A bracket, or a whole string, so that the bracket in "a}" is passed over.
_BRACKET = regex.compile(r'"(?:[^"\\]++|\\.)*+"?|[{}\[\]]', regex.DOTALL)
# The opening of a code fence, such as ```json, right before the value.
_FENCE = regex.compile(r"(?:```|~~~)\w*\s*\Z")
# What introduces an array of numbers, as in "Ids: [1, 2]". After other words it is a citation.
_INTRODUCTION = regex.compile(rf"(?:[:：=>`]|{MARKUP.before_a_value})[\s*]*\Z")
# "Sources: [1]" is a citation all the same.
_CITING = regex.compile(rf"{MARKUP.before_a_citation}\W*\Z", regex.IGNORECASE)
_LOOK_BACK = 40


class Found(NamedTuple):
    value: Any
    """None if the JSON is not valid."""
    problem: str | None
    stands_alone: bool
    """Whether it opens the text or a code fence, and so is not only mentioned in a sentence."""
    rivals: int = 0
    """How many other values had as good a claim."""


def find_json(text: str) -> Found | None:
    """The last value in a code fence, else the last one in the text. None if there is no attempt.

    A part of broken JSON is never taken for the whole.
    """
    text = text.strip().removeprefix("\ufeff")
    if text.startswith(("{", "[")) and (whole := _parse(text, True)).problem is None:
        return whole
    claims: dict[tuple[bool, ...], list[Found]] = {}
    for start, end in _spans(text):
        source, before = text[start:end], text[max(start - _LOOK_BACK, 0) : start]
        is_fenced, has_text = bool(_FENCE.search(before)), any(mark in source for mark in "\"'“:")
        is_cut_off = start == 0 and end == len(text)
        fills_a_line = before.endswith("\n") and text[end : end + 1] in ("", "\n", "\r")
        is_presented = (fills_a_line or _INTRODUCTION.search(before)) and not _CITING.search(before)
        if is_fenced or has_text or is_cut_off or is_presented:
            found = _parse(source, is_fenced or start == 0)
            claims.setdefault((is_fenced, has_text), []).append(found)
    if not claims:
        return None
    attempts = claims[max(claims)]
    valid = [found for found in attempts if found.problem is None]
    return (valid or attempts)[-1]._replace(rivals=len(attempts) - 1)


def _spans(text: str) -> Iterator[tuple[int, int]]:
    end = 0
    while start := _START.search(text, end):
        depth, end = 0, len(text)
        for mark in _BRACKET.finditer(text, start.start()):
            if mark[0] in ("{", "["):
                depth += 1
            elif mark[0] in ("}", "]"):
                depth -= 1
            if depth == 0:
                end = mark.end()
                break
        yield start.start(), end


def _parse(source: str, stands_alone: bool) -> Found:
    try:
        return Found(json.loads(source), None, stands_alone)
    except RecursionError:
        return Found(None, "it is nested too deeply", stands_alone)
    except ValueError as error:
        return Found(None, str(error), stands_alone)
