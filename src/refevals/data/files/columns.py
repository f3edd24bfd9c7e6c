"""Finding which column of a file is which."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from string import ascii_lowercase
from typing import Any, Literal, NamedTuple

from refevals._errors import InputError, require
from refevals.data.files.fields import Field, fields_of, values
from refevals.data.files.file_options import FileOptions
from refevals.data.files.names import plain_name, unnumbered
from refevals.data.files.records import Records
from refevals.data.selection import MissingKeyError
from refevals.languages import column_names as names

Role = Literal["output", "reference"]
Patterns = Sequence[re.Pattern[str]]

_SAMPLE_ROWS = 100


class Layout(NamedTuple):
    output: Field | None
    references: list[Field]
    question: Field | None
    choices: list[Field]
    """One column of lists, or the columns A, B, C and so on."""
    id: Field | None
    named: dict[str, Field]
    """Those of the options' `other_keys` that the file has."""


def find_layout(records: Records, options: FileOptions, side: Role | None = None) -> Layout:
    """A file of one `side` has only outputs or only references."""
    header = _Header(records, options)
    output_keys = [options.output_key] if options.output_key and side != "reference" else []
    outputs = header.take_named(output_keys, within=names.OUTPUT)
    references = header.take_named(
        options.reference_keys if side != "output" else [],
        within=(*names.REFERENCE, names.EXPORTED_OUTPUTS),
    )
    named = {key: field for key in options.other_keys if (field := header.named(key))}
    for key in options.other_keys:  # Of files that are joined, any one may have the column.
        require(side or key in named, header.no_column(key))
    question, choices, id_ = (
        named.get(key or "") for key in (options.input_key, options.choices_key, options.id_key)
    )
    header.take([question, choices, id_, named.get(options.label_key or "")])
    question = question or header.first_of(names.QUESTIONS)
    id_ = id_ or header.first_of(names.IDS)
    if side is None:
        outputs, references = _guess_both(header, outputs, references)
    elif not (outputs or references):
        found = _guess_side(header, side, besides=[question, id_])
        outputs, references = (found, []) if side == "output" else ([], found)
    require(not {*outputs} & {*references}, "The output and the reference are the same column.")
    header.take([*outputs, *references])
    return Layout(
        outputs[0] if outputs else None,
        references,
        question,
        [choices] if choices else header.choices(),
        id_,
        named,
    )


def _guess_both(
    header: "_Header", outputs: list[Field], named_references: list[Field]
) -> tuple[list[Field], list[Field]]:
    """A name that could be either side, such as "answer", takes the role that is left."""
    references = named_references or header.fitting(names.REFERENCE, numbered=True)
    exported = [] if references else header.exported_outputs()
    sure = outputs or header.fitting(names.OUTPUT, besides=exported)
    if exported and not sure:
        raise _which_side(header, exported[0])
    outputs = sure or header.fitting([names.ANSWER, names.EXPORTED_OUTPUTS])
    header.require_one(outputs, "output")
    header.take(outputs)
    if not references and sure:
        answers = header.free(exported) + header.fitting([names.ANSWER], numbered=True)
        references = answers or header.fitting([names.LABEL])
    if not named_references:
        header.require_one(references, "reference")
    return outputs, references


def _which_side(header: "_Header", exported: Field) -> InputError:
    return InputError(
        f"It is not clear whether {exported} holds the outputs or the references: in a dataset "
        "that LangSmith exported, the outputs are the references. Say which column is which with "
        f"--output-key and --reference-key. {header}"
    )


def _guess_side(header: "_Header", side: Role, besides: list[Field | None]) -> list[Field]:
    exported = header.exported_outputs()
    if exported and header.fitting([names.ANSWER]) and not header.fitting(names.REFERENCE):
        raise _which_side(header, exported[0])
    unsure = names.ANSWER, names.EXPORTED_OUTPUTS, names.LABEL, names.TEXT
    patterns = (*(names.OUTPUT if side == "output" else names.REFERENCE), *unsure)
    found = header.fitting(patterns, numbered=side == "reference")
    if not found and len(rest := [field for field in header.free() if field not in besides]) == 1:
        found = rest
    require(
        found,
        f"It has no {side} column that is known by name. Name it with --{side}-key. {header} "
        "If it has no header, call it .txt for a row on each line, or pass --kaldi.",
    )
    header.require_one(found, side)
    return found


