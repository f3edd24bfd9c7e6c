"""Replies that differ from their reference in one thing. The fixture says how it is written."""

from typing import NamedTuple

from tests.support.data import FIXTURES


class NearCopy(NamedTuple):
    kind: str
    change: str
    row: dict


def near_copies(path=FIXTURES / "near-copies.txt"):
    found = []
    for block in path.read_text(encoding="utf-8").strip().split("\n\n")[1:]:
        question, reference, *replies = block.split("\n")
        for kind, change in (line.split(" ", 1) for line in replies):
            row = {"inputs": question, "reference_outputs": reference}
            found.append(NearCopy(kind, change, row | {"outputs": _changed(reference, change)}))
    return found


def _changed(reference, change):
    if " >" not in change:
        return change
    for old, new in (each.split(" >") for each in change.split("; ")):
        assert old in reference, old
        reference = reference.replace(old, new[1:], 1)
    return reference
