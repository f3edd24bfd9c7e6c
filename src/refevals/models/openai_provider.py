"""OpenAI, Azure OpenAI and compatible servers, through the openai SDK."""

import asyncio
import json
import threading
import weakref
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from refevals._errors import ModelError
from refevals.models import encodable
from refevals.models.credentials import NO_KEY, missing_credentials, why_no_key_was_sent
from refevals.models.provider import Connection, Provider, damaged
from refevals.running.trouble import (
    Kind,
    ServiceError,
    Trouble,
    diagnose,
    is_about_billing,
    kind_of,
)

_OPENAI_URL = "https://api.openai.com/v1"
_NOT_FOR_THE_SDK_TO_RETRY = Kind.REFUSED, Kind.TOO_LARGE, Kind.RATE_LIMIT
_CURES = {
    401: "Check the API key.",
    403: "Check that the API key may use this model.",
    404: "Check base_url and the model's name, which on Azure is the deployment's.",
    429: "Lower the concurrency, or raise max_wait.",
}


@dataclass
class _LoopClient:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    lifetime: AsyncIterator[Any] | None = None
    client: Any = None


class OpenAIProvider(Provider):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._lock = threading.Lock()
        self._client: Any = None
        self._loop_clients: dict[asyncio.AbstractEventLoop, _LoopClient] = {}

    def fetch(self, texts: list[str]) -> Any:
        with self._lock:
            if self._client is None:
                self._client = _make_client(self.connection, is_async=False)
                weakref.finalize(self, self._client.close)
        with self._translated_errors():
            return _vectors_in(self._request(self._client, texts))

    async def afetch(self, texts: list[str]) -> Any:
        client = await self._async_client()
        with self._translated_errors():
            return _vectors_in(await self._request(client, texts))

    async def _async_client(self) -> Any:
        with self._lock:
            live = {loop: own for loop, own in self._loop_clients.items() if not loop.is_closed()}
            own = live.setdefault(asyncio.get_running_loop(), _LoopClient())
            self._loop_clients = live
        async with own.lock:
            if own.client is None:
                client = await asyncio.to_thread(_make_client, self.connection, is_async=True)
                own.lifetime = _closed_with_the_loop(client)
                own.client = await anext(own.lifetime)
        return own.client

    def _request(self, client: Any, texts: list[str]) -> Any:
        dimensions = self.connection.dimensions
        from openai import omit

        # Some servers refuse the SDK's "base64" and Voyage refuses "float", but all give floats if
        # no format is named. The raw reply spares us the SDK's slow parsing of them.
        return client.embeddings.with_raw_response.create(
            model=self.connection.model.partition(":")[2],
            input=self.connection.prompted(texts),
            extra_body={"encoding_format": omit},
            **({"dimensions": dimensions} if dimensions else {}),
        )

    @contextmanager
    def _translated_errors(self) -> Iterator[None]:
        import openai

        try:
            yield
        except openai.APIStatusError as error:
            raise self._refusal(
                error.status_code, _text_of(error.response), diagnose(error)
            ) from None
        except openai.APITimeoutError:
            problem = f"timed out after {self.connection.timeout:g} s"
            raise self._error(problem, "Try again, or raise timeout.", Trouble(Kind.HUNG)) from None
        except openai.OpenAIError as error:
            cure = "Check base_url, the network and that the server is running."
            raise self._error(f"could not be reached: {error}", cure, Trouble(Kind.DOWN)) from None

    def _refusal(self, status: int, body: str, trouble: Trouble) -> ModelError:
        cure = _CURES.get(status, "Check the options, or try again later.")
        if is_about_billing(body):
            cure = "The account is out of quota: check its plan and billing."
        elif status in (401, 403) and self.connection.api_key == NO_KEY:
            cure = why_no_key_was_sent(self.connection)
        elif self.connection.dimensions and status in (400, 422) and "dimension" in body.lower():
            # "dimensions must be less than 1536" only sounds like a request that is too large.
            cure, trouble = "Change dimensions, or leave it out.", Trouble(Kind.REFUSED)
        return self._error(f"answered {status}: {body}", cure, trouble)

    def _error(self, problem: str, cure: str, trouble: Trouble) -> ModelError:
        address = self.connection.address
        where = f"The embedding service at {address.shown if address else _OPENAI_URL}"
        return ServiceError(f"{where} {self.connection.redact(problem):.400}. {cure}", trouble)


async def _closed_with_the_loop(client: Any) -> AsyncIterator[Any]:
    """A loop finalises its async generators as it shuts down; it offers no other hook."""
    async with client:
        yield client


def _make_client(connection: Connection, *, is_async: bool) -> Any:
    if problem := missing_credentials(connection):
        raise ServiceError(problem, Trouble(Kind.REFUSED))
    import openai

    url = connection.base_url or _OPENAI_URL
    secret = (connection.api_key or connection.ad_token or "").strip()
    options: dict[str, Any] = {"timeout": connection.timeout, "max_retries": connection.max_retries}
    if is_async:
        hooks: Any = {"response": [_aforbid_futile_retry]}
        options["http_client"] = openai.DefaultAsyncHttpxClient(event_hooks=hooks)
    else:
        hooks = {"response": [_forbid_futile_retry]}
        options["http_client"] = openai.DefaultHttpxClient(event_hooks=hooks)
    client: Any
    if connection.api_version and not url.rstrip("/").endswith("/openai/v1"):
        options["api_key" if connection.api_key else "azure_ad_token"] = secret
        azure = openai.AsyncAzureOpenAI if is_async else openai.AzureOpenAI
        client = azure(azure_endpoint=url, api_version=connection.api_version, **options)
        if connection.api_key:
            # openai 2 would send the environment's token instead, and no option stops that.
            client._azure_ad_token = None  # noqa: SLF001
    else:
        plain = openai.AsyncOpenAI if is_async else openai.OpenAI
        client = plain(base_url=url, api_key=secret, **options)
    _ = client.embeddings  # The SDK imports its resources on first use, which would stall a loop.
    return client


def _forbid_futile_retry(response: Any) -> None:
    """The SDK retries every 429 and 500, unless this header tells it not to.

    Rate limits are left to our guard, which says that it waits and holds back other requests too.
    """
    if response.is_error:
        response.read()
        if kind_of(response.status_code, _text_of(response)) in _NOT_FOR_THE_SDK_TO_RETRY:
            response.headers["x-should-retry"] = "false"


async def _aforbid_futile_retry(response: Any) -> None:
    if response.is_error:
        await response.aread()
        _forbid_futile_retry(response)


def _text_of(response: Any) -> str:
    """With JSON's escapes undone, so that a Chinese message can be read."""
    try:
        return encodable(json.dumps(response.json(), ensure_ascii=False))
    except ValueError:
        return str(response.text)


def _vectors_in(response: Any) -> list[Any]:
    try:
        items = response.http_response.json()["data"]
        if any("index" in item for item in items):
            # Gemini leaves out an index of 0.
            items.sort(key=lambda item: item.get("index") or 0)
            if [item.get("index") or 0 for item in items] != list(range(len(items))):
                raise damaged("its indexes repeat or skip a text")
        return [item["embedding"] for item in items]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise damaged("it is not a JSON list of embeddings") from None
