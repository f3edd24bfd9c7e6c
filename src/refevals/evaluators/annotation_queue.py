"""Putting runs into an annotation queue, each only once."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from refevals.evaluators.langsmith_client import (
    ONE_REQUEST,
    Address,
    lacks_route,
    new_guard,
    rate_limit,
    wait_for,
)

_KEY = "correct"
_YES_OR_NO = {
    "type": "categorical",
    "categories": [{"value": 1, "label": "yes"}, {"value": 0, "label": "no"}],
}
_ITEM_FIELDS = "run_id", "project_id", "start_time"
_ITEMS_PER_REQUEST = 100


def add_to_queue(name: str, addresses: list[Address], client: Any) -> None:
    """After a rate limit each step starts again, by looking at what is already there."""
    guard = new_guard()
    queue = guard.call(partial(_find_or_make, name, client), rate_limit)
    guard.call(partial(_add_missing, queue, addresses, client), rate_limit)


def _find_or_make(name: str, client: Any) -> str:
    for queue in client.list_annotation_queues(name=name):
        if queue.name == name:
            return str(queue.id)
    # This gives reviewers two buttons. It takes a permission that the queue does not.
    with suppress(Exception):
        if not any(client.list_feedback_configs(feedback_key=[_KEY])):
            client.create_feedback_config(_KEY, feedback_config=_YES_OR_NO)
    question = {"feedback_key": _KEY, "description": "Is the output right?"}
    return str(client.create_annotation_queue(name=name, rubric_items=[question]).id)


def _add_missing(queue: str, addresses: list[Address], client: Any) -> None:
    """The second way is being withdrawn, but it is all that older SDKs and servers have."""
    if items := getattr(getattr(client, "annotation_queues", None), "items", None):
        try:
            wait_for(_add_items(items, queue, addresses))
            return
        except Exception as error:
            if not lacks_route(error):
                raise
    queued = {str(run.id) for run in client.list_runs_from_annotation_queue(queue)}
    for batch in _batches(addresses, queued):
        client.add_runs_to_annotation_queue(queue, run_ids=[each["run_id"] for each in batch])


async def _add_items(items: Any, queue: str, addresses: list[Address]) -> None:
    queued = set()
    for status in "open", "archived":  # Those that people have finished must not come back.
        pages = items.list(
            queue, status=status, page_size=_ITEMS_PER_REQUEST, extra_headers=ONE_REQUEST
        )
        queued |= {item.run_id async for item in pages}
    for batch in _batches(addresses, queued):
        runs = [{"item_type": "RUN"} | {key: each[key] for key in _ITEM_FIELDS} for each in batch]
        await items.create(queue, items=runs, extra_headers=ONE_REQUEST)


def _batches(addresses: list[Address], queued: set[str]) -> Iterator[list[Address]]:
    missing = [each for each in addresses if each["run_id"] not in queued]
    for start in range(0, len(missing), _ITEMS_PER_REQUEST):
        yield missing[start : start + _ITEMS_PER_REQUEST]
