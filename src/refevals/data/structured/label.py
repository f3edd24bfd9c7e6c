"""Reading a class label, which may be a text, a number, a boolean, or a field that holds one."""

from dataclasses import dataclass
from typing import Any

from refevals._errors import InputError, require
from refevals.data.case import NO_REFERENCE, Pair, State, is_missing
from refevals.data.faults import NoAnswerError
from refevals.data.opener import Opened, names, only_one
from refevals.data.shapes import ANSWER_NAMES
from refevals.data.structured.json_values import as_key
from refevals.data.structured.layers import (
    LayeredReading,
    require_an_answer,
    require_valid_json,
)
from refevals.text.json_in_text import Found, find_json
from refevals.text.markdown import without_citations

_LABEL_NAMES = frozenset({"label", "class", "category", "classification", "intent", "sentiment"})


@dataclass(frozen=True, kw_only=True)
class LabelReading(LayeredReading):
    """Both sides become text. A reference that is a list means alternatives."""

    scores_unfinished: bool = False

    def fill(self, pair: Pair[Any], output: Opened, reference: Opened) -> None:
        require_valid_json(reference)
        if isinstance(reference.core, dict) and reference.core:
            raise InputError(
                f"The reference has the keys {names(reference.core)}. "
                "Select its label with reference_key."
            )
        given = reference.core if isinstance(reference.core, list | dict) else [reference.core]
        pair.references = [as_key(label).strip() for label in given if not is_missing(label)]
        require(pair.references and all(pair.references), NO_REFERENCE)
        if isinstance(output.core, str) and output.main_calls:
            output = self.open(output.calls[-1]["args"], reference)  # Classifying by a tool call.
        require_an_answer(output)
        label = output.core
        if isinstance(label, dict):
            raise NoAnswerError(
                f"The output has the keys {names(label)}. Select its label with output_key.",
                State.MISSING_KEY,
            )
        if isinstance(label, list) and len(label) != 1:
            raise NoAnswerError(
                f"The output is a list of {len(label):,} labels. For those, use set_f1."
            )
        pair.output = as_key(label[0] if isinstance(label, list) else label)
        if isinstance(label, str):
            pair.output = without_citations(label, pair.references)
            pair.whole_output = output.text if output.text != pair.output else None

    def wrapper_key(self, value: dict[Any, Any], reference: Opened | None) -> Any:
        shared = reference.keys - {"output"} if reference else set()
        # Beside a label, "text" and "content" are what was classified.
        answers = (ANSWER_NAMES | {"parsed"}) - {"text", "content"}
        choices = value.keys(), shared, _LABEL_NAMES, answers, {"text", "content"}
        found = (only_one(value.keys() & keys) for keys in choices)
        return next((key for key in found if key is not None), None)

    def find_structure(self, text: str) -> Found | None:
        """A label may look like an array, as the age group "[18, 25]" does."""
        found = find_json(text) if '"' in text else None
        return found if found and found.stands_alone else None
