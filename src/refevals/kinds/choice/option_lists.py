"""Reading the options of a multiple-choice question."""

import ast
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from string import ascii_uppercase
from typing import Any

from refevals.text.normalize import fold_width

Options = dict[str, str]
"""Each option's text by its capital letter. Empty if the options are not known."""

# Options come last, so only the end of a very long question is read.
_QUESTION_READ = 50_000
# Any list has one, as in "B." or "(b)". Looking for it first is much cheaper than the styles.
_SECOND_LETTER = re.compile("[Bb](?![A-Za-z])")
# The ways to letter options, the surest first.
_STYLES = [
    # "A. Rome", "(a) Rome", "- **A:** Rome" or "A、罗马" at the start of a line.
    re.compile(r"^[ \t*•-]{0,8}[(\[]?([A-Za-z])\*{0,2}[.):\]、]\*{0,2}", re.MULTILINE),
    # The same anywhere: "Which city? A. Rome B. Paris".
    re.compile(r"(?<![A-Za-z.\\_^(\[])[(\[]?([A-Z])[.):\]、]"),
    re.compile(r"(?<![A-Za-z\d.\\_^(\[])[(\[]?([a-z])[.)\]、](?![a-z]\.)"),
    # With no mark after the letter, as in Chinese papers: "A罗马；B巴黎", or one a line.
    re.compile(r"(?:(?<![^\s;:,。?)])([A-Z])[.、]? ?(?=[\u3400-\u9fff])|^([A-Z]) )", re.MULTILINE),
]


def options_in_question(question: str) -> Options:
    """The last list of lettered options, since examples come before the question itself."""
    text = fold_width(question[-_QUESTION_READ:])
    if not _SECOND_LETTER.search(text):
        return {}
    lists = [_last_list(style, text) for style in _STYLES]
    marks = max(lists, key=len)
    if len(marks) < 2:
        return {}
    texts = [text[mark.end() : following.start()] for mark, following in pairwise(marks)]
    # What follows the last option's line, such as "Answer:", is no part of it.
    texts.append(text[marks[-1].end() :].lstrip().partition("\n")[0])
    return dict(zip(ascii_uppercase, (each.strip().rstrip(";,") for each in texts), strict=False))


def _last_list(style: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """The last run of marks whose letters go A, B, C and so on."""
    run: list[re.Match[str]] = []
    last = run
    for mark in style.finditer(text):
        place = ascii_uppercase.index(mark[mark.lastindex or 0].upper())
        if place == 0:
            run = [mark]
        elif place == len(run):
            run.append(mark)
            last = run
    return last


def options_in_list(choices: Any) -> Options:
    """Options from a list of texts, a dict of letter to text, or ARC's "label" and "text"."""
    if isinstance(choices, Mapping) and "text" in choices:
        choices = choices["text"]
    if isinstance(choices, Mapping):
        letters = [str(key).strip("().").upper() for key in choices]
        if set(letters) <= set(ascii_uppercase):
            return dict(zip(letters, map(str, choices.values()), strict=True))
        # Other keys mean something else, such as a model's settings, unless they are numbers.
        choices = choices.values() if all(map(str.isdecimal, letters)) else []
    if isinstance(choices, str):
        return _options_in_cell(choices)
    texts = [str(each.get("text", each) if isinstance(each, Mapping) else each) for each in choices]
    # The texts may carry their letters: ["A. Rome", "B. Paris"].
    marks = [_STYLES[0].match(fold_width(text[:12])) for text in texts]
    if "".join(mark[1].upper() for mark in marks if mark) == ascii_uppercase[: len(texts)]:
        texts = [
            text[mark.end() :].strip() for text, mark in zip(texts, marks, strict=True) if mark
        ]
    return dict(zip(ascii_uppercase, texts, strict=False))


def _options_in_cell(text: str) -> Options:
    """A CSV file holds a list as text: "['Rome', 'Paris']"."""
    if text.startswith(("[", "{")) and len(text) <= _QUESTION_READ:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if len(options := options_in_list(ast.literal_eval(text))) > 1:
                return options
    return options_in_question(text)
