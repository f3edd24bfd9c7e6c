"""The metrics for structure in experiments, pools, comparisons, calibrations and commands."""

import csv
import json
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from langchain_core.documents import Document
from langchain_core.messages import AIMessage
from langsmith import aevaluate, evaluate
from pydantic import BaseModel
from sklearn.metrics import f1_score

import refevals
from refevals import (
    Calibration,
    InputError,
    MetricSuite,
    Report,
    calibrate,
    compare,
    create_field_f1_evaluator,
    create_label_match_evaluator,
    create_retrieval_evaluator,
    create_rouge_evaluator,
    create_summary_evaluator,
    field_f1,
    label_match,
    rouge_l,
    set_f1,
)
from refevals.cli.main import main


class Invoice(BaseModel):
    text: str
    total: float
    items: list[str]
    paid: bool | None = None


def run(server, outputs, references, **options):
    def target(inputs):
        if outputs[inputs["row"]] is None:
            raise RuntimeError("The target crashed.")
        return outputs[inputs["row"]]

    examples = server.add_examples(references)
    return evaluate(target, data=examples, client=server.client(), **options)


def scores(feedback, key, rows):
    return [feedback[row, key].get("score") for row in rows]


def test_an_experiment_scores_extractions_and_tool_calls(langsmith_server):
    invoice = {"text": "Invoice 7", "total": 35, "items": ["tea", "cup"]}
    call = {"name": "weather", "args": {"city": "Oslo", "unit": "C"}}
    outputs = [
        Invoice(**invoice | {"items": ["Cup", "Tea"]}),
        Invoice(**invoice | {"total": 53}),
        AIMessage("", tool_calls=[call | {"id": "1"}]),
        AIMessage("", tool_calls=[call | {"id": "2", "args": {"city": "Oslo"}}]),
        None,
    ]
    references = [invoice, invoice, {"tool_calls": [call]}, {"tool_calls": [call]}, invoice]
    summaries = [create_summary_evaluator(field_f1)]
    results = run(
        langsmith_server, outputs, references, evaluators=[field_f1], summary_evaluators=summaries
    )
    feedback = langsmith_server.by_row(6)
    assert scores(feedback, "field_f1", range(5)) == [1, 0.75, 1, 0.8, 0]
    pooled = 2 * 12 / (13 + 18)
    assert feedback[None, "corpus_field_f1"]["score"] == pytest.approx(pooled, abs=1e-4)
    report = Report.from_experiment(results, MetricSuite([field_f1]))
    assert report.corpus_scores["field_f1"] == pytest.approx(pooled)
    assert next(iter(report.fields())) == "total"


async def test_an_experiment_scores_a_retrievers_documents(langsmith_server):
    async def retrieve(inputs):
        return [Document("Text", metadata={"source": name}) for name in ("a.pdf", "b.pdf")]

    examples = langsmith_server.add_examples([{"sources": ["b.pdf"]}, {"a.pdf": 1, "c.pdf": 2}, {}])
    evaluators = [
        create(variant=variant, id_key="metadata.source")
        for create, variant in [
            (create_retrieval_evaluator, "recall_at_k"),
            (refevals.create_async_retrieval_evaluator, "reciprocal_rank"),
        ]
    ]
    await aevaluate(retrieve, examples, evaluators=evaluators, client=langsmith_server.client())
    feedback = langsmith_server.by_row(6)
    assert scores(feedback, "recall_at_k", range(3)) == [1, 0.5, None]
    assert scores(feedback, "reciprocal_rank", range(3)) == [0.5, 1, None]


@pytest.mark.parametrize("in_a_suite", [False, True])
def test_label_matchs_summary_sends_macro_f1(langsmith_server, in_a_suite):
    outputs, references = ["ham", "ham", "ham", "spam", None], ["ham"] * 2 + ["spam"] * 3
    suite = MetricSuite([label_match])
    summary = suite.as_summary_evaluator() if in_a_suite else create_summary_evaluator(label_match)
    labelled = [{"label": label} for label in references]
    run(langsmith_server, outputs, labelled, summary_evaluators=[summary])
    feedback = langsmith_server.by_row(3 if in_a_suite else 2)
    macro = f1_score(references, list(map(str, outputs)), labels=["ham", "spam"], average="macro")
    assert feedback[None, "corpus_label_match"]["score"] == 0.6
    assert feedback[None, "corpus_label_match_macro_f1"]["score"] == pytest.approx(macro, abs=1e-4)


def tickets(rows, wrong_every):
    """Each ticket has a part for each metric."""
    right = {"topic": "billing", "tags": ["refund", "card"], "summary": "charged twice in May"}
    wrong = {"topic": "shipping", "tags": ["late", "card"], "summary": "charged in June"}
    outputs = [right if row % wrong_every else wrong for row in range(rows)]
    return outputs, [right] * rows


def ticket_suite(**field_options):
    topic, tags = ({"output_key": key, "reference_key": key} for key in ("topic", "tags"))
    return MetricSuite(
        [
            create_field_f1_evaluator(**field_options),
            refevals.create_set_f1_evaluator(**tags),
            create_label_match_evaluator(labels=["billing", "shipping"], **topic),
            create_retrieval_evaluator(variant="ndcg", k=2, **tags),
        ]
    )


