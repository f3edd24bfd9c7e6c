"""Judges that are rate-limited, refused, hung or broken, and judges that are asked twice."""

import asyncio
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import langsmith
import openai
import pytest
from cachetools import LRUCache
from langchain_core.documents import Document
from langchain_core.messages import AIMessage
from openevals.llm import create_async_llm_as_judge, create_llm_as_judge

import refevals
from refevals import InputError, MetricSuite, Report
from tests.support.embedding_server import error_reply, failure, for_a_while

PROMPT = "Is {outputs} {reference_outputs}?"


def rows(count):
    return [str(n) for n in range(count)], ["r"] * count


def failed(report):
    return [at for at, row in enumerate(report.rows) if row.errors]


def llm_judge(server, prompt=PROMPT, is_async=False):
    client = openai.AsyncOpenAI if is_async else openai.OpenAI
    create = create_async_llm_as_judge if is_async else create_llm_as_judge
    judge = client(base_url=server.url, api_key="test", max_retries=0)
    return create(prompt=prompt, judge=judge, model="m")


@pytest.fixture(params=["sync", "async", "threads"])
def way(request):
    return request.param


@pytest.fixture
def evaluate(way):
    def evaluate(judge, count, **options):
        suite = MetricSuite([refevals.exact_match], **options).register("judge", judge)
        if way == "async":
            return asyncio.run(suite.aevaluate(*rows(count)))
        with ThreadPoolExecutor(3) as pool:
            return suite.evaluate(*rows(count), executor=pool if way == "threads" else None)

    return evaluate


def test_no_row_is_lost_to_a_rate_limit(embedding_server, evaluate, way, caplog):
    embedding_server.refusal = for_a_while(0.3, *error_reply(429, "Rate limit reached"))
    report = evaluate(llm_judge(embedding_server, is_async=way == "async"), 20)
    assert [row.scores["judge"] for row in report.rows] == [1] * 20
    [message] = caplog.messages
    assert "Waiting for 'judge'" in message


@pytest.mark.parametrize(
    "error", [(401, "Wrong key"), (429, "No money", "insufficient_quota"), (429, "Slow down")]
)
def test_a_refused_judge_is_given_up_and_other_members_go_on(
    embedding_server, evaluate, way, error
):
    embedding_server.refusal = failure(*error)
    report = evaluate(llm_judge(embedding_server, is_async=way == "async"), 500, max_wait=0.1)
    assert len(embedding_server.requests) <= 20
    assert report.error_counts == {"exact_match": 0, "judge": 500}
    assert error[1] in report.rows[-1].errors["judge"]


def test_anthropics_and_langchains_rate_limits_are_known(embedding_server):
    anthropic = pytest.importorskip("anthropic")
    from langchain_openai import ChatOpenAI

    options = {"base_url": embedding_server.url, "api_key": "test", "max_retries": 0}
    chat, claude = ChatOpenAI(model="m", **options), anthropic.Anthropic(**options)

    def by_claude(outputs):
        message = {"role": "user", "content": outputs}
        return claude.messages.create(model="m", max_tokens=9, messages=[message]).id == "yes"

    limit = for_a_while(0.2, *error_reply(529, "Overloaded"))
    embedding_server.refusal = lambda request: limit(request) or (200, {"id": "yes"})
    assert MetricSuite([by_claude]).evaluate(*rows(2)).scores == {"by_claude": 1}
    embedding_server.refusal = for_a_while(0.2, *error_reply(429, "Slow down"))
    suite = MetricSuite().register("chat", create_llm_as_judge(prompt=PROMPT, judge=chat))
    assert not failed(suite.evaluate(*rows(2)))


@pytest.mark.parametrize("reply", [lambda: 1 / 0, lambda: {"score": "good"}])
def test_a_judge_that_always_fails_is_given_up(evaluate, reply, caplog):
    calls = []

    def judge(outputs):
        calls.append(outputs)
        return reply()

    assert len(failed(evaluate(judge, 1_000))) == 1_000
    assert len(calls) < 30
    assert "gave up on 'judge'" in caplog.text


@pytest.mark.parametrize("bad", [range(80), range(20, 99), range(0, 100, 2)], ids=str)
def test_a_judge_that_fails_on_some_rows_scores_all_the_others(evaluate, bad):
    report = evaluate(lambda output, reference: int(output) / 100 / (int(output) not in bad), 100)
    assert failed(report) == list(bad)
    for at, row in enumerate(report.rows):
        assert (
            "ZeroDivision" in row.errors["judge"] if at in bad else row.scores["judge"] == at / 100
        )


def test_a_content_filter_does_not_end_the_run(embedding_server, evaluate):
    filtered = [f"Is {n} r" for n in range(10, 17)]
    embedding_server.refusal = lambda request: (
        any(text in str(request.body) for text in filtered) and error_reply(403, "Flagged")
    )
    assert failed(evaluate(llm_judge(embedding_server), 30)) == list(range(10, 17))


