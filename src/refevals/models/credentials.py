"""The address and key for OpenAI's SDK. A key from the environment goes only to its own server."""

import os
import re
from dataclasses import replace

from refevals.models.address import read_address
from refevals.models.provider import Connection

NO_KEY = "no-key-was-given"
"""The SDK insists on a key, which a server of one's own may not need."""

_AZURE_VERSION = "2024-10-21"
_AZURE_VARIABLES = "AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN"
# "https://api.openai.com/v1", or a region's "https://eu.api.openai.com/v1".
_OPENAI = re.compile(r"https://([\w-]+\.)?api\.openai\.com(:443)?(/|$)")
# "https://my-resource.openai.azure.com".
_AZURE = re.compile(
    r"https://[\w-]+\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)(:443)?(/|$)"
)


def from_environment(given: Connection) -> Connection:
    """Fill in what the options leave open. This is read on every call, so changes count."""
    get = os.environ.get
    if _is_azure(given):
        home, key, token = map(get, _AZURE_VARIABLES)
        given = replace(given, api_version=get("OPENAI_API_VERSION") or _AZURE_VERSION)
    else:
        home = get("OPENAI_BASE_URL") or get("OPENAI_API_BASE")
        key, token = get("OPENAI_API_KEY"), None
    if given.base_url and not _may_have_the_key(given, given.base_url, home):
        key, token = NO_KEY, None
    elif given.base_url and not (key or _is_azure(given)):
        key = NO_KEY
    key = given.api_key or key
    return replace(
        given, base_url=given.base_url or home, api_key=key, ad_token=None if key else token
    )


def why_no_key_was_sent(connection: Connection) -> str:
    whose = (
        "Azure's credentials are sent only to Azure and to AZURE_OPENAI_ENDPOINT"
        if _is_azure(connection)
        else "OPENAI_API_KEY is sent only to OpenAI and to OPENAI_BASE_URL"
    )
    return f"No key was sent: {whose}. Pass this server's key as api_key."


def _is_azure(connection: Connection) -> bool:
    return bool(connection.model.startswith("azure_openai:"))


def _may_have_the_key(connection: Connection, base_url: str, home: str | None) -> bool:
    """`home` is the address that the environment gives beside the key."""
    address = read_address(base_url).exact
    if (_AZURE if _is_azure(connection) else _OPENAI).match(address.lower()):
        return True
    if not home:
        return False
    # Azure's routes, such as /openai/v1, lie below its endpoint.
    own = read_address(home).exact
    return address == own or (_is_azure(connection) and address.startswith(f"{own}/"))


def missing_credentials(connection: Connection) -> str | None:
    secret = connection.api_key or connection.ad_token
    if connection.api_version and not (secret and connection.base_url):
        return (
            "Azure OpenAI needs an endpoint and a key. Set AZURE_OPENAI_ENDPOINT and "
            "AZURE_OPENAI_API_KEY (or AZURE_OPENAI_AD_TOKEN), or pass base_url and api_key."
        )
    if not secret:
        return (
            "No OpenAI key was found. Set OPENAI_API_KEY or pass api_key. Or run a model locally, "
            'as with model="huggingface:sentence-transformers/all-MiniLM-L6-v2".'
        )
    if not secret.strip().isascii() or not secret.strip().isprintable():
        return "The API key holds a character that no key has. Copy it again."
    return None
