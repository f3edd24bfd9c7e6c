"""A result keeps the reference that won, and where a match stands."""

import random

import pytest

import refevals
from refevals.report.report import contents

GRADED = [
    *["levenshtein_distance", "length_ratio", "token_f1", "bleu", "chrf"],
    *["rouge_1", "rouge_2", "rouge_l", "rouge_lsum", "word_error_rate", "character_error_rate"],
]


def column_of(evaluator, outputs, references):
    [column] = contents(refevals.MetricSuite([evaluator]).evaluate(outputs, references))[1].values()
    assert not column.errors
    return column


@pytest.mark.parametrize("name", GRADED)
def test_the_stored_reference_is_the_first_that_scores_best_alone(name, either_path):
    chance, evaluator = random.Random(0), getattr(refevals, name)

    def text():
        return " ".join(chance.choices(["a", "bc", "def", "g."], k=chance.randint(1, 8)))

    outputs = [text() for _ in range(40)]
    references = [[text() for _ in range(chance.randint(1, 3))] for _ in outputs]
    expected = {}
    for row, (output, texts) in enumerate(zip(outputs, references, strict=True)):
        scores = [evaluator(outputs=output, reference_outputs=each)["score"] for each in texts]
        if len(texts) > 1:
            expected[row] = scores.index(min(scores) if "error" in name else max(scores))
    assert column_of(evaluator, outputs, references).references == expected


@pytest.mark.parametrize(
    "name", [*GRADED, "exact_match", "contains_match", "regex_match", "translation_edit_rate"]
)
def test_a_row_without_an_answer_or_a_choice_has_no_winner(name, either_path):
    outputs = ["we ship it", {"output": None}, "we ship it"]
    references = [["they sent nothing at all", "we ship it"], ["a b", "c"], "we ship it"]
    assert column_of(getattr(refevals, name), outputs, references).references == {0: 1}


@pytest.mark.parametrize(
    ("options", "output", "reference", "before", "found"),
    [
        ({}, "İzmir, or OSLO?", "oslo", "İzmir, or ", "OSLO"),
        ({}, "70, 17, 7.5, -7 or 7", "7", "70, 17, 7.5, -7 or ", "7"),
        ({}, "It is 70.", "7", "It is ", "7"),
        ({}, "In New\n  York, I think", "new york", "In ", "New\n  York"),
        ({}, "It is New *York* City now", "New York City", "It is ", "New *York* City"),
        ({"normalize": "none"}, "oslo or Oslo", "Oslo", "oslo or ", "Oslo"),
        ({"normalize": "answer"}, "答案是臺北。", "台北", "答案是", "臺北"),
        ({"normalize": "answer"}, "So: Paris, France!", "paris france", "So: ", "Paris, France"),
    ],
)
def test_contains_match_stores_where_it_matched(options, output, reference, before, found):
    evaluator = refevals.create_contains_match_evaluator(**options)
    spans = column_of(evaluator, [output, "nothing"], [reference] * 2).spans
    assert spans == {0: (len(before), len(before + found))}


def test_regex_match_stores_where_it_matched():
    assert column_of(refevals.regex_match, ["a 12 b", "c"], [r"\d+"] * 2).spans == {0: (2, 4)}
    full = refevals.create_regex_match_evaluator(full=True)
    assert column_of(full, [" 12\n"], [r"\d+"]).spans == {0: (1, 3)}


@pytest.mark.parametrize("normalize", ["light", "nfc", "none"])
def test_contains_match_gives_a_batch_what_it_gives_each_row(normalize):
    chance, pieces = random.Random(0), [*"aAb7  .,*_-\n", "e\u0301", "é", "<think>", "</think>"]
    outputs = ["".join(chance.choices(pieces, k=chance.randrange(9))) for _ in range(1_000)]
    references = ["".join(chance.choices(pieces[:-2], k=chance.randrange(3))) for _ in outputs]
    evaluator = refevals.create_contains_match_evaluator(normalize=normalize)
    batch = column_of(evaluator, outputs, references)
    by_row = column_of(evaluator, outputs, [[each, each] for each in references])
    assert batch.scores.tolist() == by_row.scores.tolist()
    assert (batch.spans, batch.comments) == (by_row.spans, by_row.comments)
