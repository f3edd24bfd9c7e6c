"""Reading both sides of a row as fields, or as the items of a set."""

import re
from dataclasses import dataclass
from typing import Any

from refevals._errors import InputError
from refevals.data.case import NO_REFERENCE, Case, Pair, is_missing
from refevals.data.envelopes import Envelope, as_envelope, looks_like_envelope
from refevals.data.faults import NoAnswerError, calls_made, require_readable
from refevals.data.messages import Call
from refevals.data.opener import Opened, answer_key, names, only_one
from refevals.data.reading import NO_CALLS, as_text
from refevals.data.serialise import is_small_json, simplify
from refevals.data.shapes import ANSWER_NAMES, CALL, Ending
from refevals.data.structured.json_values import as_plain, join_path, leaves
from refevals.data.structured.layers import (
    LayeredReading,
    add_comment,
    require_an_answer,
    require_valid_json,
)
from refevals.text.items import python_list
from refevals.text.json_in_text import Found, find_json
from refevals.text.markdown import without_citations
from refevals.text.reasoning import without_reasoning

# "parsed" is where LangChain's with_structured_output(include_raw=True) puts the object.
_WRAPPER_NAMES = ANSWER_NAMES | {"structured_response", "parsed"}
_NOT_IN_A_RECORD = _WRAPPER_NAMES | {"tool_calls", "function", *CALL.paths}
_MESSAGE_KEYS = frozenset(
    {"role", "type", "content", "id", "name", "tool_calls", "invalid_tool_calls", "function_call"}
    | {"additional_kwargs", "response_metadata", "usage_metadata", "example", "refusal", "audio"}
    | {"annotations", "reasoning", "reasoning_content", "thinking", "images", "tool_name", "phase"}
)
# A bracket that opens no list of texts or objects, as in "Oslo [1]".
_MAY_CITE = re.compile(r"【|\[[^'\"{\]]")
_NO_STRUCTURE = (
    "The reference is not a dict, a list or JSON. Give it as one, select one with reference_key, "
    "or use a metric for text."
)


@dataclass(frozen=True, kw_only=True)
class StructureReading(LayeredReading):
    """Both sides become plain dicts and lists. Tool calls are a list of names and arguments."""

    def fill(self, pair: Pair[Any], output: Opened, reference: Opened) -> None:
        if reference.main_calls or self.wants_no_calls(reference) or _says_nothing(reference):
            self._fill_with_calls(pair, output, reference)
            return
        self.check_reference(reference)
        if isinstance(output.core, str) and output.main_calls:
            output = self._arguments(pair, output.calls, reference)
        ours, theirs = _like_with_like(output, reference)
        pair.references = [as_plain(theirs)]
        if ours is output.core:
            require_an_answer(output)
            self.check_output(output)
            if (
                not _shares_a_key(ours, theirs)
                and looks_like_envelope(ours)
                and not looks_like_envelope(theirs)
            ):
                require_readable(ours, "output")
            _note_what_was_left(pair, output)
        pair.output = as_plain(ours)
        if self.drops_citations:
            pair.output = _without_citations(pair.output, pair.references[0])

    def select_output(self, case: Case) -> Any:
        """A null at `output_key` is an empty list. A crash has been told apart by then."""
        selected = super().select_output(case)
        return [] if selected is None else selected

    def check_reference(self, reference: Opened) -> None:
        if is_missing(reference.core):
            raise InputError(NO_REFERENCE)
        require_valid_json(reference)

    def check_output(self, output: Opened) -> None:
        """Raise NoAnswerError for an output that is of no use to this reading."""

    def _fill_with_calls(self, pair: Pair[Any], output: Opened, reference: Opened) -> None:
        text, expected = self._said(reference), reference.calls
        pair.references = [as_plain([{"text": text}, *expected] if text else expected)]
        if (
            not output.calls
            and expected
            and isinstance(output.core, dict)
            and "name" in output.core
        ):
            output.calls = [output.core]  # A call with a part too few or many.
        if not (made := calls_made(output)):
            require_an_answer(output)
            pair.comment = NO_CALLS if expected else None
        pair.output = as_plain([{"text": self._said(output) or None}, *made] if text else made)

    def _said(self, side: Opened) -> str:
        """The text beside the calls. JSON in a reply is none, as it may be the calls themselves."""
        beside = side.core.get(answer_key(side.core)) if isinstance(side.core, dict) else None
        text = side.said or (beside if isinstance(beside, str) else "")
        return (self._reply(text) or "").strip()

    def _arguments(self, pair: Pair[Any], made: list[Call], reference: Opened) -> Opened:
        """A model that is asked for an object often gives it as the arguments of one call."""
        if len(made) > 1 or reference.core == [] or not made[0]["args"]:
            return Opened(made)
        pair.comment = f"The arguments of the call to {made[0]['name']!r:.80} were scored."
        return self.open(made[0]["args"], reference)


