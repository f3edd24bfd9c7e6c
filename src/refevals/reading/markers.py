"""Finding the answer that a reply marks as its final one."""

import re
from collections import deque
from functools import cache
from typing import NamedTuple

from refevals.languages import in_every_language
from refevals.text.phrases import any_of, pattern_of, phrases

# Only this many markers are tried, which keeps the time linear when thousands are left open.
_MARKERS_TRIED = 16
# What a marker has before its clue, as "the final " before "answer", is no longer than this.
_LONGEST_LEAD = 60

_MARKER = r"""
    (?P<box> \\(?:boxed|fbox) (?![a-z]) \s*\{? )                    # \boxed{72}
  | (?P<tag> <(?:final_)?answer> )                                  # <answer>72</answer>
  | (?P<hashes>                                                     # #### 72, not #### 1. Setup
        \#{4} (?<!\#{5}) [ ]*
        (?= [-−]?[$€£¥]?\.?\d [\d,./%%]{0,99} [ \r]* (?:\n|\Z)       # alone on its line, or
          | [-−]?[$€£¥]?\d [\d,.]{0,99} (?<!\.) [ ]\w{1,20} \s*\Z ) # with a unit, at the very end
    )
  | (?P<phrase> %(phrase)s (?: ,?[ ]%(soft)s,? )? )                 # The answer is, thus, 72
  | (?P<label>
        (?: %(long_label)s | (?<!\w)%(label)s ) [*_ ]{0,4} [:：]    # **Answer**: 72
      | (?: ^[#*]{1,6}[ ]? %(label)s | ^%(long_label)s ) [*_ \r]{0,4} (?=\n)  # ## Answer
      | [【\[] %(label)s [】\]] (?![(\[])                           # [Answer] 72
    )
"""
# A brace, or an escaped character such as the \{ of a set.
_BRACE = re.compile(r"\\.|[{}]")
# What joins two boxes, as "$ and $x = " does in "$x = \boxed{1}$ and $x = \boxed{2}$".
_AROUND_BOX = r"(?:[$ ]|\\[(), ;]|\\q?quad|\\text\{|\}){0,9}"
_BETWEEN_BOXES = (
    rf"{_AROUND_BOX}(?:[,，、]|,?{_AROUND_BOX}(?P<word>%s)){_AROUND_BOX}(?:\w{{1,3}} ?= ?)?"
)
# </answer>
_CLOSING_TAG = re.compile(r"</(?:final_)?answer>", re.IGNORECASE)
# What stands between a marker and its answer, as ":** " does in "**The answer is:** 72".
_GAP = re.compile(r"[*_]{0,3}[ \t]*[:：]?(?:[*_]{1,3}(?=\s))?\s*")
# A line break, or a tag that ends the answer, such as <eoa> or </p>.
_LINE_END = re.compile(r"\n|<eo[a-z]>|</\w+>")
# An empty line, or such a tag.
_PARAGRAPH_END = re.compile(r"\n[ \t\r]*\n|<eo[a-z]>|</\w+>")
# The stop in "72. Next" but not in "St. Louis" or "J. K. Rowling", or the start of a reason, as
# in "Oslo, because".
_SENTENCE_END = r"""
    (?P<title> (?:\b[A-Z]|(?i:%(title)s)) \. | \b\d\d?\.(?=[ ]\w+[ ]\d{4}) )  # Also "9. Mai 2021"
  | \.[*_]{0,3}[ ]+(?=[A-ZÀ-ÝА-Я가-힣¿*]) | [。！] | (?:[,，][ ]?|[ ])%(because)s
"""
# Emphasis or code marks around words, as in **72**, but not the stars of 2*3*4.
_EMPHASIS = re.compile(r"(?<![A-Za-z\d*_)}])(\*{1,3}|_{1,3}|`)(?=\S)([^*_`\n]+)\1(?![A-Za-z\d])")
# Wrappers of a whole answer: $72$, \(72\), \[72\] and \text{Oslo}.
_WRAPPED = re.compile(
    r"\$\$?([^$]+)\$\$?|\\[(\[]((?:(?!\\[)\]]).)+)\\[)\]]|\\(?:text|textbf|mathrm)\{([^{}]+)\}",
    re.DOTALL,
)


class Marked(NamedTuple):
    answer: str
    start: int
    """Where its marker begins."""
    end: int
    opens_the_text: bool
    """Whether the marker is a plain "Answer:" with nothing before it."""


def marked_answer(text: str) -> str | None:
    """The last answer that the text marks as one, without its emphasis or closing full stop."""
    marked = last_marked(text)
    return marked.answer if marked else None


