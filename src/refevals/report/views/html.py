"""A view as one self-contained page, or as a fragment without scripts for notebooks."""

from base64 import b64encode
from hashlib import sha256
from itertools import chain
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from rapidfuzz.fuzz import ratio

from refevals.report.views.view import View, number, printable, shorten
from refevals.scoring.formulas import Floats
from refevals.text.align import differences

_MOST_ROWS = 5_000
_MOST_CHARACTERS = 3_000_000
_LONGEST_TEXT = 2_000
_NOTEBOOK_ROWS = 10
_BINS = 20

_loader = PackageLoader("refevals.report.views")
_templates = Environment(
    loader=_loader,
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    finalize=lambda value: _clean(value) if type(value) is str else value,
)
_templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}


def page(view: View) -> str:
    script = _loader.get_source(_templates, "page.js")[0]
    rows = _page_rows(view)
    return _templates.get_template("page.html").render(
        view=view,
        histograms={name: _histogram(values, view.signed) for name, values in view.values.items()},
        data={
            "rows": rows,
            "directions": [view.directions.get(name, 1) for name in view.values],
            "signed": view.signed,
        },
        longest_text=_LONGEST_TEXT if any(row["cut"] for row in rows) else None,
        script=script,
        script_digest=b64encode(sha256(script.encode()).digest()).decode(),
    )


def fragment(view: View) -> str:
    rows = [_row(view, index) for index in view.worst_first()[:_NOTEBOOK_ROWS]]
    return _templates.get_template("notebook.html").render(view=view, rows=rows, number=number)


def _page_rows(view: View) -> list[dict[str, Any]]:
    """The worst rows by each metric in turn, so that sorting by any of them finds its worst."""
    rankings = [view.worst_first(name)[:_MOST_ROWS] for name in reversed(view.values)]
    rows: list[dict[str, Any]] = []
    characters = 0
    for index in dict.fromkeys(chain.from_iterable(zip(*rankings, strict=True))):
        if len(rows) == _MOST_ROWS or characters > _MOST_CHARACTERS:
            break
        rows.append(_row(view, index))
        characters += sum(map(len, chain(*rows[-1]["texts"], rows[-1]["notes"])))
    return rows


def _row(view: View, index: int) -> dict[str, Any]:
    """Each text is a list of pieces, of which every second one differs from the other side."""
    line = view.line(index)
    outputs = [_shown(text or "") for text in line.outputs]
    closest = max(line.references, key=lambda text: ratio(_shown(text), outputs[-1]))
    alignments = [differences(output, _shown(closest)) for output in outputs]
    texts = [_pieces(alignment, 0) for alignment in alignments] + [_pieces(alignments[-1], 1)]
    notes = list(line.notes)
    if others := [text for text in line.references if text != closest]:
        notes.append(f"Other references: {' | '.join(others)}")
    scores = [float(values[index]) for values in view.values.values()]
    return {
        "index": index,
        "question": _shown(line.question or ""),
        "texts": texts,
        "notes": list(map(_shown, notes)),
        "scores": [None if np.isnan(score) else round(score, 6) for score in scores],
        "cut": any(len(text or "") > _LONGEST_TEXT for text in (*line.outputs, closest)),
    }


def _pieces(alignment: list[tuple[str, str]], side: int) -> list[str]:
    starts_equal = not alignment or alignment[0][0] == alignment[0][1]
    return [""] * (not starts_equal) + [pair[side] for pair in alignment]


def _shown(text: str) -> str:
    return _clean(shorten(text, _LONGEST_TEXT))


def _clean(text: str) -> str:
    return printable(text, keep="\t\r\n")


def _histogram(values: Floats, signed: bool) -> dict[str, Any]:
    values = values[~np.isnan(values)]
    reach = float(np.abs(values).max(initial=0)) or 1
    low, high = (-reach, reach) if signed else (values.min(initial=0), values.max(initial=1))
    # An odd number of bins gives "no change" a bar of its own in the middle.
    counts, edges = np.histogram(values, _BINS + signed, (low, high))
    bars = [
        {
            "height": count / counts.max(initial=1),
            "title": f"{start:.3g} to {end:.3g}: {count:,} rows",
        }
        for count, start, end in zip(counts, edges, edges[1:], strict=False)
    ]
    return {"bars": bars, "low": f"{low:.3g}", "high": f"{high:.3g}"}
