"""Reading an envelope as the messages that it holds, by the shapes that shapes.py describes."""

from typing import Any, NamedTuple

from refevals.data import shapes
from refevals.data.messages import (
    Message,
    RawCall,
    as_block,
    as_message,
    ending_of,
    joined,
    kind_of,
    listed_calls,
    message_of,
    message_of_content,
)
from refevals.data.paths import (
    Fields,
    at,
    fields_of,
    fits,
    is_position,
    present,
    snake_case,
    steps_of,
)
from refevals.data.serialise import simplify
from refevals.data.shapes import ANSWER_NAMES, Ending, Shape

_MOST_NESTED = 10
_ITEMS_SEARCHED = 8

_SHAPES = [(steps_of(next(iter(shape.marks)))[0], shape) for shape in shapes.SHAPES]
"""Each with the first key that it needs."""
_LIST_SHAPES = [shape for key, shape in _SHAPES if is_position(key)]
_KNOWN_KEYS = {key for key, _ in _SHAPES} | {"role", "type", "parts"}
_SIGNS = [(steps_of(next(iter(marks)))[0], marks) for marks in shapes.SIGNS]


class Envelope(NamedTuple):
    messages: list[Message]
    answer: Any = None
    """An agent's state often holds its answer beside its messages, and then that wins."""
    may_be_data: bool = False

    @property
    def reply(self) -> Message | None:
        """The assistant's last message, unless the user has spoken since."""
        last = next((each for each in reversed(self.messages) if each.speaker != "other"), None)
        return last if last and last.speaker == "assistant" else None

    @property
    def calls(self) -> list[RawCall]:
        return [call for message in self.messages for call in message.calls]


def as_envelope(
    value: Any, depth: int = _MOST_NESTED, *, holds_turns: bool = False
) -> Envelope | None:
    """None if the value is no envelope. With `holds_turns`, it stands where messages belong."""
    if not depth or type(value) in (int, float) or (type(value) is dict and _is_plain(value)):
        return None
    if (fields := fields_of(value)) is None:
        items = simplify(value)
        return _listed(items, depth, holds_turns) if isinstance(items, list) else None
    if message := as_message(fields):
        return Envelope([message])
    for key, shape in _SHAPES:
        if key in fields and fits(fields, shape.marks) and (found := _read(fields, shape, depth)):
            return found
    return _read(fields, shapes.UPDATES, depth) if _are_updates(fields) else None


def _is_plain(value: dict[Any, Any]) -> bool:
    """A quick way out for the usual record."""
    return _KNOWN_KEYS.isdisjoint(map(snake_case, value)) and not _are_updates(value)


def _are_updates(nodes: dict[Any, Any]) -> bool:
    has_messages = False
    for node, update in nodes.items():
        if isinstance(update, dict):
            has_messages |= "messages" in update and node not in ANSWER_NAMES
        elif update is not None and node != "__interrupt__":
            return False
    return has_messages


def _read(value: Any, shape: Shape, depth: int) -> Envelope | None:
    history = shape.history and as_envelope(at(value, shape.history), depth - 1, holds_turns=True)
    messages, answer = list(history.messages) if history else [], at(value, shape.answer)
    if shape.inside:
        inner = as_envelope(at(value, shape.inside), depth - 1, holds_turns=True)
        if inner is None:
            return None
        messages += inner.messages
        answer = inner.answer if answer is None else answer
    if shape.calls:
        messages.append(Message("assistant", "", listed_calls(at(value, shape.calls))))
    if shape.message:
        messages.append(message_of(fields_of(at(value, shape.message)) or {}, "assistant"))
    elif shape.content or shape.ending or (shape.is_piece and not shape.inside):
        messages.append(message_of_content(at(value, shape.content)))
    if shape.is_state and answer is None and len(names := present(value) & ANSWER_NAMES) == 1:
        answer = value[names.pop()]
    if messages and (last := messages[-1]).speaker == "assistant":
        ending = shape.ending or _ending(value, shape) or last.ending
        if ending or shape.is_piece:
            messages[-1] = last._replace(ending=ending, is_piece=shape.is_piece or last.is_piece)
    return Envelope(messages, answer, shape.may_be_data)


def _ending(value: Any, shape: Shape) -> Ending | None:
    holder = fields_of(at(value, shape.choice)) if shape.choice else value
    return ending_of(holder) if isinstance(holder, dict) else None


def _listed(items: list[Any], depth: int, holds_turns: bool) -> Envelope | None:
    is_of_messages = items and type(items[0]) is dict and "role" in items[0]
    for shape in () if is_of_messages else _LIST_SHAPES:
        if fits(items, shape.marks) and (found := _read(items, shape, depth)):
            return found
    if not items:
        return Envelope([]) if holds_turns else None
    if not holds_turns:
        if isinstance(items[0], str | int | float):
            return None
        if _are_blocks(items):
            return Envelope([message_of_content(items)])
    return _turns(items, depth, holds_turns)


