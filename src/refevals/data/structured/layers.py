"""The base of the readings that keep structure: it opens a value layer by layer."""

from dataclasses import dataclass
from typing import Any

from refevals._errors import InputError
from refevals.data.case import NO_REFERENCE, Pair, is_missing
from refevals.data.envelopes import Envelope, as_envelope
from refevals.data.faults import NoAnswerError, require_a_reply
from refevals.data.opener import Opened, answer_key, open_value
from refevals.data.reading import Reading, as_text
from refevals.data.serialise import MAX_DEPTH, TOO_DEEP, TooLargeError
from refevals.data.shapes import Ending
from refevals.text.json_in_text import Found, find_json


@dataclass(frozen=True, kw_only=True)
class LayeredReading(Reading):
    """A list is the answer here, so a pair has exactly one reference."""

    scores_unfinished: bool = True

    def require_reference(self, given: Any) -> None:
        """An empty list is an answer."""
        if is_missing(given) or (isinstance(given, dict) and not given):
            raise InputError(NO_REFERENCE)

    def with_citations(self) -> Reading:
        """Reports show a structure as it was scored, which spares reading it twice."""
        return self

    def wrapper_key(self, value: dict[Any, Any], reference: Opened | None) -> Any:
        """The key that holds the answer, or None if the dict is itself the answer."""
        raise NotImplementedError

    def find_structure(self, text: str) -> Found | None:
        return find_json(text)

    def open(
        self, given: Any, reference: Opened | None = None, ending: Ending | None = None
    ) -> Opened:
        """It goes on into the JSON that a text holds."""
        opened = Opened(ending=ending)
        for taken in range(MAX_DEPTH):
            open_value(
                given,
                lambda value: self.wrapper_key(value, reference),
                lambda value: self.envelope(value, reference),
                opened,
            )
            # What is a field here may yet wrap calls, as in {"steps": [...]}.
            if not opened.calls and isinstance(opened.core, dict) and answer_key(opened.core):
                inside = open_value(opened.original)
                opened.calls, opened.calls_are_aside = inside.calls, inside.calls_are_aside
            if not isinstance(opened.core, str):
                return opened
            opened.text = as_text(opened.core)
            try:
                if not taken:  # A pattern or a marker is applied only once.
                    opened.core = self._part(opened.text, opened, reference)
            except NoAnswerError as fault:
                opened.fault = fault
                return opened
            opened.json = self.find_structure(opened.core)
            if opened.json is None or opened.json.problem:
                return opened
            given = opened.json.value
        raise TooLargeError(TOO_DEEP)

    def _part(self, text: str, opened: Opened, reference: Opened | None) -> str:
        if reference is None:
            return self.reference_part(text)
        found = self.find_structure(text) if opened.ending else None
        is_whole = found and not found.problem  # Then the cut came after the answer.
        return self.output_part(text, None if is_whole else opened.ending)

    def envelope(self, given: Any, reference: Opened | None) -> Envelope | None:
        """Messages that the assistant has no part in are data."""
        found = as_envelope(given)
        if found is None or found.answer is not None:
            return found
        if not (found.calls or any(each.speaker == "assistant" for each in found.messages)):
            return None
        return None if found.may_be_data and self._is_data(found, reference) else found

    def _is_data(self, found: Envelope, reference: Opened | None) -> bool:
        """Pairs such as ["user", "Ann"], ["assistant", "Bo"] are data, unless the reply holds JSON
        or, for an output, the reference is nothing like them."""
        if found.calls or (found.reply and (json := find_json(found.reply.text)) and json.value):
            return False
        if reference is None or as_envelope(reference.core):
            return True
        return isinstance(reference.core, list) and _has_pairs(reference.core)


def _has_pairs(items: list[Any]) -> bool:
    return any(isinstance(item, list | tuple) and len(item) == 2 for item in items)


def require_an_answer(output: Opened) -> None:
    require_a_reply(output, output.core)
    if output.json and output.json.problem:
        raise NoAnswerError(
            f"The output holds no valid JSON ({output.json.problem}), so it scores 0."
        )


def require_valid_json(reference: Opened) -> None:
    if reference.json and reference.json.problem:
        raise InputError(
            f"The reference is not valid JSON ({reference.json.problem}). Correct it, or give it "
            "as a dict or a list."
        )


def add_comment(pair: Pair[Any], comment: str) -> None:
    pair.comment = f"{pair.comment} {comment}" if pair.comment else comment
