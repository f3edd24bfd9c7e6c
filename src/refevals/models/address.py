"""A server's address, and the keys that some gateways want inside it."""

import re
from base64 import b64encode
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from refevals._errors import InputError

# Steps of a path that are more like a key than a name such as "text-embedding-3-small".
_KEY_LIKE = re.compile(
    r"""
    ^(sk|pk|hf|lsv2)[-_]                                    # sk-abc
    | (?<![a-z])((api)?key|token|secret|password)(?![a-z])  # my-secret-1
    | (?=[a-z]*\d)[a-z\d]{10,}                              # 9f86d081884c, as a UUID ends
    | [a-z]{16,}                                            # AbCdEfGhIjKlMnOp
    """,
    re.IGNORECASE | re.VERBOSE,
)
# As in /key/abc, where the next step is the key.
_LABELS = "key", "apikey", "api-key", "api_key", "token", "secret"


class Address(NamedTuple):
    exact: str
    """Without its user, password and query. Its path may hold a key, so it is only digested."""
    shown: str
    secrets: list[str]


def read_address(base_url: str, api_key: str | None = None) -> Address:
    try:
        parts = urlsplit(base_url)
        _ = parts.port  # A password with a "/" in it is taken for a port.
    except ValueError:
        raise InputError(
            "base_url is not a valid address. Percent-encode any password in it, or pass api_key."
        ) from None
    login, _, host = parts.netloc.rpartition("@")
    steps = parts.path.rstrip("/").split("/")
    keys = [step for before, step in pairwise(steps) if step == api_key or _is_key(before, step)]
    shown = ["[redacted]" if step in keys else step for step in steps]
    secrets = [
        *(key for key in keys if key.lower() not in _LABELS),
        *(value for _, value in parse_qsl(parts.query) if len(value) > 3),
        parts.query,
        parts.password or login,
        b64encode(unquote(login).encode()).decode(),  # As it is sent in a header.
    ]
    start = f"{parts.scheme}://{host}"
    secrets = [form for secret in secrets if secret for form in (secret, unquote(secret))]
    return Address(start + "/".join(steps), start + "/".join(shown), secrets)


def _is_key(before: str, step: str) -> bool:
    """On Azure, what follows /deployments/ is a name, however odd it looks."""
    return before.lower() in _LABELS or (before != "deployments" and bool(_KEY_LIKE.search(step)))
