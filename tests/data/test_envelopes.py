"""What models and chains really return, as their SDKs' objects and as dicts."""

import json

import pytest
from anthropic.types import Message
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage, message_to_dict
from langchain_core.outputs import ChatGeneration, Generation, LLMResult
from openai.types.chat import ChatCompletion
from openai.types.responses import Response
from pydantic import BaseModel

from refevals import InputError, MetricSuite, create_exact_match_evaluator, exact_match


def completion(text=None, city=None):
    function = {"name": "weather", "arguments": json.dumps({"unit": "C", "city": city})}
    calls = [{"id": "call_1", "type": "function", "function": function}] if city else None
    message = {"role": "assistant", "content": text, "tool_calls": calls}
    choice = {"index": 0, "finish_reason": "stop", "message": message}
    return ChatCompletion(id="1", object="chat.completion", created=0, model="m", choices=[choice])


def response(text=None, city=None):
    thought = {"type": "summary_text", "text": "Perhaps Lima."}
    block = {"type": "output_text", "text": text, "annotations": []}
    reply = {"type": "message", "id": "m", "role": "assistant", "status": "completed"}
    call = {"type": "function_call", "call_id": "c", "name": "weather"}
    arguments = json.dumps({"city": city, "unit": "C"})
    item = call | {"arguments": arguments} if city else reply | {"content": [block]}
    output = [{"type": "reasoning", "id": "r", "summary": [thought]}, item]
    settings = {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    return Response(id="1", object="response", created_at=0, model="m", output=output, **settings)


def anthropic_message(text=None, city=None):
    thought = {"type": "thinking", "thinking": "Perhaps Lima.", "signature": "s"}
    call = {"type": "tool_use", "id": "t", "name": "weather", "input": {"city": city, "unit": "C"}}
    content = [thought, call if city else {"type": "text", "text": text}]
    usage = {"input_tokens": 1, "output_tokens": 1}
    return Message(
        id="1", type="message", role="assistant", model="m", content=content, usage=usage
    )


def ai_message(text=None, city=None):
    call = {"name": "weather", "args": {"city": city, "unit": "C"}, "id": "x"}
    return AIMessage(text or "", tool_calls=[call] if city else [])


def generations(**reply):
    return LLMResult(generations=[[ChatGeneration(message=ai_message(**reply))]])


OBJECTS = [completion, response, anthropic_message, ai_message]
ENVELOPES = {
    **{make.__name__: make for make in OBJECTS},
    **{f"{make.__name__} as a dict": lambda m=make, **r: m(**r).model_dump() for make in OBJECTS},
    "choice": lambda **reply: completion(**reply).choices[0],
    "message": lambda **reply: {"message": completion(**reply).choices[0].message.model_dump()},
    "output items": lambda **reply: response(**reply).output,
    "lc and kwargs": lambda **reply: dumpd(ai_message(**reply)),
    "type and data": lambda **reply: message_to_dict(ai_message(**reply)),
    "generations": generations,
    "traced generations": lambda **reply: {"generations": dumpd(generations(**reply).generations)},
    "agent state": lambda **reply: {"messages": [HumanMessage("Lima?"), ai_message(**reply)]},
    "wrapped": lambda **reply: {"output": completion(**reply)},
}
each_envelope = pytest.mark.parametrize("make", ENVELOPES.values(), ids=list(ENVELOPES))


def matches(outputs, reference, **options):
    evaluator = create_exact_match_evaluator(**options)
    return evaluator(outputs=outputs, reference_outputs=reference)["score"]


@each_envelope
def test_the_reply_is_found_on_either_side(make):
    assert matches(make(text="Oslo"), {"answer": "Oslo"})
    assert matches("Oslo", make(text="Oslo"))
    assert matches(make(text="<think>Lima?</think>Oslo"), "Oslo")
    assert not matches(make(text="Oslo"), "Lima")


@each_envelope
@pytest.mark.parametrize("reference", OBJECTS)
def test_a_tool_call_is_the_same_in_every_vendors_form(make, reference):
    assert matches(make(city="Oslo"), reference(city="Oslo"))
    assert not matches(make(city="Lima"), reference(city="Oslo"))
    assert not matches(make(text="Oslo"), reference(city="Oslo"))


def test_the_calls_of_a_whole_conversation_count_and_text_only_if_the_reference_has_one():
    done = [ai_message(city="Oslo"), ToolMessage("3", tool_call_id="x"), AIMessage("Cold.")]
    assert matches({"messages": done}, completion(city="Oslo"))
    assert matches({"messages": done}, completion("Cold.", "Oslo"))
    assert not matches({"messages": done}, completion("Warm.", "Oslo"))


@pytest.mark.parametrize(
    "outputs",
    [
        [("user", "Where?"), ("assistant", "Oslo")],
        {"messages": [["human", "Where?"], ["ai", "Oslo"]]},
        [("user", "Where?"), AIMessage("Oslo")],
        {"messages": ["Where?", {"role": "critic", "content": "Hm"}, AIMessage("Oslo")]},
        LLMResult(generations=[[Generation(text="Oslo")]]),
        {"messages": [AIMessage("Let me see.")], "answer": "Oslo"},
    ],
)
def test_other_envelopes(outputs):
    assert matches(outputs, "Oslo")


def test_a_structured_response_wins_over_the_messages():
    class City(BaseModel):
        name: str
        country: str

    state = {
        "messages": [AIMessage("Done.")],
        "structured_response": City(name="Oslo", country="NO"),
    }
    assert matches(state, {"name": "Oslo", "country": "NO"})


@pytest.mark.parametrize("outputs", [response("Oslo"), response("Oslo").model_dump()])
def test_output_text_of_a_response(outputs):
    assert matches(outputs, "Oslo", output_key="output_text")


def test_dropping_a_key_that_both_sides_have_gets_a_comment():
    outputs = {"answer": "5", "unit": "kg", "took": 3}
    result = exact_match(outputs=outputs, reference_outputs={"answer": "5", "unit": "g"})
    assert "'unit'" in result["comment"]


def test_an_output_without_the_key_is_at_fault_unless_all_are():
    evaluator = create_exact_match_evaluator(output_key="city")
    suite, lacking = MetricSuite([evaluator]), {"town": "Oslo", "why": "-"}
    report = suite.evaluate([{"city": "Oslo"}, lacking], ["Oslo"] * 2)
    assert (report.scores, report.error_counts) == ({"exact_match": 0.5}, {"exact_match": 0})
    assert "['town', 'why']" in report.rows[1].comments["exact_match"]
    assert evaluator(outputs=lacking, reference_outputs="Oslo", run=object())["score"] is False
    assert suite.evaluate([lacking, None], ["Oslo"] * 2).error_counts == {"exact_match": 1}
    with pytest.raises(InputError, match="finds no 'city'"):
        evaluator(outputs=lacking, reference_outputs="Oslo")


def test_the_user_sees_what_was_read_as_the_answer():
    reply = "<think>Lima?</think>Of the two, the answer is **Oslo**."
    evaluator = create_exact_match_evaluator(read="final", explain=True)
    assert (
        "Read as the answer: 'Oslo'"
        in evaluator(outputs=reply, reference_outputs="Oslo")["comment"]
    )
    row = MetricSuite([evaluator]).evaluate([reply], ["Oslo"]).rows[0]
    assert (row.prediction, row.whole_output) == ("Oslo", reply)


def test_a_report_says_when_structures_were_scored_as_json():
    rows = [{"name": "Ada", "age": 36}, "Ada", {"name": "Bo", "age": 3}]
    printed = " ".join(str(MetricSuite([exact_match]).evaluate(rows, rows)).split())
    assert all(words in printed for words in ("JSON text on 2 rows", "field_f1", "output_key"))


def test_a_conversation_may_hold_the_items_of_a_response():
    result = {"type": "function_call_output", "call_id": "c", "output": "3"}
    items = [{"role": "user", "content": "Lima?"}, *response(city="Oslo").output, result]
    items += response("Cold.").output
    assert matches(items, "Cold.")
    assert matches({"messages": items}, ai_message(city="Oslo"))


def test_an_answer_beside_bare_calls_counts():
    calls = {"tool_calls": ai_message(city="Oslo").tool_calls}
    assert matches(calls | {"answer": "Cold."}, ai_message("Cold.", "Oslo"))
    assert not matches(calls | {"answer": "Warm."}, calls | {"answer": "Cold."})


def test_a_whole_number_is_the_same_argument_as_a_float():
    assert matches(
        {"name": "book", "args": {"seats": [2.0]}}, {"name": "book", "args": {"seats": [2]}}
    )


def test_fields_beside_bare_calls_count():
    calls = {"tool_calls": [{"name": "look_up", "args": {"order": 7}}]}
    assert not matches(calls | {"intent": "praise"}, calls | {"intent": "refund"})
    assert matches(calls | {"intent": "praise"}, calls)


def test_a_group_that_took_no_part_is_no_match():
    assert not matches("Answer", "Answer", output_pattern=r"Answer(?:: (\w+))?")
