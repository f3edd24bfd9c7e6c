"""Splitting a list that is written as text into its items."""

import ast
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache

import regex

from refevals.languages import in_every_language
from refevals.text.normalize import answer
from refevals.text.phrases import any_of, phrases

_LONGEST_NOTHING = 80

# What opens a line of a list: "- ", "•", "- [x] ", "1. ", "2) ", "(3)", "①", "1、" or "一、".
_BULLET = regex.compile(
    r"""^(?: [-*+–—] \s+ (?:\[[ x]\]\s+)? | [•·●▪◦‣①-⑳] | [(（]\d{1,3}[)）](?=.)
           | \d{1,4} (?: [.)]\s | [.．)）](?=[^\d\s]) )
           | (?:\d{1,3}|[一二三四五六七八九十]{1,3}) 、 (?!\d) (?!.*、) (?=..)
         ) \s*""",
    regex.VERBOSE,
)
# A line that is no item: a fence, a rule, a heading, or a lead-in such as "The cities are:".
_NO_ITEM = regex.compile(r"^(?:```|~~~|#{1,6} |[-*_•]+$)|[:：][*_]{0,3}$")
# A separator. Those in 1,200 and in "Paris (Texas, US)" are not.
_SEPARATOR = regex.compile(
    r"""
    (?: (?<!\w|\d[.,]) \d{1,3} (?:,\d{3})++ (?!\d) (?!,\d)
      | [(（\[] [^()（）\[\]]{0,200}+ [)）\]]
    ) (*SKIP)(*FAIL)
  | [,，、;；،] \s*+
    """,
    regex.VERBOSE,
)
# A whole list in brackets, but without JSON's quotes: [Oslo, Rome]
_ENCLOSED = regex.compile(r"[\[{]([^\[\]{}]*+)[\]}]")
_COLON = regex.compile(r": |：")
_LINE_BREAK = regex.compile(r"[\r\n]+")
# A list of texts as Python prints it, and so as pandas saves it: ['Oslo', "Xi'an"]
_PYTHON_LIST = regex.compile(r"""\[\s*+(?:(?:'(?:[^'\\]|\\['\\])*+'|"[^"\\]*+")\s*+,?\s*+)++\]""")


def split_items(text: str, is_known: Callable[[str], bool] = lambda item: False) -> list[str]:
    """The items, at lines, bullets and separators. Known items settle what could go either way."""
    if (enclosed := _ENCLOSED.fullmatch(text.strip())) and not is_known(text):
        text = enclosed[1]
    return [item for item in map(str.strip, _pieces(text, is_known)) if item]


def says_nothing(text: str) -> bool:
    """Whether a whole text only says that there are no items."""
    return len(text) <= _LONGEST_NOTHING and answer(_BULLET.sub("", text.strip())) in _nothings()


@cache
def _nothings() -> set[str]:
    return {"null", *map(answer, phrases(in_every_language("replies", "lists_nothing")))}


def _pieces(text: str, is_known: Callable[[str], bool]) -> Iterator[str]:
    for line in map(str.strip, _LINE_BREAK.split(text)):
        content = _BULLET.sub("", line)
        if is_known(line):  # Such as "Paris, Texas" or "1. FC Köln".
            yield line
        elif is_known(content):
            yield content
        elif not _NO_ITEM.search(line):
            yield from _in_a_sentence(_SEPARATOR.split(content), is_known)


def _in_a_sentence(pieces: list[str], is_known: Callable[[str], bool]) -> list[str]:
    """In "Cities: Oslo, Rome and Bern", the first and the last piece are more than an item."""
    if len(pieces) == 1:
        return pieces
    first, *middle, last = pieces
    if not is_known(first) and is_known(after_colon := _COLON.split(first)[-1]):
        first = after_colon
    opening_and, inner_and = _ands()
    last = last if is_known(last) else opening_and.sub("", last)
    halves = inner_and.split(last, maxsplit=1)
    is_two = not is_known(last) and any(is_known(each.strip()) for each in halves)
    return [first, *middle, *(halves if is_two else [last])]


@cache
def _ands() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """The "and" of "a, b, and c", and that of "b and c". A short one, as "y", may open an item."""
    words = [each.lstrip("*") for each in phrases(in_every_language("cues", "and_"))]
    long = any_of(each for each in words if len(each) > 2)
    return re.compile(rf"\A{long}\s"), re.compile(any_of(words))


def python_list(text: str) -> list[str] | None:
    if _PYTHON_LIST.fullmatch(text := text.strip()):
        with suppress(SyntaxError, ValueError):
            return list(ast.literal_eval(text))
    return None
