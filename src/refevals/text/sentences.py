"""Splitting a text into sentences, in any script, for ROUGE-Lsum."""

import re
from functools import cache

from refevals.text.scripts import assigned_characters, members


def sentences(text: str) -> list[str]:
    """Some may be blank."""
    before_space, without_space = _ends()
    text = before_space.sub(_end_line, text)
    return (text if text.isascii() else without_space.sub(_end_line, text)).split("\n")


def _end_line(end: re.Match[str]) -> str:
    return end[1] + "\n"


@cache
def _ends() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """The end in 'Yes." Then', which needs a space after it, and that in "好。」他"."""
    marks = members(r"\p{Sentence_Terminal}", assigned_characters())
    unspaced = members(r"[^\x00-\x7f．]", marks)
    return (
        re.compile(rf"""({_one_of(marks)}["'”’)\]]{{0,3}})[^\S\x1c-\x1f]"""),
        re.compile(rf"({_one_of(unspaced)}[”’」』）]{{0,3}})(?![{marks}”’」』）])"),
    )


def _one_of(marks: str) -> str:
    """`re` tries characters beyond U+FFFF one by one, so a single range sifts the text first."""
    common = "".join(mark for mark in marks if mark <= "\uffff")
    return rf"[{common}\U00010000-\U0010ffff](?<=[{marks}])"
