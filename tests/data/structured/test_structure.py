"""How structures are found inside what applications return."""

import dataclasses
import datetime
import enum
import json
from decimal import Decimal

import numpy as np
import pytest
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from openai.types.chat import ChatCompletion
from pydantic import BaseModel

from refevals import InputError, create_field_f1_evaluator, field_f1, set_f1

ADA = {"name": "Ada", "age": 36}
TEXT = json.dumps(ADA)


class Person(BaseModel):
    name: str
    age: int
    city: str | None = None


@dataclasses.dataclass
class Record:
    name: str
    age: int


def completion(**message):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}
    return ChatCompletion(id="c", choices=[choice], created=0, model="m", object="chat.completion")


def calling(*calls, text=""):
    made = [{"name": name, "args": args, "id": str(n)} for n, (name, args) in enumerate(calls)]
    return AIMessage(text, tool_calls=made)


def fields(output, reference):
    return field_f1(outputs=output, reference_outputs=reference)


FORMS = [
    ADA,
    Person(**ADA),
    Record(**ADA),
    TEXT,
    f"\ufeff{TEXT}\n",
    f"Here you are:\n```json\n{TEXT}\n```\nI left out `[]`.",
    f'<think>Perhaps {{"name": "Bob"}}?</think>{TEXT}',
    {"output": ADA},
    {"output": f"According to [1], it is {TEXT} [2]."},
    {"output": Person(**ADA)},
    {"answer": TEXT},
    {"output": {"result": ADA}},
    json.dumps({"output": ADA}),
    AIMessage(TEXT),
    AIMessage(TEXT).model_dump(),
    dumpd(AIMessage(TEXT)),
    completion(content=TEXT),
    completion(content=TEXT).model_dump(),
    {"messages": [HumanMessage("Who?"), AIMessage(TEXT)]},
    {"messages": [calling(("search", {"q": "x"}))], "structured_response": Person(**ADA)},
]


@pytest.mark.parametrize("form", FORMS, ids=range(len(FORMS)))
def test_every_form_is_read_alike_on_either_side(form):
    for other in FORMS:
        assert (fields(form, other)["score"], fields(form, other)["comment"]) == (1, None)
    assert fields(form, {"name": "Ada", "age": 37})["score"] == 0.5
    assert fields({"name": "Ada", "age": 37}, form)["score"] == 0.5


@pytest.mark.parametrize(
    ("output", "comment"),
    [
        (calling(("Person", ADA)), "call to 'Person'"),
        ({"raw": AIMessage(""), "parsed": Person(**ADA), "parsing_error": None}, "only 'parsed'"),
        ({"input": "Who?", "output": TEXT, "steps": [object()]}, "only 'output'"),
        ({"answer": ADA, "sources": ["a.pdf"]}, "only 'answer'"),
        (f'The form is {{"name": "..."}}. Filled in: {TEXT}', "2 JSON values"),
    ],
)
def test_what_was_left_out_is_said(output, comment):
    for reference in ADA, {"output": ADA}:
        result = fields(output, reference)
        assert result["score"] == 1
        assert comment in result["comment"]


@pytest.mark.parametrize(
    ("output", "reference", "score"),
    [
        ({"text": "great"}, {"text": "great", "label": "pos"}, 2 / 3),
        ({"answer": "x", "confidence": 0.9}, {"answer": "x"}, 2 / 3),
        ({"result": {"a": 1}}, {"result": {"a": 1}, "status": "ok"}, 2 / 3),
        ({"result": {"a": 1}, "status": "ok"}, {"result": {"a": 1}}, 2 / 3),
        ({"output": {"result": {"a": 1}, "status": "ok"}}, {"result": {"a": 1}}, 2 / 3),
        ({"result": {"status": "x"}}, {"result": {"status": "x"}, "status": "ok"}, 2 / 3),
        ({"output": "5"}, {"input": "2+3", "output": "5"}, 2 / 3),
        ({"output": {"input": "a", "output": "b"}}, {"input": "a", "output": "b"}, 1),
        ({"input": "a", "output": {"b": 1}}, {"input": "x", "output": {"b": 1}}, 0.5),
        ({"output": {"answer": 5}}, {"answer": 5}, 1),
        ({"answer": "Oslo"}, {"result": "Oslo"}, 0),
        ({"text": 'Send {"a": 1}'}, {"text": 'Never send {"a": 1}'}, 0),
        ({"text": "[1] Smith"}, {"text": "[1] Smith"}, 1),
        ({"text": "<think> a tag"}, {"text": "<think> a tag"}, 1),
        ({"text": [], "label": "x"}, {"entities": []}, 0),
        ({"messages": [], "id": 1}, {"messages": [], "id": 2}, 0),
        ({"role": "user", "content": "hi"}, {"role": "user", "content": "bye"}, 0.5),
        (*({"type": "ai", "content": "Hi", "tone": tone} for tone in ("warm", "cold")), 2 / 3),
        ({"a.b": 1}, {"a": {"b": 1}}, 0),
    ],
)
def test_a_field_is_never_taken_for_a_wrapper(output, reference, score):
    assert fields(output, reference)["score"] == pytest.approx(score)


