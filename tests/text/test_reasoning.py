import random

import pytest

from refevals.text.reasoning import without_reasoning

ANALYSIS = "<|channel|>analysis<|message|>Rome?<|end|>"
FINAL = "<|start|>assistant<|channel|>final<|message|>Oslo"
CALL = "<|start|>assistant<|channel|>commentary to=functions.map<|message|>{}<|call|>"


@pytest.mark.parametrize(
    "text",
    [
        "<think>Rome?</think>Oslo",
        "\ufeff\n <THINKING>\nRome?\n</THINKING>\n\nOslo\n",
        "<think></think>Oslo",
        "<think>Rome?</think>\n<think>Bern?</think>Oslo",
        "<think>Rome?</think>Bern?</think>Oslo",
        "<think>I am in a <think> block</think>Oslo",
        "<think>I must end with `</think>`, then answer.</think>Oslo",
        "<think>Start with\n```python\nx = 1</think>Oslo",
        "Rome?\n</think>\nOslo",
        "<think> is the capital Rome?</think>Oslo",
        "<think>标签是罗马？不对。</think>Oslo",
        "Rome is option A </think> Oslo",
        "罗马不对，所以</think>Oslo",
        "Not Rome </think> Oslo",
        "I must not use <think> tags here. Rome?</think>Oslo",
        "No `<think>` was given. Rome?\n</think>\nOslo",
        "```\nx = 1\n```\n</think>Oslo",
        ANALYSIS + FINAL,
        f"<|start|>assistant{ANALYSIS}{FINAL}<|return|>",
        f"{ANALYSIS}{CALL}<|start|>functions.map<|message|>Bern<|end|>{FINAL}<|end|>",
        f"Rome?<|end|>{FINAL}",
        "<|start|>assistant<|message|>Oslo<|end|>",
        "<|channel|>final <|constrain|>json<|message|>Oslo",
    ],
)
def test_reasoning_is_left_out(text):
    assert without_reasoning(text) == "Oslo"


def test_quotes_that_only_touch_the_closing_tag_do_not_hide_it():
    assert without_reasoning('<think>Say "Oslo"</think>"Oslo"') == '"Oslo"'
    assert without_reasoning("<think>```\na\n```</think>```\nb\n```") == "```\nb\n```"


@pytest.mark.parametrize(
    "text",
    [
        "<think>",
        "<think>It is Oslo",
        "<think>Rome?</think><think>It is Oslo",
        '<think>I end with "</think>" and say Oslo',
        ANALYSIS,
        ANALYSIS + CALL,
        f"{ANALYSIS}<|start|>assistant<|channel|>fin",
    ],
)
def test_reasoning_that_never_ends_gives_no_reply(text):
    assert without_reasoning(text) is None


MENTIONS = [
    "1 < 2",
    "Wrap notes in <think> and </think> tags.",
    "Write <think>notes</think> first.",
    "Close it with </think>.",
    "The tag </think> ends it.",
    "Everything before </think> gets dropped.",
    "Split on `</think>` first.",
    'text.split("</think>")[-1]',
    "Like so:\n```\nnotes\n</think>\nreply\n```",
    "<think> tags hold notes.",
    "<think> and </think> hold notes.",
    "模型以</think>结束思考。",
    "The <think> tag is closed by </think>.",
    "Use `<think>` like so: <think>notes</think> reply",
    "<thinker>Kant</thinker>",
    "<|channel|> is a special token.",
    "Turns are parted by `<|end|><|start|>assistant`.",
]


@pytest.mark.parametrize("reply", MENTIONS)
def test_a_tag_that_is_only_mentioned_stays(reply):
    assert without_reasoning(reply) == reply
    assert without_reasoning(f"<think>Rome?</think>\n{reply}") == reply


def test_no_reasoning_reaches_the_reply_whatever_it_holds():
    rng = random.Random(0)
    pieces = ["Rome", " ", "\n", "`", '"', "```", "<", "the ", "<think>", "好", "**", "<|x|>"]
    for _ in range(2_000):
        reasoning, reply = "".join(rng.choices(pieces, k=8)), rng.choice(MENTIONS)
        assert without_reasoning(f"<think>\n{reasoning}\n</think>\n{reply}") == reply
        assert without_reasoning(f"<think>\n{reasoning}") is None


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("<reasoning>", "</reasoning>"),
        ("[THINK]", "[/THINK]"),
        ("◁think▷", "◁/think▷"),
        ("<seed:think>", "</seed:think>"),
        ("<mm:think>", "</mm:think>"),
        ("<|channel>thought\n", "<channel|>"),
        ("<|START_THINKING|>", "<|END_THINKING|>"),
    ],
)
def test_every_vendors_marks(opening, closing):
    assert without_reasoning(f"{opening}Rome?{closing}Oslo") == "Oslo"
    assert without_reasoning(f"Rome?{closing}\nOslo") == "Oslo"
    assert without_reasoning(f"{opening}Rome?") is None
    assert without_reasoning(f"<think>Is {closing} next? Rome?") is None
    mention = f"End it with `{closing}`."
    assert without_reasoning(mention) == mention


def test_the_frame_of_a_reply_comes_off():
    assert without_reasoning("<|START_RESPONSE|>Oslo<|END_RESPONSE|>") == "Oslo"
