"""Which rows and metrics of two reports are set against each other."""

import json
import random

import pandas as pd
import pytest
from scipy.stats import binomtest

import refevals
from refevals import InputError, MetricSuite, Report, compare, exact_match, word_error_rate
from tests.support.data import FIXTURES

MATCH, RATE = MetricSuite([exact_match]), MetricSuite([word_error_rate])


def runs(suite=MATCH, reference="y", **examples):
    """Each example's id and its repeats' outputs. None is a crash, and bytes give an error."""
    rows = [(name, output) for name, outputs in examples.items() for output in outputs]
    ids, outputs = zip(*rows, strict=True)
    return suite.evaluate(outputs, [reference] * len(rows), ids=ids)


def test_examples_are_paired_by_id_and_the_others_are_counted():
    comparison = compare(
        runs(a="y", b="n", c="y", gone="n"), runs(x="y", c="n", z="y", b="y", a="y")
    )
    difference = comparison["exact_match"]
    assert (difference.wins, difference.ties, difference.losses, difference.delta) == (1, 1, 1, 0)
    [(delta, before, after)] = difference.regressions
    assert (delta, before.example_id, before.index, after.index) == (-1, "c", 2, 1)
    assert [note.split()[2] + note[-3:] for note in comparison.notes] == [
        "baseline 1.",
        "candidate 2.",
    ]
    assert "left out" in str(comparison)


def test_the_order_of_the_rows_changes_no_figure():
    draw, suite = random.Random(0), MetricSuite([refevals.chrf, exact_match])
    sides = [
        [(draw.choice([f"w{n}", "w", f"x {n}"]), f"w{n}", n) for n in list(range(15)) * repeats]
        for repeats in (2, 3)
    ]

    def figures():
        columns = [list(zip(*draw.sample(rows, len(rows)), strict=True)) for rows in sides]
        reports = [suite.evaluate(outputs, wanted, ids=ids) for outputs, wanted, ids in columns]
        found = [(*d.interval, d.p_value, d.wins) for d in compare(*reports).values()]
        return [*reports[0].interval("chrf"), *(figure for each in found for figure in each)]

    assert figures() == pytest.approx(figures())


def test_an_example_counts_once_however_often_it_was_run():
    difference = compare(runs(easy="yyyyy", hard="n"), runs(easy="y", hard="nnnnn"))["exact_match"]
    assert (difference.baseline, difference.candidate, difference.p_value) == (0.5, 0.5, 1)


@pytest.mark.parametrize("candidate_has_ids", [True, False])
def test_repeats_are_not_taken_for_more_examples(candidate_has_ids):
    before, after = list("y" * 20 + "n" * 10) * 4, list("nn" + "y" * 24 + "n" * 4) * 4
    ids = list(range(30)) * 4
    baseline = MATCH.evaluate(before, ["y"] * 120, ids=ids)
    candidate = MATCH.evaluate(after, ["y"] * 120, ids=ids if candidate_has_ids else None)
    difference = compare(baseline, candidate)["exact_match"]
    assert (difference.wins, difference.losses) == (6, 2)
    assert difference.p_value == pytest.approx(binomtest(6, 8).pvalue, abs=0.01)
    expected = binomtest(20, 30).proportion_ci(method="wilson")
    assert baseline.interval("exact_match") == pytest.approx(expected)
    assert baseline.interval("weighted_average") == pytest.approx(expected)


def test_a_regression_shows_a_repeat_that_failed():
    [regression] = compare(runs(a="nyy"), runs(a="yynn"))["exact_match"].regressions
    assert regression.delta == pytest.approx(1 / 2 - 2 / 3)
    assert (regression.baseline.prediction, regression.candidate.prediction) == ("y", "n")


def test_a_judges_verdicts_get_an_interval_with_width():
    report = MetricSuite().register("judge", lambda a, b: a == b).evaluate(["y"] * 40, ["y"] * 40)
    assert report.interval("judge") == pytest.approx(
        binomtest(40, 40).proportion_ci(0.95, "wilson")
    )
    low, high = compare(report, report)["judge"].interval
    assert low < -0.05 < 0.05 < high


