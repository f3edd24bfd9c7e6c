"""Running a function in another process, because only a process can be stopped at any moment.

Workers are plain subprocesses. Those of multiprocessing would run a script without a main guard
again, and cannot be started from a pool's worker. None is left as an orphan: a worker ends when
its input closes, and while it is busy a timer ends it.
"""

import atexit
import contextlib
import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from typing import IO, Any, TypeVar

from refevals._errors import RefevalsError

_Result = TypeVar("_Result")

_MOST_WORKERS = min(os.cpu_count() or 1, 4)
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[2:]; from refevals.running.workers import serve; serve()"
)
_HEADER_BYTES = 8
# Exit statuses: that of the timer, and those of a kill or of a system that is short of memory.
_OUT_OF_TIME = 1 if sys.platform == "win32" else -signal.SIGPROF
_KILLED = -1, -2, -9, -15, 15


class StoppedError(Exception):
    """The work itself ended the worker: its time was up, or it crashed twice."""


class Workers:
    """A few processes, started on first need and shared by all threads.

    `purpose` shows in messages and in the list of processes. Each worker runs `prepare` first,
    outside the limits.
    """

    def __init__(self, purpose: str, most_bytes: int, prepare: Callable[[], Any] = bool) -> None:
        self._purpose, self._most_bytes, self._prepare = purpose, most_bytes, prepare
        self._all: set[_Worker] = set()
        self._begin()
        atexit.register(self.stop)
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self._begin)

    def call(self, function: Callable[..., _Result], *arguments: Any, seconds: float) -> _Result:
        """Give the function's result or raise its exception. `seconds` is processor time."""
        request = pickle.dumps((function, arguments, seconds))
        with self._places:
            reply = self._ask(request)
            if isinstance(reply, int) and reply != _OUT_OF_TIME:
                reply = self._ask(request)
        if reply in _KILLED:
            raise RefevalsError(
                f"The process that does the {self._purpose} was ended from outside twice, perhaps "
                "for want of memory. Score the row again."
            )
        if isinstance(reply, int):
            raise StoppedError
        result: _Result
        result, error = pickle.loads(reply)
        if error is not None:
            raise error
        return result

    def stop(self) -> None:
        for worker in list(self._all):
            self._drop(worker)

    def _begin(self) -> None:
        for worker in self._all:  # After a fork, these are the parent's.
            worker.let_go()
            worker.process.poll()  # It is not our child, so this only marks it as done with.
        self._places = threading.Semaphore(_MOST_WORKERS)
        self._all = set()
        self._idle: list[_Worker] = []

    def _ask(self, request: bytes) -> bytearray | int:
        """The reply, or the exit status of a worker that ended without one."""
        worker, reply = self._take(), None
        try:
            if worker.is_ready or self._start(worker):
                reply = worker.ask(request)
            return worker.process.wait() if reply is None else reply
        finally:
            if reply is None:  # After Ctrl-C too, since a late reply would go to the next call.
                self._drop(worker)
            else:
                self._idle.append(worker)

    def _start(self, worker: "_Worker") -> bool:
        greeting = worker.ask(pickle.dumps((self._prepare, self._most_bytes)))
        if greeting or (greeting is None and worker.process.wait() not in _KILLED):
            reason = greeting.decode() if greeting else "it ended"
            raise RefevalsError(
                f"The process that does the {self._purpose} did not start in {sys.executable}: "
                f"{reason}. Check that refevals is installed there with all that it needs."
            )
        worker.is_ready = greeting is not None
        return worker.is_ready

    def _take(self) -> "_Worker":
        while True:
            try:
                worker = self._idle.pop()
            except IndexError:
                self._all.add(worker := _Worker(self._purpose))
                return worker
            if worker.process.poll() is None:
                return worker
            self._drop(worker)

    def _drop(self, worker: "_Worker") -> None:
        worker.let_go()
        worker.process.kill()
        worker.process.wait()
        self._all.discard(worker)


class _Worker:
    def __init__(self, purpose: str) -> None:
        self.is_ready = False
        self.process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, purpose, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,  # A buffer has a lock, which a fork could copy while it is held.
            start_new_session=True,  # Ctrl-C in a notebook or a terminal must not reach it.
            # Each thread of numpy's would set memory aside, which counts against the limit.
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
        assert self.process.stdin
        assert self.process.stdout
        self._requests, self._replies = self.process.stdin, self.process.stdout

    def ask(self, request: bytes) -> bytearray | None:
        with contextlib.suppress(BrokenPipeError):
            _send(self._requests, request)
        return _receive(self._replies)

    def let_go(self) -> None:
        self._requests.close()
        self._replies.close()


def serve() -> None:
    """What a worker does: one call in, and its result or exception out."""
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # A stray print must not pass for a reply.
    try:
        prepare, most_bytes = pickle.loads(_receive(requests) or b"")
        prepare()
    except Exception as error:
        _send(replies, ascii(error).encode())
        return
    _limit_memory(most_bytes)
    _send(replies, b"")
    while (request := _receive(requests)) is not None:
        try:
            function, arguments, seconds = pickle.loads(request)
            with _time_limit(seconds):
                reply = pickle.dumps((function(*arguments), None))
        except Exception as error:
            reply = pickle.dumps((None, error))
        _send(replies, reply)


def _send(pipe: IO[bytes], message: bytes) -> None:
    rest = memoryview(len(message).to_bytes(_HEADER_BYTES, "big") + message)
    while rest:
        rest = rest[pipe.write(rest) :]


def _receive(pipe: IO[bytes]) -> bytearray | None:
    header = _read(pipe, _HEADER_BYTES)
    return None if header is None else _read(pipe, int.from_bytes(header, "big"))


def _read(pipe: IO[bytes], size: int) -> bytearray | None:
    data = bytearray()
    while len(data) < size:
        if not (more := pipe.read(min(size - len(data), 1 << 16))):
            return None
        data += more
    return data


def _limit_memory(most_bytes: int) -> None:
    # Windows has no such limit, and macOS may refuse it. There the time limit has to do.
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A crash must write no file.
        resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))


@contextlib.contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """End the process when the time is up. Both timers work in the middle of one long step."""
    if sys.platform == "win32":
        faulthandler.dump_traceback_later(seconds, exit=True)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
    else:
        # This counts processor time, so a busy machine does not change a score.
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGPROF])
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