class _Header:
    """A file's columns, of which each is guessed for at most one role."""

    def __init__(self, records: Records, options: FileOptions) -> None:
        self._records, self._options = records, options
        self._fields = fields_of(records)
        self._taken: set[str] = set()

    def __str__(self) -> str:
        return f"The columns are {self._records.header!r:.400}."

    def take(self, fields: Iterable[Field | None]) -> None:
        # A path takes only a part of its column, and the rest may serve another role.
        self._taken.update(c for field in fields if field and not field.path for c in field.columns)

    def free(self, fields: list[Field] | None = None) -> list[Field]:
        fields = self._fields if fields is None else fields
        return [field for field in fields if self._taken.isdisjoint(field.columns)]

    def take_named(self, keys: Iterable[str], within: Patterns) -> list[Field]:
        """A key that names no column may be a path within the column that fits `within`."""
        found = []
        for key in keys:
            inner = (field._replace(path=key) for field in self.fitting(within))
            field = self.named(key) or next(filter(self._has_path, inner), None)
            if field is None:
                raise InputError(self.no_column(key))
            found.append(field)
        self._taken.update(column for field in found for column in field.columns)
        return found

    def named(self, key: str) -> Field | None:
        """The column with the longest name that starts the key. The rest is a path within it."""
        steps = key.split(".")
        for count in range(len(steps), 0, -1):
            name, path = ".".join(steps[:count]), ".".join(steps[count:])
            alike = [field for field in self._fields if plain_name(field.name) == plain_name(name)]
            if found := [field for field in alike if field.name == name] or alike:
                require(len(found) == 1, f"Several columns are named {name!r}. Rename all but one.")
                return found[0]._replace(path=path or None)
        inner = [field._replace(path=key) for field in self._fields if field.name == "metadata"]
        return next(filter(self._has_path, inner), None)

    def no_column(self, key: str) -> str:
        return f"There is no column {key!r}. {self}"

    def fitting(
        self, patterns: Patterns, *, numbered: bool = False, besides: Sequence[Field] = ()
    ) -> list[Field]:
        """The free columns that fit the first pattern that any fits."""
        free = [(f, plain_name(f.name)) for f in self.free() if f not in besides]
        for pattern in patterns:
            if found := [
                field
                for field, name in free
                if pattern.fullmatch(unnumbered(name) if numbered else name)
            ]:
                parts = {part for field in found for part in field.parts}
                return [field for field in found if field.name not in parts]
        return []

    def require_one(self, found: list[Field], role: Role) -> None:
        """Columns whose names differ only in a number are one column of alternative references."""
        flag = f"--{role}-key"
        require(
            found, f"It has no {role} column that is known by name. Name it with {flag}. {self}"
        )
        plain = [plain_name(field.name) for field in found]
        are_numbered = len(set(plain)) == len(plain) and len(set(map(unnumbered, plain))) == 1
        require(
            len(found) == 1 or (role == "reference" and are_numbered),
            f"The columns {', '.join(map(str, found))} all fit. Choose with {flag}.",
        )

    def exported_outputs(self) -> list[Field]:
        """The columns that look like the outputs of something that LangSmith exported."""
        has_inputs = any(names.EXPORTED_INPUTS.fullmatch(plain_name(f.name)) for f in self._fields)
        return [
            field
            for field in self.fitting([names.EXPORTED_OUTPUTS])
            if has_inputs or any(isinstance(value, dict) for value in self._sample(field))
        ]

    def first_of(self, known: Iterable[str]) -> Field | None:
        by_name = {plain_name(field.name): field for field in reversed(self.free())}
        return next((by_name[name] for name in known if name in by_name), None)

    def choices(self) -> list[Field]:
        if listed := self.first_of(names.CHOICES):
            return [listed]
        lettered = (self.first_of([o + c for o in names.OPTION_OPENINGS]) for c in ascii_lowercase)
        found = list(filter(None, takewhile(bool, lettered)))
        return found if len(found) > 1 else []

    def _has_path(self, field: Field) -> bool:
        found = self._sample(field)
        return any(not (value is None or isinstance(value, MissingKeyError)) for value in found)

    def _sample(self, field: Field) -> list[Any]:
        top = replace(self._records, rows=self._records.rows[:_SAMPLE_ROWS])
        return values(top, field, self._options)
