import json
import random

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


def test_a_lower_score_never_has_a_better_rank():
    """The third is right on other examples than the first, so their difference is not certain."""
    rows = {
        "first": "y" * 60 + "n" * 40,
        "second": "y" * 50 + "n" * 50,
        "noisy": "n" * 52 + "y" * 48,
        "last": "n" * 95 + "y" * 5,
    }
    ranking = rank({name: MATCH.evaluate(list(each), ["y"] * 100) for name, each in rows.items()})
    for standings in ranking.values():
        assert [(each.name, each.rank, each.beats) for each in standings] == [
            ("first", 1, ("second", "last")),
            ("second", 2, ("last",)),
            ("noisy", 2, ("last",)),
            ("last", 4, ()),
        ]
    assert ranking.to_dict()["exact_match"][0]["beats"] == ["second", "last"]
    assert "second, last" in ranking.to_csv()


@pytest.mark.parametrize("seed", range(6))
def test_the_overall_score_is_the_weighted_average_of_the_tables(seed):
    """With errors that differ by metric, crashes and unequal repeats."""
    draw = random.Random(seed)
    suite = MetricSuite([refevals.bleu, refevals.word_error_rate])
    suite.register("picky", lambda output, _: 1 / (output != "x") * (output == "p q r s"), 2)

    def system():
        ids = [at for at in range(8) for _ in range(draw.randint(1, 3))]
        outputs = draw.choices(["p q r s", "p q", "x", "p " * 9, None], k=len(ids))
        return suite.evaluate(outputs, ["p q r s"] * len(ids), ids=ids)

    ranking = rank([system() for _ in range(3)])
    scores = {metric: {each.name: each.score for each in ranking[metric]} for metric in ranking}
    for name, overall in scores["weighted_average"].items():
        parts = (
            scores["bleu"][name] + 1 - scores["word_error_rate"][name] + 2 * scores["picky"][name]
        )
        assert overall == pytest.approx(parts / 4)
