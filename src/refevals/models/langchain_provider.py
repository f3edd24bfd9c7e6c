"""LangChain's other providers, and Embeddings objects."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from refevals._errors import ModelError, describe, redact
from refevals.models.provider import Provider


class LangChainProvider(Provider):
    """Texts are embedded as queries, as in OpenEvals. Many models treat documents differently."""

    def fetch(self, texts: list[str]) -> Any:
        with self._translated_errors():
            return [self._embeddings.embed_query(text) for text in texts]

    async def afetch(self, texts: list[str]) -> Any:
        with self._translated_errors():
            embeddings = await asyncio.to_thread(lambda: self._embeddings)
            if hasattr(embeddings, "aembed_query"):
                return [await embeddings.aembed_query(text) for text in texts]
        return await super().afetch(texts)

    @cached_property
    def _embeddings(self) -> Any:
        if not isinstance(self.connection.model, str):
            return self.connection.model
        from langchain.embeddings import init_embeddings

        names = "base_url", "api_key", "dimensions"
        options = {name: value for name in names if (value := getattr(self.connection, name))}
        return init_embeddings(self.connection.model, **options)

    @contextmanager
    def _translated_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Each provider raises its own kinds.
            cause = redact(describe(error), self.connection.api_key)
            raise ModelError(
                f"The LangChain embeddings failed: {cause:.600} "
                "Check the provider's package, key and model name."
            ) from None
