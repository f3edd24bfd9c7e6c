"""The list of built-in metrics. The exports and the command line are derived from it.

It comes in groups, so that a program imports only those up to the one that has its metric.
"""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

_GROUPS = "lexical", "meaning", "numbers", "structure", "answers", "queries"


def public_functions() -> Iterator[tuple[str, Any]]:
    """Each evaluator and factory with its name. A group is imported when its turn comes."""
    for group in _GROUPS:
        for name, value in vars(import_module(f"{__name__}.{group}")).items():
            if getattr(value, "__module__", "") == "refevals":
                yield name, value
