"""A view as headings, sentences and grids of plain text, for the terminal and for Markdown."""

import re

from refevals.report.views.excerpts import Piece, as_text, excerpt, excerpts
from refevals.report.views.listing import Line, Listing, Output
from refevals.report.views.view import Grid, Section, View, grouped, in_words, shorten
from refevals.report.views.word_marks import hint_of

_LONGEST_NOTE = 500
_LONGEST_ANSWER = 40
_MOST_FAULTS = 3
# The line breaks that lay out a structure, as in '{\n  "a": 1,\n  "b": 2\n}'.
_INSIDE_BRACKETS = re.compile(r"(?<=[{\[])\n *|\n *(?=[}\]])")
_BETWEEN_ITEMS = re.compile(r"\n +")


def sections_of(view: View, most_rows: int, length: int, *, with_questions: bool) -> list[Section]:
    """The view's sections, and its first rows as one more, with texts of at most `length`."""
    sections = [
        each._replace(notes=[shorten(note, _LONGEST_NOTE) for note in each.notes])
        for each in map(Section.in_short, view.sections)
    ]
    caption, lines = view.listing.first(most_rows) if view.listing else ("", [])
    if view.listing and lines:
        # Without its reference, a row may be known only by its question.
        with_questions |= view.listing.names_examples
        asked = any(
            line.question and (with_questions or not line.outputs[-1].references) for line in lines
        )
        sections.append(Section(caption, _grid(view.listing, lines, length, asked=asked)))
    return sections


def _grid(listing: Listing, lines: list[Line], length: int, *, asked: bool) -> Grid:
    named = listing.names_examples and any(line.example_id for line in lines)
    headers = [
        "row",
        *(["id"] if named else []),
        *(["question"] if asked else []),
        *listing.sides,
        "reference",
    ]
    cells = []
    for line in lines:
        question = [as_text(excerpt(line.question or "", length))] if asked else []
        # What fell says more than a column for each metric.
        scores = [_what_fell(listing, line)] if listing.signed else [f.text for f in line.figures]
        example = [shorten(line.example_id or "", length)] if named else []
        cells.append([str(line.number), *example, *question, *_texts(line, length), *scores])
    if listing.signed:
        return Grid([*headers, "worse on"], cells, texts=range(1, len(headers) + 1))
    spare = range(len(headers) + listing.leading, len(headers) + len(listing.measures) - 1)
    return Grid([*headers, *listing.measures], cells, texts=range(1, len(headers)), spare=spare)


def _texts(line: Line, length: int) -> list[str]:
    pairs = [excerpts(output, length) for output in line.outputs]
    outputs = [
        "(no output)" if output.text is None else _with_reasons(output, pieces, length)
        for output, (pieces, _) in zip(line.outputs, pairs, strict=True)
    ]
    last = line.outputs[-1]
    others = f" (best of {len(last.references)})" if len(last.references) > 1 else ""
    return [*outputs, _text(last, pairs[-1][1]) + others if last.references else "(no reference)"]


def _text(output: Output, pieces: list[Piece]) -> str:
    text = as_text(pieces)
    return _BETWEEN_ITEMS.sub(" ", _INSIDE_BRACKETS.sub("", text)) if output.is_structure else text


def _with_reasons(output: Output, pieces: list[Piece], length: int) -> str:
    answers = [shorten(answer, _LONGEST_ANSWER) for _, answer in grouped(output.answers)]
    faults = [
        f"{check.verdict}: {shorten(check.subject, length // 2)}"
        for check in output.checks
        if check.tone == "bad"
    ]
    if len(faults) > _MOST_FAULTS:
        faults[_MOST_FAULTS:] = [f"and {len(faults) - _MOST_FAULTS:,} more"]
    # A comment says in words what a page shows as tables.
    comments = [shorten(each, 2 * length) for _, each in grouped(output.comments) if output.records]
    reasons = [answers and f"read as {'; '.join(answers)}", "; ".join(faults), hint_of(output)]
    parts = [_text(output, pieces), *(f"({each})" for each in (*reasons, *comments) if each)]
    return " ".join(filter(None, parts))


def _what_fell(listing: Listing, line: Line) -> str:
    figures = dict(zip(listing.measures, line.figures, strict=True))
    falls = [f"{name} {figures[name].detail}" for name in line.fell]
    failed = [side for side, each in zip(listing.sides, line.outputs, strict=True) if each.errors]
    return "; ".join([*falls, f"error in {in_words(failed)}"] if failed else falls)
