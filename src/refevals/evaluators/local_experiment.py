"""A real LangSmith experiment that needs no account and sends nothing."""

import io
import warnings
from collections.abc import Callable, Iterable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any
from uuid import uuid4


def run_experiment(
    target: Callable[..., Any],
    rows: Iterable[tuple[dict[str, Any], dict[str, Any]]],
    evaluator: Callable[..., Any],
) -> list[Any]:
    """Each row is an example's inputs and its reference outputs."""
    from langsmith import Client, evaluate, tracing_context
    from langsmith.schemas import Example

    dataset = uuid4()
    examples = [
        Example(id=uuid4(), dataset_id=dataset, inputs=inputs, outputs=reference)
        for inputs, reference in rows
    ]
    # The SDK announces the experiment, draws a bar, and warns of the key that we do not need.
    silence = io.StringIO()
    with warnings.catch_warnings(), redirect_stdout(silence), redirect_stderr(silence):
        warnings.simplefilter("ignore")
        client = Client(auto_batch_tracing=False)
        with tracing_context(enabled=False):
            results = evaluate(
                target, data=examples, evaluators=[evaluator], client=client, upload_results=False
            )
        return list(results)
