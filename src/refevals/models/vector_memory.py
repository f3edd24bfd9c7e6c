"""The vectors that we have already: in a run's checkpoint, in memory, or in the cache on disk."""

import threading
from hashlib import sha256

from cachetools import LRUCache

from refevals.models.provider import Provider
from refevals.models.vector_file import Embedding, VectorFile
from refevals.running.job import Job, digest

_MEMORY_BYTES = 2**28
_ENTRY_BYTES = 400


class VectorMemory:
    """For one provider in one process. It is safe across threads."""

    def __init__(self, provider: Provider, max_characters: int, file: VectorFile | None) -> None:
        self._provider, self._max_characters, self._file = provider, max_characters, file
        self._lock = threading.Lock()
        self._recent: LRUCache[bytes, Embedding] = LRUCache(
            _MEMORY_BYTES, lambda entry: entry.vector.nbytes + _ENTRY_BYTES
        )

    def __contains__(self, text: str) -> bool:
        with self._lock:
            return _short(text) in self._recent

    def uses_disk(self, job: Job) -> bool:
        return bool(self._file or job.checkpoint)

    def get(self, texts: list[str], job: Job) -> dict[str, Embedding]:
        if not job.checkpoint:
            return self._cached(texts, job)
        wanted = self._by_digest(texts, job)
        stored = job.checkpoint.get(wanted)
        known = {wanted[key]: Embedding.from_bytes(value) for key, value in stored.items()}
        cached = self._cached([text for text in texts if text not in known], job)
        self._add_to_checkpoint(cached, job)  # The next process will not have our memory.
        return known | cached

    def put(self, embeddings: dict[str, Embedding], job: Job) -> None:
        self._remember(embeddings)
        self._add_to_checkpoint(embeddings, job)
        if self._file and embeddings:
            texts = self._by_digest(list(embeddings), job)
            self._file.put({key: embeddings[text] for key, text in texts.items()})

    def _cached(self, texts: list[str], job: Job) -> dict[str, Embedding]:
        with self._lock:
            known = {text: hit for text in texts if (hit := self._recent.get(_short(text)))}
        if not self._file or len(known) == len(texts):
            return known
        missing = self._by_digest([text for text in texts if text not in known], job)
        stored = {missing[key]: hit for key, hit in self._file.get(missing).items()}
        self._remember(stored)
        return known | stored

    def _remember(self, embeddings: dict[str, Embedding]) -> None:
        with self._lock:
            self._recent.update({_short(text): each for text, each in embeddings.items()})

    def _add_to_checkpoint(self, embeddings: dict[str, Embedding], job: Job) -> None:
        if job.checkpoint and embeddings:
            texts = self._by_digest(list(embeddings), job)
            job.checkpoint.put({key: embeddings[text].to_bytes() for key, text in texts.items()})

    def _by_digest(self, texts: list[str], job: Job) -> dict[bytes, str]:
        """Part of the stored formats: a change here would lose what users have stored."""
        if not texts:
            return {}
        connection = self._provider.connection
        model = connection.model
        if not isinstance(model, str):
            model = [job.fingerprint, connection.identify()]
        source = [connection.address and connection.address.exact, model, self._provider.revision()]
        options = [connection.dimensions, self._max_characters]
        # These count only if set, so that caches from before they existed still serve.
        later = [connection.dtype, connection.prompt]
        later = later if later != [None, None] else []
        return {digest(*source, *options, text, *later): text for text in texts}


def _short(text: str) -> bytes:
    return sha256(text.encode()).digest()
