"""Outputs and references that come in separate files."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from refevals._errors import require, warn
from refevals.data.files.cells import (
    alternatives,
    is_blank,
    needs_class_names,
    parsed,
    split_alternatives,
)
from refevals.data.files.columns import Role, find_layout
from refevals.data.files.dataset import table_of_records
from refevals.data.files.file_options import FileOptions
from refevals.data.files.formats import (
    DELIMITED_SUFFIXES,
    JSON_SUFFIXES,
    is_binary,
    naming,
    read_records,
)
from refevals.data.files.lines import read_kaldi, read_lines
from refevals.data.files.names import header_merit
from refevals.data.files.source import Source
from refevals.data.identity import identifies_examples, require_same_references
from refevals.data.table import Table

Rows = Sequence[int | None]
"""For each joined row, its row in one file, or None if that file lacks it."""

_IDS_SHOWN = 5


class Side(NamedTuple):
    """A file with only outputs, or only references."""

    source: Source
    table: Table
    keys: Collection[str] = ()
    """Those of the options' `other_keys` that it has."""
    class_names: dict[int, str] | None = None
    """If its references are class numbers."""


def read_side(source: Source, options: FileOptions, role: Role) -> Side:
    with naming(source):
        if _is_structured(source, options):
            records = read_records(source, options, one_side=True)
            layout = find_layout(records, options, role)
            table = table_of_records(source, records, layout, options)
            class_names = [records.class_names.get(field.name) for field in layout.references]
            return Side(source, table, layout.named, *class_names[:1])
        places, ids, texts = read_kaldi(source) if options.kaldi else read_lines(source)
    nothing = [None] * len(texts)
    if role == "output":
        return Side(source, Table(texts, nothing, nothing, ids, places=places))
    references = [split_alternatives(text, options.reference_separator) for text in texts]
    return Side(source, Table(nothing, references, nothing, ids, places=places))


def _is_structured(source: Source, options: FileOptions) -> bool:
    if is_binary(source) or source.suffix in JSON_SUFFIXES:
        return True
    if options.kaldi:
        return False
    first_line = source.text.lstrip().partition("\n")[0].strip()
    if source.suffix in DELIMITED_SUFFIXES:
        # One column with no header is lines of text, whatever the file is called.
        delimiters = "\t" if source.suffix == ".tsv" else ",\t;|"
        is_one_column = not any(mark in first_line for mark in delimiters)
        return not is_one_column or header_merit([first_line.strip('"')], options) > 0
    first_row = parsed(first_line)  # A pipe has no suffix to say that it holds JSON Lines.
    return isinstance(first_row, dict) and header_merit(first_row, options) > 1


def join(outputs: Side, references: list[Side], options: FileOptions) -> Table:
    """By id if every file has ids, and otherwise by position."""
    sides = [outputs, *references]
    for key in options.other_keys:
        require(any(key in side.keys for side in sides), f"None of the files has a column {key!r}.")
    has_ids = all(side.table.ids for side in sides)
    ids, rows = _by_id(outputs, references) if has_ids else _by_position(sides, options)
    lines = outputs.table.places or []
    columns = [
        _pick(_references(side, outputs), at) for side, at in zip(references, rows[1:], strict=True)
    ]
    table = Table(
        _pick(outputs.table.outputs, rows[0]),
        [alternatives(list(row)) for row in zip(*columns, strict=True)],
        [None] * len(rows[0]),
        places=[f"Id {each!r:.80}" for each in ids] if ids else _pick(lines, rows[0]),
    )
    table.ids = ids if ids and identifies_examples(ids, table.references) else None
    # Where both sides have something, that of the references wins: it is the same for all systems.
    for side, at in zip(sides, rows, strict=True):
        table.inputs = _overlaid(table.inputs, _pick(side.table.inputs, at))
        for name, cells in side.table.attributes.items():
            known = table.attributes.get(name, [None] * len(table))
            table.attributes[name] = _overlaid(known, _pick(cells, at))
    return table


