"""Which rows are the same example: ids, and fingerprints of references."""

import hashlib
from typing import Any

from refevals._errors import InputError
from refevals.data.case import is_missing
from refevals.data.serialise import serialise, simplify


def as_ids(values: list[Any], places: list[str] | None = None) -> list[str]:
    """Ids are text. A column with a gap makes floats of whole numbers, so 7.0 is "7"."""
    ids = []
    for row, value in enumerate(map(simplify, values)):
        if is_missing(value) or value == "":
            place = places[row] if places else f"Row {row}"
            raise InputError(f"{place} has no id. Give every row one, or leave the ids out.")
        ids.append(str(int(value) if isinstance(value, float) and value.is_integer() else value))
    return ids


def require_same_references(
    ids: list[str], references: list[Any], places: list[str] | None = None
) -> None:
    """Rows with one id are repeats of one example, so they must have one reference."""
    first_rows: dict[str, int] = {}
    for row, example in enumerate(ids):
        first = first_rows.setdefault(example, row)
        if first != row and fingerprint(references[first]) != fingerprint(references[row]):
            both = f"{places[first]} and {places[row]}" if places else f"Rows {first} and {row}"
            raise InputError(
                f"{both} have the id {example!r:.80} but different references. "
                "Rows with one id are repeats of one example, so give these different ids."
            )


def identifies_examples(values: list[Any], references: list[Any]) -> bool:
    """Whether an index or a guessed column can serve as ids. After pd.concat, it may not."""
    try:
        require_same_references(as_ids(values), references)
    except InputError:
        return False
    return True


def fingerprint(reference: Any) -> str:
    """Equal for equal values. Reports store it, so it must not change."""
    try:
        text = serialise(None if is_missing(reference) else reference)
    except InputError:  # Its row has an error that says why.
        text = type(reference).__name__
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]