@dataclass(frozen=True, kw_only=True)
class FieldsReading(StructureReading):
    def __call__(self, case: Case) -> Pair[Any]:
        """A short way for the usual row: two plain records, which opening would not change."""
        output, reference = case.outputs, case.reference_outputs
        selects = self.output_key is not None or self.reference_key is not None
        are_records = not selects and _is_record(output) and _is_record(reference)
        if not are_records or output.keys().isdisjoint(reference):
            return super().__call__(case)
        if self.drops_citations:
            output = _without_citations(output, reference)
        return Pair(output, [reference], case)

    def wrapper_key(self, value: dict[Any, Any], reference: Opened | None) -> Any:
        key = only_one(value.keys() & _WRAPPER_NAMES)
        if key is None:
            return None
        # A reference's further keys are fields, and so are an output's beside a key of both.
        if len(value) > 1 and (reference is None or key in reference.keys - {"output"}):
            return None
        inside = None if is_missing(value[key]) else simplify(value[key])
        if not isinstance(inside, str | None):
            return None if isinstance(inside, int | float) else key
        if key in ("output", "structured_response", "parsed"):
            return key
        found = find_json(without_reasoning(as_text(inside or "")) or "")
        return key if found and (found.stands_alone or reference) else None

    def envelope(self, given: Any, reference: Opened | None) -> Envelope | None:
        """A record such as {"role": "assistant", "content": "Hi", "tone": "warm"} is no message."""
        found = super().envelope(given, reference)
        if not (found and found.reply) or found.reply.ending:
            return found
        value, text = simplify(given), found.reply.text
        if isinstance(value, dict) and value.get("content") == text:
            has_own_fields = bool(value.keys() - _MESSAGE_KEYS)
            if has_own_fields and "tool_calls" not in value and not find_json(as_text(text)):
                return None
        return found

    def check_reference(self, reference: Opened) -> None:
        super().check_reference(reference)
        if not isinstance(reference.core, dict | list):
            raise InputError(_NO_STRUCTURE)

    def check_output(self, output: Opened) -> None:
        if not isinstance(output.core, dict | list):
            raise NoAnswerError("The output holds no valid JSON, so it scores 0.")


@dataclass(frozen=True, kw_only=True)
class ItemsReading(StructureReading):
    """A side may also be a text that lists its items, or a dict of several lists."""

    def wrapper_key(self, value: dict[Any, Any], reference: Opened | None) -> Any:
        if len(value) == 1:
            return only_one(value)
        # A null may stand for an empty list.
        lists = {key for key, each in value.items() if isinstance(simplify(each), list | None)}
        shared = only_one(value.keys() & reference.keys) if reference else None
        if shared is not None:
            return shared if shared in _WRAPPER_NAMES or lists <= {shared} else None
        # Beside a list, "text" and "content" are what the items were taken from.
        answer_names = _WRAPPER_NAMES - ({"text", "content"} - lists)
        if answer := only_one(value.keys() & answer_names):
            return answer
        key = only_one(lists)
        return None if value.get(key) is None else key

    def find_structure(self, text: str) -> Found | None:
        return find_list(text)

    def open(
        self, given: Any, reference: Opened | None = None, ending: Ending | None = None
    ) -> Opened:
        opened = super().open(given, reference, ending)
        wrappers = opened.wrappers[opened.outer_wrappers :]
        if opened.core is None and wrappers and wrappers[-1].key not in ANSWER_NAMES:
            opened.core = []  # As in {"entities": null}.
        return opened


