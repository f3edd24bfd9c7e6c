"""Similarity of whole-text embeddings."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import Any, Literal, Protocol

import numpy as np

from refevals._errors import ModelError, require
from refevals.data.case import Pair
from refevals.models.address import read_address
from refevals.models.embedder import Embedder
from refevals.models.embedder import Outcomes as Vectors
from refevals.models.local import Dtype
from refevals.models.provider import Connection
from refevals.models.source import Source
from refevals.models.vector_file import Embedding, VectorFile
from refevals.scoring.fingerprint import fingerprint
from refevals.scoring.metric import Measurement, Outcomes
from refevals.scoring.model_metric import (
    ModelMetric,
    Question,
    distinct_texts,
    split_comment,
)
from refevals.scoring.options import SIGNED_IF_SET, UNSIGNED

_LARGEST_BATCH = 2_048
_MODEL_ATTRIBUTES = "model", "model_name", "model_id", "deployment", "dimensions", "size"


class Embeddings(Protocol):
    def embed_query(self, text: str) -> list[float]: ...


def _digest_of(model: Any) -> str:
    return fingerprint(model).digest


@dataclass(frozen=True, kw_only=True)
class EmbeddingSimilarity(ModelMetric):
    """The similarity of the two texts' embeddings, unrounded.

    Options:
        model: "openai:NAME", "azure_openai:DEPLOYMENT", "huggingface:NAME_OR_FOLDER" to run
            locally, any other LangChain provider's prefix, or an Embeddings object.
        algorithm: "cosine", or "dot_product" of the vectors as the model gives them.
        base_url: The address of an OpenAI-compatible server, or an Azure endpoint.
        api_key: Used instead of the key in the environment, which no other server is sent.
        dimensions: Ask for shorter vectors, from a model that was trained for that.
        timeout: Seconds to wait for each attempt at a request.
        max_retries: Further attempts after a server error or a timeout.
        batch_size: The most texts in one request.
        max_characters: Split longer texts, and pool their vectors, without asking the server.
        cache: The path of an SQLite file that keeps vectors between runs.
        max_wait: Seconds to wait out a rate limit. The default is the suite's, or else 600.
        prompt: Put before every text, such as the "query: " that E5 models need.
        device: A torch device, for a local model. The default is a GPU if there is one.
        dtype: The precision of a local model. The default is the one that it was saved in.
    """

    name = "embedding_similarity"
    chunk_rows = 4_096
    scores_unfinished = True  # A reply that was cut off is scored as far as it goes.

    model: str | Embeddings = "openai:text-embedding-3-small"
    algorithm: Literal["cosine", "dot_product"] = "cosine"
    base_url: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False, metadata=UNSIGNED)
    dimensions: int | None = None
    timeout: float = field(default=60, metadata=UNSIGNED)
    max_retries: int = field(default=2, metadata=UNSIGNED)
    batch_size: int = field(default=512, metadata=UNSIGNED)
    max_characters: int = 32_000
    cache: str | os.PathLike[str] | None = field(default=None, metadata=UNSIGNED)
    max_wait: float | None = field(default=None, metadata=UNSIGNED)
    prompt: str | None = field(default=None, metadata=SIGNED_IF_SET)
    device: str | None = field(default=None, metadata=UNSIGNED)
    dtype: Dtype | None = field(default=None, metadata=SIGNED_IF_SET)

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.model, str):
            require(
                all(self.model.partition(":")),
                'model must be "provider:name", as in "openai:text-embedding-3-small".',
            )
        else:
            require(hasattr(self.model, "embed_query"), "model must be a name or Embeddings.")
            require(
                not (self.cache or self.base_url or self.api_key or self.dimensions),
                "cache, base_url, api_key and dimensions need a model's name. "
                "Configure an Embeddings object when you create it.",
            )
        require(
            self.base_url is None or self.base_url.startswith(("http://", "https://")),
            "base_url must begin with http:// or https://.",
        )
        if self.base_url:
            read_address(self.base_url)  # A malformed one fails now, not on every row.
        is_local = isinstance(self.model, str) and self.model.startswith("huggingface:")
        require(
            is_local or not (self.device or self.dtype),
            'device and dtype are for local models, such as "huggingface:intfloat/e5-small-v2".',
        )
        require((self.max_wait or 0) >= 0, "max_wait must not be negative.")
        require(self.dimensions is None or self.dimensions > 0, "dimensions must be above 0.")
        require(self.timeout > 0, "timeout must be above 0.")
        require(self.max_retries >= 0, "max_retries must not be negative.")
        require(0 < self.batch_size <= _LARGEST_BATCH, f"batch_size must be 1 to {_LARGEST_BATCH}.")
        require(self.max_characters >= 16, "max_characters must be at least 16.")
        _ = self._source  # Made now, so that threads cannot race to make two.

    @cached_property
    def _source(self) -> Source:
        given = Connection(
            self.model,
            self.base_url,
            self.api_key,
            self.dimensions,
            self.timeout,
            self.max_retries,
            device=self.device,
            dtype=self.dtype,
            prompt=self.prompt,
            identify=cache(partial(_digest_of, self.model)),
        )
        make_embedder = partial(
            Embedder,
            batch_size=self.batch_size,
            max_characters=self.max_characters,
            max_wait=self.max_wait,
            file=VectorFile(self.cache) if self.cache else None,
        )
        return Source(given, make_embedder)

    def settings(self) -> dict[str, Any]:
        options = super().settings()
        if self.base_url:
            options["base_url"] = read_address(self.base_url, self.api_key).shown
        if not isinstance(self.model, str):
            found = (getattr(self.model, name, None) for name in _MODEL_ATTRIBUTES)
            names = ",".join(str(value) for value in found if isinstance(value, str | int))
            options["model"] = f"{type(self.model).__name__}({names})"
        return options

    def revision(self) -> str | None:
        return self._source.embedder().provider.revision()

    def measure_pairs(self, pairs: Sequence[Pair[str]]) -> Outcomes:
        questions, to_rows = self._pose(pairs)
        outcomes = self._source.embedder().embed(distinct_texts(questions), len(pairs) == 1)
        return to_rows(self._answer(questions, outcomes))

    async def ameasure_pairs(self, pairs: Sequence[Pair[str]]) -> Outcomes:
        questions, to_rows = self._pose(pairs)
        outcomes = await self._source.embedder().aembed(distinct_texts(questions), len(pairs) == 1)
        return to_rows(self._answer(questions, outcomes))

    def _answer(self, questions: list[Question], outcomes: Vectors) -> Outcomes:
        return [self._compare(outcomes[ours], outcomes[theirs]) for ours, theirs, _ in questions]

    def _compare(
        self, output: Embedding | ModelError, reference: Embedding | ModelError
    ) -> Measurement | ModelError:
        if isinstance(output, ModelError):
            return output
        if isinstance(reference, ModelError):
            return reference
        ours, theirs = output.vector, reference.vector
        if len(ours) != len(theirs):
            return ModelError(
                f"The vectors have widths of {len(ours)} and {len(theirs)}, so the model behind "
                "this name has changed. Give `cache` a new path."
            )
        score = float(ours @ theirs)
        if self.algorithm == "cosine":
            cosine = score / float(np.linalg.norm(ours) * np.linalg.norm(theirs))
            score = 1.0 if np.array_equal(ours, theirs) else min(max(cosine, -1.0), 1.0)
        comment = split_comment(output.pieces, reference.pieces, "pieces, which were pooled")
        return Measurement((score,), comment)

    def explanation(self, pair: Pair[str]) -> str:
        return f"The {self.algorithm.replace('_', ' ')} of vectors from {self.settings()['model']}."
