"""The exceptions we raise, and how any exception becomes a message that is safe to store."""

import logging
import os
import re

# An environment variable that holds a secret, such as OPENAI_API_KEY.
_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$")
_KEY_SHAPED = re.compile(
    r"""
    \b(?:sk-|lsv2_|hf_)[\w*-]{8,}                               # sk-abc***xyz
    | (?<=://)[^/\s@]+(?=@)                                     # https://user:password@host
    | (?<=[?&])[\w-]*(?i:key|token|secret|sig|code)=[^&\s'"]+   # ?api-key=abc
    """,
    re.VERBOSE,
)
_SHORTEST_SECRET = 8  # Replacing a shorter value would garble ordinary words.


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
    for secret in (*secrets, *(value for value in found if len(value) >= _SHORTEST_SECRET)):
        if secret:
            edge = "" if len(secret) >= _SHORTEST_SECRET else r"\b"
            message = re.sub(edge + re.escape(secret) + edge, "[redacted]", message)
    return _KEY_SHAPED.sub("[redacted]", message)


def describe(error: BaseException) -> str:
    if isinstance(error, RefevalsError):
        return str(error)
    return redact(f"{type(error).__name__}: {error}")
