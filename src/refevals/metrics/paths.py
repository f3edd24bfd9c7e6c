"""The dotted paths that the options `ignore`, `ordered` and `fields` take."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Any

from refevals._errors import require
from refevals.data.structured.json_values import join_path

# "items[].sku", "items[*].sku" and "items.*.sku" are other spellings of "items.sku".
_ANY_POSITION = re.compile(r"\[\*?\]\.?(?=\.)|\[\*?\]$|\.\*(?=\.|$)|^(?:\[\*?\]|\*)\.")


def plain_path(path: str) -> str:
    return _ANY_POSITION.sub("", path)


def as_names(option: str, given: Iterable[Any], example: str) -> tuple[str, ...]:
    """In one order, so that a signature does not depend on it."""
    names = list(given)
    require(
        all(isinstance(each, str) and each for each in names),
        f'{option} needs a list of texts, as in {option}=["{example}"].',
    )
    return tuple(sorted(set(names)))


def without(value: Any, ignored: Collection[str], met: set[str], path: str = "") -> Any:
    """A copy that lacks the fields at these paths. Those that it had are added to `met`."""
    if type(value) is list:
        return [without(item, ignored, met, path) for item in value]
    if type(value) is not dict:
        return value
    kept = {}
    for key, item in value.items():
        if (inner := join_path(path, key)) in ignored:
            met.add(inner)
        else:
            kept[key] = without(item, ignored, met, inner)
    return kept


def about_a_slip(option: str, unused: Iterable[str], others: Collection[str]) -> str | None:
    """A field may be optional, so only an unused path that is like another is pointed out."""
    for path in unused:
        nested = [each for each in others if _ends_with(each, path) or _ends_with(path, each)]
        if meant := sorted(nested) or get_close_matches(path, others, 1, cutoff=0.85):
            return f"{option} has {path!r}, which neither side has. Did you mean {meant[0]!r}?"
    return None


def _ends_with(path: str, ending: str) -> bool:
    return path.endswith(f".{ending}")
