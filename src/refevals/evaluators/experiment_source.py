"""The table and the name of an experiment, from its name, its id or its results."""

import asyncio
from collections.abc import AsyncIterable, Iterable, Mapping
from contextlib import suppress
from typing import Any, Literal
from uuid import UUID

from refevals._errors import RefevalsError, describe, require, warn
from refevals.data.lists import as_attribute
from refevals.data.table import Table
from refevals.evaluators.annotations import fetch_annotations
from refevals.evaluators.experiment_table import table_of_runs
from refevals.evaluators.langsmith_client import Address, client_or_default, wait_for
from refevals.evaluators.past_experiment import (
    Experiment,
    fetch_experiment,
    in_utc,
    with_latest_examples,
)

References = Literal["original", "latest"]

_WHAT_TO_PASS = "Pass an experiment's name or id, or what langsmith.evaluate returned."


def read_experiment(
    source: Any, client: Any, references: References = "original"
) -> tuple[Table, str | None]:
    if isinstance(source, str | UUID):
        return wait_for(aread_experiment(source, client, references))
    _check(references)
    require(
        not isinstance(source, AsyncIterable),
        "For the results of aevaluate, use `await Report.afrom_experiment(results, suite)`.",
    )
    return _as_table(_of_results(source, source), client, references)


async def aread_experiment(
    source: Any, client: Any, references: References = "original"
) -> tuple[Table, str | None]:
    _check(references)
    if isinstance(source, str | UUID):
        client = await asyncio.to_thread(client_or_default, client)
        experiment = await fetch_experiment(source, client)
    elif isinstance(source, AsyncIterable):
        experiment = _of_results(source, [row async for row in source])
    else:  # Results that are still running block whoever reads them.
        experiment = await asyncio.to_thread(_of_results, source, source)
    return await asyncio.to_thread(_as_table, experiment, client, references)


def _check(references: Any) -> None:
    require(
        references in ("original", "latest"),
        f'references must be "original" or "latest", not {references!r:.40}.',
    )


def _of_results(results: Any, rows: Any) -> Experiment:
    require(isinstance(rows, Iterable), _WHAT_TO_PASS)
    rows = list(rows)
    require(
        all(isinstance(r, Mapping) and {"run", "example"} <= set(r) for r in rows), _WHAT_TO_PASS
    )
    runs = [row["run"] for row in rows]
    if unlinked := sum(bool(run.error and not run.reference_example_id) for run in runs):
        warn(
            f'Runs that failed under error_handling="ignore": {unlinked:,}. They count as crashes '
            "here. LangSmith leaves them out of the experiment, so a report by its name lacks them."
        )
    name, project = getattr(results, "experiment_name", None), None
    with suppress(AttributeError, ValueError):  # One that was not uploaded has no id.
        project = results.experiment_id
    return Experiment(name, project, runs, [row["example"] for row in rows])


def _as_table(
    experiment: Experiment, client: Any, references: References
) -> tuple[Table, str | None]:
    """Without a client no feedback is fetched: the experiment may never have been uploaded."""
    if references == "latest":
        experiment = with_latest_examples(experiment, client_or_default(client))
    table = table_of_runs(experiment.runs, experiment.examples)
    table.run_addresses = [_address(run, experiment.id) for run in experiment.runs]
    if client:
        _add_annotations(table, experiment.runs, client_or_default(client))
    return table, experiment.name


def _address(run: Any, project: UUID | None) -> Address | None:
    """All that LangSmith needs to find the run again. A plain list of results names no project."""
    if not (project := project or getattr(run, "session_id", None)):
        return None
    return {
        "run_id": str(run.id),
        "trace_id": str(run.trace_id or run.id),
        "project_id": str(project),
        "start_time": in_utc(run.start_time).isoformat(),
    }


def _add_annotations(table: Table, runs: list[Any], client: Any) -> None:
    from langsmith.utils import LangSmithError

    try:
        feedback = fetch_annotations(runs, client)
    except (LangSmithError, RefevalsError) as error:  # A key may read runs and not feedback.
        warn(f"People's feedback could not be read, so the report has none. {describe(error):.300}")
        return
    for key, values in feedback.items():
        name = f"feedback.{key}" if key in table.attributes else key
        if name != key:
            warn(f"The examples' metadata has {key!r}, so people's feedback on it is {name!r}.")
        table.attributes[name] = list(map(as_attribute, values))
