"""Running models on this machine: loading once, and one at a time."""

import os
import sys
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, TypeVar

from refevals._errors import ModelError, RefevalsError, describe
from refevals.running.job import current_job
from refevals.running.trouble import Kind, ServiceError, Trouble

Dtype = Literal["float32", "bfloat16", "float16"]
_T = TypeVar("_T")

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
            if "trust_remote_code" in str(error):
                raise ModelError(
                    f"{name!r} comes with code of its own, which refevals never runs. Choose "
                    "another model. For embeddings, you can load it yourself and pass that object."
                ) from None
            raise ModelError(
                f"The local model {name!r} failed: {describe(error):.600} Check its name or "
                "folder, the device, and that the model can be downloaded."
            ) from None


def load_once(load: Callable[..., _T], name: str, *options: Hashable) -> _T:
    key = load, name, options
    if key not in _loaded:
        if not all(map(find_spec, ("torch", "sentence_transformers"))):
            raise ServiceError(
                "Local models need the extra refevals[local]. "
                'In a clone of refevals, run: pip install ".[local]"',
                Trouble(Kind.REFUSED),
            )
        # A failed download can take minutes, so a run tries it once.
        guard = current_job().guard(f"the model {name!r}")
        with _lock:
            guard.check()
            try:
                with running(name), _quietly():
                    if key not in _loaded:
                        _loaded[key] = load(name, *options)
            except ModelError as error:
                guard.give_up(error)
                raise ServiceError(str(error), Trouble(Kind.REFUSED)) from None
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
