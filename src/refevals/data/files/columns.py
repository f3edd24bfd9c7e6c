"""Finding which column of a file is which."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from refevals._errors import InputError, require

_OUTPUT = re.compile(
    r"((model|llm|actual|generated|predicted|system)_?)?(output|prediction|response|completion)s?"
    r"|(model|llm|actual|generated|predicted)_?(answer|text)|pred|predicted|actual|generated"
    r"|generation|hypothesis|hyp|candidate|(模型)?(输出|回答)|预测"
)
_REFERENCE = re.compile(
    r"(references?|refs?|expected|gold|ground_?truths?|target)"
    r"(_?(outputs?|answers?|responses?|text|\d+))?|correct_?answer|参考(答案|译文)?|标准答案"
)
_EITHER = re.compile("answers?|答案")
_QUESTIONS = "question", "query", "input", "inputs", "prompt", "问题"


def plain_name(name: str) -> str:
    """A column's name without its case, padding or invisible characters."""
    visible = re.sub("[\u200b-\u200f\u2060\ufeff]", "", unicodedata.normalize("NFKC", name))
    return re.sub(r"[\s_-]+", "_", visible.strip().lower())


class Field(NamedTuple):
    column: str
    path: str | None = None
    """Within the column's value."""


@dataclass(frozen=True)
class Keys:
    """The columns that the user named."""

    output: str | None = None
    references: tuple[str, ...] = ()
    question: str | None = None
    others: tuple[str, ...] = ()

    def recognised(self, header: Iterable[str]) -> int:
        """How many of these names could be a column that we look for."""
        given = {plain_name(key) for key in (self.output, *self.references) if key}
        patterns = _OUTPUT, _REFERENCE, _EITHER
        names = map(plain_name, header)
        return sum(name in given or any(p.fullmatch(name) for p in patterns) for name in names)

    def find(self, header: list[str]) -> "Layout":
        output = _named(self.output, header) if self.output else None
        references = [_named(key, header) for key in self.references]
        others = [_named(key, header) for key in self.others]
        taken = [field.column for field in (output, *references, *others) if field]
        free = [name for name in header if name not in taken]
        if output is None:
            output = _guess(_OUTPUT, "--output-key", free, header)
            free.remove(output.column)
        references = references or [_guess(_REFERENCE, "--reference-key", free, header)]
        require(output not in references, "The output and the reference are the same column.")
        questions = (name for known in _QUESTIONS for name in free if plain_name(name) == known)
        question = self.question or next(questions, None)
        return Layout(output, references, _named(question, header) if question else None, others)


class Layout(NamedTuple):
    output: Field
    references: list[Field]
    question: Field | None
    others: list[Field]

    @property
    def columns(self) -> set[str]:
        fields = self.output, *self.references, self.question, *self.others
        return {field.column for field in fields if field}


def _named(key: str, header: list[str]) -> Field:
    for column, path in (key, None), key.partition(".")[::2]:
        alike = [name for name in header if plain_name(name) == plain_name(column)]
        if found := [name for name in alike if name == column] or alike:
            require(len(found) == 1, f"Several columns are named {key!r}. Rename all but one.")
            return Field(found[0], path)
    raise InputError(f"There is no column {key!r}. The columns are {header!r:.400}.")


def _guess(pattern: re.Pattern[str], flag: str, free: list[str], header: list[str]) -> Field:
    """A column named "answer" takes whichever role no other column has."""
    for known in pattern, _EITHER:
        if found := [name for name in free if known.fullmatch(plain_name(name))]:
            require(len(found) == 1, f"The columns {found} all fit. Choose with {flag}.")
            return Field(found[0])
    role = flag.split("-")[2]
    raise InputError(f"No {role} column is among {header!r:.400}. Name it with {flag}.")
