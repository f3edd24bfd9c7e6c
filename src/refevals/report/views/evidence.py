"""What metrics stored of a row's parts, ready to draw: fields, calls, facts and rows of a query."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from refevals.metrics.faults import shown
from refevals.metrics.fields import counts_by_path
from refevals.report.fields import has_fields
from refevals.report.row_faults import ShownFault, faults_of
from refevals.report.views.listing import Check, Marked, Output, Records, Span, Tone
from refevals.report.views.structures import Place, laid_out, parsed
from refevals.scoring.column import Columns

_WITH_PARTS = "answer_match", "fact_f1", "sql_match"  # Others' details may have any shape.
_FACT_TONES: dict[str, Tone] = {"stated": "good", "missing": "bad", "contradicted": "bad"}


def with_evidence(output: Output, columns: Columns, row: int) -> Output:
    """Where several metrics could mark the texts, the first does."""
    for name, column in columns.items():
        details, metric = column.details.get(row), column.spec.signature.partition("|")[0]
        if (faults := faults_of(column, row)) is not None:
            output = _with_faults(output, name, faults, list(map(_check, faults)))
        elif has_fields(column) and details is not None:
            output = _with_faults(output, name, [], list(_counted_checks(details)))
        elif metric not in _WITH_PARTS or not isinstance(details, Mapping):
            continue
        elif "facts" in details:
            output = _with_facts(output, details)
        elif "tables" in details:
            records = [*output.records, *map(_records, details["tables"])]
            output = output._replace(records=records, faults=output.faults or ((), ()))
    return output


def _with_faults(
    output: Output, name: str, faults: Sequence[ShownFault], named: Sequence[Check]
) -> Output:
    ours = output.answers.get(name, output.text)
    theirs = output.references[0] if output.references else None
    return _with_structures(
        output,
        name,
        _marked(ours, [(each.output_at, each.output) for each in faults]),
        _marked(theirs, [(each.reference_at, each.reference) for each in faults]),
        named,
    )


def _marked(text: str | None, faults: Sequence[tuple[Place | None, str | None]]) -> Marked | None:
    """A fault has a place, or else, as an item of a set, it is known by its value."""
    if (structure := parsed(text)) is None:
        return None
    places = [place for place, _ in faults if place is not None]
    values = {value for place, value in faults if place is None and value is not None}
    if values and isinstance(structure, list):
        places += [[at] for at, item in enumerate(json.loads(text or "")) if shown(item) in values]
    return laid_out(structure, places)


def _check(fault: ShownFault) -> Check:
    values = " for ".join(filter(None, (fault.output, fault.reference)))
    return Check(fault.kind, "bad", fault.place or "(the whole)", values)


def _counted_checks(details: Mapping[str, Any]) -> Iterator[Check]:
    """An earlier release stored each field's counts, but not where its faults are."""
    for path, (matches, ours, theirs) in counts_by_path(details).items():
        if matches < max(ours, theirs):
            is_wrong = matches < min(ours, theirs)
            verdict = "wrong" if is_wrong else "extra" if ours > theirs else "missing"
            yield Check(verdict, "bad", path or "(items)")


def _with_structures(
    output: Output, name: str, ours: Marked | None, theirs: Marked | None, checks: Sequence[Check]
) -> Output:
    """A text that is all JSON gives way to its structure. Any other has the structure below it."""
    output = output._replace(
        checks=list(dict.fromkeys([*output.checks, *checks])),
        answers={other: each for other, each in output.answers.items() if other != name},
    )
    if output.faults is not None:
        return output
    our_spans: Sequence[Span] = ()
    their_spans: Sequence[Span] = ()
    if ours and parsed(output.text) is not None:
        output, our_spans = output._replace(text=ours.text, read=(), is_structure=True), ours.spans
    elif ours:
        output = output._replace(structure=ours)
    if theirs and output.references and parsed(output.references[0]) is not None:
        output = output._replace(references=[theirs.text, *output.references[1:]])
        their_spans = theirs.spans
    return output._replace(faults=(our_spans, their_spans))


def _with_facts(output: Output, details: Mapping[str, Any]) -> Output:
    facts, references = details["facts"], output.references
    if len(references) > 1 and set(references) == {fact["text"] for fact in facts}:
        references = ["\n".join(fact["text"] for fact in facts)]  # They are no alternatives.
    extra = [(start, stop) for start, stop in filter(None, details.get("extra", ()))]
    ours = [tuple(f["span"]) for f in facts if f["verdict"] == "contradicted" and f["span"]]
    theirs = [
        (start, start + len(fact["text"]))
        for fact in facts
        if fact["verdict"] != "stated"
        and references
        and (start := references[0].find(fact["text"])) >= 0
    ]
    extra = [each for each in extra if each not in ours]  # Those stand beside their facts.
    checks = [*output.checks, *_fact_checks(output.text or "", facts, extra)]
    output = output._replace(checks=list(dict.fromkeys(checks)))
    if output.faults is not None:
        return output
    return output._replace(references=references, faults=([*ours, *extra], theirs))


def _fact_checks(
    text: str, facts: Sequence[Mapping[str, Any]], extra: Sequence[Span]
) -> Iterator[Check]:
    for fact in facts:
        verdict = f"{fact['verdict']}, in doubt" if fact.get("doubtful") else fact["verdict"]
        said = f"“{text[slice(*fact['span'])].strip()}”" if fact["span"] else ""
        yield Check(verdict, _FACT_TONES.get(fact["verdict"], ""), fact["text"], said)
    yield from (Check("extra", "bad", text[start:stop].strip()) for start, stop in extra)


def _records(table: Mapping[str, Any]) -> Records:
    rows, more = table["rows"], table.get("more", 0)
    extent = f": {len(rows)} of {len(rows) + more:,}" if more else "" if rows else ": no rows"
    title = table["title"] + extent
    return Records(title, table["columns"], [list(map(_cell, row)) for row in rows])


def _cell(value: Any) -> str:
    """Texts are quoted, so that '1' differs from 1, and 'NULL' from NULL."""
    if isinstance(value, str):
        return f"'{value}'"
    return "NULL" if value is None else json.dumps(value, ensure_ascii=False)