def test_a_hung_judge_times_out(evaluate):
    release, calls = threading.Event(), []

    def judge(outputs):
        calls.append(outputs)
        return outputs not in hung or release.wait(60)

    try:
        hung = {"3"}
        report = evaluate(judge, 20, judge_timeout=3)  # The others make it on a busy machine too.
        assert failed(report) == [3]
        assert "timed out after 3 s" in report.rows[3].errors["judge"]
        hung, calls[:] = set(rows(500)[0]), []
        assert len(failed(evaluate(judge, 500, judge_timeout=0.05))) == 500
        assert len(calls) <= 20
    finally:
        release.set()


async def test_a_hung_request_is_cancelled(embedding_server):
    embedding_server.latency = 60
    suite = MetricSuite([llm_judge(embedding_server, is_async=True)], judge_timeout=0.2)
    with pytest.raises(refevals.ModelError, match="timed out"):
        await suite.as_async_evaluator()(outputs="a", reference_outputs="b")


@pytest.mark.skipif(not hasattr(signal, "alarm"), reason="needs signals")
def test_a_function_stays_in_the_main_thread_and_leaves_no_alarm():
    def with_its_own_alarm(prediction, reference):
        signal.signal(signal.SIGALRM, signal.signal(signal.SIGALRM, signal.SIG_IGN))
        return 1

    before = signal.getsignal(signal.SIGALRM)
    assert not failed(MetricSuite([with_its_own_alarm]).evaluate(*rows(2)))
    assert (signal.getsignal(signal.SIGALRM), signal.alarm(0)) == (before, 0)


@pytest.mark.parametrize("option", [{"judge_timeout": 0}, {"max_wait": -1}, {"max_wait": "1"}])
def test_bad_limits_are_refused(option):
    with pytest.raises(InputError, match=next(iter(option))):
        MetricSuite(**option)


def run_experiment(server, suite, target, **options):
    evaluators = {"evaluators": [suite.as_evaluator()]}
    evaluators["summary_evaluators"] = [suite.as_summary_evaluator()]
    return langsmith.evaluate(
        target, data=server.examples, client=server.client(), **evaluators | options
    )


@pytest.mark.parametrize(
    "outputs",
    [AIMessage("Oslo"), {"answer": "Oslo", "context": [Document("An atlas.")]}],
    ids=["message", "documents"],
)
def test_each_run_is_judged_once(langsmith_server, embedding_server, outputs):
    langsmith_server.add_examples([{"answer": "Oslo"}] * 2)
    calls = []

    def fickle(prediction, reference):
        calls.append(prediction)
        return len(calls) / 10

    prompt = PROMPT + (" {context}" if isinstance(outputs, dict) else "")
    suite = MetricSuite([fickle]).register("judge", llm_judge(embedding_server, prompt))
    results = run_experiment(langsmith_server, suite, lambda inputs: outputs, num_repetitions=2)
    live = Report.from_experiment(results, suite)
    fetched = Report.from_experiment(
        results.experiment_name, suite, client=langsmith_server.client()
    )
    assert (len(calls), len(embedding_server.requests)) == (4, 4)
    for report in live, fetched:
        assert sorted(row.scores["fickle"] for row in report.rows) == [0.1, 0.2, 0.3, 0.4]
        assert report.scores["judge"] == 1


def test_what_is_remembered_is_bounded_and_follows_the_values(monkeypatch):
    memory = LRUCache(3)
    monkeypatch.setattr("refevals.scoring.verdicts._by_run", memory)
    evaluator = MetricSuite([lambda outputs: len(outputs) / 10]).as_evaluator()
    run = SimpleNamespace(id=1, outputs="a")
    scores = [evaluator(outputs="a" * n, run=run)[0]["score"] for n in range(1, 6)]
    assert scores == [0.1, 0.2, 0.3, 0.4, 0.5]
    assert len(memory) == 3


def test_an_experiment_does_not_try_a_refused_key_for_each_row(langsmith_server, embedding_server):
    langsmith_server.add_examples([{"answer": "Oslo"}] * 12)
    embedding_server.refusal = failure(401, "Wrong key")
    suite = MetricSuite([llm_judge(embedding_server)])
    similarity = refevals.create_embedding_similarity_evaluator(base_url=embedding_server.url)
    for requests in 3, 6:  # Each experiment tries anew: a row twice, and the summary.
        evaluators = [suite.as_evaluator(), similarity]
        run_experiment(langsmith_server, suite, lambda inputs: "Oslo", evaluators=evaluators)
        assert len(embedding_server.requests) == requests


async def test_quick_members_of_an_async_evaluator_need_no_thread(monkeypatch):
    evaluator = MetricSuite([refevals.exact_match, refevals.bleu]).as_async_evaluator()
    monkeypatch.setattr(asyncio, "to_thread", lambda *_: pytest.fail("A thread was used."))
    assert [r["score"] for r in await evaluator(outputs="a", reference_outputs="b")] == [0] * 3
