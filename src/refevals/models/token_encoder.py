"""Contextual vectors for each token of a text, and BERTScore's greedy matching of them."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from refevals._errors import require
from refevals.models.local import Dtype, running
from refevals.models.transformer import Transformer, config_of, windows

_CACHE_BYTES = 2**28
_SIMILARITY_CELLS = 2**24
_BYTE_LEVEL_FAMILIES = ("roberta", "gpt2", "bart", "longformer")
_SETTINGS_BY_LAYER = "attention_window", "layer_types"


class TokenVectors(NamedTuple):
    ids: NDArray[np.int64]
    is_text: NDArray[np.bool_]
    """False for the special tokens around each window."""
    vectors: Any
    """Of unit length."""
    windows: int


class TokenEncoder(Transformer):
    encoder_only = True

    def __init__(self, name: str, layer: int, device: str | None, dtype: Dtype) -> None:
        from transformers import AutoModel

        config = config_of(name)
        layers = config.num_hidden_layers
        require(layer <= layers, f"{name!r} has {layers} layers, so layer cannot be {layer}.")
        config.num_hidden_layers = layer
        for setting in _SETTINGS_BY_LAYER:
            if isinstance(values := getattr(config, setting, None), list):
                setattr(config, setting, values[:layer])
        super().__init__(name, AutoModel, config, device, dtype)
        # These tokenizers mark a word by the space before it, which the first word needs too.
        self._lead = " " if config.model_type in _BYTE_LEVEL_FAMILIES else ""
        self._before, self._after = self.frame("a")
        self._cache: LRUCache[str, TokenVectors] = LRUCache(_CACHE_BYTES, _size)

    def ids_of(self, texts: list[str]) -> list[list[int]]:
        with running(self.name):
            return self.token_ids([self._lead + text.strip() for text in texts])

    def encode(self, texts: Collection[str], keep: Collection[str]) -> dict[str, TokenVectors]:
        """The vectors of each text that has any tokens. Those in `keep` are cached."""
        import torch

        with running(self.name):
            encoded = {text: self._cache[text] for text in texts if text in self._cache}
            missing = [text for text in texts if text not in encoded]
            size = self.window - len(self._before) - len(self._after)
            split = [windows(ids, size) for ids in self.ids_of(missing)]
            inputs = [self._before + window + self._after for pieces in split for window in pieces]
            states = {
                at: torch.nn.functional.normalize(state[: len(inputs[at])], dim=1)
                for at, state in self.run([{"input_ids": ids} for ids in inputs])
            }
            positions = iter(range(len(inputs)))
            for text, pieces in zip(missing, split, strict=True):
                if own := [next(positions) for _ in pieces]:
                    encoded[text] = TokenVectors(
                        np.concatenate([inputs[at] for at in own]),
                        np.concatenate([self._text_mask(len(piece)) for piece in pieces]),
                        torch.cat([states.pop(at) for at in own]),
                        len(pieces),
                    )
                    if text in keep and _size(encoded[text]) <= _CACHE_BYTES:
                        self._cache[text] = encoded[text]
        return encoded

    def _text_mask(self, length: int) -> NDArray[np.bool_]:
        return np.repeat([False, True, False], [len(self._before), length, len(self._after)])

    def spell(self, token: int) -> str:
        with running(self.name):
            return str(self.tokenizer.decode([token])).strip()


def _size(tokens: TokenVectors) -> int:
    return int(tokens.vectors.nbytes + tokens.ids.nbytes)


def best_similarities(first: TokenVectors, second: TokenVectors) -> list[NDArray[np.float64]]:
    """For each token of each text, its cosine with the closest token of the other."""
    import torch

    rows, columns = [], None
    for block in first.vectors.split(max(_SIMILARITY_CELLS // len(second.vectors), 1)):
        similarity = block @ second.vectors.T
        rows.append(similarity.amax(1))
        columns = similarity.amax(0) if columns is None else columns.maximum(similarity.amax(0))
    both: list[Any] = [torch.cat(rows), columns]
    return [side.cpu().numpy().astype(np.float64).clip(-1, 1) for side in both]
