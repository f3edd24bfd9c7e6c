"""One message, its blocks and its tool calls, in any of the shapes that shapes.py describes."""

import base64
import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from refevals.data import shapes
from refevals.data.paths import Fields, at, fields_of, first_at, fits, present, steps_of
from refevals.data.serialise import serialise, simplify
from refevals.data.shapes import Block, Ending, Speaker

Call = dict[str, Any]
"""A tool call as {"name": ..., "args": ...}, whichever vendor made it."""

_CALL_KEYS = {"name", "args", "arguments", "id"}
_CALL_MARKS = {"name", "type", "function", "lc"}
_CALL_LISTS = "tool_calls", "invalid_tool_calls"
_ENDING_KEYS = {steps_of(path)[0] for path in (*shapes.ENDING_PATHS, *shapes.ENDING_HOLDERS)}
_ARGUMENT_DEPTH = 8
_LARGEST_EXACT = 2**53


class RawCall(NamedTuple):
    """A call as it came. In a stream, one without a name continues the one with its index."""

    name: str | None
    arguments: Any
    position: Any = None

    def parsed(self) -> Call:
        arguments = self.arguments
        if isinstance(arguments, str):
            with suppress(ValueError, RecursionError):  # Broken JSON stays text, and so is wrong.
                arguments = json.loads(arguments or "{}")
        return {"name": self.name or "", "args": {} if arguments is None else _tidy(arguments)}


class Message(NamedTuple):
    speaker: Speaker
    text: str = ""
    calls: Sequence[RawCall] = ()
    ending: Ending | None = None
    is_piece: bool = False
    """Whether it is a chunk of a stream."""


def as_message(fields: Fields) -> Message | None:
    """The message that a value is, or None if it is something else."""
    role = fields.get("role") or fields.get("type")
    speaker = shapes.SPEAKERS.get(simplify(role)) if isinstance(role, str) else None
    if speaker is None and ("parts" in fields or role):
        speaker = next((who for marks, who in shapes.OTHER_SPEAKERS if fits(fields, marks)), None)
    if speaker is None:
        return None
    if len(fields) == 2 and type(text := fields.get("content")) is str and role != "AIMessageChunk":
        return Message(speaker, text)  # The usual message: a role and a text.
    content = first_at(fields, shapes.CONTENT_PATHS)
    message = message_of(fields, speaker)
    if message.calls or isinstance(content, str | list | tuple):
        return message
    is_silent = content is None and role == "assistant" and fields.keys() & shapes.SILENT_KEYS
    return message if is_silent else None


def message_of(fields: Fields, speaker: Speaker) -> Message:
    """For a value that is known to be a message."""
    content = first_at(fields, shapes.CONTENT_PATHS)
    if content == "":
        content = first_at(fields, shapes.CONTENT_PATHS[1:])
    said = message_of_content(content, speaker)
    if said.speaker != "assistant":
        return said
    is_piece = fields.get("type") == "AIMessageChunk"
    calls = _calls_beside_content(fields, is_piece)
    # LangChain repeats the calls that are among the blocks.
    repeated = {call.name for call in calls}
    if not (is_piece and calls):
        calls += [call for call in said.calls if call.name not in repeated]
    text = "" if _is_hidden(fields) else said.text
    return Message(speaker, text, calls, ending_of(fields) or said.ending, is_piece)


def message_of_content(content: Any, speaker: Speaker = "assistant") -> Message:
    """Of a text, of a message's blocks, or of a response's output items."""
    if not isinstance(content, list | tuple):
        return Message(speaker, content if isinstance(content, str) else "")
    # Citations split a text into blocks in the middle of a sentence, so neighbours are glued.
    runs: list[list[str]] = [[]]
    calls: list[RawCall] = []
    has_results, ending = False, None
    for item in content:
        fields, block = (None, None) if isinstance(item, str) else as_block(item)
        if fields is None:
            runs[-1].append(item if isinstance(item, str) else "")
        elif block is None and fields.get("type") == "message":
            inner = message_of(fields, "assistant")
            runs += [inner.text], []
            calls += inner.calls
            ending = Ending.CUT_OFF if fields.get("status") == "incomplete" else None
        elif block and block.holds == "text":
            runs[-1].append("" if _is_hidden(fields) else _text(first_at(fields, block.paths)))
        else:
            runs.append([])
            has_results |= bool(block and block.holds == "result")
            calls += _calls_of_block(fields, block)
    text = "\n\n".join(filter(None, map("".join, runs)))
    if speaker == "assistant":
        return Message(speaker, text, calls, ending)
    # Some vendors send what a tool gave as a turn of the user's.
    return Message("other" if has_results and not text else speaker, text)