def _references(side: Side, outputs: Side) -> list[Any]:
    if not (side.class_names and needs_class_names(outputs.table.outputs)):
        return side.table.references
    warn(f"{side.source.path}: Class numbers were read as their names: {side.class_names!r:.200}.")
    return list(map(side.class_names.get, side.table.references))


def _pick(values: list[Any], rows: Rows) -> list[Any]:
    return [None if row is None else values[row] for row in rows]


def _overlaid(below: list[Any], above: list[Any]) -> list[Any]:
    return [old if new is None else new for old, new in zip(below, above, strict=True)]


def _by_position(sides: list[Side], options: FileOptions) -> tuple[list[str] | None, list[Rows]]:
    without_ids = [side.source.path for side in sides if not side.table.ids]
    require(not options.id_key, f"{without_ids[0]} has no column {options.id_key!r} to join by.")
    count = max(map(_rows_in_use, sides))
    require(count, "The files are empty.")
    lengths = ", ".join(f"{side.source.path} has {len(side.table):,} lines" for side in sides)
    require(
        all(len(side.table) >= count for side in sides),
        f"The files differ in length: {lengths}. Each needs a line for each row, or ids.",
    )
    ids = next((side.table.ids for side in reversed(sides) if side.table.ids), None)
    if ids:
        warn(f"{without_ids[0]} has no id column, so the files are paired by position.")
    return ids, [range(count)] * len(sides)


def _rows_in_use(side: Side) -> int:
    """Blank lines at the end of a file are rows only as far as another file has text."""
    table = side.table
    if table.ids:
        return len(table)
    rows = enumerate(zip(table.outputs, table.references, strict=True), 1)
    return max((number for number, row in rows if not all(map(is_blank, row))), default=0)


def _by_id(outputs: Side, references: list[Side]) -> tuple[list[str], list[Rows]]:
    """The rows follow the references. Several outputs with one id are repeats."""
    output_rows: dict[str, list[int | None]] = {}
    for row, example in enumerate(outputs.table.ids or []):
        output_rows.setdefault(example, []).append(row)
    reference_rows = list(map(_row_of_each_id, references))
    known = dict.fromkeys(example for rows in reference_rows for example in rows)
    path, other = outputs.source.path, references[0].source.path
    require(
        not known.keys().isdisjoint(output_rows),
        f"{path} and {other} have no id in common: they start with {next(iter(output_rows))!r:.80} "
        f"and {next(iter(known))!r:.80}. Name the column that they share with --id-key.",
    )
    unanswered = [example for example in known if example not in output_rows]
    unknown = [example for example in output_rows if example not in known]
    _report(unanswered, f"Ids that {path} lacks", "They get the worst score.")
    _report(unknown, f"Ids that only {path} has", "They have no reference, so they are errors.")
    for side, rows in zip(references, reference_rows, strict=True):
        lacking = [example for example in known if example not in rows]
        _report(lacking, f"Ids that {side.source.path} lacks", "They use the other references.")
    pairs = [(each, row) for each in [*known, *unknown] for row in output_rows.get(each, [None])]
    ids = [example for example, _ in pairs]
    return ids, [[row for _, row in pairs], *(list(map(rows.get, ids)) for rows in reference_rows)]


def _row_of_each_id(side: Side) -> dict[str, int]:
    with naming(side.source):
        require_same_references(side.table.ids or [], side.table.references, side.table.places)
    return {example: row for row, example in enumerate(side.table.ids or [])}


def _report(ids: list[str], which: str, outcome: str) -> None:
    if ids:
        shown = ", ".join(f"{example!r:.60}" for example in ids[:_IDS_SHOWN])
        more = ", ..." if len(ids) > _IDS_SHOWN else ""
        warn(f"{which}: {len(ids):,} ({shown}{more}). {outcome}")
