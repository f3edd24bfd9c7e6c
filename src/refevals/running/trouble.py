"""What a service's error means for the rest of a run, whichever client library raised it."""

import re
from enum import Enum, auto
from typing import Any, NamedTuple

from refevals._errors import InputError, ModelError
from refevals._secrets import causes


class Kind(Enum):
    RATE_LIMIT = auto()
    """Waiting helps."""
    REFUSED = auto()
    """The key, the bill or an option is wrong, so every request will fail."""
    FORBIDDEN = auto()
    """Most likely so too, but a content filter may give the same answer for one text."""
    DOWN = auto()
    HUNG = auto()
    TOO_LARGE = auto()
    """The request held too many texts, or one that is too long."""
    OTHER = auto()


class ErrorKind(Enum):
    """Why a row has no score. Reports store these values, so they must not change."""

    INPUT = "input"
    """A value of the row cannot be used, as when its reference is missing."""
    RATE_LIMIT = "rate limit"
    REFUSED = "refused"
    FORBIDDEN = "forbidden"
    DOWN = "down"
    TIMEOUT = "timeout"
    TOO_LARGE = "too large"
    GIVEN_UP = "given up"
    """The row was not tried, because its service cannot be used."""
    SKIPPED = "skipped"
    """The row was not tried, because those before it failed, which may have been their fault."""
    OTHER = "other"


CUT_SHORT = (
    ErrorKind.GIVEN_UP,
    ErrorKind.SKIPPED,
    ErrorKind.REFUSED,
    ErrorKind.RATE_LIMIT,
    ErrorKind.DOWN,
)
"""The errors that leave a run unfinished. The others may be a row's own, and come every time."""


class Trouble(NamedTuple):
    kind: Kind
    status: int | None = None
    retry_after: float = 0
    """The seconds that the service asked us to wait."""
    untried: ErrorKind | None = None
    """Why no request was made, if none was."""


class ServiceError(ModelError):
    """Stands for a client's error, which may hold a key and may not unpickle."""

    def __init__(self, message: str, trouble: Trouble) -> None:
        super().__init__(message)
        self.trouble = trouble

    def __reduce__(self) -> tuple[Any, ...]:
        return ServiceError, (str(self), self.trouble)


# Servers agree on neither the status nor the words for a request that is too large:
# "maximum context length is 8192 tokens", "batch size is invalid", "数组最大不得超过64条".
_TOO_LARGE = re.compile(
    r"too (long|large|many)|maximum|max \d+ tokens|exceeds|context (length|size|window)"
    r"|batch size|input length|(less|fewer|larger|longer|more) than|at most|超过|超长|过长",
    re.IGNORECASE,
)
# OpenAI's "insufficient_quota", Anthropic's "credit balance is too low" and its spend cap, and
# Zhipu's "余额不足".
_BILLING = re.compile(
    "insufficient_quota|billing_not_active|credit balance is too low|余额不足"
    "|enforced_spend_limit_reached"
)
# DashScope gives this throttle the type that OpenAI gives an unpaid bill.
_DASHSCOPE_THROTTLE = "Allocated quota exceeded"
# OpenAI's 429 for one request that is over the whole minute's allowance of tokens.
_OVER_THE_ALLOWANCE = "Request too large"
# A status in the text of an error that has lost it: "Error code: 429", "(status code: 429)".
_STATUS_IN_TEXT = re.compile(r"(?:error code|status code|http error|http)[: ]+([45]\d\d)\b", re.I)

_BY_STATUS = {
    401: Kind.REFUSED,
    402: Kind.REFUSED,
    403: Kind.FORBIDDEN,
    404: Kind.FORBIDDEN,
    408: Kind.HUNG,
    413: Kind.TOO_LARGE,
    429: Kind.RATE_LIMIT,
    502: Kind.DOWN,
    503: Kind.DOWN,
    504: Kind.DOWN,
    529: Kind.RATE_LIMIT,  # Anthropic's "overloaded".
}
_BY_CLASS_NAME = {
    "RateLimit": Kind.RATE_LIMIT,
    "Throttl": Kind.RATE_LIMIT,
    "Authentication": Kind.REFUSED,
    "Timeout": Kind.HUNG,
    "Connect": Kind.DOWN,
}
_ERROR_KINDS = {
    Kind.RATE_LIMIT: ErrorKind.RATE_LIMIT,
    Kind.REFUSED: ErrorKind.REFUSED,
    Kind.FORBIDDEN: ErrorKind.FORBIDDEN,
    Kind.DOWN: ErrorKind.DOWN,
    Kind.HUNG: ErrorKind.TIMEOUT,
    Kind.TOO_LARGE: ErrorKind.TOO_LARGE,
    Kind.OTHER: ErrorKind.OTHER,
}


def error_kind(error: BaseException) -> ErrorKind:
    if isinstance(error, InputError):
        return ErrorKind.INPUT
    trouble = diagnose(error)
    return trouble.untried or _ERROR_KINDS[trouble.kind]


def diagnose(error: BaseException) -> Trouble:
    if isinstance(error, ServiceError):
        return error.trouble
    chain = list(causes(error))
    for cause in chain:
        if status := _status(cause):
            body = f"{cause} {getattr(cause, 'body', '')}"
            return Trouble(kind_of(status, body), status, _retry_after(cause))
    classes = " ".join(base.__name__ for cause in chain for base in type(cause).__mro__)
    if "RateLimit" in classes and any(is_about_billing(str(cause)) for cause in chain):
        return Trouble(Kind.REFUSED)
    kinds = (kind for name, kind in _BY_CLASS_NAME.items() if name in classes)
    return Trouble(next(kinds, Kind.OTHER))


def kind_of(status: int, body: str) -> Kind:
    if status == 429 and _OVER_THE_ALLOWANCE in body:
        return Kind.TOO_LARGE
    if is_about_billing(body):
        return Kind.REFUSED
    if status in (400, 422, 500) and _TOO_LARGE.search(body):
        return Kind.TOO_LARGE
    return _BY_STATUS.get(status, Kind.OTHER)


def is_about_billing(body: str) -> bool:
    return bool(_BILLING.search(body)) and _DASHSCOPE_THROTTLE not in body


def _status(error: BaseException) -> int | None:
    """Each client library keeps it in a place of its own."""
    response: Any = getattr(error, "response", None)
    if isinstance(response, dict):  # boto3
        response = response.get("ResponseMetadata", {}).get("HTTPStatusCode")
    in_text = _STATUS_IN_TEXT.search(str(error))
    found = (
        *(getattr(error, name, None) for name in ("status_code", "status", "code")),
        getattr(response, "status_code", response),
        int(in_text[1]) if in_text else None,
    )
    return next((each for each in found if isinstance(each, int) and 400 <= each < 600), None)


def _retry_after(error: BaseException) -> float:
    headers = getattr(getattr(error, "response", error), "headers", None) or {}
    try:
        milliseconds = float(headers.get("retry-after-ms") or 0)
        return milliseconds / 1000 or float(headers.get("retry-after") or 0)
    except ValueError:  # It may be a date. Our own pauses then apply.
        return 0
