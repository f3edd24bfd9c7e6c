"""Reading a retriever's output as ranked ids, and its reference as a grade for each id."""

import math
from dataclasses import dataclass
from typing import Any

from refevals._errors import InputError, require
from refevals.data.case import NO_REFERENCE, Pair, State, is_missing
from refevals.data.envelopes import Envelope
from refevals.data.faults import NoAnswerError
from refevals.data.opener import Opened, names, only_one
from refevals.data.paths import field
from refevals.data.selection import MissingKeyError, Selector, select
from refevals.data.serialise import simplify
from refevals.data.shapes import ANSWER_NAMES
from refevals.data.structured.json_values import as_key, as_plain
from refevals.data.structured.layers import (
    LayeredReading,
    require_an_answer,
    require_valid_json,
)
from refevals.data.structured.structure import find_list
from refevals.text.items import split_items
from refevals.text.json_in_text import Found

_DOCUMENT_NAMES = frozenset(
    {"documents", "docs", "context", "contexts", "source_documents", "sources", "results"}
    | {"retrieved_documents", "retrieved_docs", "ids", "doc_ids"}
)
_GRADE_NAMES = "grade", "relevance"
_NOTHING_RELEVANT = (
    "The reference has no relevant document, so there is nothing to retrieve. "
    "Give it at least one id, with a grade above 0, or leave the row out."
)


@dataclass(frozen=True, kw_only=True)
class RankingReading(LayeredReading):
    """The output becomes a list of ids, and the reference a dict of the relevant ids' grades."""

    id_key: Selector = None

    def fill(self, pair: Pair[Any], output: Opened, reference: Opened) -> None:
        require(not is_missing(reference.core), NO_REFERENCE)
        require_valid_json(reference)
        grades = {id: grade for id, grade in self._grades(reference.core).items() if grade > 0}
        require(grades, _NOTHING_RELEVANT)
        pair.references = [as_plain(grades)]
        require_an_answer(output)
        if isinstance(output.core, dict) and output.core and not self._is_document(output.core):
            raise NoAnswerError(
                f"The output is not a ranked list, but has the keys {names(output.core)}. "
                "Give a list, or select one with output_key.",
                State.MISSING_KEY,
            )
        try:
            pair.output = as_plain([self._id(each) for each in _documents(output.core)])
        except MissingKeyError as error:
            raise NoAnswerError(str(error), State.MISSING_KEY) from None

    def wrapper_key(self, value: dict[Any, Any], reference: Opened | None) -> Any:
        if len(value) == 1:
            [(key, inside)] = value.items()
            # {"d1": 3} is a grade, but {"output": 3} and {"doc_id": 3} hold an id.
            names_an_id = key in ANSWER_NAMES or str(key).endswith("_id") or key == "id"
            is_grade = isinstance(simplify(inside), int | float) and not names_an_id
            return None if is_grade else key
        if self._is_document(value):
            return None
        holders = [key for key, each in value.items() if isinstance(simplify(each), list | dict)]
        return only_one(holders) or only_one(_DOCUMENT_NAMES.intersection(holders))

    def envelope(self, given: Any, reference: Opened | None) -> Envelope | None:
        value = simplify(given)
        if isinstance(value, dict) and (key := only_one(value.keys() & _DOCUMENT_NAMES)):
            # A RAG agent's state has both.
            return Envelope([], value[key]) if "messages" in value else None
        if isinstance(value, list) and all(map(_is_passage, value)):
            return None
        return super().envelope(given, reference)

    def find_structure(self, text: str) -> Found | None:
        return find_list(text)

    def _is_document(self, value: dict[Any, Any]) -> bool:
        return "page_content" in value

    def _grades(self, reference: Any) -> dict[str, float]:
        if isinstance(reference, dict) and not self._is_document(reference):
            return {as_key(id): _grade(id, grade) for id, grade in reference.items()}
        grades: dict[str, float] = {}
        for document in _documents(reference):
            id, given = self._id(document), (field(document, name) for name in _GRADE_NAMES)
            grades[id] = _grade(id, next((each for each in given if each is not None), 1))
        return grades

    def _id(self, document: Any) -> str:
        plain = simplify(document)
        if isinstance(plain, list) and len(plain) == 2 and isinstance(simplify(plain[1]), float):
            return self._id(plain[0])  # As similarity_search_with_score gives them.
        if isinstance(plain, str | int | float) and not is_missing(plain):
            return as_key(plain)
        if isinstance(plain, dict) and plain.get("lc") and "kwargs" in plain:
            document = plain = plain["kwargs"]  # From LangChain's dumpd.
        for holder in document, field(plain, "metadata"):
            try:
                id = simplify(select(holder, self.id_key or "id", "id_key"))
            except MissingKeyError:
                continue
            if not is_missing(id):
                return as_key(id)
            if callable(self.id_key):
                break
        raise MissingKeyError(self._about_a_missing_id(plain))

    def _about_a_missing_id(self, document: Any) -> str:
        has = f"It is of type {type(document).__name__}"
        if isinstance(document, dict):
            metadata = simplify(document.get("metadata"))
            inner = [f"metadata.{key}" for key in metadata] if isinstance(metadata, dict) else []
            has = f"It has {names([*document, *inner])}"
        lacks = f"nothing at id_key={self.id_key!r:.80}" if self.id_key else "no id"
        return f'A document has {lacks}. {has}. Name its id, as in id_key="metadata.source".'


def _is_passage(item: Any) -> bool:
    """A document with an id, although it has the shape of a message's content block."""
    return isinstance(item, dict) and item.keys() == {"id", "type", "text"}


def _documents(value: Any) -> list[Any]:
    if isinstance(value, str):  # Ids have no thousands separator: "101,102" is two of them.
        return split_items(value.replace(",", "\n"))
    if isinstance(value, list):
        return value
    return [] if value == {} else [value]


def _grade(id: Any, grade: Any) -> float:
    grade = simplify(grade)
    if is_missing(grade):  # Parquet gives every row the keys of all rows.
        return 0
    if not isinstance(grade, int | float) or math.isinf(grade):
        raise InputError(
            f"The reference gives {id!r:.80} the grade {grade!r:.80}, not a finite number. "
            "Give a list of ids or a dict of id to grade, or select one with reference_key."
        )
    return grade
