"""A transformers model and its tokenizer, run in batches of like length."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from refevals._errors import ModelError
from refevals.models.local import Dtype, revision_of, running

# Small batches of like length waste little on padding and stay in a CPU's cache.
_BATCH_TOKENS = {"cpu": 512}
_ACCELERATOR_BATCH_TOKENS = 16_384
_NO_DECLARED_LIMIT = 10**6
_USUAL_POSITIONS = 512


def config_of(name: str) -> Any:
    from transformers import AutoConfig

    # Left open, trust_remote_code is a question on the terminal, which would stop a run.
    return AutoConfig.from_pretrained(name, trust_remote_code=False)


class Transformer:
    """A tokenizer and its network, fed with token ids."""

    encoder_only = False

    def __init__(self, name: str, kind: Any, config: Any, device: str | None, dtype: Dtype) -> None:
        import torch
        from transformers import AutoTokenizer

        self.name = name
        self.tokenizer: Any = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        network, report = kind.from_pretrained(
            name,
            config=config,
            dtype=torch.float32,
            output_loading_info=True,
            trust_remote_code=False,
        )
        if missing := [key for key in report["missing_keys"] if not key.startswith("pooler.")]:
            raise ModelError(
                f"{name!r} has no weights for {min(missing)}, so its scores would be random. "
                "Choose a model that was trained for this metric."
            )
        self.device = torch.device(
            device or torch.accelerator.current_accelerator(check_available=True) or "cpu"
        )
        if self.encoder_only and config.is_encoder_decoder:
            network = network.get_encoder()
        self.network = network.to(self.device).eval()
        self._can_pad = self._ignores_padding()
        # Matrix products take the time. Sums and norms stay in float32, which halves the error.
        self._dtype = getattr(torch, dtype)
        # DeBERTa v1 cannot mix the two: it masks half-precision scores with a float32 value.
        self._mixes_precisions = dtype != "float32" and config.model_type != "deberta"
        for module in self.network.modules():
            if isinstance(module, torch.nn.Linear) or not self._mixes_precisions:
                module.to(self._dtype)
        if self.device.type == "cpu" and dtype == "float32":
            _multiply_with_onednn(self.network)
        self.revision = revision_of(name)
        positions = getattr(config, "max_position_embeddings", 0)
        if positions <= 0:  # Models with relative positions give none, or -1 as XLNet does.
            positions = _USUAL_POSITIONS
        declared = self.tokenizer.model_max_length
        # RoBERTa's family keeps two of its positions for padding.
        self.window: int = (
            min(positions, declared) if declared < _NO_DECLARED_LIMIT else positions - 2
        )

    def _ignores_padding(self) -> bool:
        """Some networks, such as ConvBERT, do not. A score would then depend on its batch."""
        import torch

        if self.tokenizer.pad_token is None:
            return False
        alone = {"input_ids": self.tokenizer("one two three")["input_ids"]}
        longer = {"input_ids": self.tokenizer("one two three " * 4)["input_ids"]}
        with torch.inference_mode():
            plain, padded = (self._forward(batch)[0] for batch in ([alone], [alone, longer]))
        return bool(torch.allclose(plain, padded[: len(plain)], atol=1e-3))

    def _forward(self, batch: list[dict[str, list[int]]]) -> Any:
        padded = self.tokenizer.pad(
            batch, padding=len(batch) > 1, padding_side="right", return_tensors="pt"
        )
        return self.network(**padded.to(self.device))[0].float()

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
            size = max(budget // lengths[waiting[0]], 1) if self._can_pad else 1
            batch, waiting = waiting[:size], waiting[size:]
            with running(self.name), torch.inference_mode():
                with self._precision():
                    output = self._forward([inputs[at] for at in batch])
                if not output.isfinite().all():
                    raise ModelError(f'{self.name!r} gave NaN or infinity. Use dtype="float32".')
            yield from zip(batch, output, strict=True)

    def _precision(self) -> AbstractContextManager[Any]:
        import torch

        mixed = self._mixes_precisions
        return torch.autocast(self.device.type, self._dtype) if mixed else nullcontext()


def _multiply_with_onednn(network: Any) -> None:
    """In float32 torch multiplies with MKL, which takes half as long again on AMD."""
    import torch

    for module in network.modules():
        if type(module) is torch.nn.Linear and torch.backends.mkldnn.is_available():
            module.register_forward_pre_hook(lambda _, inputs: inputs[0].to_mkldnn())
            module.register_forward_hook(lambda _, inputs, output: output.to_dense())


def windows(tokens: list[int], size: int) -> list[list[int]]:
    """As few pieces of at most this size as will do, all about as long."""
    count = -(-len(tokens) // size)
    return [
        tokens[len(tokens) * at // count : len(tokens) * (at + 1) // count] for at in range(count)
    ]
