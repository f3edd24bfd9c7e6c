"""Outputs that hold no answer, and envelopes that cannot be read."""

import json

import pytest

import refevals
from refevals import InputError, MetricSuite, exact_match, field_f1, set_f1
from refevals.data.case import Calls, Case, State
from refevals.data.replies import CallsReading, FactsReading, ReplyReading
from tests.data.test_inputs import nested
from tests.support.data import cases

USER, OSLO = {"role": "user", "content": "Rome?"}, {"role": "assistant", "content": "Oslo"}
CALL = {"name": "refund", "args": {"id": "B2"}}
CALLING = {"role": "assistant", "content": "", "tool_calls": [CALL]}


def endless():
    value = {}
    value["output"] = value
    return value


def cut_off(text, **message):
    message = {"role": "assistant", "content": text, **message}
    return {"choices": [{"finish_reason": "length", "message": message}]}


@pytest.mark.parametrize("case", cases("envelopes"), ids=lambda case: case["why"])
def test_worked_cases(case):
    evaluator = getattr(refevals, f"create_{case['metric']}_evaluator")(**case["options"])
    result = evaluator(outputs=case["outputs"], reference_outputs=case["reference_outputs"])
    assert result["score"] == case["score"]
    assert result["comment"] or not case.get("comment")


@pytest.mark.parametrize(
    "value",
    [
        {"id": "1", "completions": [{"data": "Oslo"}], "usage": {"total_tokens": 17}},
        {"results": [{"outputText": "Oslo", "completionReason": "FINISH"}], "n": 1},
        {"model": "m", "content": [{"kind": "say", "words": "Oslo"}], "stop_reason": "end_turn"},
        [{"from": "human", "value": "Rome?"}, {"from": "gpt", "value": "Oslo"}],
        {"chat": [{"role": "USER", "message": "Rome?"}, {"role": "CHATBOT", "message": "Oslo"}]},
        {"messages": [USER, OSLO, USER, {"role": "assistant", "text": "Oslo"}]},
        {"history": [USER, OSLO], "turns": 2},
        [
            {"type": "message_start", "message": {"role": "assistant", "content": []}},
            {"type": "content_block_delta", "delta": {"text": "Oslo"}},
        ],
    ],
    ids=str,
)
def test_an_envelope_that_cannot_be_read_is_an_error(value):
    for metric, reference in [
        (refevals.contains_match, "Rome"),
        (field_f1, {"city": "Oslo"}),
        (field_f1, {"tool_calls": []}),
        (exact_match, {"tool_calls": []}),
    ]:
        if "content" not in value or metric is refevals.contains_match:
            with pytest.raises(InputError, match="output_key"):
                metric(outputs=value, reference_outputs=reference)
    report = MetricSuite([exact_match]).evaluate([value, "Oslo"], ["Oslo"] * 2)
    assert report.error_counts == {"exact_match": 1}


@pytest.mark.parametrize(
    "value",
    [
        {"name": "Bo", "role": "assistant"},
        {"name": "Kate", "role": "model"},
        {"model": "Civic", "usage": "daily"},
        {"choices": ["a", "b"], "n": 2},
        {"candidates": [{"name": "Ada", "content": "A letter"}], "seats": 1},
        {"parts": ["bolt"], "kind": "response"},
        {"messages": 3, "stop_reason": "speeding"},
        {"value": 3, "unit": "kg"},
        [{"type": "phone_call", "id": 1}],
        [{"type": "text", "text": "Hi"}, {"type": "image", "url": "a.png"}],
        [{"text": "a"}, {"text": "b"}],
        [{"type": "function", "function": {"name": "f", "parameters": {}}}],
        [["model", "Civic"], ["user", "Ann"]],
    ],
    ids=str,
)
def test_plain_data_still_becomes_json(value):
    strict = refevals.create_exact_match_evaluator(normalize="none")
    assert strict(outputs=value, reference_outputs=json.dumps(value, sort_keys=True))["score"]
    assert field_f1(outputs=value, reference_outputs=value)["score"] == 1


def test_a_record_of_usage_is_data_where_the_reference_is_one_too():
    bill = {"plan": "pro", "usage": {"total_tokens": 17}}
    assert exact_match(outputs=bill, reference_outputs=bill)["score"]
    assert field_f1(outputs=bill, reference_outputs={"plan": "pro"})["score"] == 2 / 3


@pytest.mark.parametrize("wrap", [list, json.dumps, lambda pairs: {"output": pairs}])
def test_pairs_of_role_and_name_are_data_for_metrics_of_structure(wrap):
    pairs = [["user", "Ann"], ["assistant", "Bo"]]
    for metric, half in (set_f1, 0.5), (field_f1, 0.75):
        assert metric(outputs=wrap(pairs), reference_outputs=wrap(pairs))["score"] == 1
        other = wrap([["user", "Cy"], ["assistant", "Bo"]])
        assert metric(outputs=other, reference_outputs=wrap(pairs))["score"] == half
    talk = wrap([("user", "Which?"), ("assistant", "Oslo, Rome")])
    assert set_f1(outputs=talk, reference_outputs=["Oslo", "Rome"])["score"] == 1


def test_a_conversation_that_ends_on_the_users_turn_has_no_reply():
    for metric, reference in (exact_match, "Oslo"), (set_f1, ["Oslo"]):
        result = metric(outputs=[USER, OSLO, USER], reference_outputs=reference)
        assert result["score"] == 0
        assert "no reply" in result["comment"]


def test_a_tools_result_is_no_turn_of_the_user():
    result = {"role": "user", "content": [{"type": "tool_result", "content": "17"}]}
    assert exact_match(outputs=[USER, OSLO, result], reference_outputs="Oslo")["score"]


