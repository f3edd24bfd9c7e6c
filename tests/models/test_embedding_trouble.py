"""Many rows and a service in trouble: what is waited for, what is given up, and what is kept."""

import asyncio
import multiprocessing
import sqlite3
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from refevals import InputError, MetricSuite
from refevals import create_embedding_similarity_evaluator as create
from refevals.report.report import contents
from tests.support.embedding_server import cosine, error_reply, failure, for_a_while, vector_of

NAME = "embedding_similarity"


def rows(count):
    return [f"output {n}" for n in range(count)], [f"reference {n % 7}" for n in range(count)]


def failed(report):
    return [at for at, row in enumerate(report.rows) if row.errors]


def assert_right(report, but=()):
    assert failed(report) == list(but)
    for row in (row for row in report.rows if not row.errors):
        assert row.scores[NAME] == pytest.approx(cosine(row.prediction, row.reference))


@pytest.fixture
def server(embedding_server):
    return embedding_server


@pytest.fixture
def suite(server):
    return lambda **more: MetricSuite([create(**{"base_url": server.url, "api_key": "k"} | more)])


@pytest.fixture(params=["sync", "async"])
def evaluate(request):
    if request.param == "sync":
        return MetricSuite.evaluate
    return lambda suite, *columns: asyncio.run(suite.aevaluate(*columns))


@pytest.mark.parametrize(
    "error",
    [("Rate limit reached", "requests"), ("Allocated quota exceeded", "insufficient_quota")],
    ids=["OpenAI", "DashScope"],
)
def test_a_rate_limit_is_waited_out_and_announced(server, suite, evaluate, error, caplog):
    server.refusal = for_a_while(0.3, *error_reply(429, *error))
    assert_right(evaluate(suite(batch_size=20), *rows(100)))
    [message] = caplog.messages
    assert "rate-limited, for up to 600 s" in message


def test_retry_after_is_obeyed_or_found_too_long(server, suite):
    server.refusal = for_a_while(0.9, *error_reply(429, "Slow down"), ("Retry-After", "1"))
    assert_right(suite().evaluate(*rows(3)))
    assert len(server.requests) == 2
    server.refusal = lambda _: (*error_reply(429, "Slow down"), ("Retry-After", "3600"))
    assert "max_wait" in suite().evaluate(*rows(3)).rows[0].errors[NAME]
    assert len(server.requests) == 3


def test_an_endless_rate_limit_keeps_what_is_done(server, suite):
    server.refusal = lambda _: len(server.requests) > 1 and error_reply(429, "Slow down")
    assert_right(suite(batch_size=27, max_wait=0.3).evaluate(*rows(300)), but=range(20, 300))
    assert len(server.requests) < 8


@pytest.mark.parametrize(("status", "failures"), [(500, 5), (503, 2)])
def test_a_service_that_restarts_is_waited_for(server, suite, caplog, status, failures):
    server.refusal = lambda _: (
        1 < len(server.requests) <= 1 + failures and error_reply(status, "Loading")
    )
    assert_right(suite(batch_size=20, max_retries=0).evaluate(*rows(100)))
    assert "has stopped answering" in caplog.text


@pytest.mark.parametrize(
    "error",
    [
        (401, "Incorrect API key"),
        (404, "No such model"),
        (429, "You exceeded your current quota", "insufficient_quota"),
        (503, "No backend"),
        (500, "Oops"),
        (400, "This model does not embed"),
        (400, "dimensions must be less than 1536"),
        (400, "The value exceeds the maximum"),
    ],
    ids=str,
)
def test_a_service_that_cannot_work_is_given_up(server, suite, evaluate, error, caplog):
    server.refusal = failure(*error)
    hopeless = suite(dimensions=8, batch_size=16, max_retries=0)
    report = evaluate(hopeless, *rows(600))
    assert len(server.requests) <= 20
    assert all(error[1] in row.errors[NAME] for row in report.rows)
    assert "has no score for 600 rows" in caplog.text
    server.refusal = lambda _: None
    assert_right(evaluate(hopeless, *rows(3)))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    "pool",
    [ThreadPoolExecutor, lambda n: ProcessPoolExecutor(n, multiprocessing.get_context("fork"))],
)
def test_workers_do_not_try_a_refused_key_for_each_shard(server, suite, pool):
    server.refusal = failure(401, "Incorrect API key")
    with pool(2) as executor:
        assert len(failed(suite().evaluate(*rows(600), executor=executor))) == 600
    assert len(server.requests) <= 2


