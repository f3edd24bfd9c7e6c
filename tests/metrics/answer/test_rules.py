"""answer_match with no options. The replies in the fixture are model-written and model-labelled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refevals import MetricSuite, answer_match
from refevals import create_answer_match_evaluator as create
from tests.support.data import cases

QUERY = "SELECT id FROM users WHERE age > 18"
CALL = {"name": "refund", "args": {"id": "B2"}}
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
        ("```sql\nselect ID from users where 18 < age\n```", QUERY, None, True),
        ("SELECT id FROM users WHERE age >= 18", QUERY, None, False),
        ("DELETE FROM users WHERE age > 18", QUERY, None, False),
        ("Run git reset  --hard now.", "git reset --hard", None, True),
        ("Run git reset --soft.", "git reset --hard", None, False),
        ("See https://Example.com/Docs/.", "https://example.com/Docs", None, True),
        ("See https://example.com/docs/v2", "https://example.com/docs", None, False),
        ("Set max_size to 5.", "max_size", None, True),
        ("Set max_size_mb to 5.", "max_size", None, False),
        ({"answer": "Done", "tool_calls": [CALL]}, {"tool_calls": [CALL]}, None, True),
        (
            {"answer": "Done", "tool_calls": []},
            {"answer": "Done", "tool_calls": [CALL]},
            None,
            False,
        ),
        ("It was not No Doubt.", "No Doubt", "Which band?", False),
        ("Москва не является столицей.", "Москва", None, False),
        ("Of Lisbon and Porto, it is Porto.", "Lisbon", None, False),
        ("Lisbon (or Porto).", "Lisbon", None, False),
        ("长沙和武汉都有可能。", "长沙", None, False),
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


def test_a_reference_past_the_limit_is_an_error_of_its_row():
    report = MetricSuite([answer_match]).evaluate(["Oslo", "Oslo"], ["word " * 3_000, "Oslo"])
    assert "over 10,000 characters" in report.rows[0].errors["answer_match"]
    assert report.scores["answer_match"] == 1


def test_a_very_long_reply_is_read_at_both_ends():
    result = answer_match(outputs="Let me think. " * 50_000 + "Oslo.", reference_outputs="Oslo")
    assert result["score"] is True
    assert "first and last 10,000 characters" in result["comment"]
    reply = "It is Oslo. " + "Hm, well. " * 1_300 + "No wait, it is Bergen. " + "Fine. " * 2_000
    assert MetricSuite([answer_match]).evaluate([reply], ["Oslo"]).doubtful()


@settings(max_examples=400, derandomize=True, deadline=None)
@given(texts, texts, texts)
def test_any_texts_get_a_verdict_that_follows_from_the_probability(output, reference, question):
    result = answer_match(outputs=output, reference_outputs=reference, inputs=question)
    probability = result["metadata"]["probability"]
    assert 0 < probability < 1
    assert result["score"] is (probability >= 0.5)
