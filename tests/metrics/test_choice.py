import numpy as np
import pytest

from refevals import (
    InputError,
    MetricSuite,
    choice_match,
    choice_match_async,
    create_choice_match_evaluator,
)
from tests.support.data import labelled_answers, needs_data

QUESTION = "Capital of France?\nA. Rome\nB. Paris\nC. Bern"
CITIES = {"question": "Capital of France?", "choices": ["Rome", "Paris", "Bern"]}
NUMBERS = {"options": [1, 2, 3]}


@pytest.mark.parametrize(
    "inputs",
    [
        CITIES,
        {"input": CITIES},
        {"options": np.array(CITIES["choices"])},
        {"question": "Capital?", "A": "Rome", "B": "Paris", "C": "Bern"},
        QUESTION,
        {"question": QUESTION, "options": {"temperature": 0, "seed": 1}},
        {"problem": QUESTION, "subject": "geography"},
        {"messages": [{"role": "user", "content": QUESTION}]},
    ],
)
def test_an_options_text_serves_on_either_side(inputs):
    for output, reference, right in (
        ("It is Paris.", 1, True),
        ("B", "Paris", True),
        ("Bern", "B", False),
    ):
        assert (
            choice_match(outputs=output, reference_outputs=reference, inputs=inputs)["score"]
            is right
        )


@pytest.mark.parametrize(
    ("output", "reference", "inputs", "right"),
    [
        ("A", 0, None, True),
        ("The third option.", "C", CITIES, True),
        ("I pick the last option.", "C", CITIES, True),
        ("第二个选项", "B", CITIES, True),
        ("The second option.", "C", CITIES, False),
        ("It is not the third option.", "C", CITIES, False),
        ("The first option or the third option.", "C", CITIES, False),
        ({"output": "B"}, {"answer": 1}, None, True),
        ("<think>The answer is A.</think>B", "B", None, True),
        ("B", ["A", "B"], None, True),
        ("C", [0, 2], None, True),
        (["C", "A"], "AC", None, True),
        ("A, B, C", "AC", None, False),
        ({"choice": "B", "why": "A is in Italy."}, "B", None, True),
        (1, 1, NUMBERS, True),
        ({"answer": 1}, "B", NUMBERS, True),
        ("1", 1, NUMBERS, False),
        ("2", 1, NUMBERS, True),
        ("1", 1, CITIES, True),
        ("1", "B", CITIES, False),
        ("The answer is D.", "D", "Given (a) x > 0 and (b) y > 0, which holds?", True),
    ],
)
async def test_a_call_an_async_call_and_a_suite_agree(output, reference, inputs, right):
    row = {"outputs": output, "reference_outputs": reference, "inputs": inputs}
    assert choice_match(**row)["score"] is right
    assert await choice_match_async(**row) == choice_match(**row)
    report = MetricSuite([choice_match]).evaluate([output], [reference], [inputs])
    assert report.rows[0].scores == {"choice_match": right}


@pytest.mark.parametrize(
    ("output", "reference", "comment"),
    [
        ("A or B", "A", "hedges on A, B"),
        ("It is Paris.", "B", "no option. To match an option's text, give the options in inputs"),
        ("A and C", ["A", "C"], "alternatives. To ask for all, write 'AC'"),
    ],
)
def test_a_failure_that_is_not_a_wrong_choice_has_a_comment(output, reference, comment):
    result = choice_match(outputs=output, reference_outputs=reference)
    assert result["score"] is False
    assert comment in result["comment"]


@pytest.mark.parametrize(
    ("reference", "inputs", "message"),
    [
        ("Paris", None, "give the options in inputs"),
        (-1, None, "not a letter or a zero-based index"),
        ("Lyon", CITIES, "none of the 3 options"),
        ("D", CITIES, "a letter up to C"),
        (3, QUESTION, "an index from 0 to 2"),
    ],
)
def test_a_reference_that_is_no_option_is_an_error(reference, inputs, message):
    with pytest.raises(InputError, match=message):
        choice_match(outputs="A", reference_outputs=reference, inputs=inputs)


def test_explain_names_both_choices():
    result = create_choice_match_evaluator(explain=True)(outputs="故选C。", reference_outputs=1)
    assert result["comment"] == "The reply chooses C. The reference is B."


def test_the_end_of_a_very_long_reply_is_read():
    reply = "A or B, (C) " * 80_000 + "\nThe answer is D."
    assert choice_match(outputs=reply, reference_outputs="D")["score"] is True


@needs_data
@pytest.mark.parametrize(
    ("name", "agreement", "false_passes"), [("mmlu-pro", 0.995, 0.01), ("gaokao", 0.985, 0.02)]
)
def test_agreement_with_the_benchmarks_own_scripts(name, agreement, false_passes):
    rows = labelled_answers(name)
    columns = ([row[key] for row in rows] for key in ("prediction", "references", "question"))
    report = MetricSuite([choice_match]).evaluate(*columns)
    passed = np.array([row.scores["choice_match"] for row in report.rows], bool)
    correct = np.array([row["correct"] for row in rows])
    assert np.mean(passed == correct) >= agreement
    assert np.mean(passed[~correct]) <= false_passes


@pytest.mark.parametrize("before", [0, 380, 400, 3_000])
@pytest.mark.parametrize("after", [1_590, 3_000])
def test_a_very_long_reply_is_read_at_its_marked_answer_and_says_so(before, after):
    filler = "Let me think this over. \n"
    reply = f"{filler * (before + 1)}The answer is B.\n{filler * (after + 500)}"
    result = choice_match(outputs=reply, reference_outputs="B")
    assert result["score"] is True
    assert "first 10,000 and last 40,000 characters" in result["comment"]
