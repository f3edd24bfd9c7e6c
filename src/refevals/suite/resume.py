"""Tying a run to its checkpoint: which rows and members these are, and what was reused."""

import os
import threading
from collections import Counter
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace

from cachetools import LRUCache

from refevals._errors import warn
from refevals.data.table import Table
from refevals.running.checkpoint import Checkpoint
from refevals.running.job import digest
from refevals.scoring.fingerprint import fingerprint
from refevals.scoring.member import Member
from refevals.scoring.verdicts import content

_lock = threading.Lock()
# A judge that logs or counts its calls changes as it runs, and is still the same judge. So the
# fingerprint that it ends a run with stands for the one that it began with.
_began_as: LRUCache[str, str] = LRUCache(1_024)


class Resumption:
    def __init__(self, path: str | os.PathLike[str], members: Mapping[str, Member]) -> None:
        self.checkpoint = Checkpoint.at(path)
        self.reused: set[int] = set()
        """What other processes, or shards, have reported."""
        self._path, self._members = path, members
        now = {name: fingerprint(member.essence) for name, member in members.items()}
        with _lock:
            self.fingerprints = {name: _began_as.get(each, each) for name, each in now.items()}
        with closing(self.checkpoint):
            self._announce_changes()

    def _announce_changes(self) -> None:
        """Before the calls are paid for, while the user can still stop."""
        for name, current in self.fingerprints.items():
            any_version, this_version = digest("member", name), digest("member", name, current)
            if self.checkpoint.get([any_version, this_version]).keys() == {any_version}:
                warn(f"{name!r} has changed since {self._path} was written, so it is scored again.")
            self.checkpoint.put({any_version: b"", this_version: b""})
        self.checkpoint.take_reused()  # These were not results.

    def end(self, *, is_complete: bool) -> None:
        self.checkpoint.close()
        for name, member in self._members.items():
            at_the_end = fingerprint(member.essence)
            with _lock:
                _began_as[at_the_end] = self.fingerprints[name]
        if is_complete and self.checkpoint.stored_before:
            count = len(self.reused | self.checkpoint.take_reused())
            warn(f"Reused {count:,} judge and model results from {self._path}.")


def with_row_keys(table: Table) -> Table:
    """A row's key is its content, and how many equal rows came before it: repeats stay apart."""
    seen: Counter[str] = Counter()
    keys = []
    for values in zip(table.outputs, table.references, table.inputs, strict=True):
        key = digest(*map(content, values)).hex()
        keys.append(f"{key}/{seen[key]}")
        seen[key] += 1
    return replace(table, row_keys=keys)
