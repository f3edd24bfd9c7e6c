"""Earlier results for a row: in memory for an experiment's runs, and in a run's checkpoint."""

import json
import pickle
import threading
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any
from uuid import uuid4

from cachetools import LRUCache

from refevals._errors import InputError
from refevals.data.case import Case, Pair
from refevals.data.serialise import serialise
from refevals.data.table import Table
from refevals.running.checkpoint import Checkpoint
from refevals.running.job import Job, current_job, digest
from refevals.scoring.member import Result
from refevals.scoring.metric import Measurement

_MEMORY_BYTES = 2**26
_ENTRY_BYTES = 300

_lock = threading.Lock()
_by_run: LRUCache[bytes, bytes] = LRUCache(_MEMORY_BYTES, lambda stored: len(stored) + _ENTRY_BYTES)


class Slot:
    """Where the verdict of one call belongs. This one keeps nothing."""

    def get(self) -> Result | None:
        return None

    def put(self, result: Result) -> Result:
        return result


NOWHERE = Slot()


@dataclass
class _InCheckpoint(Slot):
    checkpoint: Checkpoint
    key: bytes

    def get(self) -> Result | None:
        return _result_in(self.checkpoint.get([self.key]).get(self.key))

    def put(self, result: Result) -> Result:
        self.checkpoint.put({self.key: _stored(result)})
        return result


@dataclass
class _InMemory(Slot):
    key: bytes

    def get(self) -> Result | None:
        with _lock:
            return _result_in(_by_run.get(self.key))

    def put(self, result: Result) -> Result:
        with _lock, suppress(ValueError):  # For a result that is larger than the whole memory.
            _by_run[self.key] = _stored(result)
        return result


def slot_for(job: Job, judge: str, instance: str, case: Case, arguments: Mapping[str, Any]) -> Slot:
    """`judge` is the judge's name, and `instance` tells it from others of that name."""
    if job.checkpoint and case.row_key:
        asked = content({**arguments, "outputs": case.outputs})
        return _InCheckpoint(job.checkpoint, digest(job.fingerprint, judge, case.row_key, asked))
    if run := getattr(case.run, "id", None):
        return _InMemory(digest(instance, str(run), content(_beyond_the_run(case, arguments))))
    return NOWHERE


def _beyond_the_run(case: Case, arguments: Mapping[str, Any]) -> list[Any]:
    """A run stands for its outputs, which come back from the server in another form."""
    if case.outputs is not getattr(case.run, "outputs", None):
        return [case.reference_outputs, arguments, case.outputs]
    from_outputs = {"outputs", *(case.outputs if isinstance(case.outputs, dict) else ())}
    others = {name: value for name, value in arguments.items() if name not in from_outputs}
    return [case.reference_outputs, others]


def _result_in(stored: bytes | None) -> Result | None:
    return None if stored is None else Result(*json.loads(stored))


def _stored(result: Result) -> bytes:
    score = result.score if isinstance(result.score, int) else float(result.score)
    try:
        metadata = json.loads(serialise(result.metadata))
    except InputError:  # The score matters more than metadata that is not data.
        metadata = None
    return json.dumps([score, result.comment, metadata]).encode()


def checkpointed(pair: Pair[Any], measure: Callable[[Pair[Any]], Measurement]) -> Measurement:
    """For a user's metric, which for all we know asks a model."""
    job = current_job() if pair.case.row_key else None
    if not (job and job.checkpoint):
        return measure(pair)
    key = digest(job.fingerprint, pair.case.row_key, content([pair.output, pair.references]))
    if stored := job.checkpoint.get([key]).get(key):
        return measurement_in(stored)
    measurement = measure(pair)
    job.checkpoint.put({key: stored_measurement(measurement)})
    return measurement


def stored_measurement(measurement: Measurement) -> bytes:
    return json.dumps(measurement, default=float).encode()


def measurement_in(stored: bytes) -> Measurement:
    return Measurement(*json.loads(stored))


def with_row_keys(table: Table) -> Table:
    """A row's key is its content, and how many equal rows came before it: repeats stay apart."""
    seen: Counter[str] = Counter()
    keys = []
    for values in zip(table.outputs, table.references, table.inputs, strict=True):
        key = digest(*map(content, values)).hex()
        keys.append(f"{key}/{seen[key]}")
        seen[key] += 1
    return replace(table, row_keys=keys)


def content(value: Any) -> str:
    """Equal for equal values in any process, and never for values that differ."""
    try:
        return serialise(value)
    except InputError:  # Such as an image, or a very long text.
        try:
            return sha256(pickle.dumps(value)).hexdigest()
        except Exception:  # Pickling runs the value's own code.
            return uuid4().hex
