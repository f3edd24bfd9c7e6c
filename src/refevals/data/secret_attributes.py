"""Keeping keys and passwords out of a report, which people save and share."""

import re
from typing import Any

from refevals._errors import warn
from refevals._secrets import is_secret

# Beyond the names that `is_secret` knows: "secret", "refresh_token", "private key", "db.passwd".
_SECRET_NAME = re.compile(
    r"""
    (?<![a-z]) (?: secrets? | passw(?:or)?ds? | pwd | passphrase | cookies? | jwt | bearer ) $
    | (?: private | signing | encryption | ssh | licen[cs]e | master | account ) _? key $
    | (?<![a-z]) (?: refresh | session | id | oauth | csrf | github | gitlab | slack | bot | user )
        _? token $
    | ^token$ | secret_?key | api_?key_(?:value|prod|dev|test) | connection_?string
    """,
    re.VERBOSE,
)
_SEPARATOR = re.compile(r"[\s.-]+|(?<=[a-z])(?=[A-Z])")  # Also before the K of "apiKey".


def without_secrets(attributes: dict[str, list[Any]]) -> dict[str, list[Any]]:
    """The attributes whose names do not say that they are secrets, nor do those of their keys."""
    left_out: dict[str, None] = {}

    def kept(value: Any, path: str) -> Any:
        if isinstance(value, list):
            return [kept(item, path) for item in value]
        if not isinstance(value, dict):
            return value
        secret = [key for key, item in value.items() if _names_a_secret(key, [item])]
        left_out.update(dict.fromkeys(f"{path}.{key}" for key in secret))
        return {
            key: kept(item, f"{path}.{key}") for key, item in value.items() if key not in secret
        }

    public = {}
    for name, values in attributes.items():
        if _names_a_secret(name, values):
            left_out[name] = None
        else:
            is_flat = set(map(type, values)).isdisjoint((dict, list))
            public[name] = values if is_flat else kept(values, name)
    if left_out:
        warn(
            "Attributes that are left out of the report, because their names say that they are "
            f"secrets: {', '.join(map(repr, left_out)):.400}. To keep one, rename it."
        )
    return public


def _names_a_secret(name: str, values: list[Any]) -> bool:
    plain = _SEPARATOR.sub("_", name.strip()).lower()
    if not (is_secret(plain, None) or _SECRET_NAME.search(plain)):
        return False
    is_count = plain.endswith("tokens") and all(isinstance(v, int | float | None) for v in values)
    return not is_count  # As "llm_tokens" is.
