"""The exceptions we raise, and how any exception becomes a message that is safe to store."""

import logging
import os
import re

from refevals._secrets import KEY_WITH_A_PREFIX, SHORTEST_SECRET, secrets_near

# An environment variable that holds a secret, such as OPENAI_API_KEY.
_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$")
_KEY_SHAPED = re.compile(
    KEY_WITH_A_PREFIX
    + r"""
    | (?<=://)[^/\s@]+(?=@)                                     # https://user:password@host
    | (?<=[?&])[\w-]*(?i:key|token|secret|sig|code)=[^&\s'"]+   # ?api-key=abc
    """,
    re.VERBOSE,
)


class RefevalsError(Exception):
    """Base of the errors that refevals raises."""


class InputError(RefevalsError, ValueError):
    """A value, option or file cannot be used. The message names the cause and the cure."""


class ModelError(RefevalsError, RuntimeError):
    """An embedding service or a local model failed."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise InputError(message)


def warn(message: str) -> None:
    """Tell the user something that does not stop the work. Python prints it unless told not to."""
    logging.getLogger("refevals").warning(message)


def redact(message: str, *secrets: str | None) -> str:
    """Remove keys, which servers echo in their error messages."""
    found = [value for name, value in os.environ.items() if _SECRET_NAME.search(name)]
    known = [*filter(None, secrets), *(value for value in found if len(value) >= SHORTEST_SECRET)]
    for secret in sorted(known, key=len, reverse=True):  # One key may hold another.
        if secret in message:
            edge = "" if len(secret) >= SHORTEST_SECRET else r"\b"
            message = re.sub(edge + re.escape(secret) + edge, "[redacted]", message)
    return _KEY_SHAPED.sub("[redacted]", message)


def describe(error: BaseException) -> str:
    if isinstance(error, RefevalsError):
        return str(error)
    return redact(f"{type(error).__name__}: {error}", *secrets_near(error))
