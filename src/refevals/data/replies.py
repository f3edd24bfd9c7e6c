"""The readings that keep a reply's text and its tool calls apart."""

from dataclasses import dataclass
from typing import Any

from refevals._errors import InputError
from refevals.data.case import Calls, Case, Pair, is_missing
from refevals.data.envelopes import Envelope, as_envelope, looks_like_envelope
from refevals.data.faults import calls_made, require_readable
from refevals.data.messages import Call, bare_calls, listed_calls
from refevals.data.opener import Opened, answer_key, open_value
from refevals.data.reading import TextReading, as_text
from refevals.data.serialise import simplify
from refevals.data.structured.json_values import as_plain
from refevals.data.structured.layers import LayeredReading
from refevals.data.unwrap import is_texts
from refevals.text.json_in_text import Found, find_json

_SAYS_NOTHING_OF_CALLS = (
    'The reference says nothing of tool calls. Give {"tool_calls": [{"name": ..., "args": ...}]} '
    "or a list of messages, or select them with reference_key."
)


@dataclass(frozen=True, kw_only=True)
class ReplyReading(TextReading):
    """The calls are in `pair.calls`, and no part of the text. With only calls, the text is ""."""

    def _plain_pair(self, case: Case) -> Pair[str] | None:
        is_calls = type(case.reference_outputs) is dict and "tool_calls" in case.reference_outputs
        return None if is_calls else super()._plain_pair(case)

    def fill(self, pair: Pair[str], output: Opened, reference: Opened) -> None:
        expected = _listed_calls(reference)
        if expected is None and not reference.main_calls:
            self.fill_with_text(pair, _without_calls(output), reference)
            return
        expected = as_plain(reference.calls or expected)
        reference = _without_calls(reference)
        if reference.core is None or reference.core == "":  # The calls are the whole answer.
            pair.references = [""]
            pair.calls = Calls(as_plain(_all_calls(output)), expected)
            pair.output = self._reply(as_text(_without_calls(output).said)) or ""
        else:
            pair.calls = Calls([], expected)
            self.fill_with_text(pair, _without_calls(output), reference)
            pair.calls = Calls(as_plain(output.calls or _listed_calls(output) or []), expected)


@dataclass(frozen=True, kw_only=True)
class FactsReading(ReplyReading):
    """A list of texts is one reference, with a fact on each line. `reference_value` is the list."""

    scores_unfinished: bool = True

    def _plain_pair(self, case: Case) -> Pair[str] | None:
        return super()._plain_pair(case) if type(case.reference_outputs) is str else None

    def reference_texts(self, pair: Pair[str], reference: Any, output: Any) -> list[str]:
        texts = super().reference_texts(pair, reference, None)
        if not is_texts(reference):
            return texts
        pair.reference_value = texts
        return [as_text("\n".join(texts))]


@dataclass(frozen=True, kw_only=True)
class CallsReading(LayeredReading):
    """Each side becomes a list of calls, which may be empty."""

    def fill(self, pair: Pair[Any], output: Opened, reference: Opened) -> None:
        if (expected := _stated_calls(reference)) is None:
            require_readable(reference.core, "reference")
            raise InputError(_SAYS_NOTHING_OF_CALLS)
        pair.references = [as_plain(expected)]
        pair.output = as_plain(_all_calls(output))

    def wrapper_key(self, value: dict[Any, Any], reference: Opened | None) -> Any:
        return answer_key(value)

    def envelope(self, given: Any, reference: Opened | None) -> Envelope | None:
        return as_envelope(given)

    def find_structure(self, text: str) -> Found | None:
        """A model may write its calls as JSON, but a sentence that shows one makes none."""
        found = find_json(text)
        return found if found and found.stands_alone else None


def _all_calls(output: Opened) -> list[Call]:
    if (calls := _stated_calls(output)) is None:
        for wrapper in output.wrappers:  # Beside an answer, as in {"answer": ..., "steps": [...]}.
            beside = (each for each in wrapper.value.values() if isinstance(each, list))
            if any(map(looks_like_envelope, beside)):
                require_readable(wrapper.value, "output")
    return calls or calls_made(output)


def _stated_calls(side: Opened) -> list[Call] | None:
    """The calls in any form, or None if the value has no place for any."""
    if side.calls or side.envelope:
        return side.calls or _listed_calls(side) or []
    if (listed := _listed_calls(side)) is not None:
        return listed
    # Under a name of the user's own, as in {"answer": ..., "tools_called": [...]}.
    values = (each for layer in side.layers if isinstance(layer, dict) for each in layer.values())
    if beside := [call for each in values if isinstance(each, list) for call in bare_calls(each)]:
        return [call.parsed() for call in beside]
    return _named_calls(side.core) if isinstance(side.core, list) else None


def _listed_calls(side: Opened) -> list[Call] | None:
    """What a dict has under "tool_calls", in whatever form. None if it has no such list."""
    for layer in side.layers:
        listed = simplify(layer.get("tool_calls")) if isinstance(layer, dict) else None
        if isinstance(listed, list):
            return [call.parsed() for call in listed_calls(listed)]
    return None


def _named_calls(items: list[Any]) -> list[Call] | None:
    """A bare list of calls, of which some may lack their arguments."""
    keys = {"name", "tool", "tool_name", "args", "arguments", "input", "tool_input", "id", "type"}
    if not all(isinstance(item, dict) and item.keys() <= keys for item in items):
        return None
    return [call.parsed() for call in listed_calls(items)]


def _without_calls(side: Opened) -> Opened:
    """What is beside the calls, which is "" if they are all there is."""
    if side.envelope is not None or side.fault:
        return side
    holder = next(
        (each for each in side.layers if isinstance(each, dict) and "tool_calls" in each), None
    )
    if holder is not None and _listed_calls(side) is not None:
        rest = {
            key: each
            for key, each in holder.items()
            if key != "tool_calls" and not is_missing(each)
        }
        return open_value(rest or "", opened=Opened(ending=side.ending))
    return Opened("", ending=side.ending) if side.calls else side
