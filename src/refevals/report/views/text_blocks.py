"""A view as headings, sentences and grids of plain text, for the terminal and for Markdown."""

from refevals.report.views.excerpts import as_text, excerpt, excerpts
from refevals.report.views.view import (
    Grid,
    Line,
    Listing,
    Output,
    Section,
    View,
    grouped,
    in_words,
    shorten,
)

_LONGEST_NOTE = 500
_LONGEST_ANSWER = 40


def sections_of(view: View, most_rows: int, length: int, *, with_questions: bool) -> list[Section]:
    """The view's sections, and its first rows as one more, with texts of at most `length`."""
    sections = [
        each._replace(notes=[shorten(note, _LONGEST_NOTE) for note in each.notes])
        for each in view.sections
    ]
    caption, lines = view.listing.first(most_rows) if view.listing else ("", [])
    if view.listing and lines:
        # Without its reference, a row may be known only by its question.
        asked = any(
            line.question and (with_questions or not line.outputs[-1].references) for line in lines
        )
        sections.append(Section(caption, _grid(view.listing, lines, length, asked=asked)))
    return sections


def _grid(listing: Listing, lines: list[Line], length: int, *, asked: bool) -> Grid:
    headers = ["row", *(["question"] if asked else []), *listing.sides, "reference"]
    cells = []
    for line in lines:
        question = [as_text(excerpt(line.question or "", length))] if asked else []
        # What fell says more than a column for each metric.
        scores = [_what_fell(listing, line)] if listing.signed else [f.text for f in line.figures]
        cells.append([str(line.number), *question, *_texts(line, length), *scores])
    if listing.signed:
        return Grid([*headers, "worse on"], cells, texts=range(1, len(headers) + 1))
    spare = range(len(headers), len(headers) + len(listing.measures) - 1)
    return Grid([*headers, *listing.measures], cells, texts=range(1, len(headers)), spare=spare)


def _texts(line: Line, length: int) -> list[str]:
    pairs = [excerpts(output, length) for output in line.outputs]
    outputs = [
        "(no output)" if output.text is None else as_text(pieces) + _read_as(output)
        for output, (pieces, _) in zip(line.outputs, pairs, strict=True)
    ]
    references = line.outputs[-1].references
    others = f" (best of {len(references)})" if len(references) > 1 else ""
    return [*outputs, as_text(pairs[-1][1]) + others if references else "(no reference)"]


def _read_as(output: Output) -> str:
    answers = [shorten(answer, _LONGEST_ANSWER) for _, answer in grouped(output.answers)]
    return f" (read as {'; '.join(answers)})" if answers else ""


def _what_fell(listing: Listing, line: Line) -> str:
    figures = dict(zip(listing.measures, line.figures, strict=True))
    falls = [f"{name} {figures[name].detail}" for name in line.fell]
    failed = [side for side, each in zip(listing.sides, line.outputs, strict=True) if each.errors]
    return "; ".join([*falls, f"error in {in_words(failed)}"] if failed else falls)
