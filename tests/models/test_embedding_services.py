"""The real openai SDK, against a stand-in that misbehaves."""

import asyncio
import gc
import multiprocessing
import pickle
import traceback
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

import refevals
from refevals import MetricSuite, ModelError
from refevals import create_async_embedding_similarity_evaluator as create_async
from refevals import create_embedding_similarity_evaluator as create
from tests.support.embedding_server import cosine, failure, vector_of
from tests.support.server import eventually
from tests.support.strategies import score

KEY = "a-key-that-must-not-leak"
PAIR = {"outputs": "仓库", "reference_outputs": "warehouse"}
RIGHT = pytest.approx(cosine("仓库", "warehouse"), abs=1e-12)


@pytest.fixture(params=["openai:small", "azure_openai:small"])
def options(request, embedding_server):
    return {"model": request.param, "base_url": embedding_server.url, "api_key": KEY}


@pytest.fixture(params=["sync", "async"])
def make(request, options):
    """Makes an evaluator that is called in the same way whether or not it is async."""

    def make(**more):
        if request.param == "sync":
            return create(**options, **more)
        evaluator = create_async(**options, **more)
        return lambda **values: asyncio.run(evaluator(**values))

    return make


def with_vector(vector):
    return lambda items: [items[0] | {"embedding": vector}, *items[1:]]


def test_one_request_with_text_as_text(embedding_server, make):
    result = make()(**PAIR)
    assert result == {
        "key": "embedding_similarity",
        "score": RIGHT,
        "comment": None,
        "metadata": None,
    }
    [request] = embedding_server.requests
    assert request.body == {
        "input": ["仓库", "warehouse"],
        "model": "small",
    }


def test_dot_product_and_dimensions(make):
    expected = vector_of("a", 3) @ vector_of("b", 3)
    assert score(make(algorithm="dot_product", dimensions=3), "a", "b") == pytest.approx(expected)


def test_edges_need_no_request_and_identical_texts_score_exactly_1(embedding_server, make):
    pairs = [("", ""), (" ", "a"), ("a", ""), ({"output": None}, "a")]
    assert [score(make(), *pair) for pair in pairs] == [1, 0, 0, 0]
    assert not embedding_server.requests
    assert score(make(), "\ud800 a", "\ud800 a") == score(make(), "a", ["b", "a"]) == 1


