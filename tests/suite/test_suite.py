import asyncio
import functools
import pickle
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import openai
import pandas as pd
import pytest
from dask.distributed import Client, LocalCluster
from hypothesis import example, given, settings
from hypothesis import strategies as st
from langchain_core.documents import Document
from openevals.json import create_json_match_evaluator
from openevals.llm import create_async_llm_as_judge, create_llm_as_judge
from openevals.prompts import CORRECTNESS_PROMPT

import refevals
from refevals import InputError, MetricSuite, contains_match, exact_match
from refevals.suite import run
from refevals.text import compiled
from tests.support.strategies import lexical_suite, reference_lists, texts


def test_weights_error_rates_and_plain_functions():
    suite = MetricSuite()
    suite.register("exact", exact_match, weight=1)
    suite.register("wer", refevals.word_error_rate, weight=2)
    suite.register("longer", lambda prediction, reference: len(prediction) > len(reference), 0)
    report = suite.evaluate(["a b", "x y z", {"answer": "a c"}], ["a b", "w", "a b"])
    assert report.scores == pytest.approx({"exact": 1 / 3, "wer": 3.5 / 3, "longer": 1 / 3})
    assert report.corpus_scores["wer"] == 4 / 5
    assert report.weighted_average == pytest.approx((1 / 3 + 2 * (1 + 0 + 0.5) / 3) / 3)
    assert report.sample_count == 3
    assert (report.rows[-1].prediction, report.rows[-1].reference) == ("a c", "a b")
    assert report.rows[0].scores["exact"] is True


def test_crashes_count_and_errors_do_not():
    def picky(prediction, reference):
        return {"a": 1.0, "b": float("nan")}[prediction]

    report = MetricSuite([exact_match, picky]).evaluate(
        ["a", None, "a", "b"], ["a", "a", None, "b"]
    )
    assert report.scores == {"exact_match": 2 / 3, "picky": 1 / 2}
    assert report.error_counts == {"exact_match": 1, "picky": 2}
    assert report.rows[2].prediction == "a"
    assert "reference is missing" in report.rows[2].errors["exact_match"]
    assert "finite number" in report.rows[3].errors["picky"]
    assert report.rows[3].scores == {"exact_match": True, "picky": None}
    assert "left out" in str(report)


def test_a_metric_without_any_score_has_no_mean():
    report = MetricSuite([refevals.bleu]).evaluate(["a"], [None])
    assert report.scores == report.corpus_scores == {"bleu": None}
    assert report.weighted_average is None
    assert "n/a" in str(report)
    assert "n/a" in report.to_html()


def test_a_failing_tokenizer_fails_its_row_alone(either_path):
    evaluator = refevals.create_bleu_evaluator(tokenizer=lambda text: [str(1 / int(text))])
    report = MetricSuite([evaluator]).evaluate(["1", "0"], ["1", "1"])
    assert report.scores == {"bleu": 1}
    assert "ZeroDivisionError" in report.rows[1].errors["bleu"]


async def test_iterables_and_pandas_columns():
    frame = pd.DataFrame({"out": ["a", None, "c"], "ref": ["a", "b", None]}, index=[7, 3, 5])
    suite = MetricSuite([exact_match, refevals.chrf_async])
    report = suite.evaluate(frame["out"], frame["ref"])
    assert [row.scores["exact_match"] for row in report.rows] == [True, False, None]
    assert await suite.aevaluate(iter(["a", None, "c"]), ("a", "b", None), ids=[7, 3, 5]) == report


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ((["a"], ["a", "b"]), "1 and 2"),
        ((["a"], ["a"], []), "inputs differ"),
        (([], []), "no rows"),
        (("ab", ["a", "b"]), "not str"),
        ((["a", "b"], {"a", "b"}), "not set"),
        ((pd.DataFrame({"a": ["a"]}), ["a"]), "not DataFrame"),
    ],
)
def test_bad_columns_are_refused_before_any_work(columns, message):
    suite = MetricSuite().register("never", lambda prediction, reference: pytest.fail("called"))
    with pytest.raises(InputError, match=message):
        suite.evaluate(*columns)


