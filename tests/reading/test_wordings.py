"""Replies as models and people word them, beyond each language's own examples.

They are model-written and model-labelled. In fixtures/wordings.txt a line has a language, a verdict
and a reply: + stands by {x}, - does not, y says yes, n says no, and ? says neither.
"""

import pytest

import refevals
from tests.reading.test_frames import LANGUAGES, kinds
from tests.support.data import FIXTURES, lines

WORDINGS = [line.replace("\\n", "\n").split(" ", 2) for line in lines(FIXTURES / "wordings.txt")]
CODES = sorted({code for code, _, _ in WORDINGS})


def wordings(code, verdicts):
    return [(v, reply) for each, v, reply in WORDINGS if each == code and v in verdicts]


@pytest.mark.parametrize("kind", ["name", "number", "choice"])
@pytest.mark.parametrize("code", CODES)
def test_a_reply_passes_only_for_the_value_that_it_stands_by(code, kind):
    value, other, strict = kinds(LANGUAGES[code])[kind]
    misread = []
    for verdict, frame in wordings(code, "+-"):
        row = {"outputs": frame.format(x=value, other=other), "inputs": LANGUAGES[code].question}
        expected = {value: True, other: False} if verdict == "+" else {value: False}
        for metric in refevals.answer_match, strict:
            if {
                each: metric(**row, reference_outputs=each)["score"] for each in expected
            } != expected:
                misread.append(row["outputs"])
    assert not misread


@pytest.mark.parametrize("code", CODES)
def test_a_reply_says_yes_or_no_or_neither(code):
    for verdict, reply in wordings(code, "yn?"):
        row = {"outputs": reply, "inputs": LANGUAGES[code].question}
        for word in "yes", "no":
            passes = refevals.answer_match(**row, reference_outputs=word)["score"]
            assert passes is (verdict == word[0]), reply


@pytest.mark.parametrize(
    ("labels", "reply", "label"),
    [
        (["positivo", "negativo"], "No es positiva, sino negativa.", "negativo"),
        (["positiv", "negativ"], "Das ist eine negative Bewertung.", "negativ"),
        (["положительный", "отрицательный"], "Тональность отрицательная.", "отрицательный"),
        (["niño", "niña"], "Es una niña.", "niña"),
    ],
)
def test_a_label_may_change_its_ending_unless_that_makes_it_another(labels, reply, label):
    label_match = refevals.create_label_match_evaluator(labels=labels)
    passed = [
        each for each in labels if label_match(outputs=reply, reference_outputs=each)["score"]
    ]
    assert passed == [label]


@pytest.mark.parametrize(
    ("metric", "value"),
    [
        (refevals.create_label_match_evaluator(labels=["spam", "ham"]), "spam"),
        (refevals.choice_match, "(B)"),
    ],
)
def test_a_strict_metric_fails_a_denial_that_it_cannot_read(metric, value):
    result = metric(outputs=f"Het is niet {value}.", reference_outputs=value)
    assert not result["score"]
    assert "does not read" in result["comment"]
    assert metric(outputs=f"Het is {value}.", reference_outputs=value)["score"]