def find_list(text: str) -> Found | None:
    """Text may list its items without JSON, so a stray bracket in it is not a fault."""
    found = find_json(text)
    if found is None or not found.problem:
        return found
    if items := python_list(text):
        return Found(items, None, stands_alone=True)
    return found if found.stands_alone or '"' in text else None


def _is_record(value: Any) -> bool:
    if type(value) is not dict or len(value) < 2 or not _NOT_IN_A_RECORD.isdisjoint(value):
        return False
    return is_small_json(value) and as_envelope(value) is None


def _says_nothing(reference: Opened) -> bool:
    """An assistant's message with neither text nor calls says that no tool should be called."""
    return bool(reference.envelope) and reference.text == ""


def _shares_a_key(output: Any, reference: Any) -> bool:
    """In a list, the first item stands for all."""
    ours, theirs = (
        side[0] if isinstance(side, list) and side else side for side in (output, reference)
    )
    return (
        isinstance(ours, dict) and isinstance(theirs, dict) and not ours.keys().isdisjoint(theirs)
    )


def _like_with_like(output: Opened, reference: Opened) -> tuple[Any, Any]:
    """The two cores, unless a wrapper is really a field: that is, the sides fit as well with it."""
    if [each.key for each in output.wrappers] == [each.key for each in reference.wrappers]:
        return output.core, reference.core
    choices = [(each, reference.core) for each in _maybe_fields(output, reference.core)]
    choices += [(output.core, each) for each in _maybe_fields(reference, output.core)]
    if not choices:
        return output.core, reference.core
    return max([*choices, (output.core, reference.core)], key=lambda pair: _shared_paths(*pair))


def _maybe_fields(side: Opened, other: Any) -> list[dict[Any, Any]]:
    if not isinstance(other, dict):
        return []
    return [value for value, key in reversed(side.wrappers) if key in other or len(value) > 1]


def _shared_paths(output: Any, reference: Any) -> int:
    try:
        ours, theirs = (dict(leaves(as_plain(side))).keys() for side in (output, reference))
    except InputError:  # A wrapper may also hold what cannot be scored, such as an exception.
        return -1
    return len(ours & theirs)


def _note_what_was_left(pair: Pair[Any], output: Opened) -> None:
    for value, key in output.wrappers:
        if len(value) > 1:
            add_comment(pair, f"Of the output's keys {names(value)}, only {key!r:.80} was scored.")
    if output.json and output.json.rivals:
        count = output.json.rivals + 1
        add_comment(pair, f"The output has {count:,} JSON values. The last valid one was scored.")


def _without_citations(output: Any, reference: Any) -> Any:
    """Marks such as [1] go, except at a path where the reference has brackets too."""
    if not _MAY_CITE.search(repr(output)):
        return output
    paths = _bracketed_paths(output)
    paths -= _bracketed_paths(reference) if paths else set()

    def strip(value: Any, path: str) -> Any:
        if isinstance(value, dict):
            return {key: strip(item, join_path(path, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [strip(item, path) for item in value]
        return without_citations(value, []) if isinstance(value, str) and path in paths else value

    return strip(output, "") if paths else output


def _bracketed_paths(value: Any) -> set[str]:
    texts = ((path, leaf) for path, leaf in leaves(value) if isinstance(leaf, str))
    return {path for path, text in texts if "[" in text or "【" in text}