@pytest.mark.parametrize(
    ("member", "message"),
    [
        (("exact_match", contains_match), "already in use"),
        (("weighted_average", contains_match), "already in use"),
        (("a", contains_match, -1), "not negative"),
        (("a", contains_match, float("nan")), "finite"),
        (("a", "bleu"), "evaluator or a function"),
        (("a", refevals.create_bleu_evaluator), "call it first"),
    ],
)
def test_bad_members_are_refused(member, message):
    with pytest.raises(InputError, match=message):
        MetricSuite([exact_match]).register(*member)


def test_some_weight_is_needed():
    with pytest.raises(InputError, match="All weights are 0"):
        MetricSuite().register("a", exact_match, 0).evaluate(["a"], ["a"])


def test_a_wrapped_evaluator_is_called_and_not_unwrapped():
    @functools.wraps(exact_match)
    def inverted(**values):
        return not exact_match(**values)["score"]

    assert MetricSuite([inverted]).evaluate(["a"], ["a"]).scores == {"exact_match": 0}


def test_openevals_json_match_gets_the_values_whole():
    suite = MetricSuite().register("json", create_json_match_evaluator())
    report = suite.evaluate([{"a": 1, "b": 2}], [{"a": 1, "b": 3}])
    assert report.scores == {"json": 0.5}


@pytest.mark.parametrize("is_async", [False, True])
async def test_openevals_judge_gets_the_inputs(embedding_server, is_async):
    create, client = (
        (create_async_llm_as_judge, openai.AsyncOpenAI)
        if is_async
        else (create_llm_as_judge, openai.OpenAI)
    )
    judge = client(base_url=embedding_server.url, api_key="test")
    suite = MetricSuite().register(
        "judge", create(prompt=CORRECTNESS_PROMPT, judge=judge, model="m")
    )
    columns = ["Oslo", "WRONG", None], ["Oslo"] * 3, ["Which capital?"] * 3
    report = await suite.aevaluate(*columns)
    assert [row.scores["judge"] for row in report.rows] == [1, 0, 0]
    assert report.rows[0].comments == {"judge": "Checked."}
    assert ["Which capital?" in str(r.body) for r in embedding_server.requests] == [True, True]
    if is_async:
        with pytest.raises(InputError, match="aevaluate"):
            suite.evaluate(*columns)
    else:
        assert suite.evaluate(*columns) == report


@pytest.mark.parametrize("create", [create_llm_as_judge, create_async_llm_as_judge])
async def test_a_judge_can_read_a_rag_chains_documents(embedding_server, monkeypatch, create):
    monkeypatch.setenv("OPENAI_BASE_URL", embedding_server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "test")
    suite = refevals.MetricSuite([refevals.contains_match])
    suite.register("judge", create(prompt="{outputs} {reference_outputs}", model="openai:gpt-4o"))
    outputs = [{"answer": "西湖在杭州。", "sources": [Document(text)]} for text in ("a", "WRONG")]
    report = await suite.aevaluate(outputs, ["杭州"] * 2)
    assert report.scores == {"contains_match": 1, "judge": 0.5}
    assert len(embedding_server.requests) == 2


def test_a_direct_call_of_a_suite():
    evaluator = MetricSuite([exact_match, contains_match]).as_evaluator()
    results = evaluator(outputs="in Oslo", reference_outputs="Oslo")
    scores = {result["key"]: result["score"] for result in results}
    assert scores == {"exact_match": False, "contains_match": True, "weighted_average": 0.5}
    with pytest.raises(InputError, match="reference is missing"):
        evaluator(outputs="Oslo", reference_outputs=None)


