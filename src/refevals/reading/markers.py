"""Finding the answer that a reply marks as its final one."""

import re
from collections import deque
from typing import NamedTuple

# Every marker holds one of these, so a text without them needs no search.
CLUES = ("nswer", "NSWER", "boxed", "\\fbox", "####", "答")
# Only this many markers are tried, which keeps the time linear when thousands are left open.
_MARKERS_TRIED = 16

_MARKER = re.compile(
    r"""
    (?P<box> \\(?:boxed|fbox) (?![a-z]) \s*\{? )                    # \boxed{72}
  | (?P<tag> <(?:final_)?answer> )                                  # <answer>72</answer>
  | (?P<hashes>                                                     # #### 72, not #### 1. Setup
        \#{4} (?<!\#{5}) [ ]*
        (?= [-−]?[$€£¥]?\.?\d [\d,./%]{0,99} [ \r]* (?:\n|\Z)       # alone on its line, or
          | [-−]?[$€£¥]?\d [\d,.]{0,99} (?<!\.) [ ]\w{1,20} \s*\Z ) # with a unit, at the very end
    )
  | (?P<label>
        \banswers? [*_ ]{0,4} [:：]                                 # **Answer**: 72
      | \bfinal[ ]answers? [*_ \r]{0,4} (?=\n)                      # ## Final Answer
      | ^[#*]{1,6} [ ]? answer [*_ \r]{0,4} (?=\n)                  # ## Answer
      | [【\[] (?:最终|最終|正确|正確|参考|參考)? 答案 [】\]]       # 【答案】72
      | (?:答案 | (?<!\w)答) [*_ ]{0,4} [:：]                       # 答案：72
      | 最[终終]答案 [*_ \r]{0,4} (?=\n)                            # ### 最终答案
    )
  | (?P<phrase>
        \b(?:the|my|our|final|correct|right|best) [ ] answers?      # The answer is 72
        (?: [ ]to[ ](?:the|this|your)[ ](?:question|problem) )? [*_]{0,3}
        [ ] (?:is|are|(?:would|should|must|will)[ ]be) \b
        (?: ,?[ ](?:therefore|thus|indeed|actually)\b,? )?
      | 答案 (?:应该|應該|应当|应|應|就|即)? [是为為] (?!否|什[么麼]|多少)  # 答案是72
    )
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
# A brace, or an escaped character such as the \{ of a set.
_BRACE = re.compile(r"\\.|[{}]")
# What joins two boxes, as "$ and $x = " does in "$x = \boxed{1}$ and $x = \boxed{2}$".
_AROUND_BOX = r"(?:[$ ]|\\[(), ;]|\\q?quad|\\text\{|\}){0,9}"
_BETWEEN_BOXES = re.compile(
    rf"{_AROUND_BOX}(?:[,，、]|,?{_AROUND_BOX}(?P<word>and|or|[和或]))"
    rf"{_AROUND_BOX}(?:\w{{1,3}} ?= ?)?"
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
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?:St|Mr|Ms|Dr|Mt|Jr|vs))(?<!\b(?:Mrs|Gen|Rev))(?<!\bProf)"
    r"\.[*_]{0,3} +(?=[A-Z*])|[。！]|,? (?:because|since) |, which |，(?:因为|因為)"
)
# A remark on the answer, as in "the answer is correct.", "is not 5" or "答案是错误的".
_REMARK = re.compile(
    r"(?:(?:in)?correct|right|wrong|reasonable|valid|as follows|(?:shown |given )?(?:above|below)"
    r"|helpful|useful|clear|accurate|complete|verified|confirmed|simple|the same)$"
    r"|(?:not|consistent|based on|rounded|given in|expressed)\b|(?:正确|错误|对|错|合理|唯一)的"
)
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
    opens_the_text: bool
    """Whether the marker is a plain "Answer:" with nothing before it."""


def marked_answer(text: str) -> str | None:
    """The last answer that the text marks as one, without its emphasis or closing full stop."""
    marked = last_marked(text)
    return marked.answer if marked else None


def last_marked(text: str) -> Marked | None:
    if not has_clue(text):
        return None
    markers = list(deque(_MARKER.finditer(text), maxlen=_MARKERS_TRIED))
    while markers:
        marker = markers.pop()
        if answer := _answer_after(marker):
            start = marker.start()
            if marker["box"]:
                answer = _with_boxes_before(answer, start, markers, text)
            return Marked(answer, start, bool(marker["label"]) and not text[:start].strip("*#_ \n"))
    return None


def _with_boxes_before(answer: str, start: int, markers: list[re.Match[str]], text: str) -> str:
    """Boxes in a row, as in "\\boxed{1} and \\boxed{2}", hold one answer."""
    for marker in reversed(markers):
        length = closing_brace(text[marker.end() : start]) if marker["box"] else None
        gap = length and _BETWEEN_BOXES.fullmatch(text, marker.end() + length + 1, start)
        if not gap or (earlier := _answer_after(marker)) == answer:
            break
        joint = f" {gap['word']} " if gap["word"] else ", "
        answer, start = f"{earlier}{joint}{answer}", marker.start()
    return answer


def has_clue(text: str) -> bool:
    """Whether the text may hold a marker. This is much cheaper than looking for one."""
    for clue in CLUES:  # noqa: SIM110  A generator would double the cost for short texts.
        if clue in text:
            return True
    return False


def _answer_after(marker: re.Match[str]) -> str:
    """The answer that the marker introduces, or "" if it has none."""
    rest = marker.string[marker.end() :]
    if marker["box"]:
        if marker["box"].endswith("{"):
            return _tidy(rest[: closing_brace(rest) or 0])
        return _tidy(rest.partition("$")[0].partition("\n")[0])
    if marker["tag"]:
        closing = _CLOSING_TAG.search(rest)
        return _tidy(rest[: closing.start()]) if closing else ""
    gap = _GAP.match(rest)
    assert gap  # Every part of the pattern is optional.
    end = _PARAGRAPH_END if "\n" in gap[0] else _LINE_END
    answer = end.split(rest[gap.end() :], maxsplit=1)[0]
    answer = answer[: closing_brace(answer)]  # The marker may itself stand inside a box.
    if not marker["phrase"]:
        return _tidy(answer)
    answer = _tidy(_SENTENCE_END.split(answer, maxsplit=1)[0])
    return "" if _REMARK.match(answer) else answer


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
