"""An OpenEvals judge gets from a suite what it would get from a careful caller."""

import io
from types import SimpleNamespace

import openai
import pytest
from langchain_core.messages import AIMessage
from openevals.llm import create_llm_as_judge

from refevals import MetricSuite

IMAGE = "data:image/png;base64,cGl4ZWxz"


@pytest.fixture
def suite_of(embedding_server):
    client = openai.OpenAI(base_url=embedding_server.url, api_key="test")

    def suite_of(prompt, **options):
        judge = create_llm_as_judge(prompt=prompt, judge=client, model="m", **options)
        return MetricSuite().register("judge", judge)

    return suite_of


def sent(server):
    [request] = server.requests
    return request.body["messages"][0]["content"]


@pytest.mark.parametrize(
    ("inputs", "attached"),
    [
        ({"attachments": [{"mime_type": "image/png", "data": IMAGE}]}, None),
        ({}, {"photo": {"mime_type": "image/png", "reader": io.BytesIO(b"pixels")}}),
    ],
)
def test_attachments_in_an_experiment(suite_of, embedding_server, inputs, attached):
    example = SimpleNamespace(id=1, metadata=None, attachments=attached)
    evaluator = suite_of("{outputs} {attachments}").as_evaluator()
    assert evaluator(outputs="a cat", inputs=inputs, example=example)[0]["score"] is True
    assert sent(embedding_server)[1] == {"type": "image_url", "image_url": {"url": IMAGE}}


@pytest.mark.parametrize("text", ["Beijing", "北京"])
def test_the_users_messages_are_left_alone(suite_of, embedding_server, text):
    outputs = {"messages": [message := AIMessage(text)]}
    assert suite_of("{outputs}").evaluate([outputs], None).scores == {"judge": 1}
    assert outputs["messages"][0] is message
    assert f'"role": "assistant", "content": "{text}"' in sent(embedding_server)


def test_chinese_reaches_the_prompt_as_it_is(suite_of, embedding_server):
    suite = suite_of("{inputs} {outputs} {reference_outputs}")
    suite.evaluate([{"答": "北京"}], [["北平"]], [{"q": "首都？"}])
    assert sent(embedding_server) == '{"q": "首都？"} {"答": "北京"} ["北平"]'


def message(text):
    return [{"role": "user", "content": text}]


@pytest.mark.parametrize(
    "prompt",
    [
        lambda *, outputs, context, topic, **_: message(f"{outputs['city']} {context} {topic}"),
        lambda outputs, context, topic=None, **_: message(f"{outputs['city']} {context} {topic}"),
    ],
)
def test_a_callable_prompt_gets_what_it_names(suite_of, embedding_server, prompt):
    suite = suite_of(prompt)
    suite.evaluate([{"city": "北京", "context": "atlas"}], None, attributes={"topic": ["maps"]})
    assert sent(embedding_server) == "北京 atlas maps"
    assert (
        "needs 'context'"
        in suite_of(prompt).evaluate([{"city": "x"}], None).rows[0].errors["judge"]
    )


def test_the_reasoning_of_an_output_schema_is_the_comment(suite_of):
    properties = {"reasoning": {"type": "string"}, "score": {"type": "boolean"}}
    suite = suite_of("{outputs}", output_schema={"type": "object", "properties": properties})
    assert suite.evaluate(["a"], None).rows[0].comments == {"judge": "Checked."}


def test_a_spend_cap_is_not_waited_for(embedding_server, caplog):
    anthropic = pytest.importorskip("anthropic")

    error = {"type": "rate_limit_error", "details": {"error_code": "enforced_spend_limit_reached"}}
    embedding_server.refusal = lambda _: (429, {"type": "error", "error": error})
    client = anthropic.Anthropic(base_url=embedding_server.url, api_key="test", max_retries=0)

    def judge(outputs):
        return client.messages.create(model="m", max_tokens=1, messages=message(outputs))

    report = MetricSuite([judge], max_wait=1).evaluate(["a", "b"], None)
    assert (report.error_counts, len(embedding_server.requests)) == ({"judge": 2}, 1)
    assert "Waiting" not in caplog.text
