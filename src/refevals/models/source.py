"""Choosing the provider for a model, and making it anew when it would be unsafe to reuse."""

import os
from collections.abc import Callable

from refevals.models.credentials import from_environment
from refevals.models.embedder import Embedder
from refevals.models.langchain_provider import LangChainProvider
from refevals.models.openai_provider import OpenAIProvider
from refevals.models.provider import Connection, Provider
from refevals.models.sentence_provider import SentenceProvider

_PROVIDERS: dict[str, type[Provider]] = {
    "openai": OpenAIProvider,
    "azure_openai": OpenAIProvider,
    "huggingface": SentenceProvider,
}


class Source:
    def __init__(self, given: Connection, make_embedder: Callable[[Provider], Embedder]) -> None:
        prefix = given.model.partition(":")[0] if isinstance(given.model, str) else ""
        self._kind = _PROVIDERS.get(prefix, LangChainProvider)
        self._given = given
        self._make_embedder = make_embedder
        self._by_process: dict[int, Embedder] = {}

    def embedder(self) -> Embedder:
        """A forked process gets its own: on a shared socket, replies go to the wrong caller."""
        connection = from_environment(self._given) if self._kind is OpenAIProvider else self._given
        process = os.getpid()
        embedder = self._by_process.get(process)
        if embedder is not None and embedder.provider.connection == connection:
            return embedder
        if embedder is not None:
            self._by_process.pop(process, None)
        return self._by_process.setdefault(process, self._make_embedder(self._kind(connection)))
