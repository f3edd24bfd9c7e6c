"""What later releases must keep: the public interface, and the files that users have stored."""

import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

import refevals
from refevals import Calibration, MetricSuite, Report, compare
from refevals.cli.main import main
from refevals.models.openai_provider import OpenAIProvider
from tests.support.data import FIXTURES, ROOT
from tests.support.embedding_server import cosine
from tests.support.interface import PINNED, public_interface

STORED = FIXTURES / "stored"


def test_the_public_interface_is_pinned():
    assert public_interface() == PINNED.read_text().splitlines()


@pytest.mark.parametrize(
    ("command", "own"),
    [
        ("score", "--format --outputs --labels --by --fail-under --fail-over"),
        ("compare", "--format --names --by --max-drop --fail-on-regression --allow-missing"),
        ("rank", "--format --names"),
        ("label", "--outputs --rows --labels --seed"),
        ("calibrate", "--format --label-key --labels --group-key"),
    ],
)
def test_the_flags_are_pinned(command, own, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    common = """--references --metrics --option --read --output-pattern --checkpoint --max-wait
        --judge-timeout --output-key --reference-key --input-key --choices-key --id-key --encoding
        --sheet --tsv --kaldi --split-references --plain-cells --out"""
    usage = capsys.readouterr().out.partition("\n\n")[0]
    assert set(re.findall(r"--[\w-]+", usage)) == {*own.split(), *common.split()}


@pytest.mark.slow
def test_a_users_script_is_type_checked(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "script.py").write_text("""import refevals
from openevals.types import EvaluatorResult

bleu = refevals.create_bleu_evaluator(tokenizer="zh", max_order=2, key="bleu_2")
suite = refevals.MetricSuite([bleu]).register("mine", lambda output, reference: 1.0)
low: float = suite.evaluate(["a"], ["b"]).interval("bleu_2")[0]

async def score() -> EvaluatorResult:
    rouge = refevals.create_async_rouge_evaluator(variant="rouge_1")
    return await rouge(outputs="a", reference_outputs="b")

refevals.create_bleu_evaluator(max_ordr=2)
refevals.create_async_exact_match_evaluator(normalize="lite")
refevals.blue
""")
    command = [sys.executable, "-m", "mypy", "--cache-dir", ROOT / ".mypy_cache"]
    command += ["--config-file", ROOT / "pyproject.toml"]
    found = subprocess.run([*command, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert re.findall(r"(\d+): error", found.stdout) == ["12", "13", "14"], found.stdout


def short(prediction, reference):
    return len(prediction) < 9


def test_a_report_of_version_1_opens_whole():
    stored = json.loads((STORED / "report-1.json").read_bytes())
    report = Report.load(STORED / "report-1.json")
    assert report.scores == pytest.approx(stored["scores"])
    assert report.corpus_scores == pytest.approx(stored["corpus_scores"])
    assert report.weighted_average == pytest.approx(stored["weighted_average"])
    for row, saved in zip(report.rows, stored["rows"], strict=True):
        assert row.scores == pytest.approx(saved["scores"])
        for name in "prediction", "reference", "question", "comments", "errors":
            assert getattr(row, name) == saved[name]

    builtin = refevals.exact_match, refevals.bleu, refevals.chrf, refevals.word_error_rate
    suite = MetricSuite([*builtin, refevals.rouge_l]).register("short", short, 2)
    today = suite.evaluate(*zip(*((r.prediction, r.reference) for r in report.rows), strict=True))
    assert [each.delta for each in compare(report, today).values()] == pytest.approx([0] * 7)


def report_of_version_2():
    """One row of each kind, and a member for each formula and kind of detail."""
    suite = MetricSuite(output_key="text", reference_key="text")
    for name in "answer_match", "bleu", "word_error_rate", "translation_edit_rate", "numeric_match":
        suite.register(name, getattr(refevals, name))
    order = {"output_key": "order", "reference_key": "order"}
    suite.register("order", refevals.create_field_f1_evaluator(**order), weight=2)
    mood = {"output_key": "mood", "reference_key": "mood", "labels": ["glad", "sad"]}
    suite.register("mood", refevals.create_label_match_evaluator(**mood))
    right = {
        "text": "We ship 3 boxes",
        "order": {"to": "杭州", "items": ["a", "b"]},
        "mood": "glad",
    }
    outputs = [
        right | {"text": "<think>4?</think>We ship 3 boxes"},
        {
            "text": "We ship 4 boxes",
            "order": {"to": "苏州", "items": ["b"]},
            "mood": "Hard to say.",
        },
        None,
        {"order": right["order"], "mood": "sad"},
        right,
    ]
    identity = {
        "ids": ["q1", "q1", "007", "q3", "q4"],
        "attributes": {"topic": [1, 1, "x", None, 2]},
    }
    return suite.evaluate(outputs, [right] * 4 + [None], ["How many?"] * 5, **identity)


def test_a_report_of_version_2_opens_whole():
    stored = json.loads((STORED / "report-2.json").read_bytes())
    report = Report.load(STORED / "report-2.json")
    assert report.name == "nightly"
    assert report.corpus_scores == pytest.approx(stored["corpus_scores"])
    for row, saved in zip(report.rows, stored["rows"], strict=True):
        assert row.scores == pytest.approx(saved["scores"])
        for name in vars(row).keys() & saved.keys() - {"scores", "weighted_average", "metadata"}:
            assert getattr(row, name) == saved[name]
    assert [row.example_id for row in report.rows] == ["q1", "q1", "007", "q3", "q4"]
    assert [row.crashed for row in report.rows] == [False, False, True, False, False]
    assert report.fields()["to"].accuracy == 2 / 4
    assert report.confusion("mood").matrix["glad"] == {"glad": 1, "sad": 1, None: 2}
    edits = report.confusion("word_error_rate")
    assert (edits.substitutions, edits.deletions, edits.insertions) == (1, 8, 0)

    assert [
        each.delta for each in compare(report, report_of_version_2()).values()
    ] == pytest.approx([0] * 8)


def test_a_calibration_of_version_1_opens_whole():
    stored = json.loads((STORED / "calibration-1.json").read_bytes())
    calibration = Calibration.load(STORED / "calibration-1.json")
    assert calibration.agreement == stored["agreement"]
    assert [each._asdict() for each in calibration.disagreements] == stored["disagreements"]

    # contains_match, token_f1 with its precision and recall, and the two lengths.
    values = np.array([1, 2 / 3, 1 / 2, 1, 9 / (9 + 5), 9 / (9 + 50)])
    features = [*values, *np.log((values + 0.01) / (1.01 - values))]
    log_odds = np.dot(features, stored["classifier"]["weights"]) + stored["classifier"]["intercept"]
    result = calibration.as_evaluator()(outputs="see Oslo", reference_outputs="Oslo")
    assert result["score"] == pytest.approx(1 / (1 + np.exp(-log_odds)))


def test_a_cache_of_version_1_spares_every_request(tmp_path, monkeypatch):
    monkeypatch.setattr(OpenAIProvider, "fetch", lambda *_: pytest.fail("The cache was missed."))
    cache = shutil.copy(STORED / "cache-1.sqlite", tmp_path)
    evaluator = refevals.create_embedding_similarity_evaluator(cache=cache)
    result = evaluator(outputs="货已发出", reference_outputs="sent")
    assert result["score"] == pytest.approx(cosine("货已发出", "sent"))
