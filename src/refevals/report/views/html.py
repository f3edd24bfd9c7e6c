"""A view as one self-contained page, or as a fragment without scripts for notebooks."""

import json
import math
from base64 import b64encode
from hashlib import sha256
from itertools import chain, zip_longest
from typing import Any

import regex
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from rich.cells import cell_len

from refevals.report.views import plots
from refevals.report.views.excerpts import excerpt, excerpts
from refevals.report.views.view import (
    RIGHT_TO_LEFT,
    Grid,
    Listing,
    View,
    count,
    grouped,
    printable,
    shorten,
)

_MOST_ROWS = 5_000
_MOST_CHARACTERS = 6_000_000
_LONGEST_TEXT = 1_200
_FIRST_ROWS = 100
_NOTEBOOK_ROWS = 10
_NOTEBOOK_TEXT = 400
_SHORT_NAME = 10
_WIDEST_CELL = 36
_PLOT_WIDTH = 14
_SAMPLED_CHARACTERS = 400

# From one right-to-left letter to the last before a left-to-right one, such as a name in a note.
_RIGHT_TO_LEFT_RUN = regex.compile(rf"({RIGHT_TO_LEFT}(?:[\s\p{{M}}]*{RIGHT_TO_LEFT})*\p{{M}}*)")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_LANGUAGES = {
    "ja": regex.compile(r"[\p{Hiragana}\p{Katakana}]"),
    "ko": regex.compile(r"\p{Hangul}"),
    "zh": regex.compile(r"\p{Han}"),
}


def page(view: View) -> str:
    script = _loader.get_source(_templates, "page.js")[0]
    held = dict(_held_rows(view.listing)) if view.listing else {}
    return _templates.get_template("page.html").render(
        view=view,
        rows=list(held.values()),
        first_rows=_FIRST_ROWS,
        data=_page_data(view.listing, list(held)) if view.listing else None,
        script=Markup(script),
        script_digest=Markup(b64encode(sha256(script.encode()).digest()).decode()),
    )


def fragment(view: View) -> str:
    caption, lines = view.listing.first(_NOTEBOOK_ROWS) if view.listing else ("", [])
    template = _templates.get_template("notebook.html")
    return template.render(view=view, caption=caption, lines=lines, length=_NOTEBOOK_TEXT)


def _held_rows(listing: Listing) -> list[tuple[int, Markup]]:
    """The first rows of each order and each kind in turn, so that every filter finds its worst."""
    place = {row: at for at, row in enumerate(listing.order)}
    queues = [
        listing.order,
        *(sorted(rows, key=place.__getitem__) for rows in listing.kinds.values()),
        *(measure.worst_first(with_missing=False) for measure in listing.measures.values()),
    ]
    turns = chain.from_iterable(zip_longest(*(queue[:_MOST_ROWS] for queue in queues)))
    draw = _templates.get_template("rows.html").module.row  # type: ignore[attr-defined]
    held: dict[int, Markup] = {}
    size = 0
    for row in dict.fromkeys(row for row in turns if row is not None):
        if len(held) == _MOST_ROWS or size > _MOST_CHARACTERS:
            break
        held[row] = draw(listing, listing.line(row), _LONGEST_TEXT)
        size += len(held[row])
    return sorted(held.items(), key=lambda each: place[each[0]])


def _page_data(listing: Listing, held: list[int]) -> dict[str, Any]:
    """What the script sorts and filters by. Rows are known by their position on the page."""
    return {
        "noun": listing.noun,
        "total": len(listing),
        "step": _FIRST_ROWS,
        "directions": [measure.direction for measure in listing.measures.values()],
        "values": [
            [round(value, 6) if math.isfinite(value) else None for value in each[held].tolist()]
            for each, _ in listing.measures.values()
        ],
        "kinds": {
            name: {"total": len(rows), "held": [at for at, row in enumerate(held) if row in rows]}
            for name, rows in listing.kinds.items()
        },
    }


def _clean(text: str) -> str:
    return printable(text, keep="\t\r\n")


def _writing(text: str | None) -> Markup:
    """The attributes that give a text its direction, and Han characters their local shapes.

    Most words decide the direction. A browser would go by the first, which may be a brand's name.
    """
    sample = (text or "")[:_SAMPLED_CHARACTERS]
    if sample.isascii():
        return Markup()
    words = _WORD.findall(sample)
    if 2 * sum(1 for word in words if _RIGHT_TO_LEFT_RUN.match(word)) >= len(words) > 0:
        return Markup(' dir="rtl"')
    language = next((name for name, script in _LANGUAGES.items() if script.search(sample)), None)
    return Markup(' lang="{}"').format(language) if language else Markup()


def _sentence(text: str) -> Markup:
    """Ours, with users' words in it. Right-to-left ones must not move the figures beside them."""
    pieces = _RIGHT_TO_LEFT_RUN.split(_clean(text))
    return Markup().join(
        Markup("<bdi>{}</bdi>").format(piece) if at % 2 else piece
        for at, piece in enumerate(pieces)
    )


def _breakable(name: str) -> Markup:
    """A heading such as word_error_rate may wrap after an underscore."""
    wrap = Markup("_<wbr>") if len(name) > _SHORT_NAME else "_"
    return _sentence(name).replace("_", wrap)


def _breadth(grid: Grid) -> int:
    """About how many characters wide it is drawn, once long texts and headings have wrapped."""
    widths = (
        max(
            min(cell_len(header), _SHORT_NAME),
            min(max(map(cell_len, cells), default=0), _WIDEST_CELL),
        )
        for header, *cells in zip(grid.headers, *grid.cells, strict=True)
    )
    return sum(width + 1 for width in widths) + (_PLOT_WIDTH if grid.plot else 0)


def _value(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


_loader = PackageLoader("refevals.report.views")
_templates = Environment(
    loader=_loader,
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: _clean(value) if type(value) is str else value,
)
_templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
_templates.filters.update(
    writing=_writing,
    sentence=_sentence,
    breakable=_breakable,
    value=_value,
    shorten=shorten,
    breadth=_breadth,
)
_templates.globals.update(
    axis_of=plots.Axis.of,
    histogram=plots.histogram,
    excerpt=excerpt,
    excerpts=excerpts,
    grouped=grouped,
    count=count,
    zip=zip,
)
