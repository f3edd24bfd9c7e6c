"""The one way to open a value: envelopes and wrappers come off until the answer is left."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from refevals.data.envelopes import Envelope, as_envelope
from refevals.data.messages import Call, bare_calls, ending_of
from refevals.data.paths import fields_of
from refevals.data.serialise import MAX_DEPTH, TOO_DEEP, TooLargeError, simplify
from refevals.data.shapes import ANSWER_NAMES, Ending
from refevals.text.json_in_text import Found


class Wrapper(NamedTuple):
    value: dict[Any, Any]
    key: Any
    """The key that was followed."""


@dataclass(slots=True)
class Opened:
    """One side of a row: what is innermost, and what came off on the way there."""

    core: Any = None
    """A dict, a list, a text or another scalar. None if there is no answer."""
    original: Any = None
    """The core before it was simplified."""
    wrappers: list[Wrapper] = field(default_factory=list)
    """Outermost first. One may yet turn out to be a field."""
    envelope: Envelope | None = None
    """The innermost one."""
    outer_wrappers: int = 0
    """How many of the wrappers were around that envelope."""
    ending: Ending | None = None
    calls: list[Call] = field(default_factory=list)
    """Those of the whole conversation."""
    calls_are_aside: bool = False
    """Whether the value is more than its calls and its reply, as a state with an answer is."""
    text: str | None = None
    """For a reading of structure: the last text that was met, in full."""
    json: Found | None = None
    """What was found in that text."""
    fault: Exception | None = None
    """Why an output has no answer."""

    @property
    def keys(self) -> set[Any]:
        return {wrapper.key for wrapper in self.wrappers}

    @property
    def layers(self) -> list[Any]:
        """The wrappers inside the envelope, and then the core."""
        return [*(wrapper.value for wrapper in self.wrappers[self.outer_wrappers :]), self.core]

    @property
    def main_calls(self) -> list[Call]:
        """The calls, if they are what the value says."""
        return [] if self.calls_are_aside else self.calls

    @property
    def said(self) -> str:
        """The text beside the calls."""
        return self.core if isinstance(self.core, str) else ""


def answer_key(value: dict[Any, Any]) -> Any:
    """A dict's only key, or its only answer name."""
    return only_one(value if len(value) == 1 else value.keys() & ANSWER_NAMES)


def open_value(
    given: Any,
    key_of: Callable[[dict[Any, Any]], Any] = answer_key,
    envelope_of: Callable[[Any], Envelope | None] = as_envelope,
    opened: Opened | None = None,
) -> Opened:
    """A reading can choose which key is a wrapper's, and what is an envelope, or go on `opened`."""
    opened = opened or Opened()
    for _ in range(MAX_DEPTH + 1):
        if type(given) is str:
            opened.core = opened.original = given
            return opened
        if (envelope := envelope_of(given)) is not None:
            given = _inside(envelope, opened)
            continue
        value = simplify(given)
        is_calls = isinstance(value, dict | list) and _note_bare_calls(value, opened)
        key = key_of(value) if isinstance(value, dict) and not is_calls else None
        if key is None:
            opened.core, opened.original = value, given
            return opened
        if len(value) > 1:  # As in {"text": "...", "finish_reason": "length"}.
            opened.ending = ending_of(fields_of(value) or {}) or opened.ending
        opened.wrappers.append(Wrapper(value, key))
        given = value[key]
    raise TooLargeError(TOO_DEEP)


def _inside(envelope: Envelope, opened: Opened) -> Any:
    opened.envelope, opened.outer_wrappers = envelope, len(opened.wrappers)
    if not opened.calls:
        opened.calls = [call.parsed() for call in envelope.calls]
        opened.calls_are_aside = envelope.answer is not None
    reply = envelope.reply
    opened.ending = (reply and reply.ending) or opened.ending
    return reply.text if reply and envelope.answer is None else envelope.answer


def _note_bare_calls(value: Any, opened: Opened) -> bool:
    """Whether the value is nothing but calls. Those in {"tool_calls": [...]} are noted too."""
    listed = simplify(value.get("tool_calls")) if isinstance(value, dict) else None
    calls = bare_calls(listed or value)
    if calls and not opened.calls:
        opened.calls = [call.parsed() for call in calls]
        # {"intent": "refund", "tool_calls": [...]} is a record, all of whose fields count.
        opened.calls_are_aside = bool(
            listed and value.keys() - ANSWER_NAMES - {"tool_calls", "role", "id"}
        )
    return bool(calls) and not listed


def only_one(keys: Collection[Any]) -> Any:
    return next(iter(keys)) if len(keys) == 1 else None


def names(keys: Collection[Any]) -> str:
    return f"{', '.join(map(repr, keys)):.200}"
