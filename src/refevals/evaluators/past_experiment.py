"""Fetching a finished experiment from LangSmith: its runs, and its examples as they then were."""

import asyncio
from contextlib import suppress
from datetime import datetime, timezone
from typing import Any, NamedTuple
from uuid import UUID

from refevals._errors import InputError, require, warn
from refevals.evaluators.langsmith_client import ONE_REQUEST, lacks_route

# What a Run must have, and what judges read. The server sends only the fields that are named.
_RUN_FIELDS = (
    *("id", "name", "run_type", "trace_id", "reference_example_id", "start_time", "end_time"),
    *("inputs", "outputs", "error", "status", "extra", "tags"),
    *("prompt_tokens", "completion_tokens", "total_tokens", "total_cost"),
)
_EXAMPLES_PER_PAGE = 100


class Experiment(NamedTuple):
    name: str | None
    id: UUID | None
    runs: list[Any]
    examples: list[Any]
    """One for each run."""


async def fetch_experiment(name_or_id: str | UUID, client: Any) -> Experiment:
    """The runs come in the order of the dataset, with each example's repeats together."""
    await asyncio.to_thread(client.flush)  # It may have just run the experiment.
    project = await asyncio.to_thread(_find_project, name_or_id, client)
    fetched = await _runs_of(project, client)
    runs = [run for run in fetched if run.reference_example_id]
    require(runs, f"The experiment {project.name!r} has no runs yet. Wait until it has finished.")
    if len(runs) < len(fetched):
        warn(
            f"{len(fetched) - len(runs):,} runs of {project.name!r} belong to no example, as when "
            'they fail under error_handling="ignore". They are left out. To count them as '
            "crashes, pass the object that langsmith.evaluate returned."
        )
    if pending := sum(str(run.status).lower() == "pending" for run in runs):
        warn(f"{pending:,} runs of {project.name!r} have not finished. They count as crashes.")
    examples = await asyncio.to_thread(_examples_of, project, runs, client)
    places = {example_id: place for place, example_id in enumerate(examples)}
    runs.sort(key=lambda run: (places[run.reference_example_id], run.start_time, run.id))
    of_runs = [examples[run.reference_example_id] for run in runs]
    return Experiment(project.name, project.id, runs, of_runs)


def with_latest_examples(experiment: Experiment, client: Any) -> Experiment:
    """An example that has been deleted loses its reference."""
    from langsmith.utils import LangSmithNotFoundError

    latest: dict[UUID, Any] = {}
    for dataset in {each.dataset_id for each in experiment.examples}:
        with suppress(LangSmithNotFoundError):
            latest |= {each.id: each for each in client.list_examples(dataset_id=dataset)}
    then = {each.id: each for each in experiment.examples}
    kept = then.keys() & latest.keys()
    require(
        kept,
        "The dataset in LangSmith has none of this experiment's examples. Leave out references= "
        "to score against the examples as they were.",
    )
    if deleted := len(then) - len(kept):
        warn(f"Examples that the dataset no longer has: {deleted:,}. Their rows have no reference.")
    if reworded := sum(then[key].inputs != latest[key].inputs for key in kept):
        warn(f"Examples whose inputs have changed: {reworded:,}. The outputs answer the old ones.")
    examples = [
        latest.get(each.id) or each.model_copy(update={"outputs": None})
        for each in experiment.examples
    ]
    return experiment._replace(examples=examples)


def _find_project(name_or_id: str | UUID, client: Any) -> Any:
    """LangSmith stores an experiment as a project that refers to a dataset."""
    from langsmith.utils import LangSmithNotFoundError

    lookups = ["project_id", "project_name"] if _is_uuid(name_or_id) else ["project_name"]
    for lookup in lookups:
        try:
            project = client.read_project(**{lookup: str(name_or_id)})
        except LangSmithNotFoundError:
            continue
        require(
            project.reference_dataset_id,
            f"{project.name!r} is a tracing project, which has no reference outputs. "
            "Pass the name of an experiment on a dataset.",
        )
        return project
    raise InputError(
        f"LangSmith has no experiment {str(name_or_id)!r} in this workspace. Pass its id or its "
        "whole name, with the suffix that LangSmith adds to experiment_prefix."
    )


def _is_uuid(value: str | UUID) -> bool:
    try:
        UUID(str(value))
    except ValueError:
        return False
    return True


async def _runs_of(project: Any, client: Any) -> list[Any]:
    """`list_runs` is being withdrawn, but it is all that older SDKs and servers have."""
    if hasattr(type(client), "datasets"):
        try:
            return await _query_runs(project, client)
        except Exception as error:
            if not lacks_route(error):
                raise
    return await asyncio.to_thread(
        lambda: list(client.list_runs(project_id=project.id, is_root=True))
    )


async def _query_runs(project: Any, client: Any) -> list[Any]:
    from langsmith.schemas import Run

    datasets = await asyncio.to_thread(lambda: client.datasets)  # It asks for the server's version.
    pages = datasets.experiment_runs.query(
        str(project.reference_dataset_id),
        experiment_ids=[str(project.id)],
        selects=[field.upper() for field in _RUN_FIELDS],
        page_size=_EXAMPLES_PER_PAGE,
        extra_headers=ONE_REQUEST,
    )
    runs = []
    async for example in pages:
        for run in example.runs or ():
            fields = {name: getattr(run, name) for name in _RUN_FIELDS}
            # Evaluators expect the SDK's usual Run, which has these two in lower case.
            fields |= {name: (fields[name] or "").lower() for name in ("run_type", "status")}
            fields |= {"reference_example_id": example.id, "session_id": project.id}
            runs.append(Run(**{name: value for name, value in fields.items() if value is not None}))
    return runs


def _examples_of(project: Any, runs: list[Any], client: Any) -> dict[UUID, Any]:
    from langsmith.schemas import Example

    version = project.metadata.get("dataset_version") or _version_of(runs) or project.start_time
    dataset = project.reference_dataset_id
    examples = {each.id: each for each in client.list_examples(dataset_id=dataset, as_of=version)}
    lost = {
        run.reference_example_id: run for run in runs if run.reference_example_id not in examples
    }
    if lost:
        warn(
            f"The dataset no longer has {len(lost):,} of the examples of {project.name!r}, even in "
            "its history. Their rows have no reference."
        )
    return examples | {
        key: Example(id=key, dataset_id=dataset, inputs=run.inputs) for key, run in lost.items()
    }


def _version_of(runs: list[Any]) -> datetime | None:
    """For an interrupted experiment. The SDK records the dataset's version only at the end."""
    versions = filter(None, (run.metadata.get("example_version") for run in runs))
    return max((in_utc(datetime.fromisoformat(each)) for each in versions), default=None)


def in_utc(time: datetime) -> datetime:
    """LangSmith's times are in UTC, whether or not they say so."""
    return time.astimezone(timezone.utc) if time.tzinfo else time.replace(tzinfo=timezone.utc)
