"""Metrics and their options, as the command line reaches them."""

import json
from pathlib import Path

import pytest

from tests.support.files import delimited


@pytest.fixture
def scores(run):
    def score(header, row, line, *more):
        Path("a.csv").write_text(delimited(header.split(","), [row]), "utf-8")
        code, out, err = run(f"score a.csv --format json {line}", *more)
        assert code == 0, err
        return json.loads(out)["scores"]

    return score


def test_read_and_a_pattern_apply_to_metrics_that_set_none(scores):
    row = ["<think>Bergen?</think>In 1 word. The answer is Oslo.", "Oslo"]
    line = "--metrics exact_match,rouge_l --option rouge_l.read=reply --read final"
    assert scores("output,reference", row, line) == pytest.approx(
        {"exact_match": 1, "rouge_l": 0.25}
    )
    line = r"--metrics exact_match,rouge_l --output-pattern is.(\w+) --option"
    found = scores("output,reference", row, line, "rouge_l.output_pattern=[1]")
    assert found == {"exact_match": 1, "rouge_l": 0}


def test_each_metric_can_score_its_own_part_of_a_cell(scores):
    row = ['{"city": "Oslo", "1": "big"}', '{"city": "Oslo", "1": "small"}']
    line = "--metrics exact_match,rouge_l"
    for metric, key in ("exact_match", "city"), ("rouge_l", "1"):
        line += f" --option {metric}.output_key={key} --option {metric}.reference_key={key}"
    assert scores("output,reference", row, line) == {"exact_match": 1, "rouge_l": 0}