def as_block(item: Any) -> tuple[Fields | None, Block | None]:
    """An item's fields, and what kind of block it is if that is known."""
    fields = fields_of(item)
    if fields is None:
        return None, None
    special = (block for marks, block in shapes.SPECIAL_BLOCKS if fits(fields, marks))
    kind = kind_of(fields)
    by_suffix = (block for end, block in shapes.BLOCKS_BY_SUFFIX.items() if kind.endswith(end))
    block = next(special, None) or shapes.BLOCKS.get(kind) or next(by_suffix, None)
    if block and block.holds == "block":
        inner = fields_of(first_at(fields, block.paths))
        kind = kind_of(inner or {})
        return (inner, shapes.BLOCKS.get(kind)) if inner else (fields, None)
    return fields, block


def kind_of(block: Fields) -> str:
    if isinstance(kind := first_at(block, shapes.KIND_PATHS), str):
        return kind
    keys = present(block)
    others = keys - {"thought", "thought_signature"}  # A signature rides on any of Gemini's parts.
    known = (key for key in shapes.BLOCKS if key in (others or keys))
    return next(known, min(others, default="text"))


def _is_hidden(fields: Fields) -> bool:
    return any(fits(fields, marks) for marks in shapes.HIDDEN)


def _text(found: Any) -> str:
    if isinstance(found, list):
        return "".join(each for each in found if isinstance(each, str))
    return serialise(found) if isinstance(found, dict) else found if isinstance(found, str) else ""


def _calls_of_block(fields: Fields, block: Block | None) -> list[RawCall]:
    """A block that cannot be read may well be a call, so it counts as one and is compared whole."""
    if block and block.holds != "call":
        return []
    call = block and raw_call(fields, block)
    if call and call.name:
        return [call]
    kind = kind_of(fields)
    body = (fields_of(fields.get(kind)) if "type" not in fields else None) or fields
    kept = present(body) - shapes.PASSING_KEYS - set(shapes.KIND_PATHS)
    return [RawCall(kind, {key: _tidy(body[key], drops_nulls=True) for key in sorted(kept)})]


def raw_call(fields: Fields, block: Block = shapes.CALL) -> RawCall:
    """The name and the arguments may be one level down, as in {"function": {"name": ...}}."""
    body = fields_of(first_at(fields, ("function", kind_of(fields)))) or {}
    if block.name or not first_at(body, (*shapes.NAME_PATHS, *block.paths)):
        body = fields
    name, arguments = block.name or first_at(body, shapes.NAME_PATHS), first_at(body, block.paths)
    if block.name:  # Such arguments are the SDK's objects, which have a field for every option.
        arguments = _tidy(arguments, drops_nulls=True)
    return RawCall(name if isinstance(name, str) and name else None, arguments, fields.get("index"))


def listed_calls(items: Any, *, is_piece: bool = False) -> list[RawCall]:
    """Of a list that is said to hold calls. A text there is a tool's name."""
    calls = []
    for item in items if isinstance(items, list | tuple) else ():
        if (fields := fields_of(item)) is None:
            calls += [] if item is None else [RawCall(str(item), None)]
        elif (call := raw_call(fields)).name is None and not is_piece:
            calls += _calls_of_block(fields, None)
        elif call.arguments is None and isinstance(fields.get("parameters"), dict):
            calls.append(call._replace(arguments=fields["parameters"]))
        else:
            calls.append(call)
    return calls