@pytest.mark.parametrize(
    "output",
    [
        "Sorry, I cannot.",
        "",
        '{"people": [{"name": "Ada", "age": 36}, {"name": ',
        '```json\n{"a": {"name": "Ada", "age": 36},}\n```',
        "{'name': 'Ada', 'age': 36}",
        "{name: Ada}",
        "[" * 100_000,
        "null",
        {"output": "Sorry"},
        {"answer": '{"name": '},
        AIMessage("Sorry"),
        7,
    ],
    ids=lambda output: repr(output)[:30],
)
def test_invalid_json_scores_0_in_an_output_and_is_an_error_in_a_reference(output):
    for reference in ADA, {"entities": []}:
        result = fields(output, reference)
        assert result["score"] == 0
        assert "no valid JSON" in result["comment"]
    with pytest.raises(InputError, match="JSON"):
        fields(ADA, output)


EMPTY = [[], (), "[]", "{}", {"entities": []}, {"entities": None}, {"output": []}, {"output": {}}]


@pytest.mark.parametrize("evaluator", [field_f1, set_f1])
def test_empty_structures_are_fair_but_a_bare_dict_is_not(evaluator):
    for reference in EMPTY:
        for output in EMPTY:
            assert evaluator(outputs=output, reference_outputs=reference)["score"] == 1
        assert evaluator(outputs={"entities": ["x"]}, reference_outputs=reference)["score"] == 0
        for crash in {}, {"output": None}, float("nan"):
            result = evaluator(outputs=crash, reference_outputs=reference)
            assert result["score"] == 0
            assert "no output" in result["comment"]
    for missing in {}, None, {"output": None}, {"output": np.nan}, np.nan:
        with pytest.raises(InputError, match="reference is missing"):
            evaluator(outputs=[], reference_outputs=missing)


WEATHER = ("weather", {"city": "Oslo"})
CALLS = [
    calling(WEATHER),
    {"output": calling(WEATHER)},
    {"messages": [calling(WEATHER), ToolMessage("3 °C", tool_call_id="0")]},
    completion(
        tool_calls=[
            {
                "id": "x",
                "type": "function",
                "function": {"name": "weather", "arguments": '{"city": "Oslo"}'},
            }
        ]
    ),
    {
        "role": "assistant",
        "content": [{"type": "tool_use", "id": "t", "name": "weather", "input": {"city": "Oslo"}}],
    },
    {"tool_calls": [{"name": "weather", "args": {"city": "Oslo"}}]},
    [{"name": "weather", "args": {"city": "Oslo"}}],
    '{"name": "weather", "arguments": {"city": "Oslo"}}',
]


@pytest.mark.parametrize("reference", CALLS, ids=range(len(CALLS)))
def test_a_call_is_its_name_and_arguments(reference):
    for output in [*CALLS, calling(WEATHER, text="Let me look.")]:
        assert fields(output, reference)["score"] == 1
        assert set_f1(outputs=output, reference_outputs=reference)["score"] == 1
    assert fields(calling(("weather", {"city": "Rome"})), reference)["score"] == 0.5
    assert fields(calling(WEATHER, WEATHER), reference)["score"] == pytest.approx(2 / 3)
    assert fields({"name": "weather"}, reference)["score"] == pytest.approx(2 / 3)
    result = fields(AIMessage("It is cold."), reference)
    assert result["score"] == 0
    assert "the output has none" in result["comment"]


def test_a_reference_can_ask_for_text_beside_calls_or_for_no_call():
    assert fields(calling(WEATHER), calling(WEATHER, text="One moment"))["score"] == 0.8
    for reference in {"tool_calls": []}, AIMessage(""):
        assert fields(AIMessage("Hello"), reference)["score"] == 1
        assert fields(calling(WEATHER), reference)["score"] == 0
    assert fields(calling(("ping", {})), [])["score"] == 0


def test_values_of_other_types_become_their_json():
    colour = enum.Enum("Colour", {"RED": "red"})
    output = {1: datetime.date(2026, 1, 2), "c": colour.RED, "d": Decimal("1.50"), "n": np.nan}
    output |= {"s": {"b", "a"}, "v": np.array([1, 2]), "f": np.float32(0.1)}
    reference = {"1": "2026-01-02", "c": "red", "d": 1.5, "s": ["a", "b"], "v": [2, 1], "f": 0.1}
    assert fields(output, reference)["score"] == 1


def test_read_and_output_pattern_choose_the_text_that_holds_the_json():
    reply = f'<answer>{TEXT}</answer> Not {{"name": "Bob"}}.'
    for options in {"read": "final"}, {"output_pattern": "<answer>(.*)</answer>"}:
        evaluator = create_field_f1_evaluator(**options)
        assert evaluator(outputs=reply, reference_outputs=ADA)["score"] == 1
    assert "never ends" in fields(f"<think>{TEXT}", ADA)["comment"]


def test_values_past_a_limit_are_refused():
    circular, wide = {}, ["x" * 100]
    circular["output"] = circular
    for _ in range(60):
        wide = [wide, wide]
    for value, message in [
        (circular, "circular"),
        (json.loads("[" * 150 + "]" * 150), "100 levels"),
        (wide, "1,000,000 characters"),
        ({"a": "x" * 1_000_001}, "1,000,000 characters"),
        ({"a": b"x"}, "Bytes"),
    ]:
        with pytest.raises(InputError, match=message):
            fields(ADA, value)
        if message != "Bytes":
            assert message in fields(value, ADA)["comment"]
