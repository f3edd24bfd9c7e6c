"""The short ways that plain rows take give what the whole reading gives."""

from itertools import product

import pytest

from refevals import InputError
from refevals.data.case import Case
from refevals.data.lists import table_of
from refevals.data.reading import Reading, TextReading
from refevals.data.structured.structure import FieldsReading
from refevals.data.transcript import transcribe

KEYS = "answer", "other", "content", "messages", "message", "name", "function", "tool_calls", "type"
BARE = [
    "Oslo",
    "",
    "[THINK]a[/THINK]Oslo",
    "a◁/think▷Oslo",
    "Oslo【1】",
    "<think>a</think>b",
    "Oslo [1]",
    ["a", "b"],
    ["user", "hi"],
    [],
    ["a", 1],
    None,
]
VALUES = [*BARE, *({key: value} for key in (*KEYS, "choices", "generations") for value in BARE)]


class LongWay(TextReading):
    keeps_plain_text = False
    __call__ = Reading.__call__


def read(reading, case):
    try:
        return reading(case)
    except InputError as error:
        return str(error)


@pytest.mark.parametrize("drops_citations", [False, True])
def test_plain_rows_are_read_as_all_others(drops_citations):
    short, long = (kind(drops_citations=drops_citations) for kind in (TextReading, LongWay))
    outputs = [value for value in VALUES if "Oslo" in str(value) or value in ("", {"answer": ""})]
    for case in map(Case, *zip(*product(outputs, VALUES), strict=True)):
        assert read(short, case) == read(long, case)


@pytest.mark.parametrize("drops_citations", [False, True])
@pytest.mark.parametrize("key", [None, "answer"])
def test_a_table_of_plain_rows_is_transcribed_as_any_other(drops_citations, key):
    texts = [text for text in BARE if isinstance(text, str)]
    rows = list(product(VALUES, ({key: text} if key else text for text in texts)))
    table = table_of(*zip(*rows, strict=True))
    short, long = (kind(drops_citations=drops_citations) for kind in (TextReading, LongWay))
    assert len(table.read(short).pairs) < len(table) == len(table.read(long).pairs)
    assert table.read(short).outputs == table.read(long).outputs
    assert table.read(short).references == table.read(long).references
    for name in "outputs", "references", "whole_outputs", "fingerprints":
        assert getattr(transcribe(table, short), name) == getattr(transcribe(table, long), name)


def test_plain_records_are_read_as_all_others():
    reading = FieldsReading(drops_citations=True)
    records = [{"id": 1, key: value} for key in KEYS for value in ("Oslo [1]", {"a": 1})]
    for case in map(Case, *zip(*product(records, repeat=2), strict=True)):
        assert reading(case) == Reading.__call__(reading, case)
