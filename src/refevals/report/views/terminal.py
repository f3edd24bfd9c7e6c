"""A view as tables of plain text. rich knows how wide each character is."""

import io
import shutil
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from refevals.report.views.view import Grid, View, number, printable, shorten

ROWS = 12
_LONGEST_TEXT = 100
_LONGEST_NOTE = 500
_ROOM_FOR_A_TEXT = 19


def render(view: View) -> str:
    notes = (shorten(note, _LONGEST_NOTE) for note in view.notes)
    tables = [*view.further_tables.items(), *([_rows(view)] if view.values else [])]
    blocks = (block for caption, grid in tables for block in ("", caption, grid))
    return draw(view.title, view.summary, *notes, *blocks)


def draw(*blocks: str | Grid) -> str:
    stream = io.StringIO()
    console = Console(file=stream, width=_width(), color_system=None, force_jupyter=False)
    for block in blocks:
        console.print(_table(block) if isinstance(block, Grid) else _text(block))
    return "\n".join(line.rstrip() for line in stream.getvalue().rstrip().split("\n"))


def text_cells(outputs: Sequence[str | None], reference: str | Sequence[str] | None) -> list[str]:
    texts = ["(no output)" if text is None else text for text in outputs]
    texts.append(reference if isinstance(reference, str) else " | ".join(reference or ()))
    return [shorten(text, _LONGEST_TEXT) for text in texts]


def _width() -> int:
    return max(shutil.get_terminal_size((120, 0)).columns, 80)


def _rows(view: View) -> tuple[str, Grid]:
    shown = range(len(view)) if len(view) <= ROWS else view.worst_first()[:ROWS]
    caption = "Rows" if len(view) <= ROWS else f"The worst {ROWS} of {len(view):,} rows"
    names = list(view.values)
    room = _width() - 8 - _ROOM_FOR_A_TEXT * (len(view.output_headers) + 1)
    while len(names) > 1 and sum(max(len(name), 5) + 3 for name in names) > room:
        names.pop(-2)
    if len(names) < len(view.values):
        caption += ", with the scores that fit"
    cells = []
    for index in shown:
        line = view.line(index)
        scores = [number(view.values[name][index], signed=view.signed, digits=2) for name in names]
        cells.append([str(index), *text_cells(line.outputs, line.references), *scores])
    headers = ["row", *view.output_headers, "reference", *names]
    return caption, Grid(headers, cells, texts=range(1, len(view.output_headers) + 2))


def _table(table: Grid) -> Table:
    drawn = Table(box=box.ASCII2)
    for position, header in enumerate(table.headers):
        drawn.add_column(
            _text(header), justify="left" if position in table.texts else "right", overflow="fold"
        )
    for cells in table.cells:
        drawn.add_row(*map(_text, cells))
    return drawn


def _text(text: str) -> Text:
    """A plain string would be read as rich's markup."""
    return Text(printable(text))
