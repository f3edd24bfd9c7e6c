"""The substitutions, deletions and insertions that lead from a reference to an output."""

from collections.abc import Iterator, Sequence
from typing import cast

from rapidfuzz.distance import Levenshtein

from refevals.text.align import Symbols, edit_distance, number_tokens

MOST_CELLS = 2**21
"""Up to this product of the lengths, rapidfuzz aligns in one table, in a way that kernels copy."""
_WINDOW = 8_000  # Aligning this many tokens takes a few milliseconds.

Edit = tuple[str, int, int]
"""rapidfuzz's "replace", "delete" or "insert", the place in the reference, and in the output."""


KINDS = "substitutions", "deletions", "insertions"
"""A deletion is a token of the reference that the output lacks."""


def count_edits(output: Sequence[str], reference: Sequence[str]) -> tuple[int, int, int]:
    """Of each kind, between two lists of tokens or the characters of two strings."""
    ours, theirs = len(output), len(reference)
    first, second = as_symbols(reference, output)
    if ours > _WINDOW and theirs > _WINDOW:
        kinds = [edit[0] for edit in list_edits(second, first)]
        return kinds.count("replace"), kinds.count("delete"), kinds.count("insert")
    edits = Levenshtein.editops(first, second)
    # Applying them to two dummy texts counts the tokens that they write, without listing them.
    written = edits.apply("-" * theirs, "+" * ours).count("+")
    deletions = len(edits) - written
    insertions = deletions + ours - theirs
    return written - insertions, deletions, insertions


def confused_units(output: Sequence[str], reference: Sequence[str]) -> list[tuple[str, str]]:
    """Each edit as the reference's unit and the output's, with "" for the one that it lacks."""
    return [
        ("" if kind == "insert" else reference[theirs], "" if kind == "delete" else output[ours])
        for kind, theirs, ours in list_edits(*as_symbols(output, reference))
    ]


def as_symbols(output: Sequence[str], reference: Sequence[str]) -> Sequence[Symbols]:
    return (output, reference) if isinstance(output, str) else number_tokens([output, reference])


def list_edits(output: Symbols, reference: Symbols) -> list[Edit]:
    """A shortest list of edits."""
    if min(len(output), len(reference)) > _WINDOW:
        # rapidfuzz holds the GIL while it aligns, which would stall an event loop for seconds.
        edits = list(_edits_by_windows(output, reference))
        if len(edits) == edit_distance(output, reference):
            return edits
    return _align(reference, output)


def _align(reference: Symbols, output: Symbols) -> list[Edit]:
    return cast("list[Edit]", Levenshtein.editops(reference, output).as_list())


def _edits_by_windows(output: Symbols, reference: Symbols) -> Iterator[Edit]:
    """Keep the first half of each window's edits. This is shortest unless the texts drift apart."""
    theirs = ours = 0
    while True:
        windows = reference[theirs : theirs + _WINDOW], output[ours : ours + _WINDOW]
        is_last = theirs + _WINDOW >= len(reference) and ours + _WINDOW >= len(output)
        for kind, their_place, our_place in _align(*windows):
            if not is_last and max(their_place, our_place) >= _WINDOW // 2:
                break
            yield kind, theirs + their_place, ours + our_place
        else:
            if is_last:
                return
            their_place, our_place = map(len, windows)
        theirs, ours = theirs + their_place, ours + our_place
