"""Comparing the names of columns with those that are known."""

import re
import unicodedata
from collections.abc import Iterable

from refevals.data.files.file_options import FileOptions
from refevals.languages.column_names import (
    ANSWER,
    EXPORTED_OUTPUTS,
    IDS,
    LABEL,
    NUMBERING,
    OUTPUT,
    QUESTIONS,
    REFERENCE,
)

_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff]")


def plain_name(name: str) -> str:
    """A column's name without its case, padding or invisible characters."""
    visible = _INVISIBLE.sub("", unicodedata.normalize("NFKC", name))
    return "_".join(visible.lower().replace("_", " ").replace("-", " ").split())


def unnumbered(name: str) -> str:
    return NUMBERING.sub("", name)


def count_scored(names: Iterable[str], options: FileOptions) -> int:
    """How many of these names could be a column of outputs or references."""
    given = {plain_name(key) for key in (options.output_key, *options.reference_keys) if key}
    patterns = *OUTPUT, *REFERENCE, ANSWER, LABEL, EXPORTED_OUTPUTS
    return sum(
        name in given or any(p.fullmatch(unnumbered(name.partition(".")[0])) for p in patterns)
        for name in map(plain_name, names)
    )


def header_merit(cells: Iterable[str], options: FileOptions) -> int:
    """How much a row looks like the header, from 0 to 2. It is the first row of the most merit."""
    names = [cell for cell in cells if len(cell) < 200]
    known = {*IDS, *QUESTIONS, "text", plain_name(options.id_key or "id")}
    return min(2, count_scored(names, options) + len(known & set(map(plain_name, names))))
