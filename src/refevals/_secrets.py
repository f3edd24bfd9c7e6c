"""Telling keys and passwords from other values, and finding those that an error may repeat."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from traceback import walk_tb
from types import FunctionType, ModuleType
from typing import Any

KEY_WITH_A_PREFIX = r"\b(?:sk-|lsv2_|hf_)[\w*-]{8,}"  # sk-abc***xyz
SHORTEST_SECRET = 8  # Replacing a shorter value would garble ordinary words.

_PREFIXED = re.compile(rf"{KEY_WITH_A_PREFIX}|Bearer \S+")
# "OPENAI_KEY", "x-api-key" and "db_password", but neither "ANSWER_KEY" nor "stop_token".
_SECRET_NAME = re.compile(
    r"""
    (?: (?: api | (?<![a-z])(?: access | auth | bearer | secret | subscription | service | gateway
            | proxy | llm | judge | openai | azure | anthropic | claude | gemini | google | mistral
            | cohere | groq | together | deepseek | openrouter | dashscope | voyage | litellm
            | langsmith | aws | hf | ad ) )
        [_-]? (?: key | token ) s?
      | (?: api | client | app ) [_-]? secret
      | password | authorization | auth_header | credentials?
    ) (?: [_-]? \d+ )? $
    """,
    re.IGNORECASE | re.VERBOSE,
)
_MAY_NAME_A_SECRET = re.compile(r"(key|token|secret)$", re.IGNORECASE)
_RANDOM = re.compile(r"(?=\S*\d)(?=\S*[a-zA-Z])[\w.=+/~-]{16,}", re.ASCII)  # 9f86d081884c7d65
_SCHEME = re.compile(r"^(Bearer|Basic|Token) ")

_DEEPEST_CAUSE = 5
_LEVELS = 4  # As in `response.request.headers["authorization"]`.
_MOST_ITEMS = 100
_MOST_VALUES = 5_000


def is_secret(name: str, value: Any) -> bool:
    """By its name, or by its name and looks together."""
    if _SECRET_NAME.search(name):
        return True
    if not isinstance(value, str):
        return False
    return looks_secret(value) or bool(_MAY_NAME_A_SECRET.search(name) and _RANDOM.fullmatch(value))


def looks_secret(text: str) -> bool:
    """Whatever its name."""
    return bool(_PREFIXED.fullmatch(text))


def causes(error: BaseException | None, *, implicit: bool = False) -> Iterator[BaseException]:
    """The error and those behind it, since frameworks wrap their clients' errors."""
    for _ in range(_DEEPEST_CAUSE):
        if error is not None:
            yield error
            error = error.__cause__ or (error.__context__ if implicit else None)


def secrets_near(error: BaseException) -> set[str]:
    """The keys that the failing code had at hand. A server may have put one in its message.

    No list of a judge's keys could be made beforehand: it may fetch them as it runs.
    """

    def is_suspect(name: str) -> bool:
        """A KeyError is about a dict's key, which the user needs to see."""
        return bool(_MAY_NAME_A_SECRET.search(name)) and not isinstance(error, LookupError)

    found: set[str] = set()
    level = [pair for cause in causes(error, implicit=True) for pair in _at_hand(cause)]
    seen: dict[int, Any] = {}
    for _ in range(_LEVELS):
        below: list[tuple[str, Any]] = []
        for name, value in level:
            if type(value) is str:
                if is_secret(name, value) or (is_suspect(name) and _is_odd(value)):
                    found.add(_SCHEME.sub("", value).strip())
            elif id(value) not in seen and len(below) < _MOST_VALUES:
                seen[id(value)] = value
                below += _inside(name, value)
        level = below
    return found


def _is_odd(text: str) -> bool:
    """Unlike the name of a field, which a variable called `key` more often holds."""
    return len(text) >= SHORTEST_SECRET and not re.fullmatch(r"[a-z_.]+|.*\s.*", text, re.DOTALL)


def _at_hand(error: BaseException) -> Iterator[tuple[str, Any]]:
    yield "", error
    for frame, _ in walk_tb(error.__traceback__):
        # Our own frames hold whole tables, and no key that our providers do not remove themselves.
        if not str(frame.f_globals.get("__name__")).startswith("refevals."):
            yield from frame.f_locals.items()
            names = frame.f_globals.keys() & frame.f_code.co_names
            yield from ((name, frame.f_globals[name]) for name in names)


def _inside(name: str, value: Any) -> list[tuple[str, Any]]:
    kind = type(value)  # isinstance would wake a lazy proxy, such as `openai.chat`.
    try:
        if issubclass(kind, list | tuple):
            return [(name, item) for item in value[:_MOST_ITEMS]]
        if issubclass(kind, type | FunctionType):
            return []
        if issubclass(kind, ModuleType):  # Such as `config.API_KEY`.
            return [item for item in vars(value).items() if type(item[1]) is str]
        held = value if issubclass(kind, Mapping) else object.__getattribute__(value, "__dict__")
        items = islice(held.items(), _MOST_ITEMS)
        # pydantic's SecretStr keeps its text under a name of its own.
        return [(name if key == "_secret_value" else str(key), item) for key, item in items]
    except Exception:  # It has no attributes, or looking at it ran its code.
        return []
