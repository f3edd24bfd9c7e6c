"""Metrics that compare texts as they are written."""

from refevals.evaluators.catalogue import evaluators, factories, four_names
from refevals.metrics.bleu import Bleu
from refevals.metrics.chrf import Chrf
from refevals.metrics.edit import LengthRatio, Levenshtein
from refevals.metrics.error_rates import CharacterErrorRate, WordErrorRate
from refevals.metrics.match import ContainsMatch, ExactMatch, RegexMatch
from refevals.metrics.rouge import Rouge
from refevals.metrics.token_f1 import TokenF1
from refevals.metrics.translation_edit_rate import TranslationEditRate

exact_match, exact_match_async, create_exact_match_evaluator, create_async_exact_match_evaluator = (
    four_names(ExactMatch)
)

(
    contains_match,
    contains_match_async,
    create_contains_match_evaluator,
    create_async_contains_match_evaluator,
) = four_names(ContainsMatch)

regex_match, regex_match_async, create_regex_match_evaluator, create_async_regex_match_evaluator = (
    four_names(RegexMatch)
)

(
    levenshtein_distance,
    levenshtein_distance_async,
    create_levenshtein_distance_evaluator,
    create_async_levenshtein_distance_evaluator,
) = four_names(Levenshtein)

(
    length_ratio,
    length_ratio_async,
    create_length_ratio_evaluator,
    create_async_length_ratio_evaluator,
) = four_names(LengthRatio)

(
    word_error_rate,
    word_error_rate_async,
    create_word_error_rate_evaluator,
    create_async_word_error_rate_evaluator,
) = four_names(WordErrorRate)

(
    character_error_rate,
    character_error_rate_async,
    create_character_error_rate_evaluator,
    create_async_character_error_rate_evaluator,
) = four_names(CharacterErrorRate)

bleu, bleu_async, create_bleu_evaluator, create_async_bleu_evaluator = four_names(Bleu)

chrf, chrf_async, create_chrf_evaluator, create_async_chrf_evaluator = four_names(Chrf)

token_f1, token_f1_async, create_token_f1_evaluator, create_async_token_f1_evaluator = four_names(
    TokenF1
)

(
    translation_edit_rate,
    translation_edit_rate_async,
    create_translation_edit_rate_evaluator,
    create_async_translation_edit_rate_evaluator,
) = four_names(TranslationEditRate)

create_rouge_evaluator, create_async_rouge_evaluator = factories(Rouge)
rouge_1, rouge_1_async = evaluators(Rouge, variant="rouge_1")
rouge_2, rouge_2_async = evaluators(Rouge, variant="rouge_2")
rouge_l, rouge_l_async = evaluators(Rouge, variant="rouge_l")
rouge_lsum, rouge_lsum_async = evaluators(Rouge, variant="rouge_lsum")
