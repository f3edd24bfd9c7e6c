import json
import warnings

import numpy as np
import pytest
from scipy.stats import binomtest

import refevals
from refevals import Calibration, InputError, MetricSuite, calibrate
from refevals.calibration.classifier import Classifier
from tests.support.data import FIXTURES, needs_data, nq301

LEXICAL = ["exact_match", "contains_match", "token_f1", "rouge_l", "chrf", "levenshtein_distance"]


def lexical_suite():
    return MetricSuite([getattr(refevals, name) for name in LEXICAL])


@pytest.fixture
def labelled():
    """Wordy right answers, and wrong ones that look alike. Row 0's label is a mistake."""
    references = [f"depot {1000 + n}" for n in range(60)]
    outputs = [f"it is in {text}" if n % 2 else "depot 9" for n, text in enumerate(references)]
    return lexical_suite().evaluate(outputs, references), [n % 2 or not n for n in range(60)]


def test_figures_and_disagreements(labelled):
    calibration = calibrate(*labelled)
    assert calibration.agreement == 59 / 60
    wilson = binomtest(59, 60).proportion_ci(method="wilson")
    assert calibration.interval == pytest.approx(wilson, abs=0.003)
    assert (calibration.precision, calibration.recall) == (1, 30 / 31)
    assert calibration.majority_baseline == 31 / 60
    assert calibration.single_metrics["contains_match"] == 59 / 60
    assert calibration.single_metrics["exact_match"] <= 31 / 60
    assert [each.row for each in calibration.disagreements] == [0]
    assert "token_f1.recall" in calibration.weights
    assert "98.3%" in str(calibration)


async def test_the_evaluator_survives_its_file(labelled, tmp_path):
    calibration = calibrate(*labelled)
    calibration.save(tmp_path / "judge.json")
    loaded = Calibration.load(tmp_path / "judge.json")
    assert loaded == calibration
    for output, right in ("it is in depot 7777", True), ("depot 9", False):
        values = {"outputs": {"output": output}, "reference_outputs": {"answer": "depot 7777"}}
        result = calibration.as_evaluator()(**values)
        assert (result["score"] > 0.5, result["metadata"]["passed"]) == (right, right)
        assert loaded.as_evaluator()(**values) == result
        assert await loaded.as_async_evaluator()(**values) == result
    assert loaded.as_evaluator()(outputs={"output": None}, reference_outputs="a")["score"] == 0


def test_the_evaluator_sees_what_the_fit_saw():
    """A logistic fit's mean probability on its own rows is the share of right ones."""
    outputs = [{"said": "x" * n + " 7" * (n % 3), "log": "y" * 300} for n in range(60)]
    references, labels = [["7", "seven"]] * 60, [n < 20 or n % 7 == 0 for n in range(60)]
    suite = MetricSuite([refevals.create_token_f1_evaluator(output_key="said")])
    judge = calibrate(suite.evaluate(outputs, references), labels).as_evaluator()
    report = MetricSuite([judge]).evaluate(outputs, references)
    assert report.scores["calibrated"] == pytest.approx(np.mean(labels), abs=1e-3)


def test_it_is_a_langsmith_evaluator(labelled, langsmith_server):
    from langsmith import evaluate

    evaluate(
        lambda inputs: "it is in depot 7777",
        data=langsmith_server.add_examples([{"answer": "depot 7777"}, {}]),
        evaluators=[calibrate(*labelled).as_evaluator(key="right")],
        client=langsmith_server.client(),
    )
    feedback = langsmith_server.by_row(2)
    assert feedback[0, "right"]["score"] > 0.5
    assert "reference is missing" in feedback[1, "right"]["comment"]


def test_another_suite_is_refused(labelled, tmp_path):
    calibrate(*labelled).save(path := tmp_path / "judge.json")
    others = [getattr(refevals, name) for name in LEXICAL[1:]]
    suite = MetricSuite([refevals.create_exact_match_evaluator(normalize="none"), *others])
    with pytest.raises(InputError, match="normalize:light and the suite has normalize:none"):
        Calibration.load(path, suite)


def test_a_function_must_be_passed_again(tmp_path):
    suite = MetricSuite().register("short", lambda prediction, reference: len(prediction) < 2)
    report = suite.evaluate(["a", "bb"] * 10, ["a"] * 20)
    calibrate(report, [True, False] * 10).save(path := tmp_path / "judge.json")
    with pytest.raises(InputError, match="Pass the suite"):
        Calibration.load(path).as_evaluator()
    judge = Calibration.load(path, suite).as_evaluator()
    assert judge(outputs="c", reference_outputs="a")["metadata"]["passed"]


