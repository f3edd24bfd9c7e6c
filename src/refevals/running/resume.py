"""Tying a run to its checkpoint: which rows and members these are, and what was reused."""

import os
import threading
from collections.abc import Callable, Collection, Mapping
from contextlib import closing
from uuid import uuid4

from cachetools import LRUCache

from refevals._errors import warn
from refevals.running.checkpoint import Checkpoint
from refevals.running.dependencies.walk import Fingerprint, Purpose
from refevals.running.job import digest

_Look = Callable[[Purpose], Fingerprint]
"""Takes a member's fingerprint as it is now."""

_lock = threading.Lock()
# A judge that logs or counts its calls changes as it runs, and is still the same judge. So the
# fingerprint that it ends a run with stands for the one that it began with.
_began_as: LRUCache[str, str] = LRUCache(1_024)


class Resumption:
    """All is said at the start, before calls are paid for and while the user can still stop."""

    def __init__(
        self, path: str | os.PathLike[str], members: Mapping[str, _Look], row_keys: list[str]
    ) -> None:
        self.checkpoint = Checkpoint.at(path)
        self.reused: set[int] = set()
        """What other processes, or shards, have reported."""
        self._path, self._members, self._row_keys = path, members, row_keys
        self._fingerprints: dict[str, str] = {}
        self._marks_of_unfinished: dict[str, bytes] = {}
        with closing(self.checkpoint):
            self.stored_as = {name: self._find(name, look) for name, look in members.items()}
            """What each member's results are kept under."""
            self.checkpoint.take_reused()  # These were not results.

    def _find(self, name: str, look: _Look) -> str:
        found, unseen = look(Purpose.CHECKPOINT)
        with _lock:
            current = self._fingerprints[name] = _began_as.get(found, found)
        any_version, this_version = digest("member", name), digest("member", name, current)
        marks = self.checkpoint.get([any_version, this_version])
        earlier_name = marks.get(this_version, b"").decode()
        if marks.keys() == {any_version}:
            old = look(Purpose.OLD_CHECKPOINT).digest
            if self.checkpoint.get([digest("member", name, old)]):
                earlier_name = old
            else:
                warn(f"{name!r} has changed since {self._path} was written, so it is scored again.")
        self.checkpoint.put({any_version: b"", this_version: earlier_name.encode()})
        return self._for_this_run_only(name, unseen) if unseen else earlier_name or current

    def _for_this_run_only(self, name: str, unseen: str) -> str:
        """A name of its own for the run, which is forgotten once the run is finished."""
        mark = digest("unfinished", name, self._fingerprints[name], sorted(self._row_keys))
        self._marks_of_unfinished[name] = mark
        blind = f"{name!r} {unseen}, so a change to it might not be seen."
        if run := self.checkpoint.get([mark]).get(mark):
            warn(
                f"{blind} Its verdicts in {self._path} are reused only to finish the run that was "
                "cut short. If it has changed since then, use a new checkpoint."
            )
            return run.decode()
        warn(
            f"{blind} Every row is scored again, and its verdicts in {self._path} will serve only "
            "to finish this run if it is cut short."
        )
        self.checkpoint.put({mark: (run := uuid4().hex.encode())})
        return run.decode()

    def end(self, finished: Collection[str] | None) -> None:
        """`finished` are the members that were not cut short, or None if the whole run was."""
        marks = self._marks_of_unfinished
        self.checkpoint.forget([marks[name] for name in finished or () if name in marks])
        self.checkpoint.close()
        for name, look in self._members.items():
            at_the_end = look(Purpose.CHECKPOINT).digest
            with _lock:
                _began_as[at_the_end] = self._fingerprints[name]
        if finished is not None and self.checkpoint.stored_before:
            count = len(self.reused | self.checkpoint.take_reused())
            warn(f"Reused {count:,} judge and model results from {self._path}.")