def test_a_model_that_does_not_load_is_tried_once(monkeypatch):
    monkeypatch.setattr("refevals.models.local.find_spec", lambda name: True)
    attempts = []

    def load(*options):
        attempts.append(options)
        raise OSError("No such model.")

    monkeypatch.setattr("refevals.models.sentence_provider._load", load)
    monkeypatch.setattr("refevals.models.local._quietly", ExitStack)
    report = MetricSuite([create(model="huggingface:none")]).evaluate(*rows(5_000))
    assert len(attempts) == 1
    assert all("No such model" in row.errors[NAME] for row in report.rows)


@pytest.mark.parametrize("status", [400, 500])
@pytest.mark.parametrize("bad", [[0], [5, 6, 7, 8, 9, 10, 99]])
def test_a_refused_text_fails_only_its_row(server, suite, evaluate, status, bad):
    poison = {f"output {row}" for row in bad}
    server.refusal = lambda r: poison & {*r.body["input"]} and error_reply(status, "Bad input")
    assert_right(evaluate(suite(max_retries=0), *rows(100)), but=bad)


def test_a_damaged_vector_fails_only_its_row(server, suite):
    server.faults = [lambda items: [items[0] | {"embedding": [0.0] * 8}, *items[1:]]]
    assert_right(suite().evaluate(*rows(50)), but=[0])
    assert len(server.requests) == 1


class Picky:
    def embed_query(self, text):
        if text in ("output 3", "output 4", "output 5", "output 6", "output 7"):
            raise ValueError("Not this one.")
        return vector_of(text).tolist()


def test_a_bad_text_fails_only_its_row_with_langchain(evaluate):
    assert_right(evaluate(MetricSuite([create(model=Picky())]), *rows(30)), but=range(3, 8))


def test_ollamas_rate_limit_and_refusal_are_understood(server, suite):
    limit = for_a_while(0.2, 429, {"error": "too many requests"})
    server.reply = lambda r: limit(r) or (200, {"embeddings": [[*vector_of(r.body["input"][0])]]})
    assert_right(suite(model="ollama:m", api_key=None).evaluate(*rows(5)))
    server.reply, server.requests = lambda request: (401, {"error": "unauthorized"}), []
    assert len(failed(suite(model="ollama:m", api_key=None).evaluate(*rows(50)))) == 50
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("limit", "reply"),
    [
        (64, (400, {"error": {"code": "1214", "message": "input数组最大不得超过64条"}})),
        (10, error_reply(400, "batch size is invalid, it should not be larger than 10.")),
        (100, error_reply(400, "at most 100 requests can be in one batch")),
        (32, (413, {"error": "batch size 512 > maximum allowed batch size 32"})),
        (128, error_reply(400, "Too many inputs")),
    ],
    ids=["Zhipu", "DashScope", "Gemini", "TEI", "unnamed"],
)
def test_a_batch_limit_is_remembered(server, suite, evaluate, limit, reply):
    server.refusal = lambda request: len(request.body["input"]) > limit and reply
    limited = suite()
    assert_right(evaluate(limited, *rows(505)))
    assert sum(len(request.body["input"]) > limit for request in server.requests) <= 3
    server.requests.clear()
    evaluate(limited, [f"new {n}" for n in range(2 * limit)], ["reference 0"] * 2 * limit)
    assert [len(request.body["input"]) for request in server.requests] == [limit, limit]


