"""Intervals and files."""

import csv
import io
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu import BLEU
from scipy.stats import bootstrap

import refevals
from refevals import InputError, MetricSuite, Report, compare
from tests.support.data import needs_data, wmt
from tests.support.strategies import lexical_suite, reference_lists, texts


def numbers_report(values):
    suite = MetricSuite().register("value", lambda prediction, reference: float(prediction))
    return suite.evaluate([str(value) for value in values], ["-"] * len(values))


@pytest.fixture
def report():
    suite = MetricSuite([refevals.exact_match, refevals.bleu, refevals.word_error_rate])
    outputs = ["货已发出", "the cat sat", {"output": None}, "b", "a"]
    references = ["货物已经发出", ["a cat sat", "the cat sat"], "x", None, "a"]
    return suite.evaluate(outputs, references, inputs=["到哪了？", None, None, None, None])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("draw", "mean"),
    [
        (lambda random: random.random(200) < 0.7, 0.7),
        (lambda random: random.beta(2, 5, 200), 2 / 7),
    ],
)
def test_intervals_cover_the_true_mean(draw, mean):
    random = np.random.default_rng(0)
    intervals = (numbers_report(draw(random) * 1.0).interval("value") for _ in range(1_000))
    assert 0.93 <= np.mean([low <= mean <= high for low, high in intervals]) <= 0.97


def test_a_large_report_has_the_interval_of_the_normal_formula():
    values = np.sort(np.random.default_rng(0).beta(2, 5, 40_000))
    reach = 1.96 * values.std() / np.sqrt(len(values))
    expected = values.mean() - reach, values.mean() + reach
    assert numbers_report(values).interval("value") == pytest.approx(expected, abs=reach / 8)


@needs_data
def test_corpus_bleu_is_resampled_from_its_counts():
    outputs, references = wmt("zh-en", "DLUT")[:150], wmt("zh-en", "A")[:150]
    oracle = BLEU()
    rows = [oracle.corpus_score([o], [[r]]) for o, r in zip(outputs, references, strict=True)]
    counts = np.array([[*row.counts, *row.totals, row.sys_len, row.ref_len] for row in rows])

    def corpus_bleu(drawn):
        totals = counts[drawn].sum(axis=0).tolist()
        return BLEU.compute_bleu(totals[:4], totals[4:8], *totals[8:]).score / 100

    expected = bootstrap([np.arange(150)], corpus_bleu, method="percentile", random_state=0)
    interval = MetricSuite([refevals.bleu]).evaluate(outputs, references).interval("bleu")
    assert interval == pytest.approx(tuple(expected.confidence_interval), abs=0.002)


def test_an_unknown_interval_lists_the_names(report):
    with pytest.raises(InputError, match="exact_match, bleu"):
        report.interval("blue")


@settings(max_examples=25)
@given(st.lists(st.tuples(texts | st.none(), reference_lists | st.none()), min_size=1, max_size=4))
def test_a_saved_report_loads_to_an_equal_one(tmp_path, rows):
    report = lexical_suite().evaluate(*zip(("a b", "a c"), *rows, strict=True))
    report.save(tmp_path / "report.json")
    loaded = Report.load(tmp_path / "report.json")
    assert loaded == report
    assert loaded.rows == report.rows
    for name in "bleu", "word_error_rate", "weighted_average":
        assert loaded.interval(name) == report.interval(name)


def test_loaded_reports_compare_as_the_originals(tmp_path):
    suite = MetricSuite([refevals.chrf, refevals.rouge_l])
    reports = [
        suite.evaluate(outputs, ["a b c", "d e"]) for outputs in (["a b", "d"], ["a", "d e"])
    ]
    for at, report in enumerate(reports):
        report.save(tmp_path / f"{at}.json")
    loaded = [Report.load(tmp_path / f"{at}.json") for at in range(2)]
    assert compare(*loaded) == compare(*reports)


def test_the_file_is_readable_json(report, tmp_path):
    report.save(path := tmp_path / "new" / "report.json")
    document = json.loads(text := path.read_text(encoding="utf-8"))
    assert "货已发出" in text
    assert document == report.to_dict()
    assert (document["format_version"], document["sample_count"]) == (3, 5)
    assert document["scores"]["exact_match"] == 2 / 4
    assert document["corpus_scores"]["word_error_rate"] == (2 + 0 + 1 + 0) / (6 + 3 + 1 + 1)
    assert document.keys() > {"weighted_average", "rows"}


def test_a_failed_save_keeps_the_old_file(report, tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError("No space left on device")

    (path := tmp_path / "report.json").write_text("old")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        report.save(path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:-200], "damaged"),
        (lambda text: "[]", "not a refevals report"),
        (lambda text: text.replace('"format_version": 3', '"format_version": 4'), "Upgrade"),
        (lambda text: text.replace('"sample_count": 5', '"sample_count": 6'), "5 rows, not 6"),
        (lambda text: text.replace('"exact_match":[1]', '"exact_match":[NaN]'), "statistics"),
    ],
)
def test_a_spoilt_file_is_refused(report, tmp_path, spoil, message):
    report.save(path := tmp_path / "report.json")
    path.write_text(spoil(path.read_text(encoding="utf-8")), encoding="utf-8")
    with pytest.raises(InputError, match=message):
        Report.load(path)


def test_the_data_frame_and_the_csv(report):
    frame = report.to_pandas()
    assert frame["exact_match"].fillna(-1).tolist() == [0, 1, 0, -1, 1]
    rows = list(csv.DictReader(io.StringIO(report.to_csv())))
    assert list(rows[0]) == list(frame)
    assert (rows[0]["question"], rows[0]["prediction"]) == ("到哪了？", "货已发出")
    assert (rows[3]["exact_match"], "reference is missing" in rows[3]["errors"]) == ("", True)
