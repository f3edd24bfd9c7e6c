"""Between LangSmith's runs and examples and our rows."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timezone
from typing import Any
from uuid import NAMESPACE_OID, uuid4, uuid5

from refevals._errors import require
from refevals.data.case import Case, lacks_reference
from refevals.data.lists import as_attribute, table_of
from refevals.data.serialise import simplify
from refevals.data.table import Table


def table_of_runs(runs: Sequence[Any], examples: Sequence[Any]) -> Table:
    """The table of an experiment. `examples` has each run's example."""
    require(runs, "The experiment has no rows to score.")
    attributes = list(map(attributes_of, examples))
    names = dict.fromkeys(name for row in attributes for name in row)
    return Table(
        [None if run.error else run.outputs for run in runs],
        [example.outputs for example in examples],
        [example.inputs for example in examples],
        ids=[str(example.id) for example in examples],
        attributes={name: [row.get(name) for row in attributes] for name in names},
        runs=list(runs),
        examples=list(examples),
    )


def table_of_summary(outputs: Any, references: Any, inputs: Any, runs: Any, examples: Any) -> Table:
    """What a summary evaluator is given. A direct call need not pass runs and examples."""
    return (
        table_of_runs(runs, examples)
        if runs and examples
        else table_of(outputs, references, inputs)
    )


def case_of(outputs: Any, reference_outputs: Any, inputs: Any, run: Any, example: Any) -> Case:
    """What a row evaluator is given."""
    if example is None:
        return Case(outputs, reference_outputs, inputs, run=run)
    identity = str(example.id), attributes_of(example)
    return Case(outputs, reference_outputs, inputs, *identity, run, example)


def attributes_of(example: Any) -> dict[str, Any]:
    """An example's metadata. LangSmith keeps its splits there too, as "dataset_split"."""
    return {str(name): as_attribute(value) for name, value in (example.metadata or {}).items()}


def with_run_and_example(case: Case) -> Case:
    """For an evaluator of (run, example), when the row does not come from an experiment."""
    if case.run and case.example:
        return case
    from langsmith.schemas import Example, Run

    inputs = _as_dict(case.inputs, "input") or {}
    has_reference = not lacks_reference(case.reference_outputs)
    example = Example(
        id=uuid5(NAMESPACE_OID, case.example_id) if case.example_id else uuid4(),
        inputs=inputs,
        outputs=_as_dict(case.reference_outputs, "output") if has_reference else None,
        metadata=dict(case.attributes),
    )
    run = case.run or Run(
        id=(run_id := uuid4()),
        trace_id=run_id,
        name="Target",
        run_type="chain",
        start_time=datetime.now(timezone.utc),
        inputs=inputs,
        outputs=_as_dict(case.outputs, "output"),
        reference_example_id=example.id,
    )
    return case._replace(run=run, example=example)


def _as_dict(value: Any, key: str) -> dict[str, Any] | None:
    """As LangSmith does, put a bare value under a key."""
    plain = simplify(value)
    return None if value is None else dict(plain) if isinstance(plain, Mapping) else {key: value}
