"""Users' text must arrive whole in every view, and never act as markup, a formula or a command."""

import csv
import io
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from refevals.report.views import markdown
from refevals.report.views.view import Grid, Section, View
from tests.report.views.samples import results_with

# Each text, and how it is shown if that differs. All are lower case and short, as labels are shown.
HOSTILE = {
    "<script>alert(1)</script>": None,
    "<img src=x onerror=alert(1)>": None,
    '"></template><u><!--': None,
    "=cmd|'/c calc'!a0": None,
    "+1+1": None,
    "@sum(a1)": None,
    "\x1b[2j\x07\x9b31m\u202e": r"\x1b[2j\x07\x9b31m\u202e",
    "[bold red]markup[/] :smile:": None,
    "![x](http://a.test/i.png)": None,
    "**b** _i_ ~~s~~ `c` ``": None,
    r"a | b \| c &amp; $x$": None,
    "# h @someone #12 www.a.test": None,
    "1. {{ 7*7 }}": None,
}
CONTROLS = set("\x1b\x07\x9b\u202e")
GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
MARKDOWN_TAGS = {"h3", "h4", "p", "strong", "code", "table", "thead", "tbody", "tr", "th", "td"}


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text, self.outside_code = [], set(), "", ""
        self._open = None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)
        self._open = tag

    def handle_endtag(self, tag):
        self._open = None

    def handle_data(self, data):
        self.text += "" if self._open in ("script", "style") else data
        self.outside_code += " " if self._open == "code" else data


@pytest.fixture(scope="module")
def harmless():
    return results_with("some words")


@pytest.mark.parametrize("text", HOSTILE)
def test_text_stays_text_in_every_view(text, harmless, monkeypatch):
    monkeypatch.setenv("COLUMNS", "500")
    shown = HOSTILE[text] or text
    for kind, result in results_with(text).items():
        # A path quotes a key that has a dot or a bracket, and a label is normalised.
        names = {"fields": result, "confusion": getattr(result, "classes", ())}.get(kind)
        expected = shown if names is None or text in list(names) else max(names, key=len)
        expected = expected.translate({ord(each): ascii(each)[1:-1] for each in CONTROLS})

        printed, written = str(result), result.to_markdown()
        assert expected in printed, kind
        assert not set(printed + written) & CONTROLS, kind

        rendered = Parsed(GITHUB.render(written))
        assert expected in rendered.text, kind
        assert set(rendered.tags) <= MARKDOWN_TAGS, kind
        for acted_on_by_github in "@", "#1", ":smile:", "http:", "www.", "$":
            assert acted_on_by_github not in rendered.outside_code, kind

        for draw in "to_html", "_repr_html_":
            html = getattr(result, draw)()
            ours, plain = Parsed(html), Parsed(getattr(harmless[kind], draw)())
            assert expected in ours.text, (kind, draw)
            assert not set(html) & CONTROLS, (kind, draw)
            assert set(ours.tags) <= {*plain.tags, "wbr", "ins", "del"}, (kind, draw)
            assert ours.tags.count("script") == plain.tags.count("script"), (kind, draw)
            assert ours.attributes <= plain.attributes, (kind, draw)

        if hasattr(result, "to_csv"):
            cells = [cell for row in csv.reader(io.StringIO(result.to_csv())) for cell in row]
            assert {shown, f"'{shown}"} & set(cells), kind
            assert not any(cell.startswith(("=", "+", "@")) for cell in cells), kind


def test_a_saved_report_holds_no_control_characters(tmp_path):
    results_with("".join(CONTROLS))["report"].save(path := tmp_path / "report.json")
    assert not set(path.read_text(encoding="utf-8")) & CONTROLS


@settings(max_examples=300)
@given(st.text("ab1中 \n`*_\\|[]()<>#!~&;:-+=.", min_size=1, max_size=12).filter(str.strip))
def test_any_text_reads_the_same_after_markdown(text):
    view = View(
        title=text, verdict=f"{text} wins.", sections=[Section("", Grid(["h"], [[text]]), [text])]
    )
    rendered = Parsed(GITHUB.render(markdown.render(view)))
    line = " ".join(text.split())
    assert list(filter(None, rendered.text.split("\n"))) == [line, f"{line} wins.", "h", line, line]
    assert set(rendered.tags) <= MARKDOWN_TAGS
