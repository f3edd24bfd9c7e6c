"""tool_call_match on a real LangGraph agent, on executors and on the command line."""

import json
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langsmith import evaluate

from refevals import MetricSuite, Report, create_tool_call_match_evaluator, rouge_l, tool_call_match
from refevals.cli.main import main
from tests.metrics.test_calls import call


class ScriptedModel(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self


def find_order(order: int) -> str:
    """Look an order up."""
    return f"Order {order} cost 35."


def refund(order: int, amount: float) -> str:
    """Pay money back."""
    return "Refunded."


def needed(order, amount=35):
    return [call("find_order", order=order), call("refund", order=order, amount=amount)]


def test_four_repetitions_find_the_tool_that_an_agent_gets_wrong(langsmith_server):
    runs = Counter()

    def target(inputs):
        """Order n is refunded wrongly in n of its four runs."""
        order = inputs["row"]
        runs[order] += 1
        calls = needed(order, 53 if runs[order] <= order else 35)
        script = [AIMessage("", tool_calls=[each | {"id": each["name"]}]) for each in calls]
        model = ScriptedModel(messages=iter([*script, AIMessage("Done.")]))
        question = {"role": "user", "content": f"Refund order {order}."}
        return create_agent(model, [find_order, refund]).invoke({"messages": [question]})

    examples = langsmith_server.add_examples([{"tool_calls": needed(order)} for order in range(3)])
    results = evaluate(
        target,
        data=examples,
        evaluators=[tool_call_match],
        num_repetitions=4,
        client=langsmith_server.client(),
    )
    feedback = langsmith_server.feedback(12)
    comments = [each["comment"] for each in feedback if not each["score"]]
    assert comments == ["Wrong arguments: refund.amount (53 for 35)."] * 3

    report = Report.from_experiment(results, MetricSuite([tool_call_match]))
    assert report.scores == {"tool_call_match": 9 / 12}
    assert report.pass_at("tool_call_match", k=4) == 1
    assert report.pass_all("tool_call_match", k=4) == pytest.approx(1 / 3)
    (worst, figures), (_, others) = report.tools().items()
    assert (worst, figures.wrong_arguments, figures.arguments) == ("refund", 3, {"amount": 3})
    assert (others.right, others.accuracy) == (12, 1)
    assert "refund.amount" in str(report)


def process_pool():
    return ProcessPoolExecutor(1, get_context("spawn"))


def dask_cluster():
    distributed = pytest.importorskip("distributed")
    return distributed.Client(n_workers=1, host="127.0.0.1", dashboard_address=None)


@pytest.mark.parametrize("start", [process_pool, dask_cluster])
def test_executors_give_the_same_report(start):
    outputs = [{"tool_calls": needed(row, 35 + row % 3)} for row in range(30)]
    references = [{"tool_calls": needed(row)} for row in range(30)]
    options = {"allow_extra": {"log"}, "ignore": ["refund.order"], "fields": {"order": rouge_l}}
    suite = MetricSuite([create_tool_call_match_evaluator(**options)])
    report = suite.evaluate(outputs, references)
    with start() as pool:
        executor = pool.get_executor() if start is dask_cluster else pool
        pooled = suite.evaluate(outputs, references, executor=executor)
    assert pooled.scores == report.scores == {"tool_call_match": pytest.approx(1 / 3)}
    assert (pooled.tools(), pooled.signatures) == (report.tools(), report.signatures)


@pytest.mark.parametrize(
    ("options", "score"),
    [
        ([], 0),
        (["allow_extra=log", "ignore=amount"], 1),
        (["allow_extra=true", "ignore=*"], 1),
        (["allow_extra=true", "ignore=*", "ordered=true"], 0),
    ],
)
def test_the_command_line_takes_its_options(tmp_path, options, score):
    made = [call("log"), *needed(7, 53)[::-1]]
    row = {"output": {"tool_calls": made}, "reference": {"tool_calls": needed(7)}}
    path, saved = tmp_path / "rows.jsonl", tmp_path / "report.json"
    path.write_text(json.dumps(row))
    flags = [f"--option=tool_call_match.{option}" for option in options]
    assert main(["score", str(path), "--metrics=tool_call_match", f"--out={saved}", *flags]) == 0
    assert Report.load(saved).scores == {"tool_call_match": score}
