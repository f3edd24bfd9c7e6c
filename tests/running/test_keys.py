"""A key goes only to its own server, and never into a report."""

import json
import urllib.request
from urllib.error import HTTPError

import openai
import pytest
from langchain_openai import ChatOpenAI
from openevals.llm import create_async_llm_as_judge, create_llm_as_judge

from refevals import MetricSuite, ModelError, create_embedding_similarity_evaluator
from refevals.models.credentials import from_environment
from refevals.models.provider import Connection
from tests.support.embedding_server import error_reply, failure

PAIR = {"outputs": "a", "reference_outputs": "b"}


def vault():
    return "-".join(["plain", "words"])


def over_urllib(url):
    def judge(outputs):
        request = urllib.request.Request(url, b"{}", {"Authorization": f"Bearer {vault()}"})
        try:
            urllib.request.urlopen(request)
        except HTTPError as error:
            raise RuntimeError(error.read().decode()) from None

    return judge


JUDGES = {
    "client": lambda url: create_llm_as_judge(
        prompt="{outputs}", model="m", judge=openai.OpenAI(base_url=url, api_key=vault())
    ),
    "async chat": lambda url: create_async_llm_as_judge(
        prompt="{outputs}", judge=ChatOpenAI(model="m", base_url=url, api_key=vault())
    ),
    "urllib": over_urllib,
}


@pytest.mark.parametrize("way", JUDGES)
async def test_a_judges_key_that_the_server_repeats_is_removed(embedding_server, way, caplog):
    embedding_server.refusal = lambda request: error_reply(
        401, f"Incorrect key {request.headers['authorization'].split()[1]}."
    )
    suite = MetricSuite().register("judge", JUDGES[way](embedding_server.url))
    stored = json.dumps((await suite.aevaluate(list("abcdefghijklm"), None)).to_dict())
    assert "Incorrect key [redacted]." in stored
    assert vault() not in stored + caplog.text


def test_the_key_of_a_dict_is_kept():
    def judge(outputs):
        key = outputs
        return {}[key]

    report = MetricSuite([judge]).evaluate(["Population2020"], None)
    assert report.rows[0].errors == {"judge": "KeyError: 'Population2020'"}


@pytest.mark.parametrize(
    ("model", "variable"),
    [
        ("openai:m", "OPENAI_API_KEY"),
        ("azure_openai:m", "AZURE_OPENAI_API_KEY"),
        ("azure_openai:m", "AZURE_OPENAI_AD_TOKEN"),
    ],
)
def test_another_server_gets_no_key_from_the_environment(
    embedding_server, monkeypatch, model, variable
):
    monkeypatch.setenv(variable, "my-own-key")
    embedding_server.refusal = failure(401, "Who are you?")
    with pytest.raises(ModelError, match="Pass this server's key as api_key"):
        create_embedding_similarity_evaluator(model=model, base_url=embedding_server.url)(**PAIR)
    [request] = embedding_server.requests
    assert "my-own-key" not in str(request)


@pytest.mark.parametrize(
    ("base_url", "gets_it"),
    [
        (None, True),
        ("https://api.openai.com/v1", True),
        ("https://eu.api.openai.com/v1/", True),
        ("https://gateway.test/team/v1/", True),
        ("https://gateway.test/other/v1", False),
        ("http://api.openai.com/v1", False),
        ("https://api.openai.com.example.test/v1", False),
        ("https://api.openai.com@example.test/v1", False),
    ],
)
def test_which_addresses_are_the_keys_own(monkeypatch, base_url, gets_it):
    monkeypatch.setenv("OPENAI_API_KEY", "my-own-key")
    monkeypatch.setenv("OPENAI_BASE_URL", "https://gateway.test/team/v1")
    connection = from_environment(Connection("openai:m", base_url, None, None, 1, 0))
    assert (connection.api_key == "my-own-key") is gets_it


def test_a_server_that_takes_no_encoding_format(embedding_server):
    embedding_server.refusal = lambda r: "encoding_format" in r.body and error_reply(400, "No.")
    similarity = create_embedding_similarity_evaluator(base_url=embedding_server.url)
    assert similarity(outputs="a", reference_outputs="a")["score"] == 1
