"""From the text after --option to the value that a metric's option takes."""

import json
import pkgutil
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from refevals._errors import InputError, describe, require

# MODULE:NAME, as in my.judges:correctness. One letter before the colon is a drive, as in C:data.
_FUNCTION = re.compile(r"[\w.]{2,}:\w+")


def parse_value(text: str, annotation: Any) -> Any:
    """The option's type decides: 007 is a number for `max_order`, and a text for `model`."""
    kinds = _kinds(annotation)
    if (
        text.lower() in ("none", "null")
        and text not in _choices(annotation)
        and type(None) in kinds
    ):
        return None
    if Callable in kinds and _FUNCTION.fullmatch(text) and not Path(text).exists():
        return imported(text)
    if str in kinds and kinds.isdisjoint({int, float, bool, Sequence, Mapping}):
        return text
    try:
        return json.loads(text.lower() if text in ("True", "False") else text)
    except ValueError:
        pass
    if Callable in kinds and ":" in text:
        return imported(text)
    if Sequence in kinds and str not in kinds and text not in _choices(annotation):
        return [item.strip() for item in text.replace("，", ",").split(",")]
    return text


def imported(name: str) -> Callable[..., Any]:
    """The user's own function, named as in "judges:correctness" for judges.py."""
    sys.path.append(str(Path.cwd()))  # As the last place, so that it hides no installed module.
    try:
        function: Callable[..., Any] = pkgutil.resolve_name(name)
    except Exception as error:  # Importing runs the user's module, which can raise anything.
        raise InputError(
            f"{name!r} cannot be imported ({describe(error)}). Name a function of yours as "
            "MODULE:NAME, as in judges:correctness for a file judges.py in this folder."
        ) from None
    require(callable(function), f"{name!r} is not a function.")
    return function


def _members(annotation: Any) -> tuple[Any, ...]:
    """The X and the Y of `X | Y`."""
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


def _kinds(annotation: Any) -> set[Any]:
    return {get_origin(member) or member for member in _members(annotation)}


def _choices(annotation: Any) -> list[Any]:
    literals = (member for member in _members(annotation) if get_origin(member) is Literal)
    return [choice for literal in literals for choice in get_args(literal)]
