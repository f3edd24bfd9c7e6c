"""A view as tables of plain text. rich knows how wide each character is."""

import io
import shutil

import regex
from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.table import Table
from rich.text import Text

from refevals.report.views.text_blocks import sections_of
from refevals.report.views.view import RIGHT_TO_LEFT, Grid, View, printable

_ROWS = 12
_LONGEST_TEXT = 100
_ROOM_FOR_A_TEXT = 18
_BORDER = 3
_RIGHT_TO_LEFT = regex.compile(RIGHT_TO_LEFT)
_LEFT_TO_RIGHT_MARK = "\u200e"


def render(view: View) -> str:
    width = max(shutil.get_terminal_size((120, 0)).columns, 80)
    stream = io.StringIO()
    console = Console(file=stream, width=width, color_system=None, force_jupyter=False)
    for sentence in filter(None, [view.title, view.verdict, " ".join(view.reasons)]):
        console.print(_text(sentence))
    for section in sections_of(view, _ROWS, _LONGEST_TEXT, with_questions=False):
        columns = _columns_that_fit(section.grid, width)
        if section.title:
            console.line()
            console.print(_text(section.title))
        if section.finding:
            console.print(_text(section.finding))
        console.print(_table(section.grid, columns))
        if left_out := [name for at, name in enumerate(section.grid.headers) if at not in columns]:
            console.print(_text(f"Too wide for this window: {', '.join(left_out)}."))
        for note in section.notes:
            console.print(_text(note))
    return "\n".join(map(_finished, stream.getvalue().strip("\n").split("\n")))


def _columns_that_fit(grid: Grid, width: int) -> list[int]:
    needs = {}
    for at, column in enumerate(zip(grid.headers, *grid.cells, strict=True)):
        widest = max(map(cell_len, column))
        needs[at] = _BORDER + (min(widest, _ROOM_FOR_A_TEXT) if at in grid.texts else widest)
    for at in reversed(grid.spare):
        if sum(needs.values()) >= width:
            del needs[at]
    return list(needs)


def _table(grid: Grid, columns: list[int]) -> Table:
    table = Table(box=box.ASCII2)
    for at in columns:
        justify: JustifyMethod = "left" if at in grid.texts else "right"
        table.add_column(_text(grid.headers[at]), justify=justify, overflow="fold")
    for cells in grid.cells:
        table.add_row(*(_text(cells[at]) for at in columns))
    return table


def _text(text: str) -> Text:
    """A plain string would be read as rich's markup."""
    return Text(printable(text))


def _finished(line: str) -> str:
    """An invisible mark at each border keeps right-to-left texts from swapping their columns."""
    if _RIGHT_TO_LEFT.search(line):
        line = line.replace("| ", f"|{_LEFT_TO_RIGHT_MARK} ")
    return line.rstrip()
