"""A run that is interrupted or killed, and the same call made again."""

import asyncio
import multiprocessing
import operator
import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing, nullcontext
from dataclasses import dataclass
from pathlib import Path

import openai
import pytest
from openevals.llm import create_llm_as_judge

import refevals
from refevals import InputError, MetricSuite, Report
from refevals import create_embedding_similarity_evaluator as create_similarity
from refevals.models.openai_provider import OpenAIProvider
from tests.support.embedding_server import cosine, failure, vector_of
from tests.support.server import eventually

STORED = Path(__file__).parents[1] / "fixtures" / "stored"
ROWS = [f"{n} WRONG" if n % 3 else str(n) for n in range(40)], [f"r{n % 4}" for n in range(40)]
PROGRAM = f"""
import asyncio, sys, openai, refevals
from openevals.llm import create_llm_as_judge

url, way = sys.argv[1:]
client = openai.OpenAI(base_url=url, api_key="test")
similarity = refevals.create_embedding_similarity_evaluator(base_url=url, batch_size=4)
suite = refevals.MetricSuite([similarity])
suite.register("judge", create_llm_as_judge(prompt="{{outputs}}", judge=client, model="openai:m"))
report = getattr(suite, way)(*{ROWS!r}, checkpoint="run.sqlite")
(asyncio.run(report) if way == "aevaluate" else report).save("report.json")
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.sqlite"


@pytest.mark.parametrize(("way", "in_flight"), [("evaluate", 1), ("aevaluate", 8)])
def test_a_killed_process_repeats_only_the_calls_in_flight(
    embedding_server, tmp_path, monkeypatch, caplog, way, in_flight
):
    server, total, answered = embedding_server, 44 // 4 + 40, 25
    server.refusal = lambda _: len(server.requests) > answered and server.closing.wait(60) and None
    folders = os.pathsep.join(map(os.path.abspath, sys.path))
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": folders}}
    command = [sys.executable, "-c", PROGRAM, server.url, way]
    with subprocess.Popen(command, **options) as child:
        try:
            assert eventually(lambda: len(server.requests) > answered, 120)
        finally:
            child.kill()
    server.refusal = lambda _: None
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", command[2:])
    exec(PROGRAM, {"__name__": "__main__"})
    assert total < len(server.requests) <= total + in_flight
    assert "Reused" in caplog.text
    for row in Report.load(tmp_path / "report.json").rows:
        similarity = pytest.approx(cosine(row.prediction, row.reference))
        assert row.scores == {
            "embedding_similarity": similarity,
            "judge": " " not in row.prediction,
        }
        assert row.comments == {"judge": "Checked."}


class Fickle:
    """Gives a new score on each call, and logs its calls where any process can."""

    def __init__(self, log):
        self.log = log
        log.touch()

    def __call__(self, outputs, reference_outputs):
        with self.log.open("a") as log:
            log.write(f"{outputs}\n")
        return {"score": int.from_bytes(os.urandom(4), "big") / 2**32, "comment": "随机"}

    def take_calls(self):
        calls = self.log.read_text().splitlines()
        self.log.write_text("")
        return sorted(calls)


POOLS = {
    "here": nullcontext,
    "threads": lambda: ThreadPoolExecutor(3),
    "processes": lambda: ProcessPoolExecutor(3, multiprocessing.get_context("fork")),
}


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("pool", POOLS)
def test_repeats_stay_apart_and_only_changed_rows_are_scored(tmp_path, path, pool, caplog):
    judge = Fickle(tmp_path / "log")
    suite = MetricSuite([refevals.exact_match]).register("judge", judge)
    outputs, references = ["a", "b"] * 30, ["a"] * 60
    with POOLS[pool]() as executor:
        first = suite.evaluate(outputs, references, executor=executor, checkpoint=path)
        assert len({row.scores["judge"] for row in first.rows}) == len(judge.take_calls()) == 60
        assert suite.evaluate(outputs, references, executor=executor, checkpoint=path) == first
    assert caplog.messages == [f"Reused 60 judge and model results from {path}."]
    assert asyncio.run(suite.aevaluate(outputs, references, checkpoint=path)) == first
    assert judge.take_calls() == []
    suite.evaluate(["new", *outputs, "b"], ["a", "other", *references], checkpoint=path)
    assert judge.take_calls() == ["a", "b", "new"]


def test_ctrl_c_and_errors_leave_only_the_missing_rows(path):
    calls = []

    def logging_function(prediction, reference):
        calls.append(prediction)
        if len(calls) == 11:
            raise KeyboardInterrupt
        return 1 / (len(calls) != 2)

    with pytest.raises(KeyboardInterrupt):
        MetricSuite([logging_function]).evaluate(*ROWS, checkpoint=path)
    report = MetricSuite([logging_function]).evaluate(*ROWS, checkpoint=path)
    assert calls[11:] == [ROWS[0][1], *ROWS[0][10:]]
    assert report.error_counts == {"logging_function": 0}


def test_ctrl_c_stops_a_pools_threads(path):
    calls = []

    def judge(outputs):
        calls.append(outputs)
        if outputs == "0":
            eventually(lambda: len(calls) > 1)
            raise KeyboardInterrupt
        return eventually(lambda: interrupted)

    interrupted = False
    with ThreadPoolExecutor(2) as pool:
        with pytest.raises(KeyboardInterrupt):
            MetricSuite([judge]).evaluate(*ROWS, executor=pool, checkpoint=path)
        interrupted = True
    assert len(calls) <= 3


def test_a_new_key_resumes_and_a_new_prompt_or_model_does_not(
    embedding_server, path, monkeypatch, caplog
):
    monkeypatch.setenv("OPENAI_BASE_URL", embedding_server.url)

    def requests_of(key="good", **changes):
        monkeypatch.setenv("OPENAI_API_KEY", key)
        embedding_server.requests.clear()
        judge = create_llm_as_judge(**{"prompt": "{outputs}", "model": "openai:m"} | changes)
        MetricSuite([judge]).evaluate(ROWS[0][:4], None, checkpoint=path)
        return len(embedding_server.requests)

    embedding_server.refusal = lambda r: len(embedding_server.requests) > 2 and failure(401, "")(r)
    assert requests_of("soon-revoked") == 3
    embedding_server.refusal = lambda _: None
    assert [requests_of(), requests_of()] == [2, 0]
    assert "has changed" not in caplog.text
    examples = [{"inputs": "q", "outputs": "a", "score": 1}]
    for change in {"prompt": "{outputs}?"}, {"model": "openai:n"}, {"few_shot_examples": examples}:
        assert requests_of(**change) == 4
    assert "has changed" in caplog.text
    assert b"soon-revoked" not in path.read_bytes()


def test_what_a_judge_reads_from_attributes_counts(embedding_server, path):
    client = openai.OpenAI(base_url=embedding_server.url, api_key="test")
    suite = MetricSuite().register(
        "j", create_llm_as_judge(prompt="{fact}", judge=client, model="m")
    )
    for facts, requests in (["a", "b"], 2), (["a", "b"], 2), (["a", "WRONG"], 3):
        report = suite.evaluate(["x", "y"], None, attributes={"fact": facts}, checkpoint=path)
        assert [row.scores["j"] for row in report.rows] == [True, facts[1] == "b"]
        assert len(embedding_server.requests) == requests


class Logged:
    def __init__(self):
        self.texts, self.width = [], 8

    def embed_query(self, text):
        self.texts.append(text)
        return vector_of(text, self.width).tolist()


def test_an_embeddings_object_is_known_by_its_settings(path):
    def texts_of(width):
        model = Logged()
        model.width = width
        MetricSuite([create_similarity(model=model)]).evaluate(["a"], ["b"], checkpoint=path)
        return model.texts

    assert [texts_of(8), texts_of(8), texts_of(4)] == [["a", "b"], [], ["a", "b"]]


def test_a_metric_of_ones_own_is_stored(path):
    calls = []

    @dataclass(frozen=True, kw_only=True)
    class Asking(refevals.PairMetric):
        name = "asking"
        answer: float = 0.5

        def compare(self, output, reference):
            calls.append(output)
            return self.answer

    for answer in 0.5, 0.5, 0.25:
        suite = MetricSuite([refevals.evaluator_factory(Asking)(answer=answer)])
        assert suite.evaluate(["a"], ["b"], checkpoint=path).scores == {"asking": answer}
    assert len(calls) == 2


def test_a_judge_inside_answer_match_is_stored(tmp_path, path):
    judge = Fickle(tmp_path / "log")
    outputs = ["It was caused by a lack of rain over several years.", "He was a painter in Spain."]
    references = ["A long drought and bad harvests", "A Spanish artist"]
    suite = MetricSuite([refevals.create_answer_match_evaluator(judge=judge)])
    first = suite.evaluate(outputs, references, checkpoint=path)
    assert judge.take_calls()
    assert suite.evaluate(outputs, references, checkpoint=path) == first
    assert not judge.take_calls()


@pytest.mark.models
def test_a_local_models_results_are_stored_and_a_bad_text_fails_alone(path, monkeypatch):
    from refevals.models.token_encoder import TokenEncoder

    asked, encode = [], TokenEncoder.encode

    def fussy(self, texts, keep):
        if "bad" in texts:
            raise refevals.ModelError("Not this one.")
        asked.extend(texts)
        return encode(self, texts, keep)

    monkeypatch.setattr(TokenEncoder, "encode", fussy)
    suite = MetricSuite([refevals.create_bertscore_evaluator(model="distilbert-base-uncased")])
    first = suite.evaluate(["a cat", "bad", "a cow"], ["a dog"] * 3, checkpoint=path)
    assert [bool(row.errors) for row in first.rows] == [False, True, False]
    asked.clear()
    second = suite.evaluate(["a cat", "good", "a cow"], ["a dog"] * 3, checkpoint=path)
    assert asked == ["good", "a dog"]
    assert second.rows[2] == first.rows[2]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (None, "not a database"),
        ("PRAGMA application_id = 7", "not a refevals checkpoint"),
        ("PRAGMA user_version = 2", "needs a newer refevals"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_before_any_call(path, script, message):
    if script:
        shutil.copy(STORED / "checkpoint-1.sqlite", path)
        with closing(sqlite3.connect(path)) as database:
            database.execute(script)
    else:
        path.write_text("My notes. " * 100)
    before = path.read_bytes()
    with pytest.raises(InputError, match=message):
        MetricSuite([lambda outputs: pytest.fail("Called.")]).evaluate(*ROWS, checkpoint=path)
    assert path.read_bytes() == before


def test_a_checkpoint_that_fails_midway_is_a_warning(path, caplog):
    def judge(outputs):
        with closing(sqlite3.connect(path)) as database:
            database.execute("DROP TABLE IF EXISTS results")
        return 1

    assert MetricSuite([judge]).evaluate(*ROWS, checkpoint=path).error_counts == {"judge": 0}
    [message] = caplog.messages
    assert "The run goes on" in message


def test_a_checkpoint_of_version_1_spares_every_call(path, monkeypatch, caplog):
    monkeypatch.setattr(OpenAIProvider, "fetch", lambda *_: pytest.fail("A vector was missed."))
    shutil.copy(STORED / "checkpoint-1.sqlite", path)
    suite = MetricSuite([create_similarity(), operator.contains])
    report = suite.evaluate(["货已发出"] * 2, ["发出"] * 2, checkpoint=path)
    assert list(report.scores.values()) == pytest.approx([cosine("货已发出", "发出"), 1])
    assert caplog.messages == [f"Reused 4 judge and model results from {path}."]
