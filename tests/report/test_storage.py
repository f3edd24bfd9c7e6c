"""What a report stores beside its scores: spans, best references and kinds of errors."""

import functools
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pytest

import refevals
from refevals import MetricSuite, Report
from refevals.data.reading import NoAnswerError
from refevals.evaluators.factory import async_evaluator_factory, evaluator_factory
from refevals.report.report import contents
from refevals.running.trouble import ErrorKind
from refevals.scoring.metric import BatchMeasurement, Measurement, Metric
from tests.support.data import FIXTURES

STORED = FIXTURES / "stored"


@dataclass(frozen=True, kw_only=True)
class Finding(Metric):
    """Finds the last place of a reference in the output."""

    name = "finding"
    normalize: str = "none"

    def measure_pair(self, pair):
        if len(pair.output) > 99:
            raise NoAnswerError("Too large.")
        at = next(at for at, text in enumerate(pair.references) if text in pair.output)
        start = pair.output.rindex(pair.references[at])
        span = [start, start + len(pair.references[at])]
        details = {"facts": [{"text": "a fact", "span": span}], "extra": [span]}
        return Measurement((1,), details=details, span=tuple(span), reference=at)


@dataclass(frozen=True, kw_only=True)
class FindingAtOnce(Finding):
    def measure_batch(self, batch):
        found = [self.measure_pair(batch.pair(row)) for row in range(len(batch))]
        spans = {row: each.span for row, each in enumerate(found)}
        winners = np.array([each.reference for each in found])
        return BatchMeasurement(np.ones((len(batch), 1)), spans=spans, references=winners)


create_finding = evaluator_factory(Finding)


def column_of(report, name="finding"):
    return contents(report)[1][name]


@pytest.mark.parametrize("metric", [Finding, FindingAtOnce])
def test_spans_and_references_come_through_shards_and_a_file(metric, tmp_path):
    outputs = ["x" * row + "Oslo" for row in range(20)]
    references = [["Rome", "Oslo"] if row % 2 else "Oslo" for row in range(20)]
    with ThreadPoolExecutor(2) as pool:
        suite = MetricSuite([evaluator_factory(metric)()])
        suite.evaluate(outputs, references, executor=pool).save(tmp_path / "report.json")
    column = column_of(Report.load(tmp_path / "report.json"))
    assert column.spans == {row: (row, row + 4) for row in range(20)}
    assert column.references == dict.fromkeys(range(1, 20, 2), 1)


@pytest.mark.parametrize(
    ("shown", "own", "output", "marked"),
    [
        ({}, {"normalize": "answer"}, "Norway [1] has Oslo [2].", "Norway [1] has <Oslo> [2]."),
        ({}, {"read": "final"}, "Hmm.\nAnswer: Oslo", "Hmm.\nAnswer: <Oslo>"),
        ({}, {"read": "final"}, "Answer: Oslo\nAnswer: Oslo", None),
        (
            {"read": "raw"},
            {},
            "<think>Rome?</think>It is Oslo.",
            "<think>Rome?</think>It is <Oslo>.",
        ),
        ({}, {"read": "raw"}, "<think>Rome?</think>It is Oslo.", "It is <Oslo>."),
        ({}, {"read": "raw"}, "<think>Oslo?</think>It is Rome.", None),
        ({"output_key": "why"}, {"output_key": "city"}, {"why": "No Oslo", "city": "Oslo"}, None),
    ],
)
def test_a_span_is_in_the_stored_text_or_absent(shown, own, output, marked):
    suite = MetricSuite([refevals.create_exact_match_evaluator(**shown), create_finding(**own)])
    report = suite.evaluate([output], ["Oslo"])
    column, text = column_of(report), report.rows[0].prediction
    span = column.spans.get(0)
    assert (span and f"{text[: span[0]]}<{text[span[0] : span[1]]}>{text[span[1] :]}") == marked
    assert column.details[0]["facts"][0]["span"] == (span and list(span))
    assert column.details[0]["extra"] == ([list(span)] if span else [])


def test_a_wrapper_that_changes_the_output_leaves_no_span():
    finding = create_finding()

    @functools.wraps(finding)
    def stripped(*, outputs, **values):
        return finding(outputs=outputs.strip(), **values)

    report = MetricSuite([stripped]).evaluate(["  Oslo", "Oslo"], ["Oslo"] * 2)
    assert column_of(report).spans == {1: (0, 4)}


