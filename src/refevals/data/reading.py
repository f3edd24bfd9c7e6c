"""From a row's values to what a metric scores. docs/inputs.md has the rules."""

from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal

from refevals._errors import InputError
from refevals.data.case import NO_OUTPUT, Case, Pair, State, is_crash, require_reference
from refevals.data.faults import (
    UNFINISHED,
    calls_made,
    marked_before_the_cut,
    note_ending,
    require_a_reply,
    require_readable,
)
from refevals.data.faults import NoAnswerError as NoAnswerError
from refevals.data.opener import Opened, open_value
from refevals.data.plain_rows import bare_text, rows_with
from refevals.data.selection import MissingKeyError, Selector, select
from refevals.data.serialise import MAX_CHARACTERS, TOO_LONG, TooLargeError, serialise, simplify
from refevals.data.shapes import Ending
from refevals.data.unwrap import answers_of, is_texts, same_keys
from refevals.reading.markers import marked_answer
from refevals.text.markdown import may_cite, without_citations
from refevals.text.patterns import compile_pattern, last_match
from refevals.text.reasoning import CLUES, without_reasoning

Read = Literal["reply", "final", "raw"]

NO_CALLS = "The reference has tool calls, and the output has none."
_ENDLESS_OUTPUT = "The reasoning never ends, so there is no answer and it gets the worst score."
_ENDLESS_REFERENCE = 'The reference has reasoning that never ends. Correct it, or use read="raw".'


