"""The first sentence of a comparison, as it is printed."""

import pytest

import refevals
from refevals import MetricSuite, compare, exact_match, rank, word_error_rate
from tests.support.data import needs_data, wmt

MATCH = MetricSuite([exact_match])
OUTPUTS = {"y": "y", "n": "n", "e": b"an error"}


def report(rows, suite=MATCH):
    return suite.evaluate([OUTPUTS[row] for row in rows], ["y"] * len(rows), ids=range(len(rows)))


def printed(result):
    return " ".join(str(result).split())


def headline(old, new):
    comparison = compare(old, new, names=["old", "new"])
    return " ".join(str(comparison).split("\n", 1)[1].split()).split(". ")[0]


def words(old, new):
    return [line.rpartition(",")[2] for line in compare(old, new).to_csv().splitlines()[1:]]


@pytest.mark.parametrize(
    ("a", "b", "sentence"),
    [
        (0.9, 0.5, "new is better than old on a (0.5000 to 0.9000)"),
        (0.5, 0.1, "new is worse than old on b (0.5000 to 0.1000)"),
        (
            0.9,
            0.4,
            "The result is mixed: new is better than old on a (0.5000 to 0.9000), "
            "but worse on b (0.5000 to 0.4000)",
        ),
        (0.5, 0.5, "new and old score the same on every example"),
    ],
)
def test_the_headline_has_the_metrics_and_their_figures(a, b, sentence):
    suite = MetricSuite()
    suite.register("a", lambda output, _: a if output == "n" else 0.5)
    suite.register("b", lambda output, _: b if output == "n" else 0.5)
    assert headline(report("y" * 10, suite), report("n" * 10, suite)).startswith(sentence)


@needs_data
def test_a_system_that_is_worse_on_every_corpus_score_is_worse():
    suite = MetricSuite([refevals.bleu, refevals.chrf])
    dlut, online = (
        suite.evaluate(wmt("zh-en", n), wmt("zh-en", "A")) for n in ("DLUT", "Online-W")
    )
    assert online.weighted_average > dlut.weighted_average
    assert headline(dlut, online).startswith("new is worse than old on bleu (")
    assert words(dlut, online) == ["worse", "worse", "unclear"]
    ranking = rank({"Online-W": online, "DLUT": dlut})
    first, second = ranking["weighted_average"]
    assert (first.name, first.beats, second.rank) == ("DLUT", ("Online-W",), 2)
    assert first.score == pytest.approx(sum(dlut.corpus_scores.values()) / 2)
    assert "DLUT ranks first" in printed(ranking)


def test_an_error_rate_that_rises_tenfold_is_not_better():
    """The rows' rates are capped at 1 in the weighted average, which therefore rises."""
    suite, references = MetricSuite([word_error_rate]), ["a b c d"] * 100
    old = suite.evaluate(["a b c x"] * 100, references)
    new = suite.evaluate(["a b c d"] * 90 + ["x " * 100] * 10, references)
    assert new.weighted_average > old.weighted_average
    assert headline(old, new) == "new is worse than old on word_error_rate (0.2500 to 2.5000)"
    assert "better" not in words(old, new)
    assert [each.name for each in rank({"new": new, "old": old})["weighted_average"]] == [
        "old",
        "new",
    ]
    compare(new, old).require(no_regression=True)


def test_a_loss_that_could_be_chance_stands_beside_a_gain():
    suite, references = MetricSuite([exact_match, word_error_rate]), ["a b c d"] * 100
    old = suite.evaluate(["a b c x"] * 100, references)
    new = suite.evaluate(["a b c d"] * 99 + ["x " * 1000], references)
    assert "loses on word_error_rate (0.2500 to 2.5000)" in headline(old, new)
    assert words(old, new) == ["better", "unclear", "unclear"]


def test_the_first_sentence_says_that_errors_left_rows_out():
    old, new = report("y" * 20), report("yy" + "e" * 18)
    assert headline(old, new).startswith("The result is unclear")
    assert headline(old, new).endswith("errors left out 18 of the 20 rows of new")
    assert "same" not in words(old, new)
    assert "errors left out 18 rows of new." in printed(rank({"old": old, "new": new}))


def test_more_errors_are_never_better():
    old, new = report("n" * 19 + "e"), report("y" * 18 + "ee")
    assert compare(old, new)["exact_match"].p_value < 0.001
    assert "better" not in headline(old, new) + str(words(old, new))
    assert headline(old, report("y" * 19 + "e")).startswith("new is better")
    assert headline(report("y" * 20), report("n" * 18 + "ee")).startswith("new is worse")


def test_a_gain_that_missing_examples_could_undo_is_not_better():
    old = report("n" * 10 + "y" * 30)
    assert "better" not in headline(old, report("y" * 10))
    assert headline(old, report("y" * 10)).endswith("new lacks 30 of the 40 examples of old")
    assert headline(old, report("y" * 39)).startswith("new is better")


def test_an_interval_that_excludes_zero_without_significance_is_explained():
    old, new = report("y" * 5), report("n" * 5)
    change = compare(old, new)["exact_match"]
    assert change.interval[1] < 0 < 0.05 < change.p_value
    sentence = headline(old, new)
    assert all(text in sentence for text in ("no significant difference", "excludes 0", "too few"))
    assert "excludes 0" not in headline(report("y" * 20), report("y" * 19 + "n"))


def test_a_rising_score_of_which_less_is_better_is_worse():
    suite = MetricSuite().register("hallucinated", lambda a, b: a != b, higher_is_better=False)
    few, many = report("y" * 10, suite), report("n" * 10, suite)
    assert headline(few, many) == "new is worse than old on hallucinated (0.0000 to 1.0000)"
    assert words(many, few) == ["better", "better"]
    for standings in rank({"many": many, "few": few}).values():
        assert [each.name for each in standings] == ["few", "many"]


def test_unequal_repeats_show_both_weighings():
    ids = ["easy"] * 20 + list("abcd")
    uneven = MATCH.evaluate(list("y" * 20 + "nnnn"), ["y"] * 24, ids=ids)
    for result in uneven, compare(uneven, uneven):
        assert "0.8333" in printed(result)
        assert "0.2000" in printed(result)
    even = MATCH.evaluate(list("yynn"), ["y"] * 4, ids=list("aabb"))
    assert "counting once" not in printed(even)
