"""Reference-based evaluators for LLM output. Only the names in `__all__` are public."""

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING

from refevals._errors import InputError as InputError
from refevals._errors import ModelError as ModelError
from refevals._errors import RefevalsError as RefevalsError
from refevals._version import __version__ as __version__

if TYPE_CHECKING:
    from refevals.calibration.calibrate import calibrate as calibrate
    from refevals.calibration.calibration import Calibration as Calibration
    from refevals.evaluators.builtin.answers import *  # noqa: F403
    from refevals.evaluators.builtin.lexical import *  # noqa: F403
    from refevals.evaluators.builtin.meaning import *  # noqa: F403
    from refevals.evaluators.builtin.numbers import *  # noqa: F403
    from refevals.evaluators.builtin.queries import *  # noqa: F403
    from refevals.evaluators.builtin.structure import *  # noqa: F403
    from refevals.evaluators.experiment import (
        create_comparative_evaluator as create_comparative_evaluator,
    )
    from refevals.evaluators.experiment import create_summary_evaluator as create_summary_evaluator
    from refevals.evaluators.experiment import log_feedback as log_feedback
    from refevals.evaluators.factory import async_evaluator_factory as async_evaluator_factory
    from refevals.evaluators.factory import evaluator_factory as evaluator_factory
    from refevals.evaluators.row import AsyncEvaluator as AsyncEvaluator
    from refevals.evaluators.row import Evaluator as Evaluator
    from refevals.report.compare import Comparison as Comparison
    from refevals.report.compare import compare as compare
    from refevals.report.ranking import Ranking as Ranking
    from refevals.report.ranking import rank as rank
    from refevals.report.report import Report as Report
    from refevals.scoring.custom import PairMetric as PairMetric
    from refevals.suite.suite import MetricSuite as MetricSuite
else:
    # Each name's module is imported on first use, so that an evaluator does not wait for reports.
    _MODULES = {
        "calibrate": "calibration.calibrate",
        "Calibration": "calibration.calibration",
        "create_comparative_evaluator": "evaluators.experiment",
        "create_summary_evaluator": "evaluators.experiment",
        "log_feedback": "evaluators.experiment",
        "async_evaluator_factory": "evaluators.factory",
        "evaluator_factory": "evaluators.factory",
        "AsyncEvaluator": "evaluators.row",
        "Evaluator": "evaluators.row",
        "Comparison": "report.compare",
        "compare": "report.compare",
        "Ranking": "report.ranking",
        "rank": "report.ranking",
        "Report": "report.report",
        "PairMetric": "scoring.custom",
        "MetricSuite": "suite.suite",
    }

    def __getattr__(name: str) -> object:
        if name == "__all__":
            return __dir__()
        if name in _MODULES:
            module = import_module(f"refevals.{_MODULES[name]}")
            return globals().setdefault(name, getattr(module, name))
        for known, function in () if name.startswith("_") else _built_in():
            if known == name:
                return globals().setdefault(name, function)
        raise AttributeError(f"module 'refevals' has no attribute {name!r}")

    def __dir__() -> list[str]:
        errors = "InputError", "ModelError", "RefevalsError"
        return sorted([*errors, "__version__", *_MODULES, *dict(_built_in())])

    def _built_in() -> Iterator[tuple[str, object]]:
        return import_module("refevals.evaluators.builtin").public_functions()
