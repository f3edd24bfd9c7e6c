import json
import random
from itertools import permutations

import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from openevals.trajectory.match import create_trajectory_match_evaluator

from refevals import (
    InputError,
    MetricSuite,
    create_tool_call_match_evaluator,
    rouge_l,
    tool_call_match,
    tool_call_match_async,
)
from refevals.metrics.calls import about_wrong_calls


def call(name, /, **args):
    return {"name": name, "args": args}


def judge(made, expected, **options):
    evaluator = create_tool_call_match_evaluator(**options)
    return evaluator(outputs={"tool_calls": made}, reference_outputs={"tool_calls": expected})


def passes(made, expected, **options):
    return judge(made, expected, **options)["score"]


def conversation(*turns):
    """In OpenAI's form. Each turn is a list of calls that are made together."""
    messages = [{"role": "user", "content": "Please."}]
    for turn in turns:
        bodies = [{"name": each["name"], "arguments": json.dumps(each["args"])} for each in turn]
        calls = [{"id": "c", "type": "function", "function": body} for body in bodies]
        messages.append({"role": "assistant", "content": "", "tool_calls": calls})
        messages += [{"role": "tool", "content": "ok", "tool_call_id": "c"} for _ in turn]
    return [*messages, {"role": "assistant", "content": "Done."}]


def random_call(rng):
    values = 2, 3, "x", "y", ["x", "y"], ["y", "x"], {"k": 2}, {"k": 3}
    keys = rng.sample("ab", rng.randint(0, 2))
    return call(rng.choice(["get", "put"]), **{key: rng.choice(values) for key in keys})


def random_trajectories(rng):
    """The calls made are those expected, after up to two slips."""
    expected = [random_call(rng) for _ in range(rng.randint(0, 4))]
    made = list(expected)
    for slip in rng.choices(["add", "repeat", "drop", "change", "shuffle"], k=rng.randint(0, 2)):
        if slip in ("drop", "change") and made:
            made.pop(rng.randrange(len(made)))
        if slip in ("add", "change", "repeat"):
            added = rng.choice(made) if slip == "repeat" and made else random_call(rng)
            made.insert(rng.randint(0, len(made)), added)
        if slip == "shuffle":
            rng.shuffle(made)
    return made, expected


@pytest.mark.parametrize("arguments", ["exact", "ignore"])
@pytest.mark.parametrize(
    ("mode", "options"),
    [("strict", {"ordered": True}), ("unordered", {}), ("superset", {"allow_extra": True})],
)
def test_verdicts_equal_those_of_openevals(mode, options, arguments):
    theirs = create_trajectory_match_evaluator(
        trajectory_match_mode=mode, tool_args_match_mode=arguments
    )
    ours = create_tool_call_match_evaluator(
        **options, ignore=["*"] if arguments == "ignore" else None
    )
    rng, verdicts = random.Random(0), []
    for _ in range(200):
        # The strict mode also compares how calls are grouped into messages, so there each is alone.
        size = 1 if mode == "strict" else rng.randint(1, 3)
        made, expected = (
            conversation(*(calls[at : at + size] for at in range(0, len(calls), size)))
            for calls in random_trajectories(rng)
        )
        row = {"outputs": made, "reference_outputs": expected}
        verdicts.append(theirs(**row)["score"])
        assert ours(**row)["score"] is verdicts[-1]
    assert 20 < sum(verdicts) < 180


A, B = call("a"), call("b")


@pytest.mark.parametrize(
    ("made", "expected", "theirs"),
    [
        ([[A, B]], [[A], [B]], False),
        ([[B, A]], [[A, B]], True),
        ([[call("a", n="2.0", city="OSLO")]], [[call("a", n=2, city="Oslo")]], False),
        ([[call("a", note=None, tags=[])]], [[A]], False),
        ([[call("a", on=True)]], [[call("a", on=1)]], True),
    ],
)
def test_where_the_docs_say_that_openevals_differs(made, expected, theirs):
    row = {"outputs": conversation(*made), "reference_outputs": conversation(*expected)}
    assert (
        create_trajectory_match_evaluator(trajectory_match_mode="strict")(**row)["score"] is theirs
    )
    assert create_tool_call_match_evaluator(ordered=True)(**row)["score"] is not theirs


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("allowed", [[], ["put"], ["get", "put"]])
def test_verdicts_equal_those_of_trying_every_pairing(ordered, allowed):
    rng = random.Random(1)
    for made, expected in (random_trajectories(rng) for _ in range(150)):
        verdict = any(
            [made[at] for at in chosen] == expected
            and (not ordered or list(chosen) == sorted(chosen))
            and all(each["name"] in allowed for at, each in enumerate(made) if at not in chosen)
            for chosen in permutations(range(len(made)), len(expected))
        )
        result = judge(made, expected, ordered=ordered, allow_extra=allowed)
        assert result["score"] is verdict
        assert (result["comment"] is None) is verdict


