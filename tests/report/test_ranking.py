import json

import pytest
from scipy.stats import binomtest

import refevals
from refevals import InputError, MetricSuite, compare
from refevals.report.ranking import rank
from tests.support.data import SYSTEMS, needs_data, published_wmt, wmt

MATCH = MetricSuite([refevals.exact_match])


def right_on(count, rows=40):
    return MATCH.evaluate(list("y" * count + "n" * (rows - count)), ["y"] * rows, ids=range(rows))


@needs_data
def test_wmt_systems_come_in_the_published_order():
    suite = MetricSuite([refevals.create_bleu_evaluator(tokenizer="zh")])
    reports = {name: suite.evaluate(wmt("en-zh", name), wmt("en-zh", "A")) for name in SYSTEMS}
    published = {name: published_wmt()["en-zh", name, "bleu-A"] for name in SYSTEMS}
    standings = rank(reports)["bleu"]
    assert [each.name for each in standings] == sorted(SYSTEMS, key=published.get, reverse=True)
    assert {each.name: each.score for each in standings} == pytest.approx(published, abs=1e-6)
    assert standings[0].interval == pytest.approx(reports[standings[0].name].interval("bleu"))


def test_a_rank_counts_the_systems_that_are_significantly_better():
    ranking = rank({"weak": right_on(10), "best": right_on(31), "close": right_on(29)})
    standings = ranking["exact_match"]
    assert [(each.name, each.rank) for each in standings] == [
        ("best", 1),
        ("close", 1),
        ("weak", 3),
    ]
    assert standings[0].interval == pytest.approx(binomtest(31, 40).proportion_ci(0.95, "wilson"))
    assert json.loads(json.dumps(ranking.to_dict()))["exact_match"][2]["score"] == 0.25
    assert ranking.to_pandas()["rank"].tolist() == [1, 1, 3] * 2
    assert "close" in str(ranking)


def test_what_is_significant_alone_may_not_be_among_several():
    """Six wins and no loss have p = 1/32, which Holm's correction triples for three pairs."""
    reports = [right_on(26), right_on(20), right_on(23)]
    assert compare(*reports[:2])["exact_match"].p_value < 0.05
    assert [each.rank for each in rank(reports[:2])["exact_match"]] == [1, 2]
    assert [each.rank for each in rank(reports)["exact_match"]] == [1, 1, 1]


def test_a_low_error_rate_is_best_and_crashing_does_not_give_one():
    suite = MetricSuite([refevals.word_error_rate])
    outputs = {"crashes": [None, "x"], "wordy": ["p q r", "b"], "good": ["a", "b"]}
    ranking = rank({name: suite.evaluate(each, ["a", "b"]) for name, each in outputs.items()})
    found = [(each.name, each.score, each.crashes) for each in ranking["word_error_rate"]]
    assert found == [("good", 0, 0), ("wordy", 1.5, 0), ("crashes", 2, 1)]


def test_systems_are_ranked_on_the_examples_that_all_have():
    ranking = rank([right_on(10, 40), right_on(10, 20), right_on(5, 30)])
    assert [each.score for each in ranking["exact_match"]] == [0.5, 0.5, 0.25]
    assert "Examples of system 1 that are left out" in ranking.notes[0]


@pytest.mark.parametrize("reports", [{}, [right_on(1)], ["a.json", "b.json"], right_on(1)])
def test_rank_needs_two_reports(reports):
    with pytest.raises(InputError, match="two or more reports"):
        rank(reports)
