"""Chat messages, in OpenAI's, Anthropic's and LangChain's shapes."""

from typing import Any, Literal

from refevals.data.serialise import simplify

Speaker = Literal["assistant", "user", "other"]

_SPEAKERS: dict[str, Speaker] = {
    "assistant": "assistant",
    "ai": "assistant",
    "AIMessageChunk": "assistant",
    "user": "user",
    "human": "user",
    "system": "other",
    "developer": "other",
    "tool": "other",
    "function": "other",
}


def conversation(value: Any) -> list[Any] | None:
    """The messages that a simplified value holds, or None if it is not a chat."""
    if _speaker(value):
        return [value]
    if isinstance(value, dict) and "messages" in value:
        value = simplify(value["messages"])
        if value == []:
            return []
    if isinstance(value, list) and value and all(map(_speaker, value)):
        return value
    return None


def last_text(messages: list[Any], speaker: Speaker) -> str | None:
    for message in reversed(messages):
        if _speaker(message) == speaker:
            content = _field(message, "content")
            blocks = content if isinstance(content, list | tuple) else [content]
            return "".join(map(_block_text, blocks))
    return None


def _speaker(message: Any) -> Speaker | None:
    role = _field(message, "role") or _field(message, "type")
    content = _field(message, "content")
    has_body = isinstance(content, str | list | tuple) or _field(message, "tool_calls")
    return _SPEAKERS.get(role) if isinstance(role, str) and has_body else None


def _block_text(block: Any) -> str:
    if _field(block, "type") in (None, "text", "input_text", "output_text"):
        block = _field(block, "text") or block
    return block if isinstance(block, str) else ""


def _field(value: Any, name: str) -> Any:
    return value.get(name) if isinstance(value, dict) else getattr(value, name, None)
