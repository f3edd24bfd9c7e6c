"""Finding where a reply names one of a few candidates, such as options or labels."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import regex

from refevals.text.chinese import simplified
from refevals.text.markdown import without_markdown
from refevals.text.normalize import as_typed, fold_width, nfc
from refevals.text.scripts import ALPHANUMERIC, UNSPACED

# Of a longer reply only the start and the end are read, which bounds the time.
_HEAD, _TAIL = 10_000, 40_000
_LETTER = f"[{ALPHANUMERIC}--{UNSPACED}]"
# A word, a number or a symbol. Punctuation is skipped, so "Non-toxic, C++ or -1.5!" is
# "Non", "toxic", "C++", "or" and "-1.5".
_TOKEN = regex.compile(
    rf"(?:(?<!{_LETTER})-\.?(?=\d))?(?:{_LETTER}|(?<=\d)[.,:/](?=\d)|(?<=\p{{L}})['’](?=\p{{L}}))++"
    rf"(?:[+#%]++|-(?![\w-]))?|{UNSPACED}|[[\p{{S}}%]--[$`<>|]]|(?<=[\s\d])[<>]",
    regex.V1,
)
# Punctuation that ends a clause.
_PAUSE = re.compile(r"[,;:!?。\n]|\. ")
# LaTeX that only sets the look of some text: \text{B}, \mathbf{B}.
_TEXT_COMMAND = re.compile(r"\\(?:text|math)(?:bf|rm|it|sf|tt)?\s?\{([^{}]*)\}")
# LaTeX's delimiters and spaces: $, \(, \], \, and "\ ".
_LATEX_MARK = re.compile(r"\$|\\[()\[\],;! ]")
# Text that is struck out, and HTML that only sets a look: ~~A~~, <b>.
_NOT_READ = re.compile(
    r"~~[^~\n]+~~ ?|</?(?:strong|em|code|span)>|<([biu])>(?=[^<]*</\1>)|</[biu]>"
)
# A letter in bold, as in **B** or **B.**
_BOLD_LETTER = re.compile(r"\*\*([A-Z])([.:]?)\*\*")
# Spaces and tabs of any kind.
_SPACES = re.compile(r"[^\S\n]+")


class Mention(NamedTuple):
    start: int
    end: int
    names: frozenset[str]
    """The candidates that it stands for. Empty for words such as "none of them"."""
    is_clear: bool = True
    """If not, it may mean something else, as C does in "vitamin C", and needs a context."""
    is_heading: bool = False
    """Whether it is a letter with a text of its own, as in "B. Paris"."""


def plain(text: str) -> str:
    """The text without its formatting, but with its case, lines and punctuation."""
    if len(text) > _HEAD + _TAIL:
        text = f"{text[:_HEAD]}\n{text[-_TAIL:]}"
    text = _NOT_READ.sub("", fold_width(as_typed(text)))
    text = without_markdown(_BOLD_LETTER.sub(r"(\1)\2", text))
    text = _LATEX_MARK.sub("", _TEXT_COMMAND.sub(r"\1", _TEXT_COMMAND.sub(r"\1", text)))
    return simplified(nfc(_SPACES.sub(" ", text))).strip()


def words(text: str) -> tuple[str, ...]:
    return tuple(token.lower() for token in _TOKEN.findall(text))


def find_phrases(text: str, phrases: Iterable[tuple[str, str]]) -> list[Mention]:
    """Where plain text has each (phrase, name), as whole words. The longest phrase wins."""
    names: dict[tuple[str, ...], set[str]] = defaultdict(set)
    may_pause = set()
    for phrase, name in phrases:
        if key := words(phrase):
            names[key].add(name)
            if _PAUSE.search(phrase):
                may_pause.add(key)
    by_first_word = defaultdict(list)
    for key in sorted(names, key=len, reverse=True):
        by_first_word[key[0]].append(key)

    tokens = list(_TOKEN.finditer(text)) if names else []
    said = tuple(token[0].lower() for token in tokens)
    mentions: list[Mention] = []
    taken = 0
    for first, word in enumerate(said):
        for key in by_first_word.get(word, ()) if first >= taken else ():
            if said[first : first + len(key)] == key:
                start, end = tokens[first].start(), tokens[first + len(key) - 1].end()
                if key in may_pause or not _PAUSE.search(text, start, end):
                    mentions.append(Mention(start, end, frozenset(names[key])))
                    taken = first + len(key)
                    break
    return mentions
