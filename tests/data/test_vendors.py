"""Each vendor's real classes, as objects and in every form in which they are stored."""

import dataclasses
import json
from typing import get_args

import ollama
import pytest
from agents import Agent, Model, ModelResponse, RunConfig, Runner, Usage, function_tool
from anthropic.types.beta import BetaMessage
from anthropic.types.messages import MessageBatchIndividualResponse
from google.genai import types as gemini
from langchain_core.agents import AgentAction
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, AIMessageChunk, HumanMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, LLMResult
from langgraph.graph import START, MessagesState, StateGraph
from langsmith._internal._serde import dumps_json
from openai.types import Completion
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from openai.types.responses import Response, ResponseOutputItem
from pydantic import BaseModel
from pydantic_ai import Agent as PydanticAgent
from pydantic_ai import messages as pydantic
from pydantic_ai.models.function import FunctionModel

from refevals import MetricSuite, contains_match, exact_match, field_f1, numeric_match
from refevals.data.case import Case, State
from refevals.data.reading import TextReading
from refevals.data.replies import CallsReading

ARGUMENTS = {"city": "Oslo", "days": 2}
AS_TEXT = json.dumps(ARGUMENTS)
CALL = {"name": "weather", "args": ARGUMENTS}
THOUGHT = "Perhaps Rome, at 17 degrees."
STEPS = "First 6 boxes, each has 7"
USAGE = {"prompt_tokens": 9, "completion_tokens": 8, "total_tokens": 17}


def forms(value):
    """As it is, wrapped, dumped in each way, and as LangSmith stores it."""
    found = [value, {"output": value}, json.loads(dumps_json({"output": value}))]
    items = value if isinstance(value, list) else [value]
    if all(isinstance(item, BaseModel) for item in items):
        stored = {"mode": "json", "exclude_none": True}
        for options in {}, stored, stored | {"by_alias": True}:
            dumped = [item.model_dump(**options) for item in items]
            found.append(dumped if isinstance(value, list) else dumped[0])
    elif all(map(dataclasses.is_dataclass, items)) and isinstance(value, list):
        found.append(list(map(dataclasses.asdict, items)))
    return found


def completion(finish_reason="stop", **message):
    message = {"role": "assistant", **message}
    choice = {"index": 0, "finish_reason": finish_reason, "message": message}
    head = {"id": "c", "object": "chat.completion", "created": 0, "model": "m"}
    return ChatCompletion(**head, choices=[choice], usage=USAGE)


def chunks(*deltas, finish_reason="stop"):
    head = {"id": "c", "object": "chat.completion.chunk", "created": 0, "model": "m"}
    choices = [[{"index": 0, "delta": delta}] for delta in ({"role": "assistant"}, *deltas)]
    choices.append([{"index": 0, "delta": {}, "finish_reason": finish_reason}])
    last = ChatCompletionChunk(**head, choices=[], usage=USAGE)
    return [*(ChatCompletionChunk(**head, choices=each) for each in choices), last]


def part_of_a_call(**function):
    return {"tool_calls": [{"index": 0, "function": function}]}


def said(text, **more):
    block = {"type": "output_text", "text": text, "annotations": []}
    head = {"type": "message", "id": "m", "role": "assistant", "status": "completed"}
    return head | {"content": [block], **more}