def _turns(items: list[Any], depth: int, holds_turns: bool) -> Envelope | None:
    """Messages and envelopes in any mix, with other items such as calls and results among them."""
    messages: list[Message] = []
    answer, pairs, others = None, 0, 0
    for item in items:
        if pair := _as_role_and_text(item):
            messages.append(pair)
            pairs += 1
        elif depth > 1 and not _is_nested_list(item) and (inner := as_envelope(item, depth - 1)):
            # A stream of an agent's states has all the earlier messages in each.
            if len(inner.messages) > len(messages) and inner.messages[: len(messages)] == messages:
                messages.clear()
            messages += inner.messages
            answer = inner.answer
        elif (other := _as_other_item(item)) is not None:
            messages.append(other)
            others += 1
        else:
            return None
    found = Envelope(joined(messages), answer, not holds_turns and pairs + others == len(items))
    if others == len(items):
        return found if holds_turns and found.calls and _are_blocks(items) else None
    # Without the assistant among them, pairs such as ["user", "alice"] are data.
    is_plain = pairs + others and not any(each.speaker == "assistant" for each in messages)
    return None if is_plain and not holds_turns and not found.calls else found


def _is_nested_list(item: Any) -> bool:
    """A list inside a conversation is no part of it, unless it has the shape of a stream's item."""
    is_list = isinstance(item, list | tuple)
    return is_list and not any(fits(item, shape.marks) for shape in _LIST_SHAPES)


def _as_role_and_text(item: Any) -> Message | None:
    """LangChain's shorthand for a message, such as ("user", "Hello")."""
    match item:
        case [str(role), str(text)] if role in shapes.SPEAKERS:
            return Message(shapes.SPEAKERS[role], text)
    return None


def _as_other_item(item: Any) -> Message | None:
    """What may stand among messages: a call, a result, another role, or a node's other update."""
    if item is None or isinstance(item, str):
        return Message("other")
    outer = item if isinstance(item, list | tuple) else fields_of(item)
    frames = (shape for shape in shapes.SHAPES if shape.is_frame and fits(outer, shape.marks))
    if frame := next(frames, None):
        item = at(outer, frame.inside)
    fields = fields_of(item) or {}
    kind = str(fields.get("type") or "")
    # An unknown item is taken for a call if it waits for a result, or is named like one.
    if kind and (as_block(item)[1] or "call_id" in fields or kind.endswith(("_call", "_use"))):
        return Message("other", "", message_of_content([item]).calls)
    if kind or fields.get("role"):  # A reply that cannot be read must not be passed over.
        return None if looks_like_envelope(item) else Message("other")
    match list(fields.values()):
        case [dict(update)] if ANSWER_NAMES.isdisjoint(update):
            return Message("other")
        case [None | list() | tuple()]:
            return Message("other")
    return None


def _are_blocks(items: list[Any]) -> bool:
    """Whether a bare list is one message's content, or one response's output."""
    is_known = has_message = has_result = False
    for item in items:
        fields, block = as_block(item)
        if fields is None:
            return False
        kind, is_typed = kind_of(fields), present(fields) & {"type", "part_kind"}
        if kind == "message" and fields.get("role") == "assistant":
            is_known = has_message = True
        elif not is_typed:  # Gemini's and Bedrock's blocks, of which a text alone looks like data.
            if not block or len(present(fields) - {"thought", "thought_signature"}) > 1:
                return False
            is_known |= bool(fields.get("thought")) or (
                kind in shapes.UNTYPED_BLOCKS and isinstance(simplify(fields.get(kind)), dict)
            )
        elif block is None:
            if not kind.endswith(("_call", "_use")):
                return False
        elif not _is_plainly_a_block(fields, kind):
            return False
        else:
            is_known = True
            has_result |= block.holds == "result"
    return is_known and not (has_message and has_result)


def _is_plainly_a_block(fields: Fields, kind: str) -> bool:
    if kind == "text" and "part_kind" not in fields:
        return "text" in fields and present(fields) <= shapes.TEXT_BLOCK_KEYS
    return kind not in shapes.EVERYDAY_TYPES


def looks_like_envelope(value: Any, depth: int = 6) -> bool:
    """Whether a value is, or holds, what is plainly a model's response or a conversation."""
    if not depth or value is None or isinstance(value, str | int | float):
        return False
    if (fields := fields_of(value)) is None:
        items = simplify(value)
        ends = (
            [*items[:_ITEMS_SEARCHED], *items[_ITEMS_SEARCHED:][-1:]] if type(items) is list else []
        )
        return any(looks_like_envelope(item, depth - 1) for item in ends)
    if any(key in fields and fits(fields, marks) for key, marks in _SIGNS):
        return True
    if (message := as_message(fields)) and message.speaker == "assistant":
        return True
    return any(looks_like_envelope(item, depth - 1) for item in fields.values())


def find_question(inputs: Any) -> str | None:
    if inputs is None or isinstance(inputs, str):
        return None if inputs is None else str.__str__(inputs)
    inputs = simplify(inputs)
    if envelope := as_envelope(inputs, holds_turns=True):
        asked = (each.text for each in reversed(envelope.messages) if each.speaker == "user")
        return next(asked, None)
    if isinstance(inputs, dict):
        candidates = inputs.values() if len(inputs) == 1 else map(inputs.get, shapes.QUESTION_NAMES)
        return next((text for text in candidates if isinstance(text, str)), None)
    return inputs if isinstance(inputs, str) else None