@pytest.mark.parametrize(
    "faults",
    [
        [failure(429, "Slow down"), failure(500, "Oops")],
        [lambda items: items[::-1]],
        [lambda items: [items[1], {"embedding": items[0]["embedding"]}]],
    ],
    ids=["retried", "reordered", "index 0 left out"],
)
def test_faults_that_are_survived(embedding_server, make, faults):
    embedding_server.faults = [*faults]
    evaluator = make()
    assert evaluator(**PAIR)["score"] == RIGHT
    assert score(evaluator, "仓库", "c") == pytest.approx(cosine("仓库", "c"))


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ([failure(429, "You exceeded your quota", "insufficient_quota")], "billing"),
        ([failure(500, "Oops")] * 3, "500"),
        ([failure(401, f"Incorrect key: {KEY}")], "Check the API key"),
        ([lambda items: items[:1]], "one vector for each"),
        ([lambda items: [items[0], items[0]]], "indexes"),
        ([with_vector([1.0, 2.0])], "width"),
        ([with_vector([0.0] * 8)], "zeros"),
        ([with_vector([float("nan")] * 8)], "NaN"),
        ([with_vector([None] * 8)], "NaN"),
        ([lambda items: (200, b"<html>")], "not a JSON list"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_give_a_clear_error_and_are_not_cached(
    embedding_server, make, tmp_path, faults, message
):
    embedding_server.faults = [*faults]
    evaluator = make(cache=tmp_path / "cache.db")
    with pytest.raises(ModelError, match=message) as caught:
        evaluator(**PAIR)
    assert KEY not in "".join(traceback.format_exception(caught.value))
    assert len(embedding_server.requests) == len(faults)
    assert evaluator(**PAIR)["score"] == RIGHT
    assert KEY.encode() not in (tmp_path / "cache.db").read_bytes()


def test_a_width_that_changes_is_refused(embedding_server, make):
    evaluator = make()
    evaluator(**PAIR)
    embedding_server.width = 5
    with pytest.raises(ModelError, match="width of 5"):
        score(evaluator, "c", "d")


def test_a_hang_times_out(embedding_server, make):
    embedding_server.latency = 60
    with pytest.raises(ModelError, match="timed out"):
        make(timeout=0.1, max_retries=0)(**PAIR)


def test_clients_are_closed(embedding_server, make):
    evaluator = make()
    assert [score(evaluator, text, "z") for text in "ab"] == pytest.approx(
        [cosine(t, "z") for t in "ab"]
    )
    del evaluator
    gc.collect()
    assert eventually(lambda: embedding_server.open_connections == 0)


async def test_cancelling_one_call_does_not_harm_another(embedding_server, options):
    embedding_server.latency = 0.3
    evaluator = create_async(**options)
    first, second = (asyncio.create_task(evaluator(**PAIR)) for _ in range(2))
    await asyncio.to_thread(eventually, lambda: embedding_server.requests)
    first.cancel()
    assert (await second)["score"] == RIGHT
    assert first.cancelled()


def test_sixteen_threads_embed_each_text_once(embedding_server, options):
    embedding_server.latency = 0.01
    outputs, references = [f"o{n}" for n in range(64)], [f"r{n % 5}" for n in range(64)]
    with ThreadPoolExecutor(16) as pool:
        scores = list(pool.map(partial(score, create(**options)), outputs, references))
    assert scores == pytest.approx(list(map(cosine, outputs, references)))
    assert sorted(embedding_server.texts) == sorted({*outputs, *references})


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_processes_share_a_cache_and_no_socket(embedding_server, options, tmp_path):
    evaluator = create(**options, cache=tmp_path / "cache.db")
    evaluator(**PAIR)

    def work(name):
        for text in (f"{name}{n}" for n in range(30)):
            assert score(evaluator, text, "warehouse") == pytest.approx(cosine(text, "warehouse"))

    children = [multiprocessing.get_context("fork").Process(target=work, args=[n]) for n in "abcd"]
    for child in children:
        child.start()
    for child in children:
        child.join(60)
    assert [child.exitcode for child in children] == [0] * 4
    assert embedding_server.connections == 5
    embedding_server.requests.clear()
    assert score(create(**options, cache=tmp_path / "cache.db"), "a7", "d29") == pytest.approx(
        cosine("a7", "d29")
    )
    assert not embedding_server.requests


async def test_a_suite_fills_its_batches_and_bounds_its_concurrency(embedding_server, options):
    columns = [f"o{n}" for n in range(190)], [f"r{n % 10}" for n in range(190)]
    report = MetricSuite([create(**options, batch_size=10)]).evaluate(*columns)
    assert [len(request.body["input"]) for request in embedding_server.requests] == [10] * 20
    assert report.scores["embedding_similarity"] == pytest.approx(
        np.mean(list(map(cosine, *columns)))
    )
    embedding_server.latency = 0.2
    assert await MetricSuite([create(**options, batch_size=10)]).aevaluate(*columns) == report
    assert 1 < embedding_server.most_active <= 8


def test_a_rerun_pays_only_for_what_failed(embedding_server, options, tmp_path):
    def evaluate(**changes):
        evaluator = create(**options | changes, batch_size=2, cache=tmp_path / "cache.db")
        embedding_server.requests.clear()
        return MetricSuite([evaluator]).evaluate(["a", "c", "e"], ["b", "d", "f"])

    embedding_server.faults = [failure(403, "No")]
    assert evaluate().error_counts == {"embedding_similarity": 1}
    assert evaluate().error_counts == {"embedding_similarity": 0}
    assert len(embedding_server.texts) == 2
    for change in (
        {"model": "openai:large"},
        {"dimensions": 4},
        {"base_url": options["base_url"] + "/v2"},
    ):
        evaluate(**change)
        assert len(embedding_server.texts) == 6


def test_long_text_is_pooled_and_does_not_fail_its_batch(embedding_server, options):
    embedding_server.longest_text, embedding_server.largest_batch = 150, 3
    halves = "a" * 108 + ". ", "b" * 90
    report = MetricSuite([create(**options)]).evaluate(["c", "".join(halves), "d", "e"], ["z"] * 4)
    pooled = 110 * vector_of(halves[0]) + 90 * vector_of(halves[1])
    scores = [row.scores["embedding_similarity"] for row in report.rows]
    assert scores == pytest.approx([cosine(each, "z") for each in ("c", pooled, "d", "e")])
    assert "split into 2 pieces" in report.rows[1].comments["embedding_similarity"]


def test_a_server_that_refuses_every_length_is_not_asked_for_ever(embedding_server, make):
    embedding_server.longest_text = 0
    with pytest.raises(ModelError, match="maximum context"):
        score(make(), " ".join(map(str, range(5000))), "a")
    assert len(embedding_server.requests) < 20


@pytest.mark.parametrize(
    ("variables", "model", "path", "header"),
    [
        ({"OPENAI_BASE_URL": "/v1", "OPENAI_API_KEY": KEY}, "openai", "/v1", "authorization"),
        (
            {"AZURE_OPENAI_ENDPOINT": "", "AZURE_OPENAI_API_KEY": KEY},
            "azure_openai",
            "/openai/deployments/m",
            "api-key",
        ),
        (
            {"AZURE_OPENAI_ENDPOINT": "/", "AZURE_OPENAI_AD_TOKEN": KEY},
            "azure_openai",
            "/openai/deployments/m",
            "authorization",
        ),
        (
            {"AZURE_OPENAI_ENDPOINT": "/openai/v1/", "AZURE_OPENAI_API_KEY": KEY},
            "azure_openai",
            "/openai/v1",
            "authorization",
        ),
    ],
)
def test_settings_come_from_the_environment(
    embedding_server, monkeypatch, variables, model, path, header
):
    evaluator = create(model=f"{model}:m")
    for name, value in variables.items():
        monkeypatch.setenv(name, value if value == KEY else embedding_server.url + value)
    assert evaluator(**PAIR)["score"] == RIGHT
    [request] = embedding_server.requests
    assert request.path == f"{path}/embeddings"
    assert KEY in request.headers[header]
    assert ("api-version" in request.query) is ("deployments" in path)


def test_a_missing_key_or_extra_names_the_cure(embedding_server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", embedding_server.url)
    with pytest.raises(ModelError, match="Set OPENAI_API_KEY"):
        refevals.embedding_similarity(**PAIR)
    with pytest.raises(ModelError, match="AZURE_OPENAI_ENDPOINT"):
        create(model="azure_openai:m")(**PAIR)
    monkeypatch.setattr("refevals.models.local.find_spec", lambda name: None)
    report = MetricSuite([create(model="huggingface:any")]).evaluate(["a"], ["b"])
    assert "refevals[local]" in report.rows[0].errors["embedding_similarity"]


def test_keys_stay_out_of_reports_and_clients_out_of_pickles(embedding_server):
    address = embedding_server.url.replace("//", f"//user:{KEY}@")
    suite = MetricSuite([create(base_url=address, api_key=KEY)])
    embedding_server.faults = [failure(401, KEY)]
    for report in suite.evaluate(["a"], ["b"]), suite.evaluate(["a"], ["b"]):
        assert KEY not in f"{report}{report.to_dict()}{report.to_html()}"
    assert pickle.loads(pickle.dumps(suite)).evaluate(["a"], ["b"]) == report


async def test_an_embeddings_object():
    model = DeterministicFakeEmbedding(size=6)
    expected = pytest.approx(cosine(*(np.array(model.embed_query(text)) for text in PAIR.values())))
    assert create(model=model)(**PAIR)["score"] == expected
    assert (await create_async(model=model)(**PAIR))["score"] == expected


async def test_ollama_is_made_to_refuse_a_long_text_which_is_then_split(embedding_server):
    def reply(request):
        [text] = request.body["input"]
        if len(text) > 100 and request.body.get("truncate") is False:
            return 400, {"error": "the input length exceeds the context length"}
        return 200, {"embeddings": [vector_of(text[:100]).tolist()]}

    embedding_server.reply = reply
    start = "The parcel left the depot. " * 4
    pair = {"outputs": f"{start}It was lost.", "reference_outputs": f"{start}It arrived."}
    options = {"model": "ollama:m", "base_url": embedding_server.url}
    for result in create(**options)(**pair), await create_async(**options)(**pair):
        assert result["score"] < 0.99
        assert "split" in result["comment"]


def test_another_langchain_provider(embedding_server):
    embedding_server.reply = lambda request: (
        200,
        {"embeddings": [vector_of(request.body["input"][0]).tolist()]},
    )
    assert create(model="ollama:m", base_url=embedding_server.url)(**PAIR)["score"] == RIGHT
    with pytest.raises(ModelError, match="nowhere"):
        create(model="nowhere:m")(**PAIR)
