"""Calling a service that may be in trouble: when to wait for it, and when to give up on it."""

import math
import threading
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import TypeVar

from refevals._errors import describe, warn
from refevals.running.trouble import ErrorKind, Kind, ServiceError, Trouble, diagnose

_T = TypeVar("_T")
_Diagnose = Callable[[Exception], Trouble | None]
"""Gives None for an error that is the caller's own, and so says nothing of the service."""

_FAILURES_TO_GIVE_UP = {Kind.FORBIDDEN: 5, Kind.DOWN: 3, Kind.HUNG: 3}
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 10
_LONGEST_OUTAGE = 30
_QUIET_SECONDS = 60
_SECONDS_GIVEN_UP = 60


class Guard:
    """One service's health in one run, shared by the run's threads and tasks."""

    def __init__(
        self, name: str, max_wait: float, tolerance: float, cancelled: threading.Event
    ) -> None:
        """`tolerance` is how many unexplained failures in a row it takes to give up."""
        self._name, self._max_wait, self._tolerance = name, max_wait, tolerance
        self._cancelled = cancelled
        self._lock = threading.RLock()
        self._successes = 0
        self._failures: dict[Kind, int] = {}
        self._waiting_since = math.inf
        self._resume_at = self._warned_at = self._given_up_at = -math.inf
        self._reason, self._untried = "", ErrorKind.GIVEN_UP

    def call(self, function: Callable[[], _T], trouble_in: _Diagnose = diagnose) -> _T:
        while True:
            while pause := self._pause():
                self._cancelled.wait(pause)
            successes = self._successes
            try:
                return self._succeeded(function())
            except Exception as error:
                if not self._should_retry(error, trouble_in(error), successes):
                    raise

    async def acall(
        self, function: Callable[[], Awaitable[_T]], trouble_in: _Diagnose = diagnose
    ) -> _T:
        import asyncio

        while True:
            while pause := self._pause():
                await asyncio.sleep(pause)
            successes = self._successes
            try:
                return self._succeeded(await function())
            except Exception as error:
                if not self._should_retry(error, trouble_in(error), successes):
                    raise

    def check(self) -> None:
        """Raise if no call should be made."""
        if self._cancelled.is_set():
            raise ServiceError("Not scored, because the run was stopped.", Trouble(Kind.REFUSED))
        if self._has_given_up:
            raise ServiceError(self._reason, Trouble(Kind.REFUSED, untried=self._untried))

    def give_up(self, error: Exception, why: str = "", *, may_be_the_rows: bool = False) -> None:
        """`may_be_the_rows` if they may have been at fault, and not the service."""
        with self._lock:
            if not self._has_given_up:
                why = ", which keeps failing" if may_be_the_rows else why
                self._reason = (
                    f"Not scored, because refevals gave up on {self._name}{why}. "
                    f"The last error: {describe(error):.700}"
                )
                self._untried = ErrorKind.SKIPPED if may_be_the_rows else ErrorKind.GIVEN_UP
                self._given_up_at = monotonic()

    @property
    def _has_given_up(self) -> bool:
        """Not for ever: an experiment goes on for hours, in which its service may come back."""
        return monotonic() < self._given_up_at + _SECONDS_GIVEN_UP

    def _pause(self) -> float:
        self.check()
        return max(self._resume_at - monotonic(), 0)

    def _succeeded(self, reply: _T) -> _T:
        with self._lock:
            self._successes += 1
            self._failures, self._waiting_since = {}, math.inf
        return reply

    def _should_retry(
        self, error: Exception, trouble: Trouble | None, successes_before: int
    ) -> bool:
        if trouble is None:
            return False
        with self._lock:
            if trouble.kind is Kind.RATE_LIMIT:
                if self._wait("is rate-limited", self._max_wait, trouble.retry_after):
                    return True
                why = f", whose rate limit outlasts max_wait ({self._max_wait:g} s)"
                self.give_up(error, why)
            may_be_restarting = trouble.kind is Kind.DOWN and self._successes
            longest_outage = min(self._max_wait, _LONGEST_OUTAGE)
            if may_be_restarting and self._wait("has stopped answering", longest_outage, 0):
                return True
            if self._successes == successes_before:  # Or else it works for other rows.
                self._count(error, trouble)
        return False

    def _wait(self, problem: str, most: float, retry_after: float) -> bool:
        """Pause every caller, unless that would take too long."""
        now = monotonic()
        self._waiting_since = min(self._waiting_since, now)
        waited = now - self._waiting_since
        if waited + retry_after >= most:
            return False
        # Pausing for as long as we have waited so far doubles the wait each time.
        pause = min(max(waited, _FIRST_PAUSE), _LONGEST_PAUSE, most - waited)
        self._resume_at = max(self._resume_at, now + max(pause, retry_after))
        if now > self._warned_at + _QUIET_SECONDS:
            self._warned_at = now
            warn(f"Waiting for {self._name}, which {problem}, for up to {most - waited:.0f} s.")
        return True

    def _count(self, error: Exception, trouble: Trouble) -> None:
        count = self._failures[trouble.kind] = self._failures.get(trouble.kind, 0) + 1
        if trouble.kind is Kind.REFUSED:
            self.give_up(error)
        elif trouble.kind in _FAILURES_TO_GIVE_UP:
            if count >= _FAILURES_TO_GIVE_UP[trouble.kind]:
                self.give_up(error, may_be_the_rows=self._successes > 0)
        # A function that has worked, and fails without a server's error, fails on its rows.
        elif count >= self._tolerance and (trouble.status or not self._successes):
            self.give_up(error, may_be_the_rows=True)
