"""Calling a user's function, and going on without it if it hangs."""

import asyncio
import signal
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from typing import Any, TypeVar

from refevals._errors import ModelError
from refevals.running.trouble import Kind, ServiceError, Trouble

_T = TypeVar("_T")


class _Alarm(BaseException):
    """Not an Exception, which a client would catch and answer with another attempt."""


def call_within(seconds: float | None, function: Callable[[], _T], name: str) -> _T:
    if seconds is None:
        return function()
    # Some functions work only in the main thread, so they stay there if an alarm can be set.
    if _has_a_free_alarm():
        try:
            return _until_alarm(seconds, function)
        except _Alarm:
            raise _hung(name, seconds) from None
    future = in_a_thread(function)
    if not wait([future], seconds).done:
        raise _hung(name, seconds)
    return future.result()


async def await_within(seconds: float | None, reply: Awaitable[_T], name: str) -> _T:
    task = asyncio.ensure_future(reply)
    try:
        if not (await asyncio.wait([task], timeout=seconds))[0]:
            raise _hung(name, seconds or 0)
        return task.result()
    finally:
        task.cancel()


def in_a_thread(function: Callable[[], _T]) -> Future[_T]:
    """In a daemon thread: a pool's thread that hangs would keep Python from exiting."""
    future: Future[_T] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            # An asyncio future cannot hold a StopIteration.
            is_stop = isinstance(error, StopIteration)
            future.set_exception(RuntimeError("StopIteration") if is_stop else error)

    threading.Thread(target=copy_context().run, args=[work], daemon=True).start()
    return future


def _has_a_free_alarm() -> bool:
    is_main = threading.current_thread() is threading.main_thread()
    return is_main and hasattr(signal, "setitimer") and not signal.getitimer(signal.ITIMER_REAL)[0]


def _until_alarm(seconds: float, function: Callable[[], _T]) -> _T:
    before = signal.signal(signal.SIGALRM, _ring)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        return function()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before or signal.SIG_DFL)


def _ring(*_: Any) -> None:
    raise _Alarm


def _hung(name: str, seconds: float) -> ModelError:
    return ServiceError(
        f"{name!r} timed out after {seconds:g} s. If it needs longer, give the suite a higher "
        "judge_timeout.",
        Trouble(Kind.HUNG),
    )
