"""One member's part in a run: its checkpoint, its time limits and its services' health.

Judges and models can lie deep inside a member, as in a calibration. So the job is not handed
down to them; they ask for the current one.
"""

import json
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, fields
from hashlib import sha256
from typing import Any

from refevals.running.checkpoint import Checkpoint
from refevals.running.guard import Guard

JUDGE_TIMEOUT = 180
MAX_WAIT = 600


@dataclass(eq=False)
class Job:
    judge_timeout: float | None = JUDGE_TIMEOUT
    max_wait: float = MAX_WAIT
    tolerance: float = math.inf
    """How many unexplained failures in a row it takes to give up on a judge."""
    checkpoint: Checkpoint | None = None
    fingerprint: str = ""
    """Of the member, if there is a checkpoint."""
    cancelled: threading.Event = field(default_factory=threading.Event, init=False)
    _guards: dict[str, Guard] = field(default_factory=dict, init=False)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process finds out for itself how its services are."""
        return Job, tuple(getattr(self, each.name) for each in fields(self) if each.init)

    def guard(
        self, name: str, max_wait: float | None = None, tolerance: float | None = None
    ) -> Guard:
        if name not in self._guards:
            max_wait = self.max_wait if max_wait is None else max_wait
            guard = Guard(name, max_wait, tolerance or self.tolerance, self.cancelled)
            self._guards.setdefault(name, guard)  # Another thread may have been first.
        return self._guards[name]

    @contextmanager
    def running(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)


_current: ContextVar[Job] = ContextVar("job")


def current_job() -> Job:
    """A call outside any run is a job of its own, so it starts afresh."""
    return _current.get(None) or Job()


def is_in_a_job() -> bool:
    return _current.get(None) is not None


def digest(*parts: Any) -> bytes:
    """The key of a stored result. A change here would lose what users have stored."""
    return sha256(json.dumps(parts).encode()).digest()