async def test_a_process_pool_an_async_run_and_a_saved_file_give_the_same_report(tmp_path):
    suite = ticket_suite(fields={"summary": create_rouge_evaluator(variant="rouge_2")})
    report = suite.evaluate(*tickets(40, 4))
    assert set(report.error_counts.values()) == {0}
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        pooled = suite.evaluate(*tickets(40, 4), executor=pool)
    report.save(tmp_path / "report.json")
    for other in (
        pooled,
        await suite.aevaluate(*tickets(40, 4)),
        Report.load(tmp_path / "report.json"),
    ):
        assert other.to_dict()["rows"] == report.to_dict()["rows"]
        assert other.signatures == report.signatures
        assert (other.fields(), other.confusion()) == (report.fields(), report.confusion())


def test_comparisons_and_calibrations_take_them(tmp_path):
    before, after = (ticket_suite().evaluate(*tickets(60, every)) for every in (2, 10))
    comparison = compare(before, after)
    for name in before.scores:
        change = after.corpus_scores[name] - before.corpus_scores[name]
        assert comparison[name].delta == pytest.approx(change)
        assert comparison[name].p_value < 0.01

    calibrate(before, [bool(row % 2) for row in range(60)]).save(tmp_path / "calibration.json")
    judge = Calibration.load(tmp_path / "calibration.json").as_evaluator()
    (wrong, right), (reference, _) = tickets(2, 2)
    chances = [judge(outputs=each, reference_outputs=reference)["score"] for each in (wrong, right)]
    assert chances[0] < 0.1 < 0.9 < chances[1]

    graded = ticket_suite(fields={"summary": rouge_l}).evaluate(*tickets(60, 2))
    with pytest.raises(InputError, match="field_f1"):
        compare(before, graded)


SIGNATURES = """
from refevals import *

def same_length(prediction, reference):
    return len(prediction) == len(reference)

fields = {"summary": rouge_l, "code": same_length, "tags": set_f1}
suite = MetricSuite([
    create_field_f1_evaluator(fields={path: fields[path] for path in set(fields)}),
    create_label_match_evaluator(labels={f"label {n}" for n in range(3_000)}),
])
print(*suite.evaluate([{"a": "label 1"}], [{"a": "label 1"}]).signatures.values(), sep="\\n")
"""


def test_signatures_are_short_and_the_same_in_every_process():
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", SIGNATURES], text=True, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second
    assert "fields.summary:(rouge," in first
    assert "labels:3000#" in first


def test_signatures_tell_options_apart():
    evaluators = [
        field_f1,
        create_field_f1_evaluator(fields={"a": rouge_l}),
        create_field_f1_evaluator(fields={"b": rouge_l}),
        create_field_f1_evaluator(fields={"a": create_rouge_evaluator(stem=True)}),
        set_f1,
        label_match,
        create_label_match_evaluator(labels=["x", "y"]),
        create_label_match_evaluator(labels=["x", "z"]),
        create_retrieval_evaluator(),
        create_retrieval_evaluator(id_key="source"),
    ]
    reports = [MetricSuite([each]).evaluate([["x"]], [["x"]]) for each in evaluators]
    assert len({next(iter(report.signatures.values())) for report in reports}) == len(evaluators)


@pytest.mark.parametrize("suffix", ["jsonl", "csv"])
@pytest.mark.parametrize(
    ("metric", "options", "output", "reference", "score"),
    [
        ("field_f1", [], {"a": 1, "b": [2]}, {"a": 1, "b": [3]}, 0.5),
        ("field_f1", ["fields.a=rouge_l"], {"a": "x y"}, {"a": "x z"}, 0.5),
        ("field_f1", [], {"entities": []}, {"entities": []}, 1),
        ("set_f1", ["measure=recall"], ["x"], ["x", "y"], 0.5),
        ("set_f1", [], [], [], 1),
        ("label_match", ["labels=ham,spam"], "It is spam.", "spam", 1),
        ("precision_at_k", ["k=2"], ["d1", "d2"], ["d1", "d3"], 0.5),
        ("reciprocal_rank", ["id_key=url"], [{"url": "x"}, {"url": "y"}], {"y": 2, "z": 1}, 0.5),
    ],
)
def test_the_command_line_scores_them(tmp_path, suffix, metric, options, output, reference, score):
    path, saved = tmp_path / f"rows.{suffix}", tmp_path / "report.json"
    row = {"output": output, "reference": reference}
    with path.open("w", newline="") as file:
        if suffix == "csv":
            cells = [each if isinstance(each, str) else json.dumps(each) for each in row.values()]
            csv.writer(file).writerows([row, cells])
        else:
            print(json.dumps(row), file=file)
    flags = [f"--option={metric}.{option}" for option in options]
    assert main(["score", str(path), "--metrics", metric, "--out", str(saved), *flags]) == 0
    assert Report.load(saved).scores == {metric: score}
