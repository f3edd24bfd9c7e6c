"""Writing a report's scores to its experiment as feedback, in a way that can be repeated."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple
from uuid import UUID, uuid5

from refevals._errors import InputError, RefevalsError, describe, require, warn
from refevals.data.table import Table
from refevals.evaluators.annotation_queue import add_to_queue
from refevals.evaluators.langsmith_client import (
    Address,
    client_or_default,
    feedback_on,
    is_from_people,
    new_guard,
    rate_limit,
)
from refevals.running.job import Job
from refevals.scoring.column import Columns

_THREADS = 8
_DECIMALS = 4  # All that LangSmith stores.
_TRIES_AT_A_NEW_RUN = 4


class _Feedback(NamedTuple):
    address: Address
    key: str
    score: float | None
    comment: str | None
    signature: str

    @property
    def id(self) -> UUID:
        """Ours are known by this id. It must not change, or the next upload would double them."""
        return uuid5(UUID(self.address["run_id"]), f"refevals/{self.key}")


def upload(table: Table, columns: Columns, client: Any, queue: str | None) -> None:
    addresses = list(filter(None, table.run_addresses or ()))
    require(
        len(addresses) == len(table),
        "This report does not know its rows' runs. Make it with Report.from_experiment, from an "
        "uploaded experiment's name, its id or the object that langsmith.evaluate returned.",
    )
    require(
        queue is None or (isinstance(queue, str) and queue.strip()),
        f"queue must be the name of an annotation queue, not {queue!r:.40}.",
    )
    client = client_or_default(client)
    try:
        client.flush()  # It may have just run the experiment.
        for project in {address["project_id"] for address in addresses}:
            _require_project(project, client)
        _write_all(list(_feedback_of(addresses, columns)), client)
        if queue:
            add_to_queue(queue, addresses, client)
    except InputError:
        raise
    except Exception as error:  # The SDK's two halves have no type of error in common.
        raise RefevalsError(
            "The upload to LangSmith stopped. Call to_langsmith again, which sends only what is "
            f"missing. {describe(error):.500}"
        ) from None


def _require_project(project: str, client: Any) -> None:
    from langsmith.utils import LangSmithNotFoundError

    try:
        new_guard().call(partial(client.read_project, project_id=project), rate_limit)
    except LangSmithNotFoundError:
        raise InputError(
            f"LangSmith has no experiment {project} in this workspace. It was not uploaded, or has "
            "been deleted, or the client is for another workspace."
        ) from None


def _feedback_of(addresses: list[Address], columns: Columns) -> Iterator[_Feedback]:
    """A row with an error gets no error flag, which no later upload could take off."""
    for name, column in columns.items():
        signature = column.spec.signature
        for row, (address, score) in enumerate(zip(addresses, column.scores.tolist(), strict=True)):
            sent = bool(score) if column.spec.best is True else round(score, _DECIMALS)
            feedback = _Feedback(address, name, sent, column.comments.get(row), signature)
            error = column.errors.get(row)
            yield feedback if error is None else feedback._replace(score=None, comment=error)


def _write_all(wanted: list[_Feedback], client: Any) -> None:
    run_ids = list(dict.fromkeys(each.address["run_id"] for each in wanted))
    listed = feedback_on(run_ids, client, feedback_key=sorted({each.key for each in wanted}))
    stored = {each.id: each for each in listed}
    # LangSmith averages a run's feedback under one key, so ours must not join another program's.
    taken = {
        (str(each.run_id), each.key): each
        for each in listed
        if not (is_from_people(each) or each.comparative_experiment_id or each.score is None)
    }
    to_write, clashes = [], Counter[str]()
    for each in wanted:
        theirs = None if each.id in stored else taken.get((each.address["run_id"], each.key))
        if theirs is None:
            to_write.append(each)
        elif theirs.score != each.score:
            clashes[each.key] += 1
    for key, count in clashes.items():
        warn(
            f"Runs that already have another score under {key!r}: {count:,}. They keep it. To send "
            "yours too, register the metric under another name."
        )

    unsampled, job = copy(client), Job()
    unsampled.tracing_sample_rate = None  # A sampling client drops feedback in silence.

    def write(each: _Feedback) -> None:
        send = partial(_write, each, stored.get(each.id), unsampled)
        job.guard("LangSmith").call(send, rate_limit)

    with ThreadPoolExecutor(_THREADS) as threads:
        try:
            list(threads.map(write, to_write))
        finally:
            job.cancelled.set()
    client.flush()


def _write(feedback: _Feedback, stored: Any, client: Any) -> None:
    from langsmith.utils import LangSmithConflictError

    comment = feedback.comment
    if stored is None:
        try:
            _create(feedback, client)
            return
        except LangSmithConflictError:  # It had arrived, but was not yet listed.
            pass
    else:
        source_info = getattr(stored.feedback_source, "metadata", None) or {}
        # An update cannot change source_info.
        if source_info.get("signature", feedback.signature) != feedback.signature:
            comment = f"{comment or ''} Scored again as {feedback.signature}".strip()
        if (stored.score, stored.comment or None) == (feedback.score, comment):
            return
    client.update_feedback(feedback.id, score=feedback.score, comment=comment or "")


def _create(feedback: _Feedback, client: Any) -> None:
    from langsmith.utils import LangSmithNotFoundError

    create = partial(
        client.create_feedback,
        feedback.address["run_id"],
        feedback.key,
        score=feedback.score,
        comment=feedback.comment,
        feedback_id=feedback.id,
        trace_id=feedback.address["trace_id"],
        session_id=feedback.address["project_id"],
        start_time=datetime.fromisoformat(feedback.address["start_time"]),
        feedback_source_type="model",
        source_info={"signature": feedback.signature},
        # Longer retention is billed. This also keeps it out of batches, whose failures are silent.
        extend_trace_retention=False,
    )
    try:
        create(stop_after_attempt=1)  # The SDK's own waits grow to hours.
    except LangSmithNotFoundError:  # The server may still be storing the run.
        create(stop_after_attempt=_TRIES_AT_A_NEW_RUN)
