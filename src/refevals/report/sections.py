"""A titled table that belongs to one metric, such as a confusion matrix."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from refevals.report.views.view import Grid, printable


class Section(NamedTuple):
    title: str
    grid: Grid
    notes: Sequence[str] = ()


class Sectioned:
    """Prints as its sections, and shows them in a notebook."""

    def _sections(self) -> list[Section]:
        raise NotImplementedError

    def __str__(self) -> str:
        from refevals.report.views import terminal  # rich takes a while to import.

        return "\n\n".join(
            terminal.draw(title, grid, *notes) for title, grid, notes in self._sections()
        )

    def _repr_html_(self) -> str:
        # These classes keep Jupyter from typesetting text between dollar signs.
        body = "".join(map(_html, self._sections()))
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def sections_of(shown: Sectioned) -> list[Section]:
    """For the package's own views. As a method, it would be public."""
    return shown._sections()  # noqa: SLF001


def _html(section: Section) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        aligns = ("left" if at in section.grid.texts else "right" for at in range(len(cells)))
        drawn = (
            f'<{tag} style="text-align:{align}">{_text(cell)}</{tag}>'
            for align, cell in zip(aligns, cells, strict=True)
        )
        return f"<tr>{''.join(drawn)}</tr>"

    head = row("th", section.grid.headers)
    body = "".join(row("td", cells) for cells in section.grid.cells)
    notes = "".join(f"<p>{_text(note)}</p>" for note in section.notes)
    table = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
    return f"<p><b>{_text(section.title)}</b></p>{table}{notes}"


def _text(text: str) -> str:
    return escape(printable(text))
