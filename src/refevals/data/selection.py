"""What `output_key` and `reference_key` do."""

from collections.abc import Callable, Mapping
from typing import Any

from refevals._errors import InputError
from refevals.data.envelopes import as_envelope
from refevals.data.serialise import simplify

Selector = str | Callable[[Any], Any] | None


class MissingKeyError(InputError):
    """A dotted path leads nowhere."""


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
                f"the keys there are {list(plain)!r:.500}"
                if isinstance(plain, dict)
                else f"the value there is of type {type(plain).__name__}"
            )
            raise MissingKeyError(f"{option}={selector!r} finds no {step!r}: {found}.") from None
    return value


def _follow(value: Any, plain: Any, step: str) -> Any:
    if isinstance(plain, list):
        return plain[int(step)]
    if isinstance(plain, dict) and step in plain:
        return plain[step]
    # This is a property of OpenAI's Response, so it is gone once LangSmith has made a dict of it.
    if step == "output_text" and (envelope := as_envelope(value)) and envelope.reply:
        return envelope.reply.text
    if isinstance(value, Mapping) or isinstance(plain, str):
        raise LookupError(step)
    return getattr(value, step)
