"""Reference-based evaluators for LLM output. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

from refevals._errors import InputError, ModelError, RefevalsError
from refevals._version import __version__

if TYPE_CHECKING:
    from refevals.calibration.calibrate import calibrate
    from refevals.calibration.calibration import Calibration
    from refevals.evaluators.builtin import (
        bertscore,
        bertscore_async,
        bleu,
        bleu_async,
        character_error_rate,
        character_error_rate_async,
        chrf,
        chrf_async,
        contains_match,
        contains_match_async,
        create_async_bertscore_evaluator,
        create_async_bleu_evaluator,
        create_async_character_error_rate_evaluator,
        create_async_chrf_evaluator,
        create_async_contains_match_evaluator,
        create_async_embedding_similarity_evaluator,
        create_async_entailment_evaluator,
        create_async_exact_match_evaluator,
        create_async_length_ratio_evaluator,
        create_async_levenshtein_distance_evaluator,
        create_async_numeric_match_evaluator,
        create_async_rouge_evaluator,
        create_async_token_f1_evaluator,
        create_async_word_error_rate_evaluator,
        create_bertscore_evaluator,
        create_bleu_evaluator,
        create_character_error_rate_evaluator,
        create_chrf_evaluator,
        create_contains_match_evaluator,
        create_embedding_similarity_evaluator,
        create_entailment_evaluator,
        create_exact_match_evaluator,
        create_length_ratio_evaluator,
        create_levenshtein_distance_evaluator,
        create_numeric_match_evaluator,
        create_rouge_evaluator,
        create_token_f1_evaluator,
        create_word_error_rate_evaluator,
        embedding_similarity,
        embedding_similarity_async,
        entailment,
        entailment_async,
        exact_match,
        exact_match_async,
        length_ratio,
        length_ratio_async,
        levenshtein_distance,
        levenshtein_distance_async,
        numeric_match,
        numeric_match_async,
        rouge_1,
        rouge_1_async,
        rouge_2,
        rouge_2_async,
        rouge_l,
        rouge_l_async,
        rouge_lsum,
        rouge_lsum_async,
        token_f1,
        token_f1_async,
        word_error_rate,
        word_error_rate_async,
    )
    from refevals.evaluators.experiment import (
        create_comparative_evaluator,
        create_summary_evaluator,
        log_feedback,
    )
    from refevals.evaluators.factory import async_evaluator_factory, evaluator_factory
    from refevals.evaluators.row import AsyncEvaluator, Evaluator
    from refevals.report.compare import Comparison, compare
    from refevals.report.report import Report
    from refevals.scoring.metric import PairMetric
    from refevals.suite.suite import MetricSuite
else:
    # A name's module loads on first use, lowest layer first: evaluators need no reports.
    _MODULES = (
        *("scoring.metric", "evaluators.row", "evaluators.factory", "evaluators.builtin"),
        *("evaluators.experiment", "report.report", "suite.suite"),
        *("report.compare", "calibration.calibration", "calibration.calibrate"),
    )

    def __getattr__(name: str) -> object:
        for path in _MODULES if name in __all__ else ():
            if hasattr(module := import_module(f"refevals.{path}"), name):
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module 'refevals' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "AsyncEvaluator",
    "Calibration",
    "Comparison",
    "Evaluator",
    "InputError",
    "MetricSuite",
    "ModelError",
    "PairMetric",
    "RefevalsError",
    "Report",
    "__version__",
    "async_evaluator_factory",
    "bertscore",
    "bertscore_async",
    "bleu",
    "bleu_async",
    "calibrate",
    "character_error_rate",
    "character_error_rate_async",
    "chrf",
    "chrf_async",
    "compare",
    "contains_match",
    "contains_match_async",
    "create_async_bertscore_evaluator",
    "create_async_bleu_evaluator",
    "create_async_character_error_rate_evaluator",
    "create_async_chrf_evaluator",
    "create_async_contains_match_evaluator",
    "create_async_embedding_similarity_evaluator",
    "create_async_entailment_evaluator",
    "create_async_exact_match_evaluator",
    "create_async_length_ratio_evaluator",
    "create_async_levenshtein_distance_evaluator",
    "create_async_numeric_match_evaluator",
    "create_async_rouge_evaluator",
    "create_async_token_f1_evaluator",
    "create_async_word_error_rate_evaluator",
    "create_bertscore_evaluator",
    "create_bleu_evaluator",
    "create_character_error_rate_evaluator",
    "create_chrf_evaluator",
    "create_comparative_evaluator",
    "create_contains_match_evaluator",
    "create_embedding_similarity_evaluator",
    "create_entailment_evaluator",
    "create_exact_match_evaluator",
    "create_length_ratio_evaluator",
    "create_levenshtein_distance_evaluator",
    "create_numeric_match_evaluator",
    "create_rouge_evaluator",
    "create_summary_evaluator",
    "create_token_f1_evaluator",
    "create_word_error_rate_evaluator",
    "embedding_similarity",
    "embedding_similarity_async",
    "entailment",
    "entailment_async",
    "evaluator_factory",
    "exact_match",
    "exact_match_async",
    "length_ratio",
    "length_ratio_async",
    "levenshtein_distance",
    "levenshtein_distance_async",
    "log_feedback",
    "numeric_match",
    "numeric_match_async",
    "rouge_1",
    "rouge_1_async",
    "rouge_2",
    "rouge_2_async",
    "rouge_l",
    "rouge_l_async",
    "rouge_lsum",
    "rouge_lsum_async",
    "token_f1",
    "token_f1_async",
    "word_error_rate",
    "word_error_rate_async",
]
