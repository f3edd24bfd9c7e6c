"""One chat message and its tool calls, in OpenAI's, Anthropic's and LangChain's shapes."""

import json
from contextlib import suppress
from typing import Any, Literal, NamedTuple

Speaker = Literal["assistant", "user", "other"]
Call = dict[str, Any]
"""A tool call as {"name": ..., "args": ...}, whichever vendor made it."""

_SPEAKERS: dict[str, Speaker] = {
    **dict.fromkeys(["assistant", "ai", "AIMessage", "AIMessageChunk"], "assistant"),
    **dict.fromkeys(["user", "human", "HumanMessage"], "user"),
    **dict.fromkeys(["system", "developer", "tool", "function"], "other"),
    **dict.fromkeys(["SystemMessage", "ToolMessage"], "other"),
}
_TEXT_BLOCKS = (None, "text", "input_text", "output_text", "refusal")
_CALL_TYPES = ("function", "function_call", "tool_call", "invalid_tool_call", "tool_use")
_CALL_KEYS = {"name", "args", "arguments", "id"}


class Message(NamedTuple):
    speaker: Speaker
    text: str
    calls: list[Call]


def field(value: Any, name: str) -> Any:
    """A dict's item or an object's attribute, so that both forms of an envelope read alike."""
    return value.get(name) if isinstance(value, dict) else getattr(value, name, None)


def as_message(value: Any) -> Message | None:
    """The message that a value is, or None if it is something else."""
    if isinstance(value, str | list | tuple):
        return None
    role = field(value, "role") or field(value, "type")
    if role == "constructor" and field(value, "lc"):  # From LangChain's dumpd.
        path = field(value, "id")
        role, value = path[-1] if isinstance(path, list) and path else None, field(value, "kwargs")
    elif isinstance(value, dict) and value.keys() == {"type", "data"}:  # From message_to_dict.
        value = value["data"]
    if not isinstance(role, str) or role not in _SPEAKERS:
        return None
    content, calls = field(value, "content"), _calls_beside_content(value)
    if content is None and isinstance(refusal := field(value, "refusal"), str):
        content = refusal
    if isinstance(content, str):
        return Message(_SPEAKERS[role], content, calls)
    if isinstance(content, list | tuple):
        from_blocks = message_of_blocks(content)
        # LangChain repeats the calls that are among the blocks in `tool_calls`.
        return Message(_SPEAKERS[role], from_blocks.text, calls or from_blocks.calls)
    says_nothing = (
        role == "assistant"
        and isinstance(value, dict)
        and ("content" in value or "reasoning_content" in value)
    )
    return Message(_SPEAKERS[role], "", calls) if calls or (says_nothing and not content) else None


def message_of_blocks(blocks: Any) -> Message:
    """An assistant's content blocks, or a response's output items. Reasoning is left out."""
    texts: list[str] = []
    calls: list[Call] = []
    for block in blocks:
        kind = field(block, "type")
        if kind in _CALL_TYPES:
            calls += filter(None, [as_call(block)])
        elif kind == "message" and (message := as_message(block)):
            texts.append(message.text)
        elif kind in _TEXT_BLOCKS:
            text = field(block, "text") or field(block, "refusal") or block
            texts.append(text if isinstance(text, str) else "")
    return Message("assistant", "".join(texts), calls)


def as_call(value: Any) -> Call | None:
    """The call that a value is, without its id, or None if it is something else."""
    is_untyped = isinstance(value, dict) and (value.keys() <= _CALL_KEYS or "function" in value)
    if field(value, "type") not in _CALL_TYPES and not is_untyped:
        return None
    call = _call(field(value, "function") or value)
    return call if call and (not is_untyped or call["args"] is not None) else None


def _call(value: Any) -> Call | None:
    name = field(value, "name")
    found = (field(value, key) for key in ("args", "arguments", "input"))
    arguments = next((each for each in found if each is not None), None)
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):  # Broken JSON stays text, and so is wrong.
            arguments = json.loads(arguments or "{}")
    return {"name": name, "args": _with_integers(arguments)} if isinstance(name, str) else None


def _with_integers(value: Any, depth: int = 4) -> Any:
    """Some vendors send every number as a float, so 2.0 must be the same argument as 2."""
    if isinstance(value, dict) and depth:
        return {key: _with_integers(item, depth - 1) for key, item in value.items()}
    if isinstance(value, list) and depth:
        return [_with_integers(item, depth - 1) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _calls_beside_content(message: Any) -> list[Call]:
    # Old LangChain messages have their calls only in `additional_kwargs`.
    for holder in message, field(message, "additional_kwargs"):
        lists = field(holder, "tool_calls"), field(holder, "invalid_tool_calls")
        given = [call for each in lists if isinstance(each, list | tuple) for call in each]
        bodies = [field(call, "function") or field(call, "custom") or call for call in given]
        if calls := list(filter(None, map(_call, bodies or [field(holder, "function_call")]))):
            return [call | {"args": call["args"] or {}} for call in calls]
    return []


def as_role_and_text(value: Any) -> Message | None:
    """LangChain's shorthand for a message, such as ("user", "Hello")."""
    match value:
        case [str(role), str(text)] if role in _SPEAKERS:
            return Message(_SPEAKERS[role], text, [])
    return None
