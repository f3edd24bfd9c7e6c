"""The list of built-in metrics. The exports and the command line are derived from it."""

from refevals.evaluators.catalogue import evaluators, factories, four_names
from refevals.metrics.answer.metric import AnswerMatch
from refevals.metrics.bertscore import BertScore
from refevals.metrics.bleu import Bleu
from refevals.metrics.choice import ChoiceMatch
from refevals.metrics.chrf import Chrf
from refevals.metrics.edit import LengthRatio, Levenshtein
from refevals.metrics.embedding import EmbeddingSimilarity
from refevals.metrics.entailment import Entailment
from refevals.metrics.error_rates import CharacterErrorRate, WordErrorRate
from refevals.metrics.fields import FieldF1
from refevals.metrics.label import LabelMatch
from refevals.metrics.match import ContainsMatch, ExactMatch, RegexMatch
from refevals.metrics.maths import MathMatch
from refevals.metrics.numeric import NumericMatch
from refevals.metrics.retrieval import Retrieval
from refevals.metrics.rouge import Rouge
from refevals.metrics.sets import SetF1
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
    numeric_match,
    numeric_match_async,
    create_numeric_match_evaluator,
    create_async_numeric_match_evaluator,
) = four_names(NumericMatch)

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
    choice_match,
    choice_match_async,
    create_choice_match_evaluator,
    create_async_choice_match_evaluator,
) = four_names(ChoiceMatch)

field_f1, field_f1_async, create_field_f1_evaluator, create_async_field_f1_evaluator = four_names(
    FieldF1
)

set_f1, set_f1_async, create_set_f1_evaluator, create_async_set_f1_evaluator = four_names(SetF1)

label_match, label_match_async, create_label_match_evaluator, create_async_label_match_evaluator = (
    four_names(LabelMatch)
)

math_match, math_match_async, create_math_match_evaluator, create_async_math_match_evaluator = (
    four_names(MathMatch)
)

(
    translation_edit_rate,
    translation_edit_rate_async,
    create_translation_edit_rate_evaluator,
    create_async_translation_edit_rate_evaluator,
) = four_names(TranslationEditRate)

(
    answer_match,
    answer_match_async,
    create_answer_match_evaluator,
    create_async_answer_match_evaluator,
) = four_names(AnswerMatch)

create_rouge_evaluator, create_async_rouge_evaluator = factories(Rouge)
rouge_1, rouge_1_async = evaluators(Rouge, variant="rouge_1")
rouge_2, rouge_2_async = evaluators(Rouge, variant="rouge_2")
rouge_l, rouge_l_async = evaluators(Rouge, variant="rouge_l")
rouge_lsum, rouge_lsum_async = evaluators(Rouge, variant="rouge_lsum")

(
    embedding_similarity,
    embedding_similarity_async,
    create_embedding_similarity_evaluator,
    create_async_embedding_similarity_evaluator,
) = four_names(EmbeddingSimilarity)

bertscore, bertscore_async, create_bertscore_evaluator, create_async_bertscore_evaluator = (
    four_names(BertScore)
)

entailment, entailment_async, create_entailment_evaluator, create_async_entailment_evaluator = (
    four_names(Entailment)
)

create_retrieval_evaluator, create_async_retrieval_evaluator = factories(Retrieval)
recall_at_k, recall_at_k_async = evaluators(Retrieval, variant="recall_at_k")
precision_at_k, precision_at_k_async = evaluators(Retrieval, variant="precision_at_k")
reciprocal_rank, reciprocal_rank_async = evaluators(Retrieval, variant="reciprocal_rank")
ndcg, ndcg_async = evaluators(Retrieval, variant="ndcg")
