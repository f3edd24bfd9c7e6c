"""Taking wrappers off an output and a reference, until what is left is the answer."""

from decimal import Decimal
from typing import Any

from refevals._errors import InputError
from refevals.data.envelopes import ANSWER_NAMES, conversation, key_beside_messages, last_text
from refevals.data.serialise import MAX_DEPTH, TOO_DEEP, simplify


def unwrap(output: Any, reference: Any) -> tuple[Any, Any, str | None]:
    """The two answers, and a comment if finding them dropped something that may have mattered.

    Each side is opened with an eye on the other, so that like is compared with like.
    """
    comment = None
    for _ in range(MAX_DEPTH + 1):
        if type(output) is type(reference) is str:
            return output, reference, comment
        ours, theirs = simplify(output), simplify(reference)
        inner = _open(output, ours, theirs), _open(reference, theirs, ours)
        if inner[0] is ours and inner[1] is theirs:
            inner = _pick_answer(ours, theirs), _pick_answer(theirs, ours)
            if inner[0] is ours and inner[1] is theirs:
                # Simplified, a Decimal is text, and would not be compared by its value.
                return ours, reference if isinstance(reference, Decimal) else theirs, comment
            comment = comment or _about_dropped_keys(ours, theirs)
        output, reference = inner
    raise InputError(TOO_DEEP)


def _open(given: Any, value: Any, other: Any) -> Any:
    """What is inside an envelope or a dict of one key. `value` is `given`, simplified."""
    if isinstance(value, str):
        return value
    if isinstance(value, dict) and len(value) == 1:
        [inner] = value.values()
        if isinstance(inner, str):  # The commonest case, which no envelope can be.
            return inner
    if (messages := conversation(given)) is not None:
        key = key_beside_messages(value)
        return value[key] if key else last_text(messages, "assistant")
    if isinstance(value, dict) and len(value) == 1:
        [(key, inner)] = value.items()
        if inner is value:
            raise InputError(TOO_DEEP)
        if key in ANSWER_NAMES or _same_keys(value, other) or is_texts(simplify(inner)):
            return inner
        if inner is None and isinstance(other, str):
            return None
    return value


def _pick_answer(value: Any, other: Any) -> Any:
    if isinstance(value, dict) and not _same_keys(value, other):
        names = value.keys() & ANSWER_NAMES
        if len(names) == 1:
            return value[names.pop()]
    return value


def _about_dropped_keys(output: Any, reference: Any) -> str | None:
    if not (isinstance(output, dict) and isinstance(reference, dict)):
        return None
    dropped = [key for key in reference if key in output and key not in ANSWER_NAMES]
    if not dropped:
        return None
    return (
        f"Both sides also have {', '.join(map(repr, dropped)):.200}, which was not scored. "
        "Choose what to score with output_key and reference_key, or use field_f1."
    )


def _same_keys(value: dict[Any, Any], other: Any) -> bool:
    return isinstance(other, dict) and value.keys() == other.keys()


def is_texts(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, str) for v in value)
