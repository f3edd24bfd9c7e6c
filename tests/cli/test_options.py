"""Metrics and their options, as the command line reaches them."""

import json
import sys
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


@pytest.mark.parametrize(
    ("header", "row", "flags", "expected"),
    [
        (
            "output,reference",
            ['```json\n{"a": 1, "b": 3}\n```', "{'a': 1, 'b': 2}"],
            "field_f1",
            0.5,
        ),
        ("outputs.a,outputs.b,reference.a,reference.b", ["x", "1", "x", "2"], "field_f1", 0.5),
        ("output,reference", ['{"entities": []}', '{"entities": []}'], "field_f1", 1),
        (
            "output,reference",
            ['{"gist": {"text": "a b"}}', '{"gist": {"text": "a c"}}'],
            "field_f1 --option field_f1.fields.gist.text=rouge_l",
            0.5,
        ),
        ("output,reference", ["Oslo, Lima", '["Lima", "Bern"]'], "set_f1", 0.5),
        ("output,reference", ["[1, 2]", "[2, 3]"], "set_f1", 0.5),
        ("output,reference", ["[]", "[]"], "set_f1", 1),
        ("output,reference", ["[7, 8, 9]", "[9, 8]"], "recall_at_k --option recall_at_k.k=2", 0.5),
        ("output,reference", ['["a", "b"]', '{"b": 1}'], "reciprocal_rank", 0.5),
        (
            "output,reference",
            ['[{"url": "a"}, {"url": "b"}]', '["b"]'],
            "reciprocal_rank --option reciprocal_rank.id_key=url",
            0.5,
        ),
        (
            "output,reference",
            ["I would call it spam.", "spam"],
            "label_match --option label_match.labels=spam,ham",
            1,
        ),
        (
            "question,A,B,output,answer",
            ["?", "Oslo", "Lima", "It is Lima.", "B"],
            "choice_match",
            1,
        ),
        ("choices,output,answer", ["['Oslo', 'Lima']", "B", "1"], "choice_match", 1),
        (
            "output,reference",
            ["OSLO", "[n-p]slo"],
            "regex_match --option regex_match.ignore_case=True",
            1,
        ),
        ("output,reference", [r"\boxed{0.5}", r"\frac{1}{2}"], "math_match", 1),
        ("output,reference", ["NYC", "New York|NYC"], "exact_match --split-references |", 1),
    ],
)
def test_cells_and_options_reach_the_metric(scores, header, row, flags, expected):
    assert scores(header, row, f"--metrics {flags}") == {flags.split()[0]: pytest.approx(expected)}


def test_an_option_can_name_the_users_own_function(scores, run, monkeypatch):
    monkeypatch.setattr("sys.path", [*sys.path])
    Path("my_tokens.py").write_text("def parts(text): return text.split('/')")
    line = "--metrics word_error_rate --option word_error_rate.tokenizer=my_tokens:parts"
    assert scores("output,reference", ["a b/c/d/e", "a b/c/d/x"], line) == {"word_error_rate": 0.25}
    code, _, err = run(f"score a.csv {line}_typo")
    assert (code, "cannot be imported (AttributeError" in err) == (2, True)