def response(*output, **more):
    head = {"id": "1", "object": "response", "created_at": 0, "model": "m"}
    settings = {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    thought = {
        "type": "reasoning",
        "id": "r",
        "summary": [{"type": "summary_text", "text": THOUGHT}],
    }
    return Response(**head, **settings, output=[thought, *output], **more)


FUNCTION_CALL = {"type": "function_call", "call_id": "c", "name": "weather", "arguments": AS_TEXT}
MCP_CALL = {"type": "mcp_call", "id": "c", "name": "weather", "server_label": "s"}
SEARCH = {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {"query": "Rome"}}
FOUND = {"type": "web_search_tool_result", "tool_use_id": "s", "content": []}


def claude(*blocks, stop_reason="end_turn"):
    content = [{"type": "text", "text": each} if isinstance(each, str) else each for each in blocks]
    thought = {"type": "thinking", "thinking": THOUGHT, "signature": "s"}
    head = {"id": "1", "type": "message", "role": "assistant", "model": "m"}
    usage = {"input_tokens": 9, "output_tokens": 17}
    return BetaMessage(**head, content=[thought, *content], usage=usage, stop_reason=stop_reason)


def claude_batch_line(message):
    result = {"type": "succeeded", "message": message.model_dump(exclude_none=True)}
    return MessageBatchIndividualResponse(custom_id="1", result=result)


def candidates(*parts, finish_reason="STOP", **more):
    thought = gemini.Part(text=THOUGHT, thought=True)
    signed = [gemini.Part(**part, thought_signature=b"\xff\x00") for part in parts]
    content = gemini.Content(role="model", parts=[thought, *signed])
    return gemini.GenerateContentResponse(
        candidates=[gemini.Candidate(content=content, finish_reason=finish_reason)],
        usage_metadata={"total_token_count": 17},
        **more,
    )


def converse(*blocks, stop_reason="end_turn"):
    thought = {"reasoningContent": {"reasoningText": {"text": THOUGHT}}}
    message = {"role": "assistant", "content": [thought, *blocks]}
    return {"output": {"message": message}, "stopReason": stop_reason, "usage": {"totalTokens": 17}}


def llama(done=True, done_reason="stop", **message):
    message = ollama.Message(role="assistant", thinking=THOUGHT, **message)
    return ollama.ChatResponse(
        model="m", done=done, done_reason=done_reason if done else None, message=message
    )


def graph():
    nodes = {
        "plan": AIMessage("", tool_calls=[CALL | {"id": "c"}]),
        "tools": ToolMessage("17 in Rome", tool_call_id="c"),
        "idle": None,
        "write": AIMessage("Oslo"),
    }
    steps = [(name, lambda _, m=m: m and {"messages": [m]}) for name, m in nodes.items()]
    return StateGraph(MessagesState).add_sequence(steps).add_edge(START, "plan").compile()


def streamed(**options):
    return list(graph().stream({"messages": [HumanMessage("Rome?")]}, **options))


def pydantic_run(output_type=str):
    def model(messages, _):
        if len(messages) == 1:
            return pydantic.ModelResponse([pydantic.ToolCallPart("weather", AS_TEXT)])
        if output_type is str:
            return pydantic.ModelResponse(
                [pydantic.ThinkingPart(THOUGHT), pydantic.TextPart("Oslo")]
            )
        return pydantic.ModelResponse([pydantic.ToolCallPart("final_result", {"name": "Oslo"})])

    return PydanticAgent(FunctionModel(model), tools=[weather], output_type=output_type).run_sync(
        "Rome?"
    )


def weather(city: str, days: int) -> str:
    return "17 in Rome"


class Scripted(Model):
    def __init__(self):
        self.turns = iter([response(FUNCTION_CALL), response(said("Oslo"))])

    async def get_response(self, *_, **__):
        return ModelResponse(output=next(self.turns).output, usage=Usage(), response_id=None)

    def stream_response(self, *_, **__):
        raise NotImplementedError


def agents_run():
    agent = Agent(name="guide", model=Scripted(), tools=[function_tool(weather)])
    return Runner.run_sync(agent, "Rome?", run_config=RunConfig(tracing_disabled=True))


def each(table):
    return pytest.mark.parametrize("make", table.values(), ids=list(table))


REPLIES = {
    "commentary": lambda: response(said("Rome?", phase="commentary"), said("Oslo")),
    "spoken": lambda: completion(
        audio={"id": "a", "data": "AA", "expires_at": 0, "transcript": "Oslo"}
    ),
    "OpenAI's chunks": lambda: chunks({"content": "Os"}, {"content": "lo"}),
    "text completion": lambda: Completion(
        id="c",
        object="text_completion",
        created=0,
        model="m",
        choices=[{"index": 0, "finish_reason": "stop", "text": "Oslo"}],
    ),
    "OpenAI's batch": lambda: {"custom_id": "1", "response": {"body": response(said("Oslo"))}},
    "a response's events": lambda: [
        {"type": "response.created", "response": response()},
        {"type": "response.output_text.delta", "delta": "Oslo"},
        {"type": "response.completed", "response": response(said("Oslo"))},
    ],
    "a search": lambda: claude(SEARCH, FOUND, "Os", "lo"),
    "Anthropic's batch": lambda: claude_batch_line(claude("Oslo")),
    "Gemini": lambda: candidates({"text": "Oslo"}),
    "Gemini's parts": lambda: candidates({"text": "Oslo"}).candidates[0].content.parts,
    "Gemini's candidate": lambda: candidates({"text": "Oslo"}).candidates[0],
    "Gemini's chunks": lambda: [
        candidates({"text": "Os"}, finish_reason=None),
        candidates({"text": "lo"}),
    ],
    "Bedrock": lambda: converse(
        {"text": "Os"}, {"citationsContent": {"content": [{"text": "lo"}]}}
    ),
    "Ollama": lambda: llama(content="Oslo"),
    "Ollama's chunks": lambda: [llama(False), llama(False, content="Os"), llama(content="lo")],
    "Ollama's generation": lambda: ollama.GenerateResponse(
        model="m", done=True, response="Oslo", thinking=THOUGHT
    ),
    "reasoning_content": lambda: AIMessage(
        [{"type": "reasoning_content", "reasoning_content": {"text": THOUGHT}}, "Oslo"]
    ),
    "content_blocks": lambda: (
        AIMessage(
            claude(SEARCH, FOUND, "Oslo").to_dict()["content"],
            response_metadata={"model_provider": "anthropic"},
        ).content_blocks
    ),
    "LangChain's chunks": lambda: [
        AIMessageChunk("Os"),
        AIMessageChunk("lo", response_metadata={"finish_reason": "stop"}),
        AIMessageChunk("", chunk_position="last"),
    ],
}
CALLS = {
    "mcp_call": lambda: response(MCP_CALL | {"arguments": AS_TEXT, "output": "17"}),
    "custom_tool_call": lambda: response(
        {"type": "custom_tool_call", "call_id": "c", "name": "weather", "input": AS_TEXT}
    ),
    "OpenAI's chunks": lambda: chunks(
        part_of_a_call(name="weather", arguments=""),
        part_of_a_call(arguments=AS_TEXT[:5]),
        part_of_a_call(arguments=AS_TEXT[5:]),
    ),
    "mcp_tool_use": lambda: claude(
        {
            "type": "mcp_tool_use",
            "id": "t",
            "name": "weather",
            "server_name": "s",
            "input": ARGUMENTS,
        }
    ),
    "MCP in content_blocks": lambda: (
        AIMessage(
            CALLS["mcp_tool_use"]().to_dict()["content"],
            response_metadata={"model_provider": "anthropic"},
        ).content_blocks
    ),
    "Gemini": lambda: candidates(
        {"function_call": {"name": "weather", "args": ARGUMENTS | {"days": 2.0}}}
    ),
    "Gemini's calls": lambda: candidates({"function_call": CALL}).function_calls,
    "Bedrock": lambda: converse(
        {"toolUse": {"toolUseId": "t", "name": "weather", "input": ARGUMENTS}}
    ),
    "Ollama": lambda: llama(tool_calls=[{"function": {"name": "weather", "arguments": ARGUMENTS}}]),
    "content_blocks": lambda: AIMessage("Checking", tool_calls=[CALL | {"id": "c"}]).content_blocks,
    "LangChain's chunks": lambda: [
        AIMessageChunk("", tool_call_chunks=[{"name": name, "args": part, "id": None, "index": 0}])
        for name, part in (("weather", AS_TEXT[:5]), (None, AS_TEXT[5:]))
    ],
}
STEP = AgentAction("weather", ARGUMENTS, THOUGHT), "17 in Rome"
AGENTS = {
    "updates": lambda: streamed(stream_mode="updates"),
    "states": lambda: streamed(stream_mode="values"),
    "messages": lambda: streamed(stream_mode="messages"),
    "modes": lambda: streamed(stream_mode=["updates"]),
    "parts": lambda: streamed(stream_mode="updates", version="v2"),
    "value and interrupts": lambda: graph().invoke({"messages": [("user", "Rome?")]}, version="v2"),
    "steps": lambda: {"input": "Rome?", "output": "Oslo", "intermediate_steps": [STEP]},
    "serialised steps": lambda: dumpd(AGENTS["steps"]()),
    "all_messages": lambda: pydantic_run().all_messages(),
    "all_messages_json": lambda: json.loads(pydantic_run().all_messages_json()),
    "RunResult": agents_run,
    "new_items": lambda: agents_run().new_items,
    "to_input_list": lambda: agents_run().to_input_list(),
    "Gemini's own calls": lambda: candidates(
        {"text": "Oslo"},
        automatic_function_calling_history=[
            gemini.UserContent("Rome?"),
            gemini.ModelContent([gemini.Part(function_call=CALL)]),
            gemini.UserContent(
                [gemini.Part(function_response={"name": "weather", "response": {}})]
            ),
        ],
    ),
}
CUT_OFF = {
    "OpenAI": lambda text: completion("length", content=text),
    "a choice": lambda text: completion("length", content=text).choices[0],
    "chunks": lambda text: chunks({"content": text}, finish_reason="length"),
    "a response": lambda text: response(
        said(text), incomplete_details={"reason": "max_output_tokens"}
    ),
    "Anthropic": lambda text: claude(text, stop_reason="max_tokens"),
    "Gemini": lambda text: candidates({"text": text}, finish_reason="MAX_TOKENS"),
    "Bedrock": lambda text: converse({"text": text}, stop_reason="max_tokens"),
    "Ollama": lambda text: llama(done_reason="length", content=text),
    "LangChain": lambda text: {
        "messages": [AIMessage(text, response_metadata={"stopReason": "max_tokens"})]
    },
    "generations": lambda text: LLMResult(
        generations=[
            [ChatGeneration(message=AIMessage(text), generation_info={"finish_reason": "length"})]
        ]
    ),
    "pydantic-ai": lambda text: [
        pydantic.ModelResponse([pydantic.TextPart(text)], finish_reason="length")
    ],
    "a user's own": lambda text: {"text": text, "finish_reason": "length"},
}
SILENT = {
    "reasoning_content": lambda: completion(reasoning_content=THOUGHT),
    "its message": lambda: completion(reasoning_content=THOUGHT).choices[0].message,
    "filtered": lambda: completion("content_filter"),
    "Gemini": candidates,
    "Gemini's block": lambda: gemini.GenerateContentResponse(
        prompt_feedback={"block_reason": "SAFETY"}
    ),
    "Ollama": llama,
    "Ollama's message": lambda: llama().message,
    "Ollama's generation": lambda: ollama.GenerateResponse(model="m", done=True, thinking=THOUGHT),
    "a failed line": lambda: {"custom_id": "1", "response": None, "error": {"message": THOUGHT}},
}


def calls_of(value):
    return CallsReading()(Case(value, {"tool_calls": []})).output


@each(REPLIES | {f"agent: {name}": make for name, make in AGENTS.items()})
def test_only_the_reply_is_read(make):
    for form in forms(make()):
        pair = TextReading()(Case(form, "Oslo"))
        assert (pair.output, pair.comment) == ("Oslo", None), form


@each(REPLIES)
def test_a_reply_without_calls_makes_none(make):
    for form in forms(make()):
        assert calls_of(form) == [], form
        assert exact_match(outputs=form, reference_outputs={"tool_calls": []})["score"]


@each(CALLS | {f"agent: {name}": make for name, make in AGENTS.items()})
def test_a_call_is_read_once_and_whole(make):
    for form in forms(make()):
        assert calls_of(form) == [CALL], form
        for metric in exact_match, field_f1:
            assert metric(outputs=form, reference_outputs={"tool_calls": [CALL]})["score"] == 1
            assert metric(outputs=form, reference_outputs={"tool_calls": []})["score"] == 0


@each(SILENT)
def test_reasoning_and_counts_are_no_answer(make):
    for form in forms(make()):
        assert not contains_match(outputs=form, reference_outputs="Rome")["score"], form
        assert not numeric_match(outputs=form, reference_outputs="17")["score"], form


@each(CUT_OFF)
def test_a_reply_that_was_cut_off_has_only_an_answer_that_it_marked(make):
    for text, reference, state in [
        (STEPS, "7", State.CUT_OFF),
        (rf"It is \boxed{{42}}. To check: {STEPS}", "42", State.CUT_OFF_SCORED),
        (f"Answer: 42. {STEPS}", "42", State.CUT_OFF_SCORED),
    ]:
        for form in forms(make(text)):
            result = numeric_match(outputs=form, reference_outputs=reference)
            assert result["score"] is state.is_answered, form
            assert "cut off" in result["comment"]
            assert TextReading()(Case(form, reference)).state is state


def test_texts_around_a_vendors_own_tool_stay_apart():
    for form in forms(claude("Step 1", SEARCH, FOUND, "2 apples")):
        assert TextReading()(Case(form, "")).output == "Step 1\n\n2 apples"


def with_item(item):
    """Older releases of the SDK have no class for it."""
    kinds = get_args(get_args(ResponseOutputItem)[0])
    if not any(item["type"] in get_args(kind.model_fields["type"].annotation) for kind in kinds):
        pytest.skip(f"this release of openai has no {item['type']}")
    return response(item)


def test_a_shell_call_is_its_action():
    call = {"type": "shell_call", "id": "s", "call_id": "c", "status": "completed"}
    for form in forms(with_item(call | {"action": {"commands": ["ls"]}})):
        assert calls_of(form) == [{"name": "shell", "args": {"commands": ["ls"]}}]


def test_a_block_that_is_not_known_is_compared_as_json():
    def watching(id, video):
        return with_item(
            {
                "type": "video_metadata_call",
                "id": id,
                "call_id": id,
                "execution": "client",
                "video_id": video,
            }
        )

    for form in forms(watching("a", "cats")):
        assert exact_match(outputs=form, reference_outputs=watching("b", "cats"))["score"]
        assert not exact_match(outputs=form, reference_outputs=watching("a", "dogs"))["score"]
        assert not field_f1(outputs=form, reference_outputs={"tool_calls": []})["score"]


def test_the_result_of_a_pydantic_agent():
    class City(BaseModel):
        name: str

    run = pydantic_run(City)
    for form in *forms(run), run.all_messages():
        assert field_f1(outputs=form, reference_outputs={"name": "Oslo"})["score"] == 1
    assert calls_of(run) == calls_of(run.all_messages()) == [CALL]
    report = MetricSuite([exact_match]).evaluate([pydantic_run()], ["Oslo"])
    assert report.rows[0].prediction == "Oslo"