def test_the_comment_names_the_call_and_the_argument():
    made = [call("pay", to={"iban": "X"}, sum=53, tip=1), call("pay", sum=7), call("delete", id=1)]
    expected = [call("pay", sum=7), call("pay", to={"iban": "X"}, sum=35, on="May"), call("ping")]
    assert about_wrong_calls(made, expected) == (
        "Wrong arguments: pay.sum (53 for 35), pay.on (missing: 'May'), pay.tip (extra: 1). "
        'Extra calls: delete({"id": 1}). Missing calls: ping().'
    )
    assert judge(made, expected)["comment"] == about_wrong_calls(made, expected)
    assert about_wrong_calls(made, made[::-1]) is None
    assert judge([B, A], [A, B], ordered=True)["comment"] == "Called too early: b."
    assert judge([A], [A], explain=True)["comment"] == "Every call matches."


def test_a_tools_name_must_be_exact():
    assert not passes([call("Get")], [call("get")])


@pytest.mark.parametrize(
    ("ignore", "verdicts"),
    [
        (["q"], [True, True, False]),
        (["web.search.q"], [True, False, False]),
        (["web.search.*"], [True, False, True]),
        (["q", "filters[].at"], [True, True, True]),
        (["web.search.filters"], [False, False, True]),
        (["*"], [True, True, True]),
        (["web.search"], [False, False, False]),
    ],
)
def test_ignored_paths_start_at_the_arguments_or_at_the_tool(ignore, verdicts):
    rows = [
        (call("web.search", q="a"), call("web.search", q="b")),
        (call("ask", q="a"), call("ask")),
        (call("web.search", filters=[{"at": 1}]), call("web.search", filters=[{"at": 2}])),
    ]
    assert [passes([made], [expected], ignore=ignore) for made, expected in rows] == verdicts
    assert not passes([A], [B], ignore=ignore)


def contains(prediction, reference):
    return reference in prediction


@pytest.mark.parametrize("path", ["q", "search.q"])
def test_graded_calls_are_paired_so_that_all_match(path):
    """Pairing the two that are equal would leave "oslo" to match "oslo rain"."""
    made = [call("search", q="oslo rain"), call("search", q="rain today")]
    expected = [call("search", q="rain"), call("search", q="oslo")]
    assert passes(made, expected, fields={path: contains})
    assert not passes(made, expected, fields={"other.q": contains})
    assert not passes([call("search")], expected[:1], fields={path: contains})


def test_an_evaluator_for_one_tool_wins_over_one_for_all():
    fields = {"search.q": contains, "q": lambda prediction, reference: False}
    assert passes([call("search", q="ab")], [call("search", q="a")], fields=fields)
    assert not passes([call("ask", q="a")], [call("ask", q="a")], fields=fields)


def test_partial_credit_is_no_match():
    result = judge([call("say", text="a b c")], [call("say", text="a")], fields={"text": rouge_l})
    assert (result["score"], "credit 0.50" in result["comment"]) == (False, True)


def test_a_call_with_more_arguments_does_not_take_the_place_of_the_right_one():
    made = [call("get", city="OSLO", all=True), call("get", city="OSLO")]
    assert passes(made, [call("get", city="Oslo")], allow_extra=True)


async def test_live_messages_are_read_on_either_side():
    def state(city):
        asking = AIMessage("", tool_calls=[call("weather", city=city) | {"id": "1"}])
        return [HumanMessage("Cold?"), asking, ToolMessage("3", tool_call_id="1"), AIMessage(city)]

    for reference in state("Oslo"), {"messages": state("Oslo")}, [call("weather", city="Oslo")]:
        for city, verdict in ("Oslo", True), ("Rome", False):
            row = {"outputs": {"messages": state(city)}, "reference_outputs": reference}
            assert (await tool_call_match_async(**row))["score"] is verdict


def test_broken_arguments_are_wrong():
    broken = conversation([call("get", id=1)])
    broken[1]["tool_calls"][0]["function"]["arguments"] = '{"id": 1'
    for expected in call("get", id=1), call("get"):
        result = tool_call_match(outputs=broken, reference_outputs=[expected])
        assert (result["score"], result["comment"][:20]) == (False, "Wrong arguments: get")


def test_a_crash_is_not_rightly_calling_no_tool():
    outputs = ["Hello", {"output": None}]
    report = MetricSuite([tool_call_match]).evaluate(outputs, [{"tool_calls": []}] * 2)
    assert [row.scores["tool_call_match"] for row in report.rows] == [True, False]


def test_a_reference_that_says_nothing_of_calls_is_an_error():
    with pytest.raises(InputError, match="tool_calls"):
        tool_call_match(outputs="Oslo", reference_outputs={"answer": "Oslo"})


def test_an_agent_in_a_loop_fails_and_is_no_error():
    made = [call("get", id=n) for n in range(5_000)]
    assert not passes(made, [call("get", id=-1)])
    assert not passes(made, [call("get", id=-n) for n in range(1_000)])
    assert not passes([call("get", text="x" * 1_000_001)], [call("get")])
    assert passes(made, made[::-1])


@pytest.mark.parametrize(
    "options", [{"allow_extra": "log"}, {"allow_extra": [1]}, {"ignore": "q"}, {"ordered": ["a"]}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        create_tool_call_match_evaluator(**options)
