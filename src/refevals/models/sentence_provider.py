"""Embeddings from a local sentence-transformers model."""

from typing import Any

from refevals._errors import require
from refevals.models.local import load_once, revision_of, running
from refevals.models.provider import Provider


def _load(name: str, device: str | None, dtype: str | None) -> tuple[Any, str]:
    import torch
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(name, device=device, trust_remote_code=False)
    return model.to(getattr(torch, dtype)) if dtype else model, revision_of(name)


class SentenceProvider(Provider):
    is_local = True

    @property
    def _name(self) -> str:
        return str(self.connection.model).partition(":")[2]

    def _loaded(self) -> tuple[Any, str]:
        return load_once(_load, self._name, self.connection.device, self.connection.dtype)

    def _prompt(self, model: Any) -> str:
        default: str = model.prompts.get(model.default_prompt_name) or ""
        return default if self.connection.prompt is None else self.connection.prompt

    def revision(self) -> str:
        return self._loaded()[1]

    def fits(self, text: str) -> bool:
        model = self._loaded()[0]
        if not model.max_seq_length or model.max_seq_length > 10**6:
            return True  # Static embeddings have no window.
        prompt = self._prompt(model)
        if self._tokens(model, prompt + text) <= model.max_seq_length:
            return True
        require(
            self._tokens(model, prompt) <= model.max_seq_length * 3 // 4,
            f"The prompt takes most of the model's {model.max_seq_length} tokens. Shorten it.",
        )
        return False

    def _tokens(self, model: Any, text: str) -> int:
        with running(self._name):
            return len(model.tokenizer(text, truncation=False, verbose=False)["input_ids"])

    def fetch(self, texts: list[str]) -> Any:
        model = self._loaded()[0]
        with running(self._name):
            vectors = model.encode(texts, prompt=self.connection.prompt, show_progress_bar=False)
        return vectors[:, : self.connection.dimensions]
