"""The apostrophe that keeps a spreadsheet from running a cell of the CSV that we write."""

import re

# "=1+1" and "-1/2", but not "-1.5". Apostrophes of the text's own are passed over, so that
# "'=1+1" gets a second one and reading can tell them apart.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[-+=@－＋＝＠](?![0-9]*\.?[0-9]+\Z)|\s*[=@＝＠])")
# Those of a report, even if some were deleted since, and those of a sheet to label.
_OUR_COLUMNS = (
    {"row", "prediction", "reference"},
    {"weighted_average", "prediction", "reference"},
    {"correct", "draw"},
)


def guarded(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def is_ours(header: list[str]) -> bool:
    """In anyone else's file, an apostrophe is a part of the text."""
    return any(names.issubset(header) for names in _OUR_COLUMNS)
