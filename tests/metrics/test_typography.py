"""Spaces and hyphens that only look like a keyboard's, and invisible characters, change nothing."""

import pytest

import refevals

QUESTION = "Which city?\nA. Rome\nB. Aix-en-Provence"


@pytest.mark.parametrize(
    ("plain", "odd"), [(" ", "\xa0"), (" ", "\u202f"), ("-", "\u2011"), (" ", "\u200b ")]
)
@pytest.mark.parametrize(
    ("name", "output", "reference", "right"),
    [
        ("token_f1", "Jean-Paul Sartre", "Jean-Paul Sartre", 1),
        ("numeric_match", "About 5 million", "5,000,000", True),
        ("numeric_match", "About 5 million", "5", False),
        ("numeric_match", "It fell to -5", "5", False),
        ("numeric_match", "At 7:30 PM", "19:30", True),
        ("numeric_match", "The answer is 4. I checked it against 6", "4", True),
        ("math_match", "The answer is x^2 - 1", "(x - 1)(x + 1)", True),
        ("math_match", "-3", "3", False),
        ("choice_match", "The answer is B because A is in Italy.", "B", True),
        ("choice_match", "It is Aix-en-Provence.", "B", True),
        ("answer_match", "On March 15, 2024.", "15 March 2024", True),
        ("answer_match", "On May 15, 2024.", "15 March 2024", False),
        ("answer_match", "It is not Oslo.", "Oslo", False),
    ],
)
def test_on_either_side(name, output, reference, right, plain, odd):
    evaluator, inputs = getattr(refevals, name), QUESTION if name == "choice_match" else None
    outputs = [output.replace(plain, odd), output]
    references = [reference, reference.replace(plain, odd)]
    for ours, theirs in zip(outputs, references, strict=True):
        assert evaluator(outputs=ours, reference_outputs=theirs, inputs=inputs)["score"] == right


def test_such_a_space_still_joins_groups_of_digits():
    assert refevals.numeric_match(outputs="100\u202f200 km", reference_outputs="100200")["score"]


def test_a_batch_reads_them_so_too(either_path):
    outputs = ["Jean\u2011Paul Sartre", "Jean-Paul\u200b Sar\xadtre", "Jean-Paul\u202fSartre"]
    report = refevals.MetricSuite([refevals.token_f1]).evaluate(outputs, ["Jean-Paul Sartre"] * 3)
    assert [row.scores["token_f1"] for row in report.rows] == [1, 1, 1]
