"""A view as one self-contained page, or as a fragment without scripts for notebooks."""

import json
from base64 import b64encode
from hashlib import sha256
from typing import Any

import regex
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from rich.cells import cell_len

from refevals.report.views import plots
from refevals.report.views.excerpts import excerpt, excerpts, marked_excerpt, runs
from refevals.report.views.page_rows import Links, held_rows, script_data
from refevals.report.views.view import RIGHT_TO_LEFT, Grid, View, count, grouped, printable, shorten
from refevals.report.views.word_marks import UNSEEN, hint_of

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
# Such as a no-break space, but not the joiners that belong in an emoji or in a Persian word.
_JOINED = r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Arabic}\p{M}]"
_UNSEEN = regex.compile(rf"((?!(?<={_JOINED})[\u200c\u200d\ufe0f]){UNSEEN}|[^\P{{Zs}} ])")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_LANGUAGES = {
    "ja": regex.compile(r"[\p{Hiragana}\p{Katakana}]"),
    "ko": regex.compile(r"\p{Hangul}"),
    "zh": regex.compile(r"\p{Han}"),
}


def page(view: View) -> str:
    script = "".join(_loader.get_source(_templates, name)[0] for name in ("search.js", "page.js"))
    listing, links = view.listing, Links()
    parts: Any = _templates.get_template("sections.html").module
    # Drawing the tables gathers the selections, whose first rows the page must hold.
    tables = parts.sections([*view.sections, *view.further()], "h2", links.to if listing else None)
    held, histograms, data = {}, "", None
    if listing:
        draw = _templates.get_template("rows.html").module.row  # type: ignore[attr-defined]
        held = held_rows(
            listing,
            list(links.rows.values()),
            lambda line, longest_fold: draw(listing, line, _LONGEST_TEXT, longest_fold),
        )
        histograms = parts.histograms(listing, links.to) if listing.histogram_title else ""
        data = script_data(listing, list(held), links, _FIRST_ROWS)
    return _templates.get_template("page.html").render(
        view=view,
        tables=tables,
        histograms=histograms,
        rows=list(held.values()),
        first_rows=_FIRST_ROWS,
        data=data,
        script=Markup(script),
        script_digest=Markup(b64encode(sha256(script.encode()).digest()).decode()),
    )


def fragment(view: View) -> str:
    caption, lines = view.listing.first(_NOTEBOOK_ROWS) if view.listing else ("", [])
    template = _templates.get_template("notebook.html")
    sections = [each.in_short() for each in view.sections]
    return template.render(
        view=view, tables=sections, caption=caption, lines=lines, length=_NOTEBOOK_TEXT
    )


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


def _revealed(text: str) -> str:
    """A marked text, with a sign for each character in it that has no shape."""
    if text.isspace() and "\n" in text:
        return Markup('<span class="unseen" data-name="↵">{}</span>').format(_clean(text))
    if text.isascii() or not _UNSEEN.search(text):
        return text
    sign = Markup('<span class="unseen" data-name="U+{:04X}">{}</span>')
    return Markup().join(
        sign.format(ord(piece), piece) if at % 2 else piece
        for at, piece in enumerate(_UNSEEN.split(_clean(text)))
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
    revealed=_revealed,
    value=_value,
    shorten=shorten,
    breadth=_breadth,
)
_templates.globals.update(
    axis_of=plots.Axis.of,
    histogram=plots.histogram,
    excerpt=excerpt,
    excerpts=excerpts,
    marked_excerpt=marked_excerpt,
    runs=runs,
    hint_of=hint_of,
    grouped=grouped,
    count=count,
    zip=zip,
)
