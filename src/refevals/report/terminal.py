"""A view as tables of plain text. rich knows how wide each character is."""

import io
import shutil

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from refevals.report.view import Table, View, number, printable, shorten

_ROWS = 12
_LONGEST_TEXT = 100
_LONGEST_NOTE = 500
_ROOM_FOR_A_TEXT = 19


def render(view: View) -> str:
    stream = io.StringIO()
    width = max(shutil.get_terminal_size((120, 0)).columns, 80)
    console = Console(file=stream, width=width, color_system=None, force_jupyter=False)
    console.print(_text(view.title), _draw(view.summary, texts=range(1)))
    for note in view.notes:
        console.print(_text(shorten(note, _LONGEST_NOTE)))
    caption, rows = _rows(view, width)
    console.print(Text(f"\n{caption}"), _draw(rows, texts=range(1, len(view.output_headers) + 2)))
    return "\n".join(line.rstrip() for line in stream.getvalue().rstrip().split("\n"))


def _rows(view: View, width: int) -> tuple[str, Table]:
    shown = range(len(view)) if len(view) <= _ROWS else view.worst_first()[:_ROWS]
    caption = "Rows" if len(view) <= _ROWS else f"The worst {_ROWS} of {len(view):,} rows"
    names = list(view.values)
    room = width - 8 - _ROOM_FOR_A_TEXT * (len(view.output_headers) + 1)
    while len(names) > 1 and sum(max(len(name), 5) + 3 for name in names) > room:
        names.pop(-2)
    if len(names) < len(view.values):
        caption += ", with the scores that fit"
    cells = []
    for index in shown:
        line = view.line(index)
        texts = ["(no output)" if text is None else text for text in line.outputs]
        texts = [shorten(text, _LONGEST_TEXT) for text in (*texts, " | ".join(line.references))]
        scores = [number(view.values[name][index], signed=view.signed, digits=2) for name in names]
        cells.append([str(index), *texts, *scores])
    return caption, Table(["row", *view.output_headers, "reference", *names], cells)


def _draw(table: Table, texts: range) -> RichTable:
    drawn = RichTable(box=box.ASCII2)
    for position, header in enumerate(table.headers):
        drawn.add_column(
            _text(header), justify="left" if position in texts else "right", overflow="fold"
        )
    for cells in table.cells:
        drawn.add_row(*map(_text, cells))
    return drawn


def _text(text: str) -> Text:
    """A plain string would be read as rich's markup."""
    return Text(printable(text))
