"""The short ways that plain rows take give what the whole reading gives."""

from itertools import product

import pytest

from refevals import InputError
from refevals.data.case import Case
from refevals.data.reading import TextReading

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
    _keeps_plain_text = False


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
