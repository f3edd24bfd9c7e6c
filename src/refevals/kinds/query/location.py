"""A database's path, in which braces name a value of the row, as in "dbs/{db_id}.sqlite"."""

import os
import re
from collections.abc import Mapping
from typing import Any

from refevals._errors import InputError, require

PLACEHOLDER = re.compile(r"\{([^{}/\\]+)\}")


def locate(path: str, *sources: Mapping[str, Any]) -> str:
    """The first source that has a name gives its value. That cannot lead out of the folder."""
    path = os.path.expanduser(path)
    if not (first := PLACEHOLDER.search(path)):
        return os.path.abspath(path)
    folder = os.path.realpath(os.path.dirname(path[: first.start()]))
    filled = PLACEHOLDER.sub(lambda found: _value(found[1], sources), path)
    real = os.path.realpath(filled)
    require(
        real.startswith(os.path.join(folder, "")),
        f"The row's database {filled!r:.200} lies outside {folder!r}. Correct the row, or if it "
        "is a link, put the file itself there.",
    )
    return real


def _value(name: str, sources: tuple[Mapping[str, Any], ...]) -> str:
    value = next((each[name] for each in sources if each.get(name) is not None), None)
    if value is None:
        known = sorted({str(key) for each in sources for key in each})
        raise InputError(
            f"The path of the database names {{{name}}}, and this row has no such value"
            f"{f', only {known!r:.200}' if known else ''}. Give it in the inputs or in a column."
        )
    text = str(value)
    is_relative = not os.path.isabs(text) and ".." not in re.split(r"[/\\]", text)
    require(
        is_relative and text and "\0" not in text,
        f"The row's {name} is {text!r:.80}, which names no database inside the folder. Correct it.",
    )
    return text
