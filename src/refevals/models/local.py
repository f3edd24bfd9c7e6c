"""Running models on this machine: loading once, choosing a device, and batching by length."""

import os
import sys
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, TypeVar

from refevals._errors import ModelError, RefevalsError, describe

Dtype = Literal["float32", "bfloat16", "float16"]
_T = TypeVar("_T")

# Small batches of like length waste little on padding and stay in a CPU's cache.
_BATCH_TOKENS = {"cpu": 1024}
_ACCELERATOR_BATCH_TOKENS = 16_384
_NO_DECLARED_LIMIT = 10**6

_loaded: dict[Hashable, Any] = {}
_lock = threading.RLock()


def _after_fork() -> None:
    global _lock
    _lock = threading.RLock()
    if _loaded:  # OpenMP's threads do not survive a fork, and waiting for them would hang.
        sys.modules["torch"].set_num_threads(1)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


@contextmanager
def running(name: str) -> Iterator[None]:
    """One model works at a time: tokenizers are not thread-safe, and torch uses all cores."""
    with _lock:
        try:
            yield
        except RefevalsError:
            raise
        except Exception as error:  # Hubs, devices and models each raise their own kinds.
            raise ModelError(
                f"The local model {name!r} failed: {describe(error):.600} Check its name or "
                "folder, the device, and that the model can be downloaded."
            ) from None


def load_once(load: Callable[..., _T], name: str, *options: Hashable) -> _T:
    key = load, name, options
    if key not in _loaded:
        if not all(map(find_spec, ("torch", "sentence_transformers"))):
            raise ModelError(
                "Local models need the extra refevals[local]. "
                'In a clone of refevals, run: pip install ".[local]"'
            )
        with running(name), _quietly():
            if key not in _loaded:
                _loaded[key] = load(name, *options)
    model: _T = _loaded[key]
    return model


@contextmanager
def _quietly() -> Iterator[None]:
    """Loading warns of the layers that we leave out on purpose, and draws bars in logs."""
    from transformers.utils import logging

    hub: Any = logging
    verbosity, had_bars = hub.get_verbosity(), hub.is_progress_bar_enabled()
    hub.set_verbosity_error()
    if had_bars and not sys.stderr.isatty():
        hub.disable_progress_bar()
    try:
        yield
    finally:
        hub.set_verbosity(verbosity)
        if had_bars:
            hub.enable_progress_bar()


def revision_of(name: str) -> str:
    """A loaded hub model's commit, or a digest of a folder's files."""
    if not os.path.isdir(name):
        from huggingface_hub import try_to_load_from_cache

        for repository in name, f"sentence-transformers/{name}":
            for file in "config.json", "modules.json":
                if isinstance(path := try_to_load_from_cache(repository, file), str):
                    return Path(path).parent.name
        return "unknown"
    digest = sha256()
    for part in sorted(Path(name).rglob("*")):
        hidden = any(step.startswith(".") for step in part.relative_to(name).parts)
        if part.is_file() and not hidden:
            with part.open("rb") as stream:
                while block := stream.read(2**20):
                    digest.update(block)
    return digest.hexdigest()[:40]


class Transformer:
    """A tokenizer and its network, fed with token ids."""

    def __init__(self, name: str, kind: Any, config: Any, device: str | None, dtype: Dtype) -> None:
        import torch
        from transformers import AutoTokenizer

        self.name = name
        self.tokenizer: Any = AutoTokenizer.from_pretrained(name)
        network, report = kind.from_pretrained(
            name, config=config, dtype=torch.float32, output_loading_info=True
        )
        if missing := [key for key in report["missing_keys"] if not key.startswith("pooler.")]:
            raise ModelError(
                f"{name!r} has no weights for {min(missing)}, so its scores would be random. "
                "Choose a model that was trained for this metric."
            )
        self.device = torch.device(
            device or torch.accelerator.current_accelerator(check_available=True) or "cpu"
        )
        self.network = network.to(self.device).eval()
        # Matrix products take the time. Sums and norms stay in float32, which halves the error.
        self._dtype = getattr(torch, dtype)
        for module in self.network.modules():
            if isinstance(module, torch.nn.Linear):
                module.to(self._dtype)
        self.revision = revision_of(name)
        positions = getattr(config, "max_position_embeddings", 512)
        declared = self.tokenizer.model_max_length
        # RoBERTa's family keeps two of its positions for padding.
        self.window: int = (
            min(positions, declared) if declared < _NO_DECLARED_LIMIT else positions - 2
        )

    def token_ids(self, texts: list[str]) -> list[list[int]]:
        """Without special tokens: a "[SEP]" in someone's text is only text."""
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        return list(self.tokenizer(texts, **options)["input_ids"]) if texts else []

    def frame(self, *probes: str) -> list[list[int]]:
        """The special tokens before, between and after one or two texts."""
        encoded = self.tokenizer(*probes, return_special_tokens_mask=True)
        frame: list[list[int]] = [[]]
        after_special = True
        for token, special in zip(
            encoded["input_ids"], encoded["special_tokens_mask"], strict=True
        ):
            if special:
                frame[-1].append(token)
            elif after_special:
                frame.append([])
            after_special = special
        return frame

    def run(self, inputs: Sequence[dict[str, list[int]]]) -> Iterator[tuple[int, Any]]:
        """Each input's position and the network's first output for it, longest input first."""
        import torch

        lengths = [len(each["input_ids"]) for each in inputs]
        waiting = sorted(range(len(inputs)), key=lengths.__getitem__, reverse=True)
        budget = _BATCH_TOKENS.get(self.device.type, _ACCELERATOR_BATCH_TOKENS)
        while waiting:
            size = max(budget // lengths[waiting[0]], 1)
            batch, waiting = waiting[:size], waiting[size:]
            with running(self.name), torch.inference_mode():
                padded = self.tokenizer.pad(
                    [inputs[at] for at in batch], padding_side="right", return_tensors="pt"
                )
                with self._precision():
                    output = self.network(**padded.to(self.device))[0].float()
                if not output.isfinite().all():
                    raise ModelError(f'{self.name!r} gave NaN or infinity. Use dtype="float32".')
            yield from zip(batch, output, strict=True)

    def _precision(self) -> AbstractContextManager[Any]:
        import torch

        is_full = self._dtype == torch.float32
        return nullcontext() if is_full else torch.autocast(self.device.type, self._dtype)


def windows(tokens: list[int], size: int) -> list[list[int]]:
    """As few pieces of at most this size as will do, all about as long."""
    count = -(-len(tokens) // size)
    return [
        tokens[len(tokens) * at // count : len(tokens) * (at + 1) // count] for at in range(count)
    ]