def test_a_request_over_the_token_allowance_is_halved_without_a_wait(server, suite, caplog):
    too_large = error_reply(429, "Request too large for m on tokens per min (TPM)", "tokens")
    server.refusal = lambda request: len("".join(request.body["input"])) > 700 and too_large
    assert_right(suite().evaluate(*rows(500)))
    assert len(server.requests) < 20
    assert not caplog.messages


def test_one_long_text_does_not_shrink_later_batches(server, suite):
    server.longest_text, patient = 100, suite()
    assert not failed(patient.evaluate(["a long text. " * 20, *rows(40)[0]], ["z"] * 41))
    server.requests.clear()
    patient.evaluate([f"new {n}" for n in range(200)], ["z"] * 200)
    assert len(server.requests) == 1


def test_a_prompt_goes_before_each_text_and_into_the_signature(server, suite):
    report = suite(prompt="query: ").evaluate(["a"], ["b"])
    assert report.scores[NAME] == pytest.approx(cosine("query: a", "query: b"))
    assert "prompt:query: " in report.signatures[NAME]
    assert "prompt" not in suite().evaluate(["a"], ["b"]).signatures[NAME]
    with pytest.raises(InputError, match="for local models"):
        suite(device="cpu")


@pytest.mark.parametrize("kind", ["text", "database", "newer", "folder", "under a file"])
def test_a_cache_that_cannot_be_used_is_a_warning(suite, tmp_path, caplog, kind):
    path = tmp_path / "cache"
    if kind == "newer":
        suite(cache=path).evaluate(["a"], ["b"])
    if kind in ("database", "newer"):
        with closing(sqlite3.connect(path)) as database:
            database.executescript("CREATE TABLE mine (a); PRAGMA user_version = 2")
    elif kind != "folder":
        path.write_text("My notes. " * 100)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    cache = {"folder": tmp_path, "under a file": path / "cache"}.get(kind, path)
    assert_right(suite(cache=cache, batch_size=4).evaluate(*rows(10)))
    [message] = caplog.messages
    assert "cannot be used" in message
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize("secret", ["sk-abc", "Zm9vYmFy9x7Q2LmP", "my-secret-word"])
@pytest.mark.parametrize(
    "form", ["http://u:{0}@{1}/v1", "http://{0}@{1}", "http://{1}/{0}/v1", "http://{1}/v1?t={0}"]
)
def test_a_key_inside_base_url_is_never_shown(server, suite, form, secret, caplog):
    url = form.format(secret, server.url.removeprefix("http://"))
    server.refusal = lambda request: error_reply(404, f"Cannot POST {url} as {secret}")
    report = suite(base_url=url, batch_size=1).evaluate(*rows(5))
    assert "Cannot POST" in report.rows[0].errors[NAME]
    assert secret not in f"{report}{report.to_dict()}{report.to_html()}{caplog.text}"


def test_ordinary_addresses_are_shown_and_broken_ones_are_not(server, suite):
    for path in "/compatible-mode/v1", "/text-embedding-3-small/v1beta", "/deployments/embed3large":
        report = suite(base_url=server.url + path).evaluate(["a"], ["b"])
        assert f"base_url:{server.url}{path}|" in report.signatures[NAME]
    with pytest.raises(InputError, match="Percent-encode") as caught:
        suite(base_url="http://user:open/sesame@127.0.0.1/v1")
    assert "open" not in str(caught.value)


def test_a_report_keeps_which_reference_scored_best(server, suite):
    both = suite().register("length", lambda output, reference: len(reference) / 9)
    _, columns = contents(both.evaluate(["a", "a"], [["b", "a", "ccc"], "b"]))
    assert columns[NAME].references == {0: 1}
    assert columns["length"].references == {0: 2}