def _calls_beside_content(message: Fields, is_piece: bool) -> list[RawCall]:
    if is_piece and (pieces := message.get("tool_call_chunks")):
        return listed_calls(pieces, is_piece=True)
    # Old LangChain messages have their calls only in `additional_kwargs`.
    for holder in message, fields_of(message.get("additional_kwargs")) or {}:
        if not (any(map(holder.get, _CALL_LISTS)) or holder.get("function_call")):
            continue
        lists = [*map(holder.get, _CALL_LISTS), [*filter(None, [holder.get("function_call")])]]
        # A chunk of OpenAI's names no role, and may hold only a part of a call's arguments.
        if calls := [
            call for each in lists for call in listed_calls(each, is_piece=_are_parts(each))
        ]:
            return calls
    return []


def _are_parts(calls: Any) -> bool:
    return isinstance(calls, list) and at(calls, "0.index") is not None


def bare_calls(value: Any) -> list[RawCall]:
    """The calls that a value outside any message is, or [] if it is something else."""
    calls = []
    for item in value if isinstance(value, list) else [value]:
        if type(item) is dict and _CALL_MARKS.isdisjoint(item):
            return []
        fields = fields_of(item) or {}
        keys, block = present(fields), shapes.BLOCKS.get(str(fields.get("type")))
        if not (block is shapes.CALL or "function" in keys or (keys and keys <= _CALL_KEYS)):
            return []
        call = raw_call(fields)
        if not call.name or call.arguments is None or not isinstance(call.parsed()["args"], dict):
            return []
        calls.append(call)
    return calls


def joined(messages: Iterable[Message]) -> list[Message]:
    """The chunks of a stream as whole messages."""
    streams: list[list[Message]] = []
    is_open = has_ended = False
    for each in messages:
        # Empty chunks, which only count tokens, may follow the one that ends a message.
        if is_open and each.is_piece and not (has_ended and (each.text or each.calls)):
            streams[-1].append(each)
            has_ended |= each.ending is not None
        else:
            streams.append([each])
            is_open, has_ended = each.is_piece, each.ending is not None
    return [pieces[0] if len(pieces) == 1 else _whole(pieces) for pieces in streams]


def _whole(pieces: list[Message]) -> Message:
    calls: list[RawCall] = []
    latest: dict[str, int] = {}
    for part in (call for piece in pieces for call in piece.calls):
        if part.name is None and (place := latest.get(str(part.position))) is not None:
            arguments = f"{calls[place].arguments or ''}{part.arguments or ''}"
            calls[place] = calls[place]._replace(arguments=arguments)
        else:
            latest[str(part.position)] = len(calls)
            calls.append(part)
    ending = next((piece.ending for piece in reversed(pieces) if piece.ending), None)
    return Message("assistant", "".join(piece.text for piece in pieces), calls, ending)


def ending_of(fields: Fields) -> Ending | None:
    """Why the model stopped, if the value says."""
    if _ENDING_KEYS.isdisjoint(fields):
        return None
    for holder in fields, *(fields_of(fields.get(name)) for name in shapes.ENDING_HOLDERS):
        if holder and isinstance(reason := first_at(holder, shapes.ENDING_PATHS), str):
            return shapes.ENDINGS.get(reason.lower(), Ending.FINISHED)
    return None


def _tidy(value: Any, depth: int = _ARGUMENT_DEPTH, *, drops_nulls: bool = False) -> Any:
    """Some vendors send every number as a float, so 2.0 must be the same argument as 2."""
    if isinstance(value, bytes):  # As it is stored in JSON.
        return base64.urlsafe_b64encode(value).decode()
    value = simplify(value)
    if isinstance(value, dict) and depth:
        items = ((key, item) for key, item in value.items() if item is not None or not drops_nulls)
        return {key: _tidy(item, depth - 1, drops_nulls=drops_nulls) for key, item in items}
    if isinstance(value, list) and depth:
        return [_tidy(item, depth - 1, drops_nulls=drops_nulls) for item in value]
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < _LARGEST_EXACT
    return int(value) if is_whole else value