@pytest.mark.parametrize(
    ("labels", "groups", "message"),
    [
        ([True] * 60, None, "one class"),
        ([True] * 58 + [False] * 2, None, "Too few labels of one class"),
        ([True, False] * 29, None, "58 labels for 60 rows"),
        (["no", "yes"] * 30, None, "row 0 is 'no'"),
        ([0.5, 1] * 30, None, "row 0 is 0.5"),
        ([True, False] * 30, "ab" * 30, "must be a list"),
        ([True, False] * 30, [1, 2, 3] * 20, "finer groups"),
    ],
)
def test_unfit_labels_are_refused(labelled, labels, groups, message):
    with pytest.raises(InputError, match=message):
        calibrate(labelled[0], labels, groups)


def test_too_few_rows_are_refused():
    with pytest.raises(InputError, match="at least 20"):
        calibrate(lexical_suite().evaluate(["a", "b"], ["a", "a"]), [True, False])


@pytest.mark.slow
def test_groups_keep_copies_of_a_row_out_of_its_training():
    random = np.random.default_rng(0)
    noise, labels = random.random((40, 30)), np.repeat(random.permutation(40) % 2, 10)
    suite = MetricSuite()
    for at in range(30):
        suite.register(f"noise{at}", lambda prediction, _, at=at: noise[int(prediction), at])
    copies = [str(row // 10) for row in range(400)]
    report = suite.evaluate(copies, copies, inputs=copies)
    assert calibrate(report, labels, range(400)).agreement > 0.95
    assert calibrate(report, labels).agreement < 0.7
    assert calibrate(suite.evaluate(copies, copies, ids=copies), labels).agreement < 0.7


def test_repeats_do_not_narrow_the_interval():
    outputs, labels = ["a", "b"] * 20, [True, False] * 20
    report = MetricSuite([refevals.exact_match]).evaluate(
        outputs * 5, ["a"] * 200, ids=list(range(40)) * 5
    )
    wilson = binomtest(40, 40).proportion_ci(method="wilson")
    assert calibrate(report, labels * 5).interval == pytest.approx(wilson)


def test_labels_and_groups_come_from_attributes():
    def report(words):
        attributes = {"verdict": words * 10, "batch": [row // 5 for row in range(50)]}
        outputs = ["a", "b", "a", "b", b"an error"] * 10
        return MetricSuite([refevals.exact_match]).evaluate(
            outputs, ["a"] * 50, attributes=attributes
        )

    calibration = calibrate(report(["Correct", 0.0, None, "错误", True]), "verdict", "batch")
    counts = calibration.sample_count, calibration.unlabelled_count, calibration.error_count
    assert (calibration.agreement, *counts) == (1, 30, 10, 10)
    with pytest.raises(InputError, match=r"row 2 is 0\.5"):
        calibrate(report([1, 0, 0.5, 0, 1]), "verdict")
    with pytest.raises(InputError, match="The report has: verdict, batch"):
        calibrate(report([1, 0, 1, 0, 1]), "correct")


def test_a_crash_is_never_counted_as_passed():
    outputs, labels = ["x", "a long reply"] * 15 + [None], [True, False] * 15 + [False]
    report = MetricSuite([refevals.exact_match]).evaluate(outputs, ["a"] * 31)
    assert calibrate(report, labels).agreement == 1


def test_many_rows_give_probabilities_that_come_true():
    """Each output is its own chance of being right, so the best agreement is 75%."""
    random = np.random.default_rng(0)
    chances = random.random(5_000).round(2)
    suite = MetricSuite().register("chance", lambda prediction, _: float(prediction))
    report = suite.evaluate([f"{each:.2f}" for each in chances], ["a"] * 5_000)
    calibration = calibrate(report, random.random(5_000) < chances)
    assert calibration.agreement == pytest.approx(0.75, abs=0.02)
    assert sum(each.rows for each in calibration.reliability) == 5_000
    for each in calibration.reliability:
        assert each.low <= each.probability <= each.high
        assert each.right == pytest.approx(each.probability, abs=0.06)


def noisy(seed, rows=60, signal=0.5):
    """A score that says little of the labels, so that the folds' thresholds differ."""
    random = np.random.default_rng(seed)
    scores = random.random(rows).round(3)
    suite = MetricSuite().register("chance", lambda prediction, _: float(prediction))
    questions, ids = [f"question {n}" for n in range(rows)], [f"id {n}" for n in range(rows)]
    report = suite.evaluate(list(map(str, scores)), ["a"] * rows, questions, ids=ids)
    return report, random.random(rows) < 0.5 + signal * (scores - 0.5)


@pytest.mark.parametrize("seed", range(3))
def test_disagreements_tell_their_rows_and_fit_the_threshold(seed):
    calibration = calibrate(*noisy(seed))
    assert len(calibration.disagreements) == round(60 * (1 - calibration.agreement))
    for each in calibration.disagreements:
        assert each.passed == (each.probability >= calibration.threshold) != each.label
        assert (each.question, each.example_id) == (f"question {each.row}", f"id {each.row}")
        assert each.scores == {"chance": float(each.prediction)}
    assert calibration.to_csv().splitlines()[0].endswith("question,example_id,passed,chance")


def test_a_calibration_that_is_worse_than_guessing_says_so(labelled, caplog):
    assert calibrate(*labelled).warning is None
    useless = calibrate(*noisy(0, signal=0))
    assert useless.agreement < useless.majority_baseline
    assert "worse than always guessing" in useless.warning
    assert caplog.messages == [useless.warning]


def test_labels_may_be_missing_or_keyed(labelled):
    report, labels = labelled
    in_list = calibrate(report, labels[:40] + [None] * 20)
    assert (in_list.sample_count, in_list.unlabelled_count) == (40, 20)
    assert calibrate(report, dict(enumerate(labels[:40]))) == in_list


def test_the_penalty_is_chosen_without_the_option_that_scikit_learn_renames(monkeypatch):
    from sklearn import linear_model

    class WithoutC(linear_model.LogisticRegression):
        def fit(self, *data):
            self.set_params(C=type(self)().C)  # Whatever was set has no effect.
            return super().fit(*data)

    monkeypatch.setattr(linear_model, "LogisticRegression", WithoutC)
    values = np.random.default_rng(0).random((200, 3))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        of_noise = Classifier.fit(values, np.arange(200) % 2 == 0)
        of_signal = Classifier.fit(values, values[:, 0] > 0.5)
    assert np.ptp(of_noise.probabilities(values)) < 0.05
    assert np.mean(np.abs(of_signal.probabilities(values) - 0.5) > 0.49) > 0.75


def test_version_3_opens_whole():
    stored = json.loads((path := FIXTURES / "stored" / "calibration-3.json").read_bytes())
    loaded = Calibration.load(path)
    assert loaded.to_dict()["disagreements"] == stored["disagreements"]
    assert (loaded.disagreements[0].example_id, loaded.disagreements[0].passed) == ("q0", False)
    assert loaded.disagreements[0].scores == {"contains_match": 0, "token_f1": 0}
    assert loaded.as_evaluator()(outputs="Oslo", reference_outputs="Oslo")["metadata"]["passed"]


def test_versions_1_and_2_open():
    first = Calibration.load(FIXTURES / "stored" / "calibration-1.json")
    assert (first.reliability, first.unlabelled_count) == ([], 0)
    stored = json.loads((path := FIXTURES / "stored" / "calibration-2.json").read_bytes())
    second = Calibration.load(path)
    assert [each._asdict() for each in second.reliability] == stored["reliability"]
    assert [each._asdict() for each in second.disagreements] == stored["disagreements"]
    assert second.unlabelled_count == stored["unlabelled_count"] > 0
    assert second.as_evaluator()(outputs="Oslo", reference_outputs="Oslo")["metadata"]["passed"]


@needs_data
def test_nq301_with_lexical_metrics_and_with_shuffled_labels():
    *columns, labels = nq301()
    report = lexical_suite().evaluate(*columns)
    assert calibrate(report, labels).agreement >= 0.78
    shuffled = calibrate(report, np.random.default_rng(0).permutation(labels))
    assert shuffled.agreement == pytest.approx(shuffled.majority_baseline, abs=0.015)


@needs_data
@pytest.mark.models
def test_nq301_with_entailment():
    *columns, labels = nq301()
    report = lexical_suite().register("entailment", refevals.entailment).evaluate(*columns)
    assert calibrate(report, labels).agreement >= 0.82
