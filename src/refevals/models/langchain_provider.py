"""LangChain's other providers, and Embeddings objects."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any

from refevals._errors import describe
from refevals.models.provider import Provider
from refevals.running.trouble import Kind, ServiceError, Trouble, diagnose


class LangChainProvider(Provider):
    """Texts are embedded as queries, as in OpenEvals. Many models treat documents differently."""

    takes_batches = False

    def fetch(self, texts: list[str]) -> Any:
        embeddings = self._embeddings
        with self._translated_errors():
            return [embeddings.embed_query(text) for text in self.connection.prompted(texts)]

    async def afetch(self, texts: list[str]) -> Any:
        embeddings = await asyncio.to_thread(lambda: self._embeddings)
        if not hasattr(embeddings, "aembed_query"):
            return await super().afetch(texts)
        with self._translated_errors():
            return [await embeddings.aembed_query(text) for text in self.connection.prompted(texts)]

    @cached_property
    def _embeddings(self) -> Any:
        if not isinstance(self.connection.model, str):
            return self.connection.model
        from langchain.embeddings import init_embeddings

        names = "base_url", "api_key", "dimensions"
        options = {name: value for name in names if (value := getattr(self.connection, name))}
        with self._translated_errors(Trouble(Kind.REFUSED)):
            embeddings = init_embeddings(self.connection.model, **options)
        if self.connection.model.startswith("ollama:"):
            _forbid_truncation(embeddings)
        return embeddings

    @contextmanager
    def _translated_errors(self, trouble: Trouble | None = None) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Each provider raises its own kinds.
            raise ServiceError(
                f"The LangChain embeddings failed: {self.connection.redact(describe(error)):.600} "
                "Check the provider's package, key and model name.",
                trouble or diagnose(error),
            ) from None


def _forbid_truncation(ollama: Any) -> None:
    """Ollama cuts a long text in silence, unless told to refuse it. Then we can split it.

    LangChain has no option for this, so it is set on the clients that LangChain holds.
    """
    for name in "_client", "_async_client":
        if client := getattr(ollama, name, None):
            client.embed = partial(client.embed, truncate=False)