def test_only_shared_examples_need_the_same_reference():
    baseline = MATCH.evaluate(["a", "b"], ["a", "b"], ids=[1, 2])
    assert compare(baseline, MATCH.evaluate(["c", "a"], ["c", "a"], ids=[3, 1]))["exact_match"].ties
    with pytest.raises(InputError, match="example '2': 'b' in the baseline and 'c' in the cand"):
        compare(baseline, MATCH.evaluate(["c", "a"], ["c", "a"], ids=[2, 1]))
    with pytest.raises(InputError, match="no example in common"):
        compare(baseline, MATCH.evaluate(["c"], ["c"], ids=[3]))


def test_references_are_compared_as_they_were_given():
    def report(output, reference):
        return MATCH.evaluate([output], [reference], ids=["a"])

    reference = {"city": "Oslo", "country": "Norway"}
    outputs = {"city": "Oslo"}, {"country": "Norway"}, None
    first, *others = (report(output, reference) for output in outputs)
    assert [compare(first, other)["exact_match"].errors for other in others] == [0, 0]
    with pytest.raises(InputError, match="other parts of them differ"):
        compare(*(report("x", {"answer": "x", "source": source}) for source in "ab"))
    for same in ["x"], {"answer": "x"}:
        assert compare(report("x", "x"), report("x", same))["exact_match"].ties == 1


@pytest.mark.parametrize("index", [[7, 8, 9], [3, 1, 2]], ids=["new ids", "shuffled ids"])
def test_rows_with_equal_references_are_still_paired_by_position(index):
    baseline = MATCH.evaluate(pd.Series(list("abx"), [1, 2, 3]), list("abc"))
    comparison = compare(baseline, MATCH.evaluate(pd.Series(list("abc"), index), list("abc")))
    assert (comparison["exact_match"].wins, comparison["exact_match"].ties) == (1, 2)
    assert "by position" in comparison.notes[0]


def test_repeats_and_crashes_in_a_report_of_the_first_release(tmp_path):
    stored = json.loads((FIXTURES / "stored" / "report-1.json").read_bytes())
    rows = [row | {"example_id": f"e{at}"} for at, row in enumerate(stored["rows"])]
    path = tmp_path / "old.json"
    path.write_text(json.dumps(stored | {"rows": rows * 2, "sample_count": 2 * len(rows)}))
    outputs, references, ids = (
        [r[k] for r in rows[::-1]] for k in ("prediction", "reference", "example_id")
    )
    comparison = compare(Report.load(path), MATCH.evaluate(outputs, references, ids=ids))
    difference = comparison["exact_match"]
    assert (difference.delta, difference.wins, difference.losses) == (0, 0, 0)
    assert difference.baseline_crashes == 2 * difference.candidate_crashes > 0


def test_an_error_rate_of_the_first_release_is_compared_as_a_corpus_score():
    old = Report.load(FIXTURES / "stored" / "report-1.json")
    new = RATE.evaluate(*zip(*((row.prediction, row.reference) for row in old.rows), strict=True))
    difference = compare(old, new)["word_error_rate"]
    assert old.corpus_scores["word_error_rate"] != pytest.approx(old.scores["word_error_rate"])
    assert difference.candidate == pytest.approx(old.corpus_scores["word_error_rate"])


def test_the_metrics_in_common_are_compared():
    wider = MetricSuite([exact_match, refevals.chrf])
    comparison = compare(runs(a="y"), runs(wider, a="n"))
    assert list(comparison) == ["exact_match"]
    assert "left out, since not every report has them: chrf." in str(comparison)
    reported_only = MetricSuite([exact_match]).register("chrf", refevals.chrf, weight=0)
    assert "weighted_average" in compare(runs(a="y"), runs(reported_only, a="n"))


def test_a_metric_without_scores_does_not_stop_the_others():
    suite = MetricSuite([exact_match]).register("judge", lambda output, _: 1 / (output == "y"))
    comparison = compare(runs(suite, a="y"), runs(suite, a="n"))
    assert list(comparison) == ["exact_match"]
    with pytest.raises(KeyError, match="no example has a score"):
        comparison["judge"]


