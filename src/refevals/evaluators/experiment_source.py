"""The table and the name of an experiment, from its name, its id or its results."""

import asyncio
from collections.abc import AsyncIterable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from uuid import UUID

from refevals._errors import require, warn
from refevals.data.lists import as_attribute
from refevals.data.table import Table
from refevals.evaluators.annotations import fetch_annotations
from refevals.evaluators.experiment_table import table_of_runs
from refevals.evaluators.past_experiment import Experiment, fetch_experiment

_WHAT_TO_PASS = "Pass an experiment's name or id, or what langsmith.evaluate returned."


def read_experiment(source: Any, client: Any) -> tuple[Table, str | None]:
    if isinstance(source, str | UUID):
        # The SDK reads runs only asynchronously, and a notebook's thread already has a loop.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, aread_experiment(source, client)).result()
    require(
        not isinstance(source, AsyncIterable),
        "For the results of aevaluate, use `await Report.afrom_experiment(results, suite)`.",
    )
    return _with_annotations(_of_results(source, source), client)


async def aread_experiment(source: Any, client: Any) -> tuple[Table, str | None]:
    if isinstance(source, str | UUID):
        client = await asyncio.to_thread(_client_or_default, client)
        experiment = await fetch_experiment(source, client)
    elif isinstance(source, AsyncIterable):
        experiment = _of_results(source, [row async for row in source])
    else:  # Results that are still running block whoever reads them.
        experiment = await asyncio.to_thread(_of_results, source, source)
    return await asyncio.to_thread(_with_annotations, experiment, client)


def _client_or_default(client: Any) -> Any:
    from langsmith import Client

    require(
        isinstance(client, Client | None),
        f"client must be a langsmith.Client, also in async code, not {type(client).__name__}.",
    )
    return client or Client(auto_batch_tracing=False)


def _of_results(results: Any, rows: Any) -> Experiment:
    require(isinstance(rows, Iterable), _WHAT_TO_PASS)
    rows = list(rows)
    require(
        all(isinstance(r, Mapping) and {"run", "example"} <= set(r) for r in rows), _WHAT_TO_PASS
    )
    name = getattr(results, "experiment_name", None)
    return Experiment(name, [row["run"] for row in rows], [row["example"] for row in rows])


def _with_annotations(experiment: Experiment, client: Any) -> tuple[Table, str | None]:
    """Without a client nothing is fetched, since the experiment may never have been uploaded."""
    table = table_of_runs(experiment.runs, experiment.examples)
    feedback = fetch_annotations(experiment.runs, _client_or_default(client)) if client else {}
    for key, values in feedback.items():
        name = f"feedback.{key}" if key in table.attributes else key
        if name != key:
            warn(f"The examples' metadata has {key!r}, so people's feedback on it is {name!r}.")
        table.attributes[name] = list(map(as_attribute, values))
    return table, experiment.name