def test_the_best_of_other_references_than_those_stored_is_absent():
    suite = MetricSuite([refevals.create_exact_match_evaluator(reference_key="old")])
    suite.register("finding", create_finding(reference_key="new"))
    report = suite.evaluate(["Oslo"], [{"old": ["Oslo", "Rome"], "new": ["Rome", "Oslo"]}])
    assert column_of(report).references == {}


async def test_an_output_that_a_metric_finds_too_large_gets_the_worst_score():
    outputs = ["Oslo", "Oslo" * 99]
    suite = MetricSuite([create_finding()])
    for report in (
        suite.evaluate(outputs, ["Oslo"] * 2),
        await suite.aevaluate(outputs, ["Oslo"] * 2),
    ):
        assert (report.scores, report.error_counts) == ({"finding": 0.5}, {"finding": 0})
        assert report.rows[1].comments == {"finding": "Too large."}
    row = {"outputs": "Oslo" * 999, "reference_outputs": "Oslo"}
    for result in create_finding()(**row), await async_evaluator_factory(Finding)()(**row):
        assert (result["score"], result["comment"]) == (0, "Too large.")


def test_each_error_has_its_kind(tmp_path):
    errors = {"slow": TimeoutError(), "bug": ZeroDivisionError(), "key": OSError("HTTP 401")}

    def judge(outputs, reference_outputs):
        raise errors[outputs]

    report = MetricSuite([judge]).evaluate(["a", *errors, "late"], [None, *"bbbb"])
    report.save(tmp_path / "report.json")
    kinds = column_of(Report.load(tmp_path / "report.json"), "judge").error_kinds
    expected = ["input", "timeout", "other", "refused", "given up"]
    assert [kinds[row].value for row in range(5)] == expected


def test_odd_values_are_saved_whole(tmp_path):
    text, attributes = 'a\ud800"\n北\x7f\udfff', {"n\ud800": [2**70]}
    report = MetricSuite([refevals.exact_match]).evaluate([text], ["b"], attributes=attributes)
    report.save(path := tmp_path / "report.json")
    [row] = json.loads(path.read_text(encoding="utf-8"))["rows"]
    assert (row["prediction"], row["attributes"]) == (text, {"n\ud800": 2**70})


def test_version_2_keeps_its_best_references_and_its_fields():
    """Release 0.2 wrote the file, with a field that is called "reference"."""
    report = Report.load(STORED / "report-2-references.json")
    assert column_of(report, "same").references == {0: 1}
    assert column_of(report, "same").details == {}
    assert column_of(report, "same").error_kinds == {1: ErrorKind.OTHER}
    assert column_of(report, "field_f1").references == {}
    assert report.fields()["reference"].accuracy == 1


def test_a_report_of_version_3_opens_whole():
    stored = json.loads((STORED / "report-3.json").read_bytes())
    report = Report.load(STORED / "report-3.json")
    assert report.corpus_scores == pytest.approx(stored["corpus_scores"])
    for row, saved in zip(report.to_dict()["rows"], stored["rows"], strict=True):
        assert row["scores"] == pytest.approx(saved["scores"])
        for key in saved.keys() - {"scores", "weighted_average", "metadata"}:
            assert row[key] == saved[key]
    table, columns = contents(report)
    assert columns["finding"].spans == {0: (14, 18)}
    assert columns["finding"].references == {0: 1}
    assert columns["bleu"].error_kinds == {2: ErrorKind.INPUT}
    assert columns["wrong"].spec.lower_is_better
    assert table.run_addresses[0]["run_id"].endswith("1")
    assert report.fields()["to"].accuracy == 0


def test_a_stored_report_of_facts_opens_whole():
    report = Report.load(STORED / "report-3-facts.json")
    # One of three facts is stated, and one of two statements is supported.
    assert report.corpus_scores == pytest.approx({"fact_f1": 2 / (3 + 2)})
    facts = report.to_dict()["rows"][0]["details"]["fact_f1"]["facts"]
    assert [each["verdict"] for each in facts] == ["stated", "contradicted", "missing"]
