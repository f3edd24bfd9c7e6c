"""From a row's values to what a metric scores. docs/inputs.md has the rules."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import compress, count, repeat
from operator import contains
from typing import Any, Literal

from refevals._errors import InputError
from refevals.data.case import NO_OUTPUT, Case, Pair, State, is_crash, is_missing, require_reference
from refevals.data.envelopes import find_calls
from refevals.data.messages import Message
from refevals.data.selection import MissingKeyError, Selector, select
from refevals.data.serialise import MAX_CHARACTERS, TOO_LONG, serialise, simplify
from refevals.data.unwrap import is_texts, unwrap
from refevals.reading.markers import marked_answer
from refevals.text.markdown import without_citations
from refevals.text.patterns import compile_pattern, last_match
from refevals.text.reasoning import without_reasoning

Read = Literal["reply", "final", "raw"]

_ENDLESS_OUTPUT = "The reasoning never ends, so there is no answer and it gets the worst score."
_ENDLESS_REFERENCE = 'The reference has reasoning that never ends. Correct it, or use read="raw".'


class NoAnswerError(Exception):
    """An output holds nothing to score. This is its own fault, so it gets the worst score."""

    def __init__(self, comment: str, state: State = State.NO_ANSWER) -> None:
        self.comment, self.state = comment, state


@dataclass(frozen=True, kw_only=True)
class Reading:
    """A way to read rows. Members whose readings are equal share the work."""

    output_key: Selector = None
    reference_key: Selector = None
    read: Read = "reply"
    output_pattern: str | None = None
    drops_citations: bool = False

    def __call__(self, case: Case) -> Pair[Any]:
        raise NotImplementedError

    def rows_to_read(self, outputs: list[str], references: list[str]) -> set[int] | None:
        """Of rows that are plain text, the only ones that reading could change. None for all."""
        return None

    def with_citations(self) -> "Reading":
        return replace(self, drops_citations=False)

    def select_output(self, case: Case) -> Any:
        if is_crash(case.outputs):
            raise NoAnswerError(NO_OUTPUT, State.CRASHED)
        try:
            return select(case.outputs, self.output_key, "output_key")
        except MissingKeyError as error:
            raise NoAnswerError(str(error), State.MISSING_KEY) from None

    def output_part(self, text: str) -> str:
        """The part of an output's text that `read` and `output_pattern` ask for."""
        reply = self._reply(text)
        if reply is None:
            raise NoAnswerError(_ENDLESS_OUTPUT)
        return self._final(self._matched(reply))

    def reference_part(self, text: str) -> str:
        reply = self._reply(text)
        if reply is None:
            raise InputError(_ENDLESS_REFERENCE)
        return self._final(reply)

    def _reply(self, text: str) -> str | None:
        return text if self.read == "raw" else without_reasoning(text)

    def _matched(self, text: str) -> str:
        if self.output_pattern is None:
            return text
        match = last_match(compile_pattern(self.output_pattern), text)
        if match is None:
            raise NoAnswerError("output_pattern matches nothing, so it gets the worst score.")
        return match

    def _final(self, reply: str) -> str:
        return (marked_answer(reply) or reply) if self.read == "final" else reply


