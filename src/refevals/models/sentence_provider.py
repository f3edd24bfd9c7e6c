"""Embeddings from a local sentence-transformers model."""

from typing import Any

from refevals.models.local import load_once, revision_of, running
from refevals.models.provider import Provider


def _load(name: str) -> tuple[Any, str]:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(name), revision_of(name)


class SentenceProvider(Provider):
    is_local = True

    @property
    def _name(self) -> str:
        return str(self.connection.model).partition(":")[2]

    def revision(self) -> str:
        return load_once(_load, self._name)[1]

    def fits(self, text: str) -> bool:
        model = load_once(_load, self._name)[0]
        if not model.max_seq_length or model.max_seq_length > 10**6:
            return True  # Static embeddings have no window.
        prompt = model.prompts.get(model.default_prompt_name) or ""
        with running(self._name):
            tokens = model.tokenizer(prompt + text, truncation=False, verbose=False)["input_ids"]
        return bool(len(tokens) <= model.max_seq_length)

    def fetch(self, texts: list[str]) -> Any:
        model = load_once(_load, self._name)[0]
        with running(self._name):
            vectors = model.encode(texts, show_progress_bar=False)
        return vectors[:, : self.connection.dimensions]
