"""Which of their wrappers two sides keep, so that a metric of text compares like with like."""

from typing import Any

from refevals.data.opener import Opened, names, open_value
from refevals.data.serialise import simplify
from refevals.data.shapes import ANSWER_NAMES


def unwrap(output: Any, reference: Any) -> tuple[Any, Any, str | None]:
    return answers_of(open_value(output), open_value(reference))


def answers_of(output: Opened, reference: Opened) -> tuple[Any, Any, str | None]:
    """The two answers, and a comment if finding them dropped something that may have mattered."""
    if not (output.wrappers or reference.wrappers):
        return output.core, reference.core, None
    ours, theirs, comment = output.layers[::-1], reference.layers[::-1], None
    while True:
        sides = (ours, theirs[-1]), (theirs, ours[-1])
        opening = [side for side, other in sides if _only_wraps(side, other)]
        if not opening:
            opening = [side for side, other in sides if _has_an_answer_key(side, other)]
            if not opening:
                return ours[-1], theirs[-1], comment
            comment = comment or _about_dropped_keys(ours[-1], theirs[-1])
        for side in opening:
            side.pop()


def _only_wraps(layers: list[Any], other: Any) -> bool:
    """Whether the outermost layer, which is the last, is a dict of one key that is no field."""
    if len(layers) < 2 or len(layers[-1]) > 1:
        return False
    [(key, inner)] = layers[-1].items()
    inner = simplify(inner)
    if isinstance(inner, str) or is_texts(inner) or (inner is None and isinstance(other, str)):
        return True
    return key in ANSWER_NAMES or same_keys(layers[-1], other)


def _has_an_answer_key(layers: list[Any], other: Any) -> bool:
    return len(layers) > 1 and len(layers[-1]) > 1 and not same_keys(layers[-1], other)


def _about_dropped_keys(output: Any, reference: Any) -> str | None:
    if not (isinstance(output, dict) and isinstance(reference, dict)):
        return None
    dropped = [key for key in reference if key in output and key not in ANSWER_NAMES]
    if not dropped:
        return None
    return (
        f"Both sides also have {names(dropped)}, which was not scored. "
        "Choose what to score with output_key and reference_key, or use field_f1."
    )


def same_keys(value: Any, other: Any) -> bool:
    return isinstance(value, dict) and isinstance(other, dict) and value.keys() == other.keys()


def is_texts(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, str) for v in value)
