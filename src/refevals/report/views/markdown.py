"""A view as GitHub's Markdown, short enough for a comment on a pull request."""

import re
from collections.abc import Iterator, Sequence

from refevals.report.views.text_blocks import sections_of
from refevals.report.views.view import Grid, Section, View, printable, shorten

_ROWS = 10
_LONGEST_TEXT = 200
_LONGEST_CELL = 400
_MOST_LINES = 100
# GitHub takes 65,536 characters, and the command line may put a result and its slices together.
_MOST_CHARACTERS = 30_000
_CUT = "The rest is left out, to fit a comment. The HTML page has it."

# A word that Markdown or GitHub could act on. Backslashes would not stop a mention or a link.
_ACTIVE = re.compile(
    r"""
    [\\`*\[\]|~$@\#&]             # *bold*, [link], $maths$, @someone, #12, &amp;
    | <(?!\d|$) | >              # <b>, but not <0.001
    | (?<![^\W_])_ | _(?![^\W_])  # _emphasis_, but not rouge_l
    | :[\w/+-] | www\. | gh-\d    # :smile:, https://example.com, www.example.com, GH-12
    """,
    re.VERBOSE | re.IGNORECASE,
)
_OPENS_A_BLOCK = re.compile(r"[-+=:]+|\d+[.)]")  # As "-" and "1." open a list.


def render(view: View) -> str:
    lines, size = [], 0
    for line in _lines(view):
        size += len(line) + 1
        if size > _MOST_CHARACTERS:
            lines += ["", _CUT]
            break
        lines.append(line)
    return "\n".join(lines).strip() + "\n"


def _lines(view: View) -> Iterator[str]:
    if view.title:
        yield from (f"### {_text(view.title)}", "")
    if view.verdict:
        yield from (f"**{_text(view.verdict)}** {_text(' '.join(view.reasons))}".strip(), "")
    for section in sections_of(view, _ROWS, _LONGEST_TEXT, with_questions=True):
        yield from _section(section)


def _section(section: Section) -> Iterator[str]:
    if section.title:
        yield from (f"#### {_text(section.title)}", "")
    if section.finding:
        yield from (_text(section.finding), "")
    yield from (*_table(section.grid), "")
    if len(section.grid.cells) > _MOST_LINES:
        yield from (f"These are the first {_MOST_LINES} of {len(section.grid.cells):,} lines.", "")
    for note in section.notes:
        yield from (_text(note), "")


def _table(grid: Grid) -> Iterator[str]:
    yield _row(grid.headers)
    yield f"|{'|'.join(':--' if at in grid.texts else '--:' for at in range(len(grid.headers)))}|"
    yield from map(_row, grid.cells[:_MOST_LINES])


def _row(cells: Sequence[str]) -> str:
    # A bar ends a cell even inside code.
    texts = (_text(shorten(cell, _LONGEST_CELL)).replace("|", r"\|") for cell in cells)
    return f"| {' | '.join(texts)} |"


def _text(text: str) -> str:
    """On one line, with each word that is not plain set as code, where nothing is acted on."""
    words = [printable(word) for word in text.split()]
    return " ".join(
        _code(word)
        if _ACTIVE.search(word) or (at == 0 and _OPENS_A_BLOCK.fullmatch(word))
        else word
        for at, word in enumerate(words)
    )


def _code(word: str) -> str:
    """The fence is longer than any run of backticks inside it."""
    longest = max(map(len, re.findall("`+", word)), default=0)
    fence = "`" * (longest + 1)
    return f"{fence} {word} {fence}" if longest else f"`{word}`"
