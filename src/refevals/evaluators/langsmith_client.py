"""What every exchange with LangSmith needs: a client, patience with rate limits, and feedback."""

import asyncio
from collections.abc import Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from refevals._errors import require
from refevals.running.guard import Guard
from refevals.running.job import Job
from refevals.running.trouble import Kind, Trouble, diagnose

_T = TypeVar("_T")
Address = dict[str, str]
"""Where a run is: its run_id, trace_id, project_id and start_time."""

PEOPLE = "app"
"""The source of the feedback that people give."""
# The async client would keep the connection, and fail with it in the next event loop.
ONE_REQUEST = {"Connection": "close"}
_RUNS_PER_REQUEST = 50  # Their ids go into the address, whose length is limited.


def client_or_default(client: Any) -> Any:
    from langsmith import Client

    require(
        isinstance(client, Client | None),
        f"client must be a langsmith.Client, also in async code, not {type(client).__name__}.",
    )
    return client or Client(auto_batch_tracing=False)


def wait_for(work: Coroutine[Any, Any, _T]) -> _T:
    """The SDK's newer routes are only async, and a notebook's thread already has a loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()


def lacks_route(error: Exception) -> bool:
    """As an older server does."""
    return getattr(error, "status_code", None) in (404, 405, 501)


def new_guard() -> Guard:
    return Job().guard("LangSmith")


def rate_limit(error: Exception) -> Trouble | None:
    """For a guard: the SDK soon gives up on a rate limit, but has retried all else enough."""
    trouble = diagnose(error)
    return trouble if trouble.kind is Kind.RATE_LIMIT else None


def feedback_on(run_ids: Sequence[Any], client: Any, **filters: Any) -> list[Any]:
    def fetch(start: int) -> list[Any]:
        ids = run_ids[start : start + _RUNS_PER_REQUEST]
        return list(client.list_feedback(run_ids=ids, **filters))

    guard, starts = new_guard(), range(0, len(run_ids), _RUNS_PER_REQUEST)
    return [each for start in starts for each in guard.call(partial(fetch, start), rate_limit)]


def is_from_people(feedback: Any) -> bool:
    return bool(feedback.feedback_source and feedback.feedback_source.type == PEOPLE)
