"""Worked cases for each lexical metric."""

import pytest

import refevals
from tests.support.data import cases
from tests.support.strategies import score

NAMES = "scores", "answers", "structure", "translation", "commitments", "values"
CASES = [case for name in NAMES for case in cases(name)]


def options_of(case):
    """A case with "judge" must be either right or doubtful, so its judge knows the verdict."""

    def judge(*, outputs, reference_outputs):
        return {"key": "judge", "score": case["score"]}

    return case["options"] | ({"judge": judge} if case.get("judge") else {})


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['metric']}: {case['why']}")
async def test_case_scores_the_same_sync_async_and_in_a_suite(case, either_path):
    values = {name: case.get(name) for name in ("outputs", "reference_outputs", "inputs")}
    evaluator = getattr(refevals, f"create_{case['metric']}_evaluator")(**options_of(case))
    twin = getattr(refevals, f"create_async_{case['metric']}_evaluator")(**options_of(case))
    result = evaluator(**values)
    assert result["score"] == pytest.approx(case["score"], abs=1e-12)
    assert result["comment"] or not case.get("comment")
    assert await twin(**values) == result
    report = refevals.MetricSuite([evaluator]).evaluate(*([value] for value in values.values()))
    assert report.rows[0].scores == {result["key"]: result["score"]}
    assert report.rows[0].comments.get(result["key"]) == result["comment"]


@pytest.mark.parametrize(
    ("output", "reference", "matches"),
    [
        ("it fell to -5", "5", False),
        ("it fell to −5", "-5", True),
        ("pages 3-5", "5", True),
        ("1,234,567", "1234567", True),
        ("1, 2, 3", "3", True),
        ("1,5", "15", False),
        ("0.1", "0.10", True),
        (".5", "1/2", True),
        ("2 1/2 cups", "2.5", True),
        ("1/3", "0.3333333333333333", False),
        ("½", "0.5", True),
        (r"\boxed{\frac{3}{4}}", "0.75", True),
        ("50%", "0.5", True),
        ("50%", "50", False),
        ("百分之50", "５０％", True),
        ("1.5e3", "1500", True),
        ("2.5E-2", "0.025", True),
        ("3 × 10^8", "300,000,000", True),
        ("10²", "100", True),
        ("1.2万", "12000", True),
        ("3 million", "3,000,000", True),
        ("12345678901234567890", "12345678901234567891", False),
        ("9" * 5000, "9" * 5000 + ".0", True),
        ("1e999999999", "1", False),
        ("9^999999999", "1", False),
        ("7/0", "0", False),
        ("3", ["three", "3"], True),
    ],
    ids=lambda value: str(value)[:20],
)
def test_numbers_are_read_as_written_and_compared_exactly(output, reference, matches):
    assert score(refevals.numeric_match, output, reference) is matches


@pytest.mark.parametrize(
    ("options", "output", "matches"),
    [
        ({"rel_tol": 0.01}, "101", True),
        ({"rel_tol": 0.01}, "101.001", False),
        ({"abs_tol": 0.1}, "99.9", True),
        ({"abs_tol": 0.1}, "99.89", False),
    ],
)
def test_a_tolerance_includes_its_limit(options, output, matches):
    assert score(refevals.create_numeric_match_evaluator(**options), output, "100") is matches


@pytest.mark.parametrize(
    ("output", "reference", "found"),
    [
        ("it is -7", "7", False),
        ("1,700", "700", False),
        ("day 7.", "7", True),
        ("concatenate", "cat", False),
        ("a cat, surely", "cat", True),
        ("in C++ today", "C++", True),
    ],
)
def test_whole_words(output, reference, found):
    evaluator = refevals.create_contains_match_evaluator(whole_words=True)
    assert score(evaluator, output, reference) is found


@pytest.mark.parametrize(
    ("metric", "reason"),
    [
        ("exact_match", "replace 'red' with 'blue'"),
        ("contains_match", "does not contain 'the blue ferry 2'"),
        ("numeric_match", "last number is '1'; the reference's is '2'"),
        ("levenshtein_distance", "replace 'red' with 'blue'"),
        ("length_ratio", "15 characters, the reference 16"),
        ("word_error_rate", "replace '1' with '2'"),
        ("character_error_rate", "replace '1' with '2'"),
        ("bleu", "2/4, 0/3, 0/2, 0/1. Missed 1-grams: 'blue', '2'"),
        ("chrf", "'theblu'"),
        ("rouge", "replace 'red' with 'blue'"),
        ("token_f1", "'blue', '2'"),
    ],
)
def test_explain_says_why(metric, reason):
    evaluator = getattr(refevals, f"create_{metric}_evaluator")(explain=True)
    result = evaluator(outputs="the red ferry 1", reference_outputs="the blue ferry 2")
    report = refevals.MetricSuite([evaluator]).evaluate(["the red ferry 1"], ["the blue ferry 2"])
    assert reason in result["comment"]
    assert report.rows[0].comments == {result["key"]: result["comment"]}


def test_a_custom_tokenizer_may_yield_tokens_and_spaces():
    evaluator = refevals.create_rouge_evaluator(tokenizer=lambda text: iter(text.split("/")))
    assert score(evaluator, "向量/ /库", "向量/ /表") == 0.5


def test_a_label_that_pandas_saved_as_a_float_is_its_integer():
    assert (
        score(refevals.label_match, "1", "1.0") is score(refevals.label_match, "-1", -1.0) is True
    )
    assert score(refevals.label_match, "1", "1.5") is False


@pytest.mark.parametrize(
    "reply", ["Is it correct?", "Could this be correct?", "It is partially correct."]
)
def test_a_question_or_a_part_commits_to_nothing(reply):
    evaluator = refevals.create_label_match_evaluator(labels=["correct", "wrong"])
    assert score(evaluator, reply, "correct") is score(evaluator, reply, "wrong") is False
    assert score(refevals.choice_match, "Is the answer A?", "A") is False
