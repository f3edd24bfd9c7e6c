"""Wording that the metrics' explanations share."""

from collections.abc import Iterable, Sequence

from rapidfuzz.distance import Prefix

from refevals.text.align import differences
from refevals.text.ngrams import ngrams

_MOST_ITEMS = 10
_LONGEST_QUOTE = 60
_ALIGNED_CHARACTERS = 5_000


def quote(text: str) -> str:
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…")


def listing(items: Iterable[str]) -> str:
    items = list(items)
    rest = len(items) - _MOST_ITEMS
    return ", ".join(items[:_MOST_ITEMS]) + (f" and {rest:,} more" if rest > 0 else "")


def edits(output: str, reference: str) -> str:
    start = max(Prefix.similarity(output, reference) - _LONGEST_QUOTE, 0)
    end = start + _ALIGNED_CHARACTERS
    pieces = differences(output[start:end], reference[start:end])
    steps = [_edit(ours, theirs) for ours, theirs in pieces if ours != theirs]
    if not steps:
        return "The texts match."
    if max(len(output), len(reference)) <= end:
        return f"To reach the reference: {listing(steps)}."
    # The last edit may only come from where the texts were cut.
    return f"To reach the reference, up to character {end:,}: {listing(steps[:-1] or steps)}."


def _edit(ours: str, theirs: str) -> str:
    if ours and theirs:
        return f"replace {quote(ours)} with {quote(theirs)}"
    return f"delete {quote(ours)}" if ours else f"insert {quote(theirs)}"


def missed_ngrams(output: Sequence[str], reference: Sequence[str], orders: Iterable[int]) -> str:
    """Name the reference's n-grams that the output lacks, at the lowest order that has any."""
    separator = "" if isinstance(output, str) else " "
    for order in orders:
        if missed := ngrams(reference, order) - ngrams(output, order):
            grams = (quote(separator.join(gram)) for gram in missed)
            return f"Missed {order}-grams: {listing(grams)}."
    return (
        f"No n-gram is missed. The output has {len(output)} units, the reference {len(reference)}."
    )
