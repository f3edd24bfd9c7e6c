"""Algebra runs in processes of its own, because only a process can be stopped at any moment.

They are plain subprocesses. Those of multiprocessing would run a script without a main guard
again, and cannot be started from a pool's worker.
"""

import atexit
import json
import os
import subprocess
import sys
import threading
from functools import lru_cache

from refevals._errors import RefevalsError

SECONDS = 1.5
TOO_HARD = f"The formulas are too large to compare within {SECONDS} s"
_MOST_WORKERS = min(os.cpu_count() or 1, 4)
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from refevals.kinds.formula.server import serve; serve()"


class TooHardError(Exception):
    """A formula is past a limit or cannot be read. The message is fit to be a comment."""


class _Worker:
    def __init__(self) -> None:
        self.is_ready = False
        self.process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,  # A buffer has a lock, which a fork could copy while it is held.
            start_new_session=True,  # Ctrl-C in a notebook or a terminal must not reach it.
        )

    def ask(self, output: str, reference: str) -> str:
        """The reply, which is empty if the worker ran out of time and so ended itself."""
        assert self.process.stdin
        if not self.is_ready:
            if (greeting := self._read()) != "ready":
                raise RefevalsError(
                    f"The algebra behind math_match did not start in {sys.executable}: "
                    f"{greeting or 'its process ended'}. Check that math-verify is installed there."
                )
            self.is_ready = True
        self.process.stdin.write(json.dumps([output, reference]).encode() + b"\n")
        return self._read()

    def _read(self) -> str:
        assert self.process.stdout
        return self.process.stdout.readline().decode(errors="replace").strip()

    def let_go(self) -> None:
        for pipe in self.process.stdin, self.process.stdout:
            assert pipe
            pipe.close()

    def stop(self) -> None:
        self.let_go()
        self.process.kill()
        self.process.wait()


class _Pool:
    def __init__(self) -> None:
        self.places = threading.Semaphore(_MOST_WORKERS)
        self.workers: set[_Worker] = set()
        self.idle: list[_Worker] = []

    def ask(self, output: str, reference: str) -> str:
        with self.places:
            worker, reply = self._take(), ""
            try:
                reply = worker.ask(output, reference)
            finally:
                if reply:
                    self.idle.append(worker)
                else:
                    self._drop(worker)
            return reply

    def _take(self) -> _Worker:
        while True:
            try:
                worker = self.idle.pop()
            except IndexError:
                self.workers.add(worker := _Worker())
                return worker
            if worker.process.poll() is None:
                return worker
            self._drop(worker)

    def _drop(self, worker: _Worker) -> None:
        worker.stop()
        self.workers.discard(worker)

    def stop(self) -> None:
        for worker in list(self.workers):
            self._drop(worker)


_pool = _Pool()


def _leave_workers_to_the_parent() -> None:
    global _pool
    for worker in _pool.workers:
        worker.let_go()
        worker.process.poll()  # It is not our child, so this only marks it as done with.
    _pool = _Pool()


atexit.register(lambda: _pool.stop())
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_leave_workers_to_the_parent)


@lru_cache(maxsize=1024)
def equal_by_algebra(output: str, reference: str) -> bool:
    reply = _pool.ask(output, reference)
    if reply not in ("equal", "different"):
        raise TooHardError(reply or f"{TOO_HARD}.")
    return reply == "equal"