def test_suites_evaluators_and_reports_pickle():
    report = lexical_suite().evaluate(["a b"], ["a c"])
    assert pickle.loads(pickle.dumps(lexical_suite())).evaluate(["a b"], ["a c"]) == report
    assert pickle.loads(pickle.dumps(report)) == report
    assert pickle.loads(pickle.dumps(refevals.rouge_l_async)) is refevals.rouge_l_async


def test_chunks_join_into_the_same_report(monkeypatch):
    columns = ["a b", None, "仓库", "c" * 9000, "d"] * 3, ["a", "b", ["仓", "库"], "c", None] * 3
    whole = lexical_suite().evaluate(*columns)
    monkeypatch.setattr(run, "_CHUNK_ROWS", 4)
    assert lexical_suite().evaluate(*columns) == whole


@pytest.mark.parametrize("is_terminal", [False, True])
def test_progress_shows_in_terminals_and_not_in_logs(monkeypatch, capsys, is_terminal):
    monkeypatch.setattr("refevals.running.progress._QUIET_SECONDS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: is_terminal)
    MetricSuite([exact_match]).evaluate(["a"], ["a"])
    assert ("1/1 scores" in capsys.readouterr().err) is is_terminal


async def test_long_texts_leave_the_loop_and_short_ones_stay():
    threads = []

    def tokenizer(text):
        threads.append(threading.get_ident())
        return text.split()

    evaluator = refevals.create_async_bleu_evaluator(tokenizer=tokenizer)
    await evaluator(outputs="a", reference_outputs="a")
    await asyncio.create_task(evaluator(outputs="a " * 50_000, reference_outputs="a"))
    assert [thread == threading.get_ident() for thread in threads] == [True, True, False, False]


def _compile_everything():
    compiled.BREAK_EVEN = 0


@pytest.fixture(
    scope="module", params=["threads", "processes", pytest.param("dask", marks=pytest.mark.slow)]
)
def executor(request):
    if request.param == "threads":
        with ThreadPoolExecutor(4) as pool:
            yield pool
    elif request.param == "processes":
        with ProcessPoolExecutor(2, get_context("spawn")) as pool:
            yield pool
    else:
        options = {"n_workers": 2, "host": "127.0.0.1", "dashboard_address": None}
        with LocalCluster(**options) as cluster, Client(cluster) as client:
            client.run(_compile_everything)
            yield client.get_executor()


@settings(max_examples=15)
@given(
    st.lists(st.tuples(texts | st.none(), reference_lists | st.none()), min_size=17, max_size=30)
)
@example([("a b", ["b"])] * 17 + [("仓库 a. " * 2000, ["", "库 a " * 2000])])
def test_an_executor_gives_the_identical_report(executor, monkeypatch, pairs):
    monkeypatch.setattr(compiled, "BREAK_EVEN", float("inf"))
    columns = list(zip(*pairs, ("仓库 a.", ["", "库 a"]), strict=True))
    assert lexical_suite().evaluate(*columns, executor=executor) == lexical_suite().evaluate(
        *columns
    )


def test_an_executor_gives_the_identical_report_of_tool_calls(executor):
    def calls(city):
        return {"tool_calls": [{"name": "weather", "args": {"city": city}}]}

    suite = MetricSuite([refevals.tool_call_match, refevals.field_f1])
    rows = [calls("Oslo"), calls("Rome"), "No call."] * 6, [calls("Oslo")] * 18
    report = suite.evaluate(*rows, executor=executor)
    assert report.scores["tool_call_match"] == pytest.approx(1 / 3)
    assert report == suite.evaluate(*rows)


def test_a_member_that_cannot_be_sent_gets_the_cure():
    suite = MetricSuite().register("mine", lambda prediction, reference: 1)
    with ProcessPoolExecutor(1) as pool, pytest.raises(InputError, match="top level of a module"):
        suite.evaluate(["a"], ["a"], executor=pool)
