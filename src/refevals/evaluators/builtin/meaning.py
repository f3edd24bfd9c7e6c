"""Metrics that ask a model."""

from refevals.evaluators.catalogue import four_names
from refevals.metrics.bertscore import BertScore
from refevals.metrics.embedding import EmbeddingSimilarity
from refevals.metrics.entailment import Entailment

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
