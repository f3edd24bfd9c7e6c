"""The four public names of each built-in metric."""

from collections.abc import Callable
from typing import Any, TypeVar

from refevals._errors import InputError
from refevals.evaluators.factory import async_evaluator_factory, evaluator_factory
from refevals.evaluators.row import named
from refevals.metrics.bertscore import BertScore
from refevals.metrics.bleu import Bleu
from refevals.metrics.chrf import Chrf
from refevals.metrics.edit import CharacterErrorRate, LengthRatio, Levenshtein, WordErrorRate
from refevals.metrics.embedding import EmbeddingSimilarity
from refevals.metrics.entailment import Entailment
from refevals.metrics.match import ContainsMatch, ExactMatch, NumericMatch
from refevals.metrics.rouge import Rouge, TokenF1

_Evaluator = TypeVar("_Evaluator", bound=Callable[..., Any])


def _async(evaluator: _Evaluator) -> _Evaluator:
    """Give it the name under which it is exported, by which help() and pickle know it."""
    return named(evaluator, f"{evaluator.__name__}_async", evaluator.__doc__)


create_exact_match_evaluator = evaluator_factory(ExactMatch)
create_async_exact_match_evaluator = async_evaluator_factory(ExactMatch)
exact_match = create_exact_match_evaluator()
exact_match_async = _async(create_async_exact_match_evaluator())

create_contains_match_evaluator = evaluator_factory(ContainsMatch)
create_async_contains_match_evaluator = async_evaluator_factory(ContainsMatch)
contains_match = create_contains_match_evaluator()
contains_match_async = _async(create_async_contains_match_evaluator())

create_numeric_match_evaluator = evaluator_factory(NumericMatch)
create_async_numeric_match_evaluator = async_evaluator_factory(NumericMatch)
numeric_match = create_numeric_match_evaluator()
numeric_match_async = _async(create_async_numeric_match_evaluator())

create_levenshtein_distance_evaluator = evaluator_factory(Levenshtein)
create_async_levenshtein_distance_evaluator = async_evaluator_factory(Levenshtein)
levenshtein_distance = create_levenshtein_distance_evaluator()
levenshtein_distance_async = _async(create_async_levenshtein_distance_evaluator())

create_length_ratio_evaluator = evaluator_factory(LengthRatio)
create_async_length_ratio_evaluator = async_evaluator_factory(LengthRatio)
length_ratio = create_length_ratio_evaluator()
length_ratio_async = _async(create_async_length_ratio_evaluator())

create_word_error_rate_evaluator = evaluator_factory(WordErrorRate)
create_async_word_error_rate_evaluator = async_evaluator_factory(WordErrorRate)
word_error_rate = create_word_error_rate_evaluator()
word_error_rate_async = _async(create_async_word_error_rate_evaluator())

create_character_error_rate_evaluator = evaluator_factory(CharacterErrorRate)
create_async_character_error_rate_evaluator = async_evaluator_factory(CharacterErrorRate)
character_error_rate = create_character_error_rate_evaluator()
character_error_rate_async = _async(create_async_character_error_rate_evaluator())

create_bleu_evaluator = evaluator_factory(Bleu)
create_async_bleu_evaluator = async_evaluator_factory(Bleu)
bleu = create_bleu_evaluator()
bleu_async = _async(create_async_bleu_evaluator())

create_chrf_evaluator = evaluator_factory(Chrf)
create_async_chrf_evaluator = async_evaluator_factory(Chrf)
chrf = create_chrf_evaluator()
chrf_async = _async(create_async_chrf_evaluator())

create_rouge_evaluator = evaluator_factory(Rouge)
create_async_rouge_evaluator = async_evaluator_factory(Rouge)
rouge_1 = create_rouge_evaluator(variant="rouge_1")
rouge_1_async = _async(create_async_rouge_evaluator(variant="rouge_1"))
rouge_2 = create_rouge_evaluator(variant="rouge_2")
rouge_2_async = _async(create_async_rouge_evaluator(variant="rouge_2"))
rouge_l = create_rouge_evaluator(variant="rouge_l")
rouge_l_async = _async(create_async_rouge_evaluator(variant="rouge_l"))
rouge_lsum = create_rouge_evaluator(variant="rouge_lsum")
rouge_lsum_async = _async(create_async_rouge_evaluator(variant="rouge_lsum"))

create_token_f1_evaluator = evaluator_factory(TokenF1)
create_async_token_f1_evaluator = async_evaluator_factory(TokenF1)
token_f1 = create_token_f1_evaluator()
token_f1_async = _async(create_async_token_f1_evaluator())

create_embedding_similarity_evaluator = evaluator_factory(EmbeddingSimilarity)
create_async_embedding_similarity_evaluator = async_evaluator_factory(EmbeddingSimilarity)
embedding_similarity = create_embedding_similarity_evaluator()
embedding_similarity_async = _async(create_async_embedding_similarity_evaluator())

create_bertscore_evaluator = evaluator_factory(BertScore)
create_async_bertscore_evaluator = async_evaluator_factory(BertScore)
bertscore = create_bertscore_evaluator()
bertscore_async = _async(create_async_bertscore_evaluator())

create_entailment_evaluator = evaluator_factory(Entailment)
create_async_entailment_evaluator = async_evaluator_factory(Entailment)
entailment = create_entailment_evaluator()
entailment_async = _async(create_async_entailment_evaluator())

FACTORIES: dict[str, Callable[..., Any]] = {
    "exact_match": create_exact_match_evaluator,
    "contains_match": create_contains_match_evaluator,
    "numeric_match": create_numeric_match_evaluator,
    "levenshtein_distance": create_levenshtein_distance_evaluator,
    "length_ratio": create_length_ratio_evaluator,
    "word_error_rate": create_word_error_rate_evaluator,
    "character_error_rate": create_character_error_rate_evaluator,
    "bleu": create_bleu_evaluator,
    "chrf": create_chrf_evaluator,
    "rouge": create_rouge_evaluator,
    "token_f1": create_token_f1_evaluator,
    "embedding_similarity": create_embedding_similarity_evaluator,
    "bertscore": create_bertscore_evaluator,
    "entailment": create_entailment_evaluator,
}
"""By the metric's name, for the command line and for saved calibrations."""


def from_recipe(name: str, recipe: dict[str, Any] | None, cure: str) -> Callable[..., Any]:
    """Make the evaluator that a saved file describes. A file may not name an address or a path."""
    if not recipe or recipe["options"].keys() & {"base_url", "api_key", "cache"}:
        raise InputError(f"{name!r} cannot be made again from a saved file. {cure}")
    evaluator: Callable[..., Any] = FACTORIES[recipe["metric"]](**recipe["options"])
    return evaluator
