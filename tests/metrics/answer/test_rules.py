"""answer_match with no options. The replies in the fixture are model-written and model-labelled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refevals.evaluators.factory import evaluator_factory
from refevals.metrics.answer.metric import AnswerMatch
from tests.support.data import cases

create = evaluator_factory(AnswerMatch)
answer_match = create()

PIECES = [
    *["not", "or", "and", "Oslo", "A", "I", "the", "yes", "no", "about", "km", "°F", "%", "July"],
    *["0", "7", "1969", "3.5", "1/3", "1e999999", "10-12", "7:30", "(", ")", ",", ".", "\n", " "],
    *["不", "是", "北京", "、", "四", "个", "年", "é", "🐁", "\ud800", "Answer:", "/", "-"],
]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join)


@pytest.mark.parametrize("case", cases("right-and-wrong"), ids=lambda case: case["reference"])
def test_passes_the_right_replies_and_no_others(case):
    passed = [
        reply
        for reply in case["right"] + case["wrong"]
        if answer_match(
            outputs=reply, reference_outputs=case["reference"], inputs=case["question"]
        )["score"]
    ]
    assert passed == case["right"]


@pytest.mark.parametrize(
    ("output", "reference", "inputs", "score"),
    [
        ("Mumbai or Bombay", ["Mumbai", "Bombay"], None, True),
        ("Mumbai or Delhi", ["Mumbai", "Bombay"], None, False),
        ("There are eight.", ["8", "VIII"], None, True),
        ("It is 3.14.", 3.14159, None, True),
        ({"answer": 41}, {"answer": 42}, None, False),
        ("Yes, it does.", {"answer": True}, None, True),
        ("No.", {"answer": True}, None, False),
        ("B", 1, {"question": "Which is a fruit?", "choices": ["leek", "apple"]}, True),
        ("leek", 1, {"question": "Which is a fruit?", "choices": ["leek", "apple"]}, False),
        ("1", "1", "Find (a) the remainder of 7 / 2, and (b) nothing else.", True),
        ("So she has 72.", "48 + 24 = 72\n#### 72", None, True),
    ],
)
def test_other_shapes_of_reference(output, reference, inputs, score):
    assert (
        answer_match(outputs=output, reference_outputs=reference, inputs=inputs)["score"] is score
    )


def test_words_that_the_question_gave_are_weak_evidence():
    row = {"outputs": "It is a grammar book.", "reference_outputs": "Latin grammar book"}
    alone = answer_match(**row)["metadata"]["probability"]
    asked = answer_match(**row, inputs="Which grammar book did she use?")["metadata"]["probability"]
    assert asked < 0.5 < alone


def test_threshold_moves_the_verdict_and_not_the_probability():
    row = {"outputs": "Nixon", "reference_outputs": "Richard Nixon"}
    usual, strict = answer_match(**row), create(threshold=0.95)(**row)
    assert (usual["score"], strict["score"]) == (True, False)
    assert usual["metadata"] == strict["metadata"]


@pytest.mark.parametrize("threshold", [0, -0.1, 50, "0.5"])
def test_a_threshold_that_is_no_probability_is_refused(threshold):
    with pytest.raises(ValueError, match="threshold"):
        create(threshold=threshold)


def test_explains_what_was_compared_and_by_which_rule():
    result = create(explain=True)(outputs="In 2020 it was 3.14 km.", reference_outputs="3.1416 km")
    assert "Compared '3.14 km' with '3.1416 km'." in result["comment"]
    assert "rounded" in result["comment"]


def test_a_failure_that_would_puzzle_has_a_comment():
    assert "denies" in answer_match(outputs="Not Oslo.", reference_outputs="Oslo")["comment"]
    assert answer_match(outputs="Bergen", reference_outputs="Oslo")["comment"] is None


def test_no_output_has_no_chance():
    result = answer_match(outputs={"output": None}, reference_outputs="Oslo")
    assert (result["score"], result["metadata"]) == (False, {"probability": 0.0})


@settings(max_examples=400, derandomize=True, deadline=None)
@given(texts, texts, texts)
def test_any_texts_get_a_verdict_that_follows_from_the_probability(output, reference, question):
    result = answer_match(outputs=output, reference_outputs=reference, inputs=question)
    probability = result["metadata"]["probability"]
    assert 0 < probability < 1
    assert result["score"] is (probability >= 0.5)