def last_marked(text: str) -> Marked | None:
    lowered = text.lower()
    # This is much cheaper than looking for a marker.
    clues = [lowered.index(clue) for clue in _clues() if clue in lowered]
    if not clues:
        return None
    earliest = min(clues) - _LONGEST_LEAD - (len(lowered) - len(text))  # A lower-case İ is longer.
    markers = list(deque(_marker().finditer(text, max(earliest, 0)), maxlen=_MARKERS_TRIED))
    while markers:
        marker = markers.pop()
        answer, end = _answer_after(marker)
        if answer:
            start = marker.start()
            if marker["box"]:
                answer = _with_boxes_before(answer, start, markers, text)
            opens_the_text = bool(marker["label"]) and not text[:start].strip("*#_ \n")
            return Marked(answer, start, end, opens_the_text)
    return None


@cache
def _clues() -> list[str]:
    """Every marker holds one of these."""
    labels = phrases(in_every_language("replies", "answer_labels"))
    shortest = (each for each in labels if not any(o in each for o in labels if o != each))
    return [*shortest, "boxed", "\\fbox", "####"]


@cache
def _marker() -> re.Pattern[str]:
    labels = phrases(in_every_language("replies", "answer_labels"))
    words = {
        "label": any_of(labels),
        "long_label": any_of(each for each in labels if len(each) > 1),
        "phrase": any_of(in_every_language("replies", "answer_phrases")),
        "soft": any_of(in_every_language("replies", "answer_fillers")),
    }
    return re.compile(_MARKER % words, re.VERBOSE | re.IGNORECASE | re.MULTILINE)


@cache
def _sentence_end() -> re.Pattern[str]:
    titles, because = in_every_language("replies", "titles"), in_every_language("cues", "because")
    words = {"title": any_of(titles), "because": any_of(e for e in phrases(because) if len(e) > 1)}
    return re.compile(_SENTENCE_END % words, re.VERBOSE)


@cache
def _between_boxes() -> re.Pattern[str]:
    words = f"{in_every_language('cues', 'and_')},{in_every_language('cues', 'or_')}"
    return re.compile(_BETWEEN_BOXES % any_of(each for each in phrases(words) if each[0] != "*"))


def _with_boxes_before(answer: str, start: int, markers: list[re.Match[str]], text: str) -> str:
    """Boxes in a row, as in "\\boxed{1} and \\boxed{2}", hold one answer."""
    for marker in reversed(markers):
        length = closing_brace(text[marker.end() : start]) if marker["box"] else None
        gap = length and _between_boxes().fullmatch(text, marker.end() + length + 1, start)
        if not gap or (earlier := _answer_after(marker)[0]) == answer:
            break
        joint = f" {gap['word']} " if gap["word"] else ", "
        answer, start = f"{earlier}{joint}{answer}", marker.start()
    return answer


def _answer_after(marker: re.Match[str]) -> tuple[str, int]:
    """The answer that the marker introduces, or "" if it has none, and where it ends."""
    start, rest = marker.end(), marker.string[marker.end() :]
    if marker["box"] and marker["box"].endswith("{"):
        answer = rest[: closing_brace(rest) or 0]
    elif marker["box"]:
        answer = rest.partition("$")[0].partition("\n")[0]
    elif marker["tag"]:
        answer = rest[: closing.start()] if (closing := _CLOSING_TAG.search(rest)) else ""
    else:
        gap = _GAP.match(rest)
        assert gap  # Every part of the pattern is optional.
        end = _PARAGRAPH_END if "\n" in gap[0] else _LINE_END
        answer, start = end.split(rest[gap.end() :], maxsplit=1)[0], start + gap.end()
        answer = answer[: closing_brace(answer)]  # The marker may itself stand inside a box.
    if marker["label"] and marker.string[: marker.start()][-1:].isalpha():
        answer = "" if answer.rstrip().endswith(("?", "？")) else answer  # "请回答：谁？"
    if marker["phrase"]:
        ends = (end.start() for end in _sentence_end().finditer(answer) if not end["title"])
        answer = answer[: next(ends, None)]
        if pattern_of(in_every_language("replies", "no_answers")).fullmatch(_tidy(answer)):
            answer = ""
    return _tidy(answer), start + len(answer)


def closing_brace(text: str) -> int | None:
    """Where the text closes a brace that it did not open."""
    depth = 0
    for brace in _BRACE.finditer(text):
        if brace[0] == "{":
            depth += 1
        elif brace[0] == "}":
            if not depth:
                return brace.start()
            depth -= 1
    return None


def _tidy(answer: str) -> str:
    answer = _without_stop(_EMPHASIS.sub(r"\2", answer))
    # Emphasis that began before the marker, or that holds other marks, leaves stars at the ends.
    answer = _without_stop(answer.removeprefix("**").removesuffix("**"))
    for _ in range(2):  # Twice, for $\text{Oslo}$.
        if wrapped := _WRAPPED.fullmatch(answer):
            answer = _without_stop("".join(wrapped.groups("")))
    return answer


def _without_stop(answer: str) -> str:
    answer = answer.strip()
    if answer.endswith(("..", "\\right.")):
        return answer
    return answer.removesuffix(".").removesuffix("。").rstrip()
