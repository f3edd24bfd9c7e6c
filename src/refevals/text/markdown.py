"""Removing Markdown and citation marks, while leaving code and arithmetic as they are."""

import re
from collections.abc import Sequence
from functools import cache

from refevals.languages import in_every_language
from refevals.text.phrases import any_of

MARKDOWN_CLUES = ("*", "_", "`", "#", "<", "](")
"""Text with none of these has no Markdown to remove."""

# The lines that open and close a block of code: "```python" and "```".
_FENCE = re.compile(r"^[ \t]{0,8}```+[\w+#-]{0,20}[ \t\r]*$", re.MULTILINE)
# `git stash`
_CODE = re.compile(r"(?<!`)(`{1,3})(?=[^\s`])([^`]*)(?<=\S)\1(?!`)")
# **Oslo**, but not the powers in x**2+y**2 or the path a/**/b/**/c.
_BOLD_STARS = re.compile(
    r"(?:(?<![A-Za-z0-9)\]}/\\])|(?=\*\*[\u3000-\u9fff]))"
    r"\*\*(?=\S)((?:[^*]|\*(?!\*))+)(?<=\S)\*\*"
)
# *Oslo*, but not the products 2*3*4 and 长*宽*高, or "COUNT(*), SUM(*)".
_ITALIC_STARS = re.compile(
    r"(?<![A-Za-z0-9)\]}/\\*])(?:(?<!\w)|(?=\*[^*]*\*(?!\w)))"
    r"\*(?![\s)\],;/])([^*\n]+)(?<![\s(/\\])\*(?![A-Za-z0-9*(])"
)
# __Oslo__, but not a special name of Python, such as __init__.
_BOLD_UNDERSCORES = re.compile(
    r"(?<![A-Za-z0-9.}\\])__(?!(?:init|main|name|all|file|doc|str|repr|call|new|del|eq|len|iter"
    r"|next|enter|exit|[gs]et(?:item|attr)|dict|class|slots|hash|add|future|proto|version)__)"
    r"(?=_?[^\s_])((?:[^_\n]|_(?!_))+)(?<=\S)__(?![A-Za-z0-9(])"
)
# _Oslo_, but not snake_case_name or the subscripts in "(a)_i+b_(j)".
_ITALIC_UNDERSCORES = re.compile(r"(?<![\w)\]}\\.])_(?![\s{])([^_\n]+)(?<=\S)_(?![\w{(])")
# "## Oslo" or "## Oslo ##"
_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]+(\S.*?)(?: #{1,6})?$", re.MULTILINE)
# The address of a link: (https://example.org/a_(b)), (/docs), (#top) or (notes.md).
_ADDRESS = (
    r"\((?:https?://|mailto:|www\.|\.{0,2}/|\#|[\w/-]{1,200}\.(?:md|html?|pdf|png|jpg|com|org)\b)"
    r"(?:[^()\n]|\([^()\n]*\))*\)"
)
# [Oslo](https://example.org), or an image, which has a "!" in front.
_LINK = re.compile(rf"!?\[([^\[\]\n]+)\]{_ADDRESS}")
# <https://example.org>
_BARE_LINK = re.compile(r"<(https?://[^\s<>]+)>")

# "1", "1, 2" or "1-3". Sources are counted from 1, so [0, 1] cites nothing.
_SOURCES = r"[1-9]\d{0,2}(?:[ ]?[-–,，、][ ]?[1-9]\d{0,2}){0,3}"
_CITATION = rf"""
      【 [^【】†\n]{{0,40}} † [^【】\n]{{0,200}} 】                              # 【4:0†source】
    | \[ (?: \^[\w-]{{1,20}}\^?                                                # [^1]
           | %s [:： ]{{0,2}} {_SOURCES} ) \] # [Source 1]
    | \[\[? {_SOURCES} \]\]? {_ADDRESS}                                        # [1](https://...)
    | (?P<bare> \[{_SOURCES}\] | 【{_SOURCES}】 )                                # [1], 【1】
"""
# Every citation has this much: "[1", "[^" or "[Source 1", but not "[sic]".
_START_OF_A_CITATION = re.compile(r"【|\[[^\[\]\d^]*[\d^]")
# What parts two citations: nothing in "[1][2]", and a comma in "[1], [2]".
_BETWEEN_CITATIONS = re.compile(",? ?")
# What comes before brackets that hold a value or an index, and so are no citation.
_BEFORE_A_VALUE = r"""
    (?: \A | [=:：∈∪∩\[({,+`] | %s ) [\s*$]* \Z                    # x = [1, 2], "returns [1]"
    | (?: \b(?:[a-z_]\w*|[A-Z]) | \] ) \Z                         # items[1], A[1], grid[0][1]
"""
# A mark at the end of a sentence of plain words is no index: "the capital of the country[1][2]."
_PROSE = re.compile(r"(?: [a-z]+){2} [a-z]{3,}\Z")
_CLOSES_PROSE = re.compile(r"(?:\[\d+\]){0,9}[.,](?!\S)")


def without_emphasis(text: str) -> str:
    """The text without the marks of bold, italics and inline code."""
    if "`" in text:
        text = _CODE.sub(r"\2", text)
    if "*" in text and text.count("*") > 1:
        text = _ITALIC_STARS.sub(r"\1", _BOLD_STARS.sub(r"\1", text))
    if "_" in text and text.count("_") > 1:
        text = _ITALIC_UNDERSCORES.sub(r"\1", _BOLD_UNDERSCORES.sub(r"\1", text))
    return text


def without_markdown(text: str) -> str:
    """The text without its emphasis, code marks, heading marks and links' addresses."""
    if "```" in text:
        text = _FENCE.sub("", text)
    if "](" in text:
        text = _LINK.sub(r"\1", text)
    if "<" in text:
        text = _BARE_LINK.sub(r"\1", text)
    if "#" in text and ("# " in text or "#\t" in text):
        text = _HEADING.sub(r"\1", text)
    return without_emphasis(text)


def may_cite(text: str) -> bool:
    return ("[" in text or "【" in text) and bool(_START_OF_A_CITATION.search(text))


def without_citations(output: str, references: Sequence[str]) -> str:
    """The output without those marks, such as [1] or 【1†source】, that no reference has."""
    if not may_cite(output):
        return output
    citation = _with_words(_CITATION, "sources", re.IGNORECASE)
    expected = {mark[0] for reference in references for mark in citation.finditer(reference)}
    kept, end, last_end = [], 0, 0
    for mark in citation.finditer(output):
        follows_one = last_end > 0 and _BETWEEN_CITATIONS.fullmatch(output, last_end, mark.start())
        if not follows_one and _holds_a_value(mark):
            continue
        if mark[0] not in expected:
            kept.append(output[end : last_end if follows_one else mark.start()].rstrip(" "))
            end = mark.end()
        last_end = mark.end()
    rest = "".join(kept) + output[end:]
    return rest if rest.strip() else output


def _holds_a_value(mark: re.Match[str]) -> bool:
    before = mark.string[max(mark.start() - 30, 0) : mark.start()]
    if not mark["bare"] or (_PROSE.search(before) and _CLOSES_PROSE.match(mark.string, mark.end())):
        return False
    return bool(_with_words(_BEFORE_A_VALUE, "before_values", re.ASCII).search(before[-14:]))


@cache
def _with_words(pattern: str, field: str, flags: int) -> re.Pattern[str]:
    return re.compile(pattern % any_of(in_every_language("replies", field)), flags | re.VERBOSE)