@dataclass(frozen=True, kw_only=True)
class Reading:
    """A way to read rows. Members whose readings are equal share the work."""

    output_key: Selector = None
    reference_key: Selector = None
    read: Read = "reply"
    output_pattern: str | None = None
    drops_citations: bool = False
    scores_unfinished: bool = False
    """Whether a reply that was cut off is scored as far as it goes, and not for a marked answer."""

    def __call__(self, case: Case) -> Pair[Any]:
        self.require_reference(case.reference_outputs)
        reference = self.open(select(case.reference_outputs, self.reference_key, "reference_key"))
        try:
            output = self.open(self.select_output(case), reference, self._outer_ending(case))
        except (NoAnswerError, TooLargeError) as fault:
            output = Opened(fault=fault)
        pair: Pair[Any] = Pair("", [], case)
        try:
            self.fill(pair, output, reference)
        except NoAnswerError as fault:
            pair.output, pair.comment, pair.state = "", fault.comment, fault.state
        except TooLargeError as fault:
            if not pair.references:
                raise
            pair.output, pair.whole_output, pair.state = "", None, State.NO_ANSWER
            pair.comment = f"The output gets the worst score. {fault}"
        if output.ending in UNFINISHED:
            note_ending(pair, output.ending)
        return pair

    def require_reference(self, given: Any) -> None:
        require_reference(given)

    def open(
        self, given: Any, reference: Opened | None = None, ending: Ending | None = None
    ) -> Opened:
        """An output is opened with an eye on its reference. For a reference itself, pass none."""
        return open_value(given, opened=Opened(ending=ending))

    def fill(self, pair: Pair[Any], output: Opened, reference: Opened) -> None:
        """Set the references first: corpus scores need them even if the output has no answer."""
        raise NotImplementedError

    def wants_no_calls(self, reference: Opened) -> bool:
        """An empty list under "tool_calls", with nothing beside it, says that none be made."""
        if isinstance(reference.core, dict):
            return (
                reference.core.keys() == {"tool_calls"} and simplify(*reference.core.values()) == []
            )
        key = reference.wrappers[-1].key if reference.wrappers else self.reference_key
        is_empty = isinstance(reference.core, list) and not reference.core
        return is_empty and str(key).rpartition(".")[2] == "tool_calls"

    @property
    def keeps_plain_text(self) -> bool:
        """Whether a row of plain texts is read as it is, unless `rows_to_read` names it."""
        return False

    def rows_to_read(self, outputs: list[str], references: list[str]) -> set[int]:
        """Of rows that are plain text, the only ones that reading could change."""
        brackets = ("[", "【") if self.drops_citations else ()
        suspects = rows_with(outputs, (*CLUES, *brackets))
        return rows_with(references, CLUES) | {
            row
            for row in suspects
            if any(map(outputs[row].__contains__, CLUES)) or may_cite(outputs[row])
        }

    def with_citations(self) -> "Reading":
        return replace(self, drops_citations=False)

    def select_output(self, case: Case) -> Any:
        if is_crash(case.outputs):
            raise NoAnswerError(NO_OUTPUT, State.CRASHED)
        try:
            return select(case.outputs, self.output_key, "output_key")
        except MissingKeyError as error:
            raise NoAnswerError(str(error), State.MISSING_KEY) from None

    def _outer_ending(self, case: Case) -> Ending | None:
        """A reply is no less cut off for being selected by a path, as "output_text" is."""
        if isinstance(self.output_key, str):
            with suppress(InputError):
                whole = open_value(case.outputs)
                if whole.ending and isinstance(text := self.select_output(case), str):
                    return whole.ending if text == whole.said else None
        return None

    def output_part(self, text: str, ending: Ending | None = None) -> str:
        """The part of an output's text that `read` and `output_pattern` ask for."""
        reply = self._reply(text)
        if reply is None:
            raise NoAnswerError(_ENDLESS_OUTPUT)
        if ending in UNFINISHED and self._needs_a_marked_answer:
            return marked_before_the_cut(reply)
        return self._final(self._matched(reply))

    @property
    def _needs_a_marked_answer(self) -> bool:
        """What `output_pattern` matches is marked, in the user's own way."""
        return not (self.scores_unfinished or self.read == "raw" or self.output_pattern)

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
        if self.keeps_plain_text and (plain := self._plain_pair(case)):
            return plain
        return self._pair_of_texts(case) or super().__call__(case)

    def _pair_of_texts(self, case: Case) -> Pair[str] | None:
        """Texts that hold reasoning or a citation must be read, but have nothing to open."""
        output, reference = bare_text(case.outputs), bare_text(case.reference_outputs)
        if output is None or reference is None or self.output_key or self.reference_key:
            return None
        pair = Pair("", [self.reference_part(reference)], case)
        try:
            self._read_output(pair, output, None)
        except NoAnswerError as fault:
            pair.comment, pair.state = fault.comment, fault.state
        return pair

    def _plain_pair(self, case: Case) -> Pair[str] | None:
        """A short way for the usual row: texts that reading would not change, bare or under one
        key. The marks are those of `rows_to_read`, spelt out because a loop is slower."""
        output, references = case.outputs, case.reference_outputs
        if type(output) is dict and len(output) == 1:
            [output] = output.values()
        if type(references) is dict and len(references) == 1:
            [references] = references.values()
        if type(output) is not str or "<" in output or "◁" in output:
            return None
        if "[" in output and (self.drops_citations or "THINK]" in output):
            return None
        if len(output) > MAX_CHARACTERS or ("【" in output and self.drops_citations):
            return None
        references = references.copy() if type(references) is list else [references]
        for text in references:
            if type(text) is not str or "<" in text or "◁" in text or len(text) > MAX_CHARACTERS:
                return None
            if "[" in text and "THINK]" in text:
                return None
        return Pair(output, references, case) if references else None

    @cached_property
    def keeps_plain_text(self) -> bool:
        selects = (self.output_key, self.reference_key, self.output_pattern) != (None, None, None)
        return not selects and self.read != "final"

    def fill(self, pair: Pair[str], output: Opened, reference: Opened) -> None:
        if reference.main_calls or self.wants_no_calls(reference):
            self._fill_with_calls(pair, output, reference)
        else:
            self.fill_with_text(pair, output, reference)

    def fill_with_text(self, pair: Pair[str], output: Opened, reference: Opened) -> None:
        ours, theirs, pair.comment = answers_of(output, reference)
        require_reference(theirs)
        if type(theirs) is not str and not same_keys(ours, theirs):
            require_readable(theirs, "reference")
        if isinstance(reference.original, Decimal) and theirs is reference.core:
            # Simplified, a Decimal is text, and would not be compared by its value.
            pair.reference_value = reference.original if reference.original.is_finite() else None
        is_structure = {"output": isinstance(ours, dict | list), "reference": False}
        if texts := self.reference_texts(pair, theirs, ours):
            pair.references = texts
        else:
            pair.references = [serialise(theirs)]
            is_structure["reference"] = isinstance(theirs, dict | list)
            pair.reference_value = theirs if type(theirs) in (int, float) else None
        require_a_reply(output, ours)
        if is_structure["output"] and not same_keys(ours, theirs):
            require_readable(output.layers[0] if texts else ours, "output")
        _note_structures(pair, is_structure)
        self._read_output(pair, ours, output.ending)

    def reference_texts(self, pair: Pair[str], reference: Any, output: Any) -> list[str]:
        """The alternatives, or none for a reference that is not text."""
        if isinstance(reference, str):
            reference = [reference]
        elif not is_texts(reference) or isinstance(output, list):
            return []
        return [self.reference_part(as_text(text)) for text in reference]

    def _fill_with_calls(self, pair: Pair[str], output: Opened, reference: Opened) -> None:
        """Both sides become their calls, with their text if the reference has one."""
        text = (self._reply(reference.said) or "").strip()
        pair.state = State.READ_AS_JSON
        pair.references = [serialise([text, *reference.calls] if text else reference.calls)]
        made = calls_made(output)
        if made or not reference.calls:
            said = [(self._reply(output.said) or "").strip()] if text else []
            self._read_output(pair, [*said, *made], None)
        else:
            pair.comment = NO_CALLS
            self._read_output(pair, answers_of(output, Opened(""))[0], output.ending)

    def _read_output(self, pair: Pair[str], output: Any, ending: Ending | None) -> None:
        pair.whole_output = whole = as_text(output)
        part = self.output_part(whole, ending) if isinstance(output, str) else self._matched(whole)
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
        raise TooLargeError(TOO_LONG)
    return str.__str__(value)


def _note_structures(pair: Pair[str], is_structure: dict[str, bool]) -> None:
    sides = [side for side, answer in is_structure.items() if answer]
    if sides:
        pair.state = State.READ_AS_JSON
    if len(sides) == 1:
        pair.comment = (
            f"The {sides[0]} is structured data and was scored as JSON against plain text. "
            "Select the text to score with output_key or reference_key."
        )
