"""The envelopes in which models and chains return messages, as objects and as dicts."""

from typing import Any

from refevals.data.messages import (
    Call,
    Message,
    Speaker,
    as_call,
    as_message,
    as_role_and_text,
    field,
    message_of_blocks,
)
from refevals.data.serialise import MAX_DEPTH, simplify

ANSWER_NAMES = frozenset(
    {"output", "outputs", "answer", "answers", "response", "result", "text", "content"}
    | {"prediction", "reference", "references", "expected", "ground_truth"}
)
_QUESTION_NAMES = ("question", "query", "input", "prompt")
_BLOCK_TYPES = (
    *("text", "output_text", "message", "reasoning", "thinking", "redacted_thinking"),
    *("function_call", "tool_use", "web_search_call", "file_search_call"),
    *("server_tool_use", "web_search_tool_result"),
)
_BLOCK_KEYS = {"type", "text", "annotations", "citations", "logprobs", "id", "index", "extras"}


def conversation(value: Any) -> list[Message] | None:
    """The messages that a value holds, or None if it is not an envelope."""
    # A Pydantic object is read as it is, because LangChain's lose their tool calls when dumped.
    if not hasattr(value, "model_dump"):
        value = simplify(value)
        if isinstance(value, list):
            return _listed(value)
        if not isinstance(value, dict):
            message = as_message(value)
            return [message] if message else None
    if message := as_message(value) or _reply_in(value):
        return [message]
    messages = simplify(field(value, "messages"))
    if isinstance(messages, list):
        return _turns(messages)
    message = as_message(messages)
    return [message] if message else None


def _listed(items: list[Any]) -> list[Message] | None:
    if not items or isinstance(items[0], str | int | float):
        return None
    if all(map(as_message, items)):
        return _turns(items)
    if all(map(_is_block, items)):
        return [message_of_blocks(items)]
    turns = _turns(items)
    # Without a reply among them, pairs such as ["user", "alice"] are more likely data.
    return turns if turns and last_text(turns, "assistant") is not None else None


def _turns(items: list[Any]) -> list[Message] | None:
    """Items of other kinds, such as a tool's result, may stand among the messages."""
    turns = [as_message(item) or as_role_and_text(item) for item in items]
    others = [item for item, turn in zip(items, turns, strict=True) if not turn]
    if others and not any(turns):
        return None
    if not all(
        isinstance(each, str) or field(each, "type") or field(each, "role") for each in others
    ):
        return None
    return [
        turn or Message("other", "", message_of_blocks([item]).calls)
        for item, turn in zip(items, turns, strict=True)
    ]


def _is_block(value: Any) -> bool:
    """A form's field such as {"type": "text", "label": "Name"} is data, not a block."""
    kind = field(value, "type")
    if kind == "text" and isinstance(value, dict):
        return "text" in value and value.keys() <= _BLOCK_KEYS
    if kind == "message":
        return as_message(value) is not None
    return kind in _BLOCK_TYPES


def _reply_in(value: Any) -> Message | None:
    """The one message in a response, a chat completion, generations or {"message": ...}."""
    if field(value, "object") == "response" and isinstance(field(value, "output"), list):
        return message_of_blocks(field(value, "output"))
    if choice := _first(field(value, "choices")):
        return _generated(choice, has_text=field(value, "object") == "text_completion")
    if generation := _first(field(value, "generations")):
        generation = _first(generation) or generation  # LLMResult has a list for each prompt.
        return _generated(field(generation, "kwargs") or generation, has_text=True)
    return _generated(value, has_text=False)


def _generated(value: Any, *, has_text: bool) -> Message | None:
    message, text = as_message(field(value, "message")), field(value, "text")
    if message is None and has_text and isinstance(text, str):
        return Message("assistant", text, [])
    return message


def _first(items: Any) -> Any:
    return items[0] if isinstance(items, list) and items else None


def last_text(messages: list[Message], speaker: Speaker) -> str | None:
    return next((each.text for each in reversed(messages) if each.speaker == speaker), None)


def key_beside_messages(value: Any) -> str | None:
    """An agent's state holds its messages and often its answer too, which then wins."""
    if not isinstance(value, dict) or "messages" not in value:
        return None
    if value.get("structured_response") is not None:
        return "structured_response"
    names = [name for name in value.keys() & ANSWER_NAMES if value[name] is not None]
    return names[0] if len(names) == 1 else None


def find_calls(value: Any, *, answer_wins: bool = False) -> Message | None:
    """All the tool calls of a value's conversation, with its last reply; None if it has none.

    It looks inside wrappers such as {"output": ...}, and takes bare calls too.
    """
    for _ in range(MAX_DEPTH):
        if isinstance(value, str):
            return None
        messages, value = conversation(value), simplify(value)
        if messages is not None:
            calls = [call for each in messages for call in each.calls]
            if not calls or (answer_wins and key_beside_messages(value)):
                return None
            return Message("assistant", last_text(messages, "assistant") or "", calls)
        if calls := _bare_calls(field(value, "tool_calls") or value):
            if answer_wins and _has_fields_beside_calls(value):
                return None
            return Message("assistant", _text_beside_calls(value), calls)
        if not isinstance(value, dict):
            return None
        keys = value.keys() if len(value) == 1 else value.keys() & ANSWER_NAMES
        if len(keys) != 1:
            return None
        value = value[next(iter(keys))]
    return None


def _has_fields_beside_calls(value: Any) -> bool:
    """{"intent": "refund", "tool_calls": [...]} is a record, all of whose fields count."""
    if not isinstance(value, dict) or "tool_calls" not in value:
        return False
    return bool(value.keys() - ANSWER_NAMES - {"tool_calls", "role", "id"})


def _text_beside_calls(value: Any) -> str:
    """As in {"answer": "Cold.", "tool_calls": [...]}."""
    texts = [text for name in ANSWER_NAMES if isinstance(text := field(value, name), str)]
    return texts[0] if len(texts) == 1 else ""


def _bare_calls(value: Any) -> list[Call]:
    items = value if isinstance(value, list) else [value]
    if not items or not as_call(items[0]):
        return []
    calls = [call for call in map(as_call, items) if call and isinstance(call["args"], dict)]
    return calls if len(calls) == len(items) else []


def find_question(inputs: Any) -> str | None:
    if inputs is None or isinstance(inputs, str):
        return None if inputs is None else str.__str__(inputs)
    inputs = simplify(inputs)
    messages = conversation({"messages": inputs} if isinstance(inputs, list) else inputs)
    if messages is not None:
        return last_text(messages, "user")
    if isinstance(inputs, dict):
        candidates = inputs.values() if len(inputs) == 1 else map(inputs.get, _QUESTION_NAMES)
        return next((text for text in candidates if isinstance(text, str)), None)
    return inputs if isinstance(inputs, str) else None
