"""Which rows are the same example: ids, and fingerprints of references."""

import hashlib
import re
from typing import Any

from refevals._errors import InputError
from refevals.data.case import is_missing
from refevals.data.serialise import serialise, simplify

_WHOLE_NUMBER = re.compile(r"(-?\d+)(?:\.0+)?")  # "7" and "7.0"


def as_ids(values: list[Any], places: list[str] | None = None) -> list[str]:
    """Ids are text. A column with a gap makes floats of whole numbers, so 7.0 is "7"."""
    if set(map(type, values)) <= {int, str} and "" not in values:
        return _without_decimals(list(map(str, values)))
    ids = []
    for row, value in enumerate(map(simplify, values)):
        if is_missing(value) or value == "":
            place = places[row] if places else f"Row {row}"
            raise InputError(f"{place} has no id. Give every row one, or leave the ids out.")
        ids.append(str(int(value) if isinstance(value, float) and value.is_integer() else value))
    return _without_decimals(ids)


def _without_decimals(ids: list[str]) -> list[str]:
    """Such a column is saved as "7.0". Beside "7.1", though, that is a number of another kind."""
    if "." not in "".join(ids):
        return ids
    numbers = [found[1] for found in map(_WHOLE_NUMBER.fullmatch, ids) if found]
    return numbers if len(numbers) == len(ids) else ids


def require_same_references(
    ids: list[str], references: list[Any], places: list[str] | None = None
) -> None:
    """Rows with one id are repeats of one example, so they must have one reference."""
    if len(set(ids)) == len(ids):
        return
    first_rows: dict[str, int] = {}
    for row, example in enumerate(ids):
        first = first_rows.setdefault(example, row)
        if references[first] is not references[row] and fingerprint(
            references[first]
        ) != fingerprint(references[row]):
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
    return fingerprint_of_json(text)


def fingerprint_of_json(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]
