"""From what an evaluator is given to the texts that it scores. docs/inputs.md has the rules."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from refevals._errors import InputError, require
from refevals.data.messages import conversation, last_text
from refevals.data.serialise import (
    MAX_CHARACTERS,
    MAX_DEPTH,
    TOO_DEEP,
    TOO_LONG,
    serialise,
    simplify,
)

Selector = str | Callable[[Any], Any] | None

_ANSWER_NAMES = frozenset(
    {"output", "outputs", "answer", "answers", "response", "result", "text", "content"}
    | {"prediction", "reference", "references", "expected", "ground_truth"}
)
_QUESTION_NAMES = ("question", "query", "input", "prompt")

NO_OUTPUT = "The target gave no output, so it gets the worst score."
_NO_REFERENCE = (
    "The reference is missing or holds no answer. "
    "Give the example a reference output, or leave the row out."
)


class Pair(NamedTuple):
    """An output's text and its alternative references."""

    output: str
    references: Sequence[str]
    question: str | None = None
    comment: str | None = None

    @property
    def crashed(self) -> bool:
        return self.comment == NO_OUTPUT

    @property
    def characters(self) -> int:
        return len(self.output) + sum(map(len, self.references))


def extract(
    outputs: Any,
    reference_outputs: Any,
    inputs: Any = None,
    output_key: Selector = None,
    reference_key: Selector = None,
) -> Pair:
    question = None if inputs is None else extract_question(inputs)
    if type(outputs) is type(reference_outputs) is str and output_key is reference_key is None:
        return Pair(_text(outputs), [_text(reference_outputs)], question)

    require_reference(reference_outputs)
    output = None if is_crash(outputs) else select(outputs, output_key, "output_key")
    output, reference = _unwrap(output, select(reference_outputs, reference_key, "reference_key"))
    require_reference(reference)
    alternatives = _is_texts(reference) and not isinstance(output, list)
    references = [_text(each) for each in reference] if alternatives else [_text(reference)]
    if _is_missing(output):
        return Pair("", references, question, NO_OUTPUT)
    comment = None if alternatives else _mismatch(output, reference)
    return Pair(_text(output), references, question, comment)


def extract_question(inputs: Any) -> str | None:
    inputs = simplify(inputs)
    if (messages := conversation(inputs)) is not None:
        return last_text(messages, "user")
    if isinstance(inputs, dict):
        candidates = inputs.values() if len(inputs) == 1 else map(inputs.get, _QUESTION_NAMES)
        return next((text for text in candidates if isinstance(text, str)), None)
    return inputs if isinstance(inputs, str) else None


def is_crash(outputs: Any) -> bool:
    """LangSmith passes a crashed target as {"output": None}, or as {} once it is stored."""
    if isinstance(outputs, dict) and outputs.keys() <= {"output"}:
        outputs = outputs.get("output")
    return _is_missing(outputs)


def require_reference(reference: Any) -> None:
    empty = isinstance(reference, dict | list | tuple) and not reference
    require(not empty and not _is_missing(reference), _NO_REFERENCE)


def select(value: Any, selector: Selector, option: str) -> Any:
    """Follow a dotted path through keys, list positions and attributes, or call a function."""
    if selector is None:
        return value
    if callable(selector):
        return selector(value)
    if isinstance(value, dict) and selector in value:
        return value[selector]
    for step in selector.split("."):
        plain = simplify(value)
        if plain is None:
            break
        try:
            value = _follow(value, plain, step)
        except (LookupError, ValueError, AttributeError):
            found = (
                f"the keys there are {list(plain)}"
                if isinstance(plain, dict)
                else f"the value there is of type {type(plain).__name__}"
            )
            raise InputError(f"{option}={selector!r} finds no {step!r}: {found}.") from None
    return value


def _follow(value: Any, plain: Any, step: str) -> Any:
    if isinstance(plain, dict):
        return plain[step]
    if isinstance(plain, list):
        return plain[int(step)]
    if isinstance(plain, str):
        raise LookupError(step)
    return getattr(value, step)


def _unwrap(output: Any, reference: Any) -> tuple[Any, Any]:
    for _ in range(MAX_DEPTH + 1):
        output, reference = simplify(output), simplify(reference)
        # Envelopes come off both sides first, so that like is compared with like.
        for rule in (_open_envelope, _pick_answer):
            inner = rule(output, reference), rule(reference, output)
            if inner[0] is not output or inner[1] is not reference:
                output, reference = inner
                break
        else:
            return output, reference
    raise InputError(TOO_DEEP)


def _open_envelope(value: Any, other: Any) -> Any:
    if isinstance(value, str):
        return value
    if (messages := conversation(value)) is not None:
        return last_text(messages, "assistant")
    if isinstance(value, dict) and len(value) == 1:
        [(key, inner)] = value.items()
        if key in _ANSWER_NAMES or _same_keys(value, other):
            require(inner is not value, TOO_DEEP)
            return inner
        if isinstance(inner, str) or _is_texts(simplify(inner)):
            return inner
        if inner is None and isinstance(other, str):
            return None
    return value


def _pick_answer(value: Any, other: Any) -> Any:
    if isinstance(value, dict) and not _same_keys(value, other):
        names = value.keys() & _ANSWER_NAMES
        if len(names) == 1:
            return value[names.pop()]
    return value


def _same_keys(value: dict[Any, Any], other: Any) -> bool:
    return isinstance(other, dict) and value.keys() == other.keys()


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, str) for v in value)


def _is_missing(value: Any) -> bool:
    """None, or the NaN and NA with which pandas marks an empty cell."""
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or type(value).__name__ == "NAType"


def _text(value: Any) -> str:
    if not isinstance(value, str):
        return serialise(value)
    require(len(value) <= MAX_CHARACTERS, TOO_LONG)
    return str.__str__(value)


def _mismatch(output: Any, reference: Any) -> str | None:
    if isinstance(output, dict | list) and not isinstance(reference, dict | list):
        side = "output"
    elif isinstance(reference, dict | list) and not isinstance(output, dict | list):
        side = "reference"
    else:
        return None
    return (
        f"The {side} is structured data and was scored as JSON against plain text. "
        "Select the text to score with output_key or reference_key."
    )
