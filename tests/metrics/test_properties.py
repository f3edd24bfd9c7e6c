"""What holds for every lexical metric, on any text."""

import asyncio
import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import refevals
from refevals.text import compiled
from tests.support.strategies import LEXICAL, lexical_suite, reference_lists, score, texts

rows = st.lists(
    st.tuples(texts | st.just({"output": None}), reference_lists), min_size=1, max_size=6
)


def variations():
    evaluators = [getattr(refevals, name) for name in LEXICAL]
    for name in "13a", "zh", "char", "ascii", "whitespace":
        evaluators += [
            refevals.create_bleu_evaluator(tokenizer=name, normalize="none", key=f"bleu_{name}"),
            refevals.create_rouge_evaluator(tokenizer=name, key=f"rouge_{name}"),
        ]
    return [
        *evaluators,
        refevals.create_chrf_evaluator(word_order=2, normalize="light", key="chrf++"),
        refevals.create_rouge_evaluator(variant="rouge_2", stem=True, measure="recall", key="stem"),
    ]


@given(rows)
def test_a_row_alone_equals_that_row_in_a_batch(either_path, pairs):
    evaluators = variations()
    report = refevals.MetricSuite(evaluators).evaluate(*zip(*pairs, strict=True))
    for (output, references), row in zip(pairs, report.rows, strict=True):
        for evaluator in evaluators:
            alone = evaluator(outputs=output, reference_outputs=references)
            assert row.scores[alone["key"]] == alone["score"]
            assert row.metadata.get(alone["key"]) == alone["metadata"]


# Drawing a text costs more than scoring it, so each serves every metric.
@settings(max_examples=50)
@given(texts, reference_lists)
def test_sync_equals_async_and_stays_in_range(output, references):
    values = {"outputs": output, "reference_outputs": references}
    for name in LEXICAL:
        result = getattr(refevals, name)(**values)
        assert asyncio.run(getattr(refevals, f"{name}_async")(**values)) == result
        assert list(result) == ["key", "score", "comment", "metadata"]
        assert result["key"] == name
        assert type(result["score"]) is (bool if name.endswith("match") else float), name
        assert 0 <= result["score"] <= (float("inf") if "error" in name else 1), name


@settings(max_examples=50)
@given(texts)
def test_identical_texts_score_best(text):
    for name in LEXICAL:
        assert score(getattr(refevals, name), text, text) == ("error" not in name), name


@pytest.mark.parametrize("name", LEXICAL)
def test_an_empty_side_or_a_crash_scores_worst(name):
    evaluator, worst = getattr(refevals, name), "error" in name
    assert score(evaluator, "", "7") == score(evaluator, "7", "") == worst
    assert (
        score(evaluator, {"output": None}, "7") == score(evaluator, {"output": None}, "") == worst
    )


def test_paths_agree_on_long_and_repetitive_texts(monkeypatch):
    pytest.importorskip("numba")
    words = [f"w{n * n % 997}" for n in range(12_000)]
    outputs = [" ".join(words), "仓库" * 20_000, "", "a" * 50_000, "Aa BB " * 3]
    references = [[" ".join(words[::-1]), " ".join(words[5:])], "库仓货" * 9_000, "x", "", "BB Aa"]
    reports = []
    for break_even in 0, float("inf"):
        monkeypatch.setattr(compiled, "BREAK_EVEN", break_even)
        reports.append(lexical_suite().evaluate(outputs, references))
    assert reports[0] == reports[1]


def test_the_kernels_work_where_nothing_can_be_cached():
    pytest.importorskip("numba")
    program = """import refevals
report = refevals.MetricSuite([refevals.rouge_1]).evaluate(["a b" * 100_000], ["a b" * 100_000])
assert report.scores == {"rouge_1": 1}"""
    # Outside IPython this locator finds no folder, as on a read-only file system.
    environment = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "IPythonCacheLocator"}
    subprocess.run([sys.executable, "-c", program], env=environment, check=True)
