"""What an executor's workers are sent."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID, uuid4

from cachetools import LRUCache

from refevals._errors import InputError, describe
from refevals.data.table import Table
from refevals.running.job import Job
from refevals.running.progress import Advance, unwatched
from refevals.scoring.column import Column
from refevals.scoring.member import Member
from refevals.scoring.whole_table import score_in_chunks

Columns = dict[str, Column]


@dataclass(eq=False)
class Team:
    """A run's members and their jobs.

    A worker process keeps its first copy for all the run's shards, and with it what it has found
    out, such as a refused key or a server's limits.
    """

    members: Mapping[str, Member]
    jobs: Mapping[str, Job]
    run: UUID = field(default_factory=uuid4)

    def __reduce__(self) -> tuple[Any, ...]:
        return _first_copy, (self.members, self.jobs, self.run)

    def score(self, table: Table, advance: Advance = unwatched) -> Columns:
        members = self.members.items()
        return {name: score_in_chunks(m, table, self.jobs[name], advance) for name, m in members}


_lock = threading.Lock()
_teams: LRUCache[UUID, Team] = LRUCache(2)


def _first_copy(members: Mapping[str, Member], jobs: Mapping[str, Job], run: UUID) -> Team:
    with _lock:
        return _teams.setdefault(run, Team(members, jobs, run))


class Shard:
    """One opaque object, because Dask would search loose arguments for its own tasks."""

    def __init__(self, team: Team, table: Table) -> None:
        self._team, self._table = team, table

    def score(self) -> tuple[Columns, set[int]]:
        """The columns, and the numbers of the checkpoint's results that were reused."""
        checkpoint = next(filter(None, (job.checkpoint for job in self._team.jobs.values())), None)
        if checkpoint is None:
            return self._team.score(self._table), set()
        with closing(checkpoint):
            return self._team.score(self._table), checkpoint.take_reused()


@contextmanager
def explaining_pickles() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Which kind depends on the object, the executor and the Python.
        message = describe(error)
        if not any(word in message.lower() for word in ("pickl", "serializ", "local object")):
            raise
        raise InputError(
            f"The executor cannot send a member or a value to its workers: {message:.300} Define "
            "functions at the top level of a module, or use a ThreadPoolExecutor."
        ) from None
