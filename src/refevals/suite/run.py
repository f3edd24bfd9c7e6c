"""Scoring many rows in chunks: here, on an event loop, or on an executor."""

import asyncio
import sys
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any

from refevals._errors import InputError, describe
from refevals.data.table import Rows
from refevals.report.texts import Texts
from refevals.scoring.column import Column
from refevals.scoring.scorer import RowsScorer, score_column

Columns = dict[str, Column]

_CHUNK_ROWS = 16_384
_SHARDS = 32
_SMALLEST_SHARD = 8
_QUIET_SECONDS = 2


class Run:
    """The members work through one chunk at a time, so that they share its texts and tokens."""

    def __init__(self, scorers: Mapping[str, RowsScorer], rows: Rows) -> None:
        self._scorers, self._rows = dict(scorers), rows
        self._parts: list[Columns] = []
        self.texts = Texts()

    def score(self) -> Columns:
        with self._progress() as advance:
            for chunk in self._rows.chunks(_CHUNK_ROWS):
                self._keep(chunk, _score(self._scorers, chunk, advance))
        return self._join()

    async def ascore(self) -> Columns:
        with self._progress() as advance:
            for chunk in self._rows.chunks(_CHUNK_ROWS):
                columns = {n: await _ascore(s, chunk, advance) for n, s in self._scorers.items()}
                await asyncio.to_thread(self._keep, chunk, columns)
        return self._join()

    def score_on(self, executor: Executor) -> Columns:
        size = min(max(-(-len(self._rows) // _SHARDS), _SMALLEST_SHARD), _CHUNK_ROWS)
        futures: list[Future[Columns]] = []
        try:
            with self._progress() as advance, _explaining_pickles():
                for shard in self._rows.chunks(size):
                    futures.append(executor.submit(_Shard(self._scorers, shard).score))
                for shard, future in zip(self._rows.chunks(size), futures, strict=True):
                    self._keep(shard, future.result())
                    advance(len(shard) * len(self._scorers))
        finally:
            for future in futures:
                future.cancel()
        return self._join()

    def _keep(self, chunk: Rows, columns: Columns) -> None:
        self.texts.extend(chunk, self._scorers.values())
        self._parts.append(dict(columns))  # Dask gives one dict for two equal shards.

    def _join(self) -> Columns:
        return {
            name: Column.join([part.pop(name) for part in self._parts]) for name in self._scorers
        }

    @contextmanager
    def _progress(self) -> Iterator[Callable[[int], object]]:
        if not _is_watched():
            yield lambda scores: None
            return
        from tqdm import tqdm

        total = len(self._rows) * len(self._scorers)
        with tqdm(total=total, unit=" scores", delay=_QUIET_SECONDS, leave=False) as bar:
            yield bar.update


class _Shard:
    """One opaque object, because Dask would search loose arguments for its own tasks."""

    def __init__(self, scorers: Mapping[str, RowsScorer], rows: Rows) -> None:
        self._scorers, self._values = scorers, (rows.outputs, rows.references, rows.inputs)

    def score(self) -> Columns:
        return _score(self._scorers, Rows(*self._values), lambda scores: None)


def _is_watched() -> bool:
    """In a terminal or a notebook, and so not in a log."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel") or bool(sys.stderr and sys.stderr.isatty())


def _score(scorers: Mapping[str, RowsScorer], rows: Rows, advance: Callable[[int], Any]) -> Columns:
    return {name: score_column(scorer, rows, advance) for name, scorer in scorers.items()}


async def _ascore(scorer: RowsScorer, rows: Rows, advance: Callable[[int], Any]) -> Column:
    columns = []
    for chunk in rows.chunks(scorer.chunk_rows):
        columns.append(await scorer.ascore_rows(chunk))
        advance(len(chunk))
    return Column.join(columns)


@contextmanager
def _explaining_pickles() -> Iterator[None]:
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
