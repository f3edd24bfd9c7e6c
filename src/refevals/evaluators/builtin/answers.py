"""Metrics that find what a reply commits to."""

from refevals.evaluators.catalogue import four_names
from refevals.metrics.answer.metric import AnswerMatch
from refevals.metrics.choice import ChoiceMatch
from refevals.metrics.facts import FactF1
from refevals.metrics.label import LabelMatch

(
    choice_match,
    choice_match_async,
    create_choice_match_evaluator,
    create_async_choice_match_evaluator,
) = four_names(ChoiceMatch)

label_match, label_match_async, create_label_match_evaluator, create_async_label_match_evaluator = (
    four_names(LabelMatch)
)

(
    answer_match,
    answer_match_async,
    create_answer_match_evaluator,
    create_async_answer_match_evaluator,
) = four_names(AnswerMatch)

fact_f1, fact_f1_async, create_fact_f1_evaluator, create_async_fact_f1_evaluator = four_names(
    FactF1
)
