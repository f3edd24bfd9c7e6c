"""Values that change no verdict. One must be able to replace them and resume a run."""

import re
import threading
from collections.abc import Mapping
from typing import Any

from refevals._secrets import is_secret

# As in "openai_api_key" or "request_timeout". Stored fingerprints leave out exactly these names.
_SETTING = re.compile(
    r"((api_?|access_)key|client_secret|(access|auth|ad|api|hf)_token|timeout|retries|max_wait"
    r"|concurrency|batch_size|^cache|^device)$",
    re.IGNORECASE,
)
_HEADERS = re.compile(r"headers?$", re.IGNORECASE)
_HTTP_HEADERS = re.compile(r"_?((default|extra|http|request|custom|auth|api)_)?headers", re.I)
# The packages of progress bars, logs and locks.
_MACHINERY = {
    *("tqdm", "rich", "alive_progress", "progressbar", "enlighten", "ipywidgets"),
    *("logging", "loguru", "structlog"),
    *("threading", "_thread", "asyncio", "concurrent", "multiprocessing", "queue", "socket", "ssl"),
}


def is_a_harmless_setting(name: str) -> bool:
    return bool(_SETTING.search(name))


def is_harmless(name: str, value: Any) -> bool:
    """A key, the headers of a request, or something like a progress bar."""
    is_a_key = is_secret(name, value) and not isinstance(value, int | float | Mapping)
    return is_a_key or _are_headers(name, value) or _is_machinery(value)


def _is_machinery(value: Any) -> bool:
    holds_data = isinstance(value, threading.local)
    return str(type(value).__module__).partition(".")[0] in _MACHINERY and not holds_data


def _are_headers(name: str, value: Any) -> bool:
    """Not a prompt's HEADER, nor its SECTION_HEADERS."""
    if not (_HEADERS.search(name) and isinstance(value, Mapping)):
        return False
    are_fields = any("-" in str(key) or is_secret(str(key), None) for key in value)
    return are_fields or bool(_HTTP_HEADERS.fullmatch(name))