def test_a_crash_loses_even_to_a_wrong_answer():
    difference = compare(runs(a="n", b=[None]), runs(a=[None], b=[None]))["exact_match"]
    assert (difference.wins, difference.ties, difference.losses) == (0, 1, 1)
    assert (difference.baseline_crashes, difference.candidate_crashes) == (1, 2)
    assert difference.regressions[0].candidate.crashed


def test_a_crash_is_no_gain_on_an_error_rate_above_one():
    wordy, crashing = runs(RATE, a=["p q r s"], b=["y"]), runs(RATE, a=[None], b=["y"])
    assert (wordy.scores, crashing.scores) == ({"word_error_rate": 2}, {"word_error_rate": 0.5})
    comparison = compare(wordy, crashing)
    for difference in comparison.values():
        assert (difference.delta, difference.wins, difference.losses) == (0, 0, 1)
    assert comparison["word_error_rate"].regressions[0].candidate.scores == {"word_error_rate": 1}
    assert "worst answer" in " ".join(str(comparison).split())
    assert compare(crashing, wordy)["word_error_rate"].wins == 1


@pytest.mark.parametrize("name", ["bleu", "set_f1"])
def test_a_crash_is_no_gain_on_a_pooled_score(name):
    suite, references = MetricSuite([getattr(refevals, name)]), ["a, b, c, d, e, f", "g"]
    wordy, crashing = (
        suite.evaluate(["a, b, c, d, e, f, x", last], references)
        for last in ("g, p, q, r, s", None)
    )
    assert crashing.corpus_scores[name] > wordy.corpus_scores[name]
    comparison = compare(wordy, crashing)
    assert (comparison[name].delta, comparison[name].losses) == (0, 1)
    assert comparison[name].regressions[0].delta == -wordy.rows[1].scores[name] < 0
    assert comparison["weighted_average"].candidate == pytest.approx(crashing.weighted_average)


def test_errors_are_counted_for_each_side():
    comparison = compare(runs(a="yy", b=[b"?", "y"], c="y"), runs(a=[b"?"] * 2, b="y", c=[None]))
    difference = comparison["exact_match"]
    assert (difference.baseline_errors, difference.candidate_errors, difference.errors) == (1, 2, 1)
    assert (difference.baseline, difference.candidate) == (1, 0.5)


@pytest.mark.parametrize("seed", range(12))
def test_swapping_the_sides_mirrors_the_result(seed):
    """With crashes, errors and uneven repeats, and with sides that only ever score 0 or 1."""
    draw = random.Random(seed)
    suite = MetricSuite([exact_match, refevals.rouge_l, refevals.bleu, word_error_rate])

    def side():
        outputs = ["p q", "x", None, b"?", "p x x x x", "q"][: draw.choice([1, 3, 6])]
        others = {name: draw.choices(outputs, k=draw.randint(1, 3)) for name in "bcde"}
        return runs(suite, "p q", a=["p q"], **others)

    one, other = side(), side()
    backwards = compare(other, one)
    for name, forward in compare(one, other).items():
        back = backwards[name]
        assert (forward.wins, forward.losses) == (back.losses, back.wins)
        assert forward.wins + forward.ties + forward.losses + forward.errors == 5
        assert (forward.delta, *forward.interval) == pytest.approx(
            (-back.delta, -back.interval[1], -back.interval[0])
        )
        assert forward.p_value == pytest.approx(back.p_value, abs=0.04)


def test_systems_are_called_by_their_names_or_their_files(tmp_path):
    old, new = runs(a="y"), runs(a="n")
    assert compare(old, new).names == ("baseline", "candidate")
    assert compare(old, new, names=["v1", "v2"]).names == ("v1", "v2")
    new.name = "terse"
    for report, name in (old, "monday"), (new, "tuesday"), (new, "wednesday"):
        report.save(tmp_path / f"{name}.json")
    monday, tuesday, wednesday = map(Report.load, sorted(tmp_path.iterdir()))
    assert compare(monday, tuesday).names == ("monday", "terse")
    assert compare(tuesday, wednesday).names == ("tuesday", "wednesday")
    assert monday.to_dict() == old.to_dict()
    for names in "ab", ["a", "a"], ["a"]:
        with pytest.raises(InputError, match="two different names"):
            compare(old, new, names=names)
