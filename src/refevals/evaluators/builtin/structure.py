"""Metrics for fields, tool calls, sets and rankings."""

from refevals.evaluators.catalogue import evaluators, factories, four_names
from refevals.metrics.calls import ToolCallMatch
from refevals.metrics.fields import FieldF1
from refevals.metrics.retrieval import Retrieval
from refevals.metrics.sets import SetF1

field_f1, field_f1_async, create_field_f1_evaluator, create_async_field_f1_evaluator = four_names(
    FieldF1
)

(
    tool_call_match,
    tool_call_match_async,
    create_tool_call_match_evaluator,
    create_async_tool_call_match_evaluator,
) = four_names(ToolCallMatch)

set_f1, set_f1_async, create_set_f1_evaluator, create_async_set_f1_evaluator = four_names(SetF1)

create_retrieval_evaluator, create_async_retrieval_evaluator = factories(Retrieval)
recall_at_k, recall_at_k_async = evaluators(Retrieval, variant="recall_at_k")
precision_at_k, precision_at_k_async = evaluators(Retrieval, variant="precision_at_k")
reciprocal_rank, reciprocal_rank_async = evaluators(Retrieval, variant="reciprocal_rank")
ndcg, ndcg_async = evaluators(Retrieval, variant="ndcg")
average_precision, average_precision_async = evaluators(Retrieval, variant="average_precision")
hit_rate, hit_rate_async = evaluators(Retrieval, variant="hit_rate")
