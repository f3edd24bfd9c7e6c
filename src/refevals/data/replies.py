"""The readings that keep a reply's text and its tool calls apart."""

from dataclasses import dataclass
from typing import Any

from refevals._errors import InputError
from refevals.data.case import NO_OUTPUT, Calls, Case, Pair, is_missing, require_reference
from refevals.data.envelopes import conversation, find_calls
from refevals.data.messages import Call, Message, field
from refevals.data.reading import NoAnswerError, Reading, TextReading
from refevals.data.selection import select
from refevals.data.structured.json_values import as_plain
from refevals.data.unwrap import is_texts, unwrap


@dataclass(frozen=True, kw_only=True)
class ReplyReading(TextReading):
    """The calls are in `pair.calls`, and no part of the text. With only calls, the text is ""."""

    def _as_calls(self, pair: Pair[str], output: Any, expected: Message) -> Any:
        pair.references = [self.reference_part(expected.text)]
        made = find_calls(output)
        pair.calls = Calls(as_plain(made.calls) if made else [], as_plain(expected.calls))
        return made.text if made else unwrap(output, "")[0]


@dataclass(frozen=True, kw_only=True)
class FactsReading(ReplyReading):
    """A list of texts is one reference, with a fact on each line. `reference_value` is the list."""

    def __call__(self, case: Case) -> Pair[str]:
        pair = super().__call__(case)
        given = select(case.reference_outputs, self.reference_key, "reference_key")
        if is_texts(unwrap("", given)[1]):
            pair.reference_value = list(pair.references)
            pair.references = ["\n".join(pair.references)]
        return pair


@dataclass(frozen=True, kw_only=True)
class CallsReading(Reading):
    """Each side becomes a list of calls, which may be empty."""

    def __call__(self, case: Case) -> Pair[list[Call]]:
        given = select(case.reference_outputs, self.reference_key, "reference_key")
        if given != []:
            require_reference(given)
        expected = find_calls(given)
        if not (expected or given == [] or field(given, "tool_calls") == [] or conversation(given)):
            raise InputError(
                'The reference has no tool calls. Give {"tool_calls": [...]} or messages.'
            )
        pair: Pair[list[Call]] = Pair([], [as_plain(expected.calls) if expected else []], case)
        try:
            output = self.select_output(case)
            if is_missing(output):
                raise NoAnswerError(NO_OUTPUT)
            pair.output = as_plain(made.calls) if (made := find_calls(output)) else []
        except NoAnswerError as fault:
            pair.comment, pair.state = fault.comment, fault.state
        return pair