@pytest.mark.parametrize(
    ("metric", "options", "text", "reference", "score"),
    [
        ("numeric_match", {"read": "raw"}, "It has 7", "7", 1),
        ("numeric_match", {"output_key": "choices.0.message.content"}, "It has 7", "7", 0),
        ("numeric_match", {"output_pattern": r"N=(\d+);"}, "N=7; and 8", "7", 1),
        ("choice_match", {}, "Option B looks", "B", 0),
        ("label_match", {"labels": ["spam", "ham"]}, "It looks like spam, bu", "spam", 0),
        ("label_match", {}, '{"label": "spam"} becau', "spam", 1),
        ("field_f1", {}, '{"a": 1} becau', {"a": 1}, 1),
        ("field_f1", {}, '{"a": 1, "b', {"a": 1}, 0),
        ("field_f1", {}, "I will now", {"tool_calls": []}, 0),
        ("set_f1", {}, "Oslo, Ro", ["Oslo", "Rome"], 0.5),
        ("word_error_rate", {}, "one two three", "one two three four", 0.25),
    ],
)
def test_what_counts_of_a_reply_that_was_cut_off(metric, options, text, reference, score):
    evaluator = getattr(refevals, f"create_{metric}_evaluator")(**options)
    result = evaluator(outputs=cut_off(text), reference_outputs=reference)
    assert result["score"] == score
    assert "cut off" in result["comment"]


@pytest.mark.parametrize(
    "large",
    [endless(), nested(5000), "a" * 1_000_001, [["a" * 1000] * 2000]],
    ids=["circular", "deep", "long", "wide"],
)
@pytest.mark.parametrize(
    ("metric", "reference"),
    [
        *((name, "1") for name in ("exact_match", "bleu", "answer_match", "label_match")),
        *((name, ["1"]) for name in ("field_f1", "set_f1")),
    ],
)
def test_an_output_that_is_too_large_gets_the_worst_score(metric, reference, large):
    evaluator = getattr(refevals, metric)
    result = evaluator(outputs=large, reference_outputs=reference)
    assert result["score"] == 0
    assert result["comment"]
    report = MetricSuite([evaluator]).evaluate([large, reference], [reference] * 2)
    assert report.error_counts == {result["key"]: 0}
    assert [row.scores[result["key"]] for row in report.rows] == [0, pytest.approx(1)]
    with pytest.raises(InputError):
        evaluator(outputs=reference, reference_outputs=large)


@pytest.mark.parametrize("large", [endless(), ["a" * 1000] * 2000], ids=["circular", "wide"])
def test_so_does_a_ranking(large):
    assert refevals.recall_at_k(outputs=large, reference_outputs=["a" * 1000])["score"] == 0


@pytest.mark.parametrize(
    ("reference", "calls"),
    [
        ([], []),
        ([USER, OSLO], []),
        ({"answer": "Hi", "tool_calls": []}, []),
        ([USER, CALLING, OSLO], [CALL]),
        ({"intent": "refund", "tool_calls": [CALL]}, [CALL]),
        ({"expected": [CALL]}, [CALL]),
        ({"answer": "Hi", "tools_called": [CALL]}, [CALL]),
        ({"output": "Hi", "intermediate_steps": [], "chat_history": [USER, OSLO]}, []),
        (json.dumps([CALL]), [CALL]),
        ([{"name": "ping"}, CALL], [{"name": "ping", "args": {}}, CALL]),
        ({"tool_calls": ["ping"]}, [{"name": "ping", "args": {}}]),
    ],
    ids=str,
)
def test_the_calls_that_a_reference_asks_for(reference, calls):
    pair = CallsReading()(Case([USER, CALLING, OSLO], reference))
    assert (pair.output, pair.references) == ([CALL], [calls])


def test_no_calls_are_told_from_no_answer():
    assert CallsReading()(Case("Hello", [])).answered
    assert CallsReading()(Case({"output": None}, [])).state is State.CRASHED
    assert CallsReading()(Case(cut_off("I will"), [])).state is State.CUT_OFF
    with pytest.raises(InputError, match="says nothing of tool calls"):
        CallsReading()(Case(CALLING, "Oslo"))
    with pytest.raises(InputError, match="output_key"):
        CallsReading()(Case({"answer": "Oslo", "steps": [USER, CALLING]}, []))


@pytest.mark.parametrize(
    ("reference", "texts", "expected"),
    [
        ({"answer": "Oslo", "tool_calls": [CALL]}, ["Oslo"], [CALL]),
        ({"city": ["Oslo", "Rome"], "tool_calls": []}, ["Oslo", "Rome"], []),
        ({"tool_calls": [CALL]}, [""], [CALL]),
        ([CALL], [""], [CALL]),
        ([USER, CALLING, OSLO], ["Oslo"], [CALL]),
        (OSLO | {"tool_calls": []}, ["Oslo"], None),
    ],
    ids=str,
)
def test_the_text_and_the_calls_apart(reference, texts, expected):
    for output in [USER, CALLING, OSLO], {"answer": "Oslo", "tool_calls": [CALL]}:
        pair = ReplyReading()(Case(output, reference))
        assert (pair.output, pair.references) == ("Oslo", texts)
        assert pair.calls == (None if expected is None else Calls([CALL], expected))


@pytest.mark.parametrize("reference", [["a", "b"], {"facts": ["a", "b"], "tool_calls": []}])
def test_a_list_of_facts_is_one_reference(reference):
    pair = FactsReading()(Case("a", reference))
    assert (pair.references, pair.reference_value) == (["a\nb"], ["a", "b"])
