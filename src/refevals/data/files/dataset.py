"""From a file's rows to a Table."""

from collections.abc import Iterable, Iterator
from operator import is_not
from typing import Any

from refevals._errors import InputError, require, warn
from refevals.data.files.cells import (
    STRUCTURE,
    alternatives,
    is_blank,
    needs_class_names,
    parsed,
    split_alternatives,
    without_last_blanks,
)
from refevals.data.files.columns import Layout, find_layout
from refevals.data.files.fields import Field, values
from refevals.data.files.file_options import FileOptions
from refevals.data.files.formats import naming, read_records
from refevals.data.files.records import Records
from refevals.data.files.source import Source
from refevals.data.identity import as_ids, require_same_references
from refevals.data.lists import as_attributes
from refevals.data.selection import MissingKeyError
from refevals.data.table import Table


def read_table(source: Source, options: FileOptions) -> Table:
    """A file that holds both outputs and references. It says which columns it chose."""
    with naming(source):
        records = read_records(source, options)
        return table_of_records(source, records, find_layout(records, options), options)


def table_of_records(
    source: Source, records: Records, layout: Layout, options: FileOptions
) -> Table:
    """Where the layout has no output, or no reference, that side is None in every row."""
    return _Conversion(source, records, layout, options).table()


class _Conversion:
    def __init__(
        self, source: Source, records: Records, layout: Layout, options: FileOptions
    ) -> None:
        self._source, self._records, self._layout, self._options = source, records, layout, options
        self._nothing: list[Any] = [None] * len(records.rows)
        self._notes: list[str] = []

    def table(self) -> Table:
        records, layout = self._records, self._layout
        scored = list(filter(None, [layout.output, *layout.references]))
        needed = filter(None, [*scored, layout.question, *layout.named.values()])
        records.require_whole_lines(column for field in needed for column in field.columns)
        require(records.rows, "It has no rows below its header.")
        outputs = self._outputs(layout.output) if layout.output else self._nothing
        references = self._references(outputs) if layout.references else self._nothing
        table = Table(outputs, references, self._inputs(), places=records.places)
        table.ids = self._ids(layout.id, references) if layout.id else None
        table.attributes = self._attributes(has_ids=table.ids is not None)
        doubts = [records.doubts.get(column) for field in scored for column in field.columns]
        for message in filter(None, [self._summary(table), *doubts, *self._notes]):
            warn(f"{self._source.path}: {message}")
        return table

    def _values(self, field: Field, outcome: str = "They are left empty.") -> list[Any]:
        """A path that some rows lack is None in those. One that all rows lack is a mistake."""
        found = values(self._records, field, self._options)
        if not field.path or MissingKeyError not in set(map(type, found)):
            return found
        missing = [row for row, value in enumerate(found) if isinstance(value, MissingKeyError)]
        first = f"{self._records.places[missing[0]]}: {found[missing[0]]}"
        require(len(missing) < sum(value is not None for value in found), first)
        self._notes.append(f"Rows that lack {field}: {len(missing):,}. {outcome} {first}")
        return [None if isinstance(value, MissingKeyError) else value for value in found]

    def _scored_values(self, field: Field, outcome: str) -> list[Any]:
        found = self._values(field, outcome)
        cells = [] if field.parts or field.path else self._records.column(field.name)
        if count := sum(map(is_not, cells, found)):
            self._notes.append(
                f"Cells of {field} that were read as lists or objects: {count:,}. "
                "To score them as text, pass --plain-cells."
            )
        return found

    def _outputs(self, field: Field) -> list[Any]:
        records = self._records
        if not field.parts:
            records.require_in_every_row(field.name)
        outputs = self._scored_values(field, "They get the worst score.")
        if field.name in records.class_names:
            outputs = self._as_class_names(field, outputs, self._values_of(self._layout.references))
        if "error" not in records.header:
            return outputs
        # In LangSmith's exports, this is all that tells a crash from an empty answer.
        rows = zip(outputs, records.column("error"), strict=True)
        return [None if is_blank(output) and error else output for output, error in rows]

    def _references(self, outputs: list[Any]) -> list[Any]:
        records, columns = self._records, []
        for field in self._layout.references:
            column = self._scored_values(field, "They have no reference.")
            if records.has_cells:  # A table has no other way to say that a reference is missing.
                column = [None if is_blank(cell) else cell for cell in column]
            if not self._options.plain_cells:
                self._note_unread_structure(column)
            if field.name in records.class_names:
                column = self._as_class_names(field, column, outputs)
            columns.append(column)
        separator = self._options.reference_separator
        rows = (
            columns[0]
            if len(columns) == 1
            else [*map(alternatives, map(list, zip(*columns, strict=True)))]
        )
        return [split_alternatives(row, separator) for row in rows] if separator else rows

    def _values_of(self, fields: list[Field]) -> list[Any]:
        return [v for field in fields for v in values(self._records, field, self._options)]

    def _as_class_names(self, field: Field, numbers: list[Any], other_side: list[Any]) -> list[Any]:
        if not needs_class_names(other_side):
            return numbers
        names = self._records.class_names[field.name]
        self._notes.append(
            f"The class numbers of {field} were read as their names: {names!r:.200}."
        )
        return list(map(names.get, numbers))

    def _note_unread_structure(self, cells: list[Any]) -> None:
        for cell, place in zip(cells, self._records.places, strict=True):
            if isinstance(cell, str) and STRUCTURE.fullmatch(cell):
                why = "is not JSON" if parsed(cell) is cell else "is stored as a string"
                self._notes.append(
                    f"{place}: The reference {cell!r:.60} looks like a list or an object but "
                    f'{why}, so it is read as text. Alternatives are written ["a", "b"].'
                )
                return

    def _inputs(self) -> list[Any]:
        layout = self._layout
        inputs = self._nothing
        if question := layout.question:
            inputs = self._values(question)
        if not layout.choices:
            return inputs
        columns = [self._values(field) for field in layout.choices]
        if len(columns) == 1:
            choices = [parsed(cell, numbers_too=True) for cell in columns[0]]
        else:
            choices = [without_last_blanks(row) for row in zip(*columns, strict=True)]
        return [
            (given if isinstance(given, dict) else {"question": given}) | {"choices": options}
            for given, options in zip(inputs, choices, strict=True)
        ]

    def _ids(self, field: Field, references: list[Any]) -> list[str] | None:
        given = [
            value.strip() if isinstance(value, str) else value for value in self._values(field)
        ]
        is_one_side = not (self._layout.output and self._layout.references)
        if is_one_side:  # The join sees to repeated ids.
            return as_ids(given, self._records.places)
        try:
            ids = as_ids(given, self._records.places)
            require_same_references(ids, references, self._records.places)
        except InputError:
            if self._options.id_key:
                raise
        else:
            return ids
        self._notes.append(
            f"{field} gives no ids, because some row has none or two rows with one id have "
            "different references. To see which, name it with --id-key."
        )
        return None

    def _attributes(self, *, has_ids: bool) -> dict[str, list[Any]]:
        layout = self._layout
        roles = layout.output, *layout.references, layout.question, *layout.choices
        asked = {
            key: layout.named[key] for key in self._options.attribute_keys if key in layout.named
        }
        fields = filter(None, [*roles, layout.id if has_ids else None, *asked.values()])
        used = {column for field in fields if not field.path for column in field.columns}
        used |= {field.name for field in roles if field}
        columns = dict(self._other_columns(used))
        columns |= {name: self._values(field) for name, field in asked.items()}
        return {
            name: as_attributes([None if is_blank(cell) else cell for cell in cells])
            for name, cells in columns.items()
        }

    def _other_columns(self, used: set[str]) -> Iterator[tuple[str, list[Any]]]:
        """The keys of a column "metadata" are attributes, as an example's are in an experiment."""
        for name in self._records.header:
            if name in used or not name.strip():
                continue
            cells = self._records.column(name)
            dicts = [parsed(cell) or {} for cell in cells] if name == "metadata" else []
            if dicts and all(isinstance(each, dict) for each in dicts):
                keys = dict.fromkeys(key for each in dicts for key in each)
                yield from ((key, [each.get(key) for each in dicts]) for key in keys)
            elif names := self._records.class_names.get(name):
                yield name, list(map(names.get, cells))
            else:
                yield name, cells

    def _summary(self, table: Table) -> str:
        layout = self._layout
        roles: dict[str, Iterable[Field | None]] = {
            "output": [layout.output],
            "reference": layout.references,
            "question": [layout.question],
            "choices": layout.choices,
            "id": [layout.id] if table.ids else [],
            "attributes": map(Field, table.attributes),
        }
        chosen = {role: ", ".join(map(str, filter(None, found))) for role, found in roles.items()}
        listed = "; ".join(f"{role} {names:.200}" for role, names in chosen.items() if names)
        return f"Read {len(table):,} {'row' if len(table) == 1 else 'rows'}: {listed}."
