"""The texts that a report keeps of each row."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import iadd
from typing import Any

from refevals.data.case import Case
from refevals.data.envelopes import find_question
from refevals.data.identity import fingerprint, fingerprint_of_json
from refevals.data.plain_rows import bare_text
from refevals.data.reading import Reading, TextReading
from refevals.data.secret_attributes import without_secrets
from refevals.data.selection import Selector
from refevals.data.serialise import plain_json
from refevals.data.table import Table


def transcribe(table: Table, reading: Reading) -> Table:
    """The same rows, as the texts that a reading finds. An output that has none is None."""
    batch = table.read(reading)
    outputs, references = map(list, batch.plain_texts or (table.outputs, table.references))
    whole_outputs: list[str | None] = [None] * len(table)
    fingerprints: list[str | None] = [None] * len(table)
    if batch.plain_texts and not table.is_text:
        fingerprints = [
            None if type(each) is str else fingerprint(each) for each in table.references
        ]
    for row, pair in batch.pairs.items():
        given = pair.case.reference_outputs
        if row in batch.errors:  # One side is often readable, and helps to find the row.
            outputs[row] = _readable(pair.case.outputs, reading.output_key)
            references[row] = _readable(given, reading.reference_key)
        else:
            texts = list(map(shown_text, pair.references))
            references[row] = texts if len(texts) > 1 else texts[0]
            if pair.answered:
                outputs[row], whole_outputs[row] = shown_text(pair.output), pair.whole_output
            else:  # Show the output in which no answer was found.
                outputs[row] = pair.whole_output or _readable(pair.case.outputs, None)
        if type(given) is dict and pair.references[0] is given:  # Its JSON is at hand.
            fingerprints[row] = fingerprint_of_json(references[row])
        elif not (isinstance(given, str) and given == references[row]):
            fingerprints[row] = fingerprint(given)
    are_questions = set(map(type, table.inputs)) <= {str, type(None)}
    questions = table.inputs if are_questions else list(map(_question, table.inputs))
    return Table(
        outputs, references, questions, whole_outputs=whole_outputs, fingerprints=fingerprints
    )


def answers_that_differ(table: Table, reading: Reading, transcript: Table) -> dict[int, str]:
    """What another reading finds in each output, where that is not the transcript's text."""
    batch = table.read(reading)
    read = {row: shown_text(pair.output) for row, pair in batch.pairs.items() if pair.answered}
    return {row: text for row, text in read.items() if text != transcript.outputs[row]}


def join_transcripts(table: Table, parts: Sequence[Table]) -> Table:
    """The transcripts of a table's chunks, with the table's ids, attributes and index."""
    names = "outputs", "references", "inputs", "whole_outputs", "fingerprints"
    joined: dict[str, Any] = {
        name: reduce(iadd, (getattr(part, name) for part in parts), []) for name in names
    }
    return replace(
        table, **joined, attributes=without_secrets(table.attributes), runs=None, examples=None
    )


def shown_text(value: Any) -> str:
    """Of what a reading gives, which is text or plain JSON values."""
    return value if isinstance(value, str) else plain_json(value)


def _readable(value: Any, selector: Selector) -> str | None:
    try:
        pair = TextReading(output_key=selector, read="raw")(Case(value, ""))
    except Exception:  # The row's error already says why.
        return None
    return pair.output if pair.answered else None


def _question(inputs: Any) -> str | None:
    if (text := bare_text(inputs)) is not None:
        return text
    try:
        return find_question(inputs)
    except ValueError:  # Circular inputs matter only to a metric that reads the question.
        return None