@dataclass(frozen=True, kw_only=True)
class TextReading(Reading):
    """Reads both sides as text. A reference that is a list of texts means alternatives."""

    def __call__(self, case: Case) -> Pair[str]:
        output, reference = case.outputs, case.reference_outputs
        if self._keeps_plain_text and (plain := self._plain_pair(case)):
            return plain
        has_selector = self.output_key is not None or self.reference_key is not None
        pair = Pair("", [""], case)
        try:
            if type(output) is type(reference) is str and not has_selector:
                pair.references = [self.reference_part(as_text(reference))]
            else:
                output = self._open(pair)
            self._read_output(pair, output)
        except NoAnswerError as fault:
            pair.comment, pair.state = fault.comment, fault.state
        return pair

    def _plain_pair(self, case: Case) -> Pair[str] | None:
        """A short way for the usual row: texts that reading would not change, bare or under one
        key. `rows_to_read` looks for the same marks."""
        output, references = case.outputs, case.reference_outputs
        if type(output) is dict and len(output) == 1:
            [output] = output.values()
        if type(references) is dict and len(references) == 1:
            [references] = references.values()
        if type(output) is not str or "<" in output or len(output) > MAX_CHARACTERS:
            return None
        if self.drops_citations and ("[" in output or "【" in output):
            return None
        references = references.copy() if type(references) is list else [references]
        for text in references:
            if type(text) is not str or "<" in text or len(text) > MAX_CHARACTERS:
                return None
        return Pair(output, references, case) if references else None

    @cached_property
    def _keeps_plain_text(self) -> bool:
        selects = (self.output_key, self.reference_key, self.output_pattern) != (None, None, None)
        return not selects and self.read != "final"

    def rows_to_read(self, outputs: list[str], references: list[str]) -> set[int] | None:
        if not self._keeps_plain_text:
            return None
        marks = [(outputs, "<"), (references, "<")]
        if self.drops_citations:
            marks += [(outputs, "["), (outputs, "【")]
        found = (map(contains, texts, repeat(mark)) for texts, mark in marks)
        return {row for has_mark in found for row in compress(count(), has_mark)}

    def _open(self, pair: Pair[str]) -> Any:
        """Fill in the references, and give the value that is the output's answer."""
        require_reference(pair.case.reference_outputs)
        reference = select(pair.case.reference_outputs, self.reference_key, "reference_key")
        try:
            output = self.select_output(pair.case)
        except NoAnswerError:
            self._unwrap(pair, None, reference)  # Corpus scores need the reference's length.
            raise
        output = self._unwrap(pair, output, reference)
        if is_missing(output):
            raise NoAnswerError(NO_OUTPUT)
        return output

    def _unwrap(self, pair: Pair[str], output: Any, reference: Any) -> Any:
        if expected := find_calls(reference, answer_wins=True):
            return self._as_calls(pair, output, expected)
        output, reference, pair.comment = unwrap(output, reference)
        require_reference(reference)
        if isinstance(reference, Decimal):
            pair.reference_value = reference if reference.is_finite() else None
        if isinstance(reference, str | Decimal):
            reference = [simplify(reference)]
        elif not is_texts(reference) or isinstance(output, list):
            pair.references = [serialise(reference)]
            if type(reference) in (int, float):
                pair.reference_value = reference
            _note_structures(pair, output, reference)
            return output
        pair.references = [self.reference_part(as_text(text)) for text in reference]
        _note_structures(pair, output, "")
        return output

    def _as_calls(self, pair: Pair[str], output: Any, expected: Message) -> Any:
        """Both sides become their calls, with their text if the reference has one."""
        text = (self._reply(expected.text) or "").strip()
        pair.state = State.READ_AS_JSON
        pair.references = [serialise([text, *expected.calls] if text else expected.calls)]
        made = find_calls(output)
        if made is None:
            pair.comment = "The reference has tool calls, and the output has none."
            return unwrap(output, "")[0]
        return [(self._reply(made.text) or "").strip(), *made.calls] if text else made.calls

    def _read_output(self, pair: Pair[str], output: Any) -> None:
        pair.whole_output = whole = as_text(output)
        part = self.output_part(whole) if isinstance(output, str) else self._matched(whole)
        pair.output = without_citations(part, pair.references) if self.drops_citations else part
        if pair.output == whole:
            pair.whole_output = None


@dataclass(frozen=True, kw_only=True)
class PatternReading(TextReading):
    """The reference is a regular expression, in which a tag or a marker is meant literally."""

    def reference_part(self, text: str) -> str:
        return text


def as_text(value: Any) -> str:
    if not isinstance(value, str):
        return serialise(value)
    if len(value) > MAX_CHARACTERS:
        raise InputError(TOO_LONG)
    return str.__str__(value)


def _note_structures(pair: Pair[str], output: Any, reference: Any) -> None:
    values = {"output": output, "reference": reference}
    sides = [side for side, value in values.items() if isinstance(value, dict | list)]
    if sides:
        pair.state = State.READ_AS_JSON
    if len(sides) == 1:
        pair.comment = (
            f"The {sides[0]} is structured data and was scored as JSON against plain text. "
            "Select the text to score with output_key or reference_key."
        )
