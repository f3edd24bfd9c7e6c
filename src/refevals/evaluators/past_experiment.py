"""Fetching a finished experiment from LangSmith: its runs, and its examples as they then were."""

import asyncio
from typing import Any, NamedTuple
from uuid import UUID

from refevals._errors import InputError, require, warn

# What a Run must have, and what judges read. The server sends only the fields that are named.
_RUN_FIELDS = (
    *("id", "name", "run_type", "trace_id", "reference_example_id", "start_time", "end_time"),
    *("inputs", "outputs", "error", "status", "extra", "tags"),
    *("prompt_tokens", "completion_tokens", "total_tokens", "total_cost"),
)
_EXAMPLES_PER_PAGE = 100


class Experiment(NamedTuple):
    name: str | None
    runs: list[Any]
    examples: list[Any]
    """One for each run."""


async def fetch_experiment(name_or_id: str | UUID, client: Any) -> Experiment:
    """The runs come in the order of the dataset, with each example's repeats together."""
    await asyncio.to_thread(client.flush)  # It may have just run the experiment.
    project = await asyncio.to_thread(_find_project, name_or_id, client)
    runs = [run for run in await _runs_of(project, client) if run.reference_example_id]
    require(runs, f"The experiment {project.name!r} has no runs yet. Wait until it has finished.")
    if pending := sum(str(run.status).lower() == "pending" for run in runs):
        warn(f"{pending:,} runs of {project.name!r} have not finished. They count as crashes.")
    examples = await asyncio.to_thread(_examples_of, project, runs, client)
    places = {example_id: place for place, example_id in enumerate(examples)}
    runs.sort(key=lambda run: (places[run.reference_example_id], run.start_time, run.id))
    return Experiment(project.name, runs, [examples[run.reference_example_id] for run in runs])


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
            if getattr(error, "status_code", None) not in (404, 405, 501):  # No such route.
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
        # The client would keep the connection, and fail with it in the next event loop.
        extra_headers={"Connection": "close"},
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

    # The SDK records the version last, so an experiment that was interrupted has none.
    version = project.metadata.get("dataset_version") or project.start_time
    listed = client.list_examples(dataset_id=project.reference_dataset_id, as_of=version)
    examples = {example.id: example for example in listed}
    lost = {
        run.reference_example_id: run for run in runs if run.reference_example_id not in examples
    }
    if lost:
        warn(
            f"The dataset no longer has {len(lost):,} of the examples of {project.name!r}, even in "
            "its history. Their rows have no reference."
        )
    return examples | {key: Example(id=key, inputs=run.inputs) for key, run in lost.items()}
