"""Values that change no verdict. One must be able to replace them and resume a run."""

import re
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
_MACHINERY = frozenset(
    "tqdm rich alive_progress progressbar enlighten ipywidgets logging loguru structlog "
    "threading _thread asyncio concurrent multiprocessing queue socket ssl".split()
)


def is_a_harmless_setting(name: str) -> bool:
    return bool(_SETTING.search(name))


def is_harmless(name: str, value: Any) -> bool:
    """A key, the headers of a request, or something like a progress bar."""
    return is_secret(name, value) or _are_headers(name, value) or is_machinery(value)


def is_machinery(value: Any) -> bool:
    return any(str(base.__module__).partition(".")[0] in _MACHINERY for base in type(value).__mro__)


def _are_headers(name: str, value: Any) -> bool:
    """Not a prompt's HEADER, nor its SECTION_HEADERS."""
    if not (_HEADERS.search(name) and isinstance(value, Mapping)):
        return False
    are_fields = any("-" in str(key) or is_secret(str(key), None) for key in value)
    return are_fields or bool(_HTTP_HEADERS.fullmatch(name))
