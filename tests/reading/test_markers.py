"""The answer that a reply marks as its final one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refevals.reading.markers import marked_answer


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        (r"So \boxed{72} clips.", "72"),
        (r"\boxed{\frac{1}{2}}", r"\frac{1}{2}"),
        (r"\boxed{\{1, 2\}}", r"\{1, 2\}"),
        (r"$\boxed 5$ it is", "5"),
        (r"\boxed{\text{B}}", "B"),
        (r"\boxed{\text{Answer: Oslo}}", "Oslo"),
        (r"\boxed{3}, or rather \boxed{4", "3"),
        (r"\boxed{3}. Put it in \boxed{}.", "3"),
        (r"\boxed{72}. I hope the answer is correct.", "72"),
        ("<answer>Sydney</answer> No, wait. <answer>\nCanberra\n</answer>", "Canberra"),
        ("<answer>The answer is 5</answer> Bye", "5"),
        ("48 + 24 = 72\n#### 72", "72"),
        ("#### -1,200.5\n\nAnything else?", "-1,200.5"),
        ("#### 72 clips", "72 clips"),
        ("Some working.\n\n**Final answer:** Canberra", "Canberra"),
        ("**Final answer**: *Canberra*.", "Canberra"),
        ("**Answer: D**", "D"),
        ("ANSWER: $C$", "C"),
        ("### Final Answer\r\n\r\nOslo\r\n\r\nAnything else?", "Oslo"),
        ("The answer is:\n\\[\nx + 1\n\\]\n\nDone", "x + 1"),
        ("Final Answer: The final answer is $7$. I hope it is correct.", "7"),
        ("Sydney is larger, but the answer is Canberra.", "Canberra"),
        ("The answer is **Oslo**, because it is the capital.", "Oslo"),
        ("The answer is St. Louis. It lies on a river.", "St. Louis"),
        ("The answer is J. K. Rowling.", "J. K. Rowling"),
        ("The answer is 2*3*4.", "2*3*4"),
        ("The answer is x_1 + x_2.", "x_1 + x_2"),
        ("The answer is $5.", "$5"),
        ("先排除黄河。答案是：长江。", "长江"),
        ("答案为**长江**。它最长。", "长江"),
        ("<eoe>\n【答案】: A <eoa>", "A"),
        ("答：一共35人。", "一共35人"),
    ],
)
def test_the_last_marked_answer_is_found(reply, answer):
    assert marked_answer(reply) == answer


@pytest.mark.parametrize(
    "reply",
    [
        "Canberra",
        "#### Setup\nInstall it.",
        "#### 1. Setup\nInstall it.",
        "#### 2024 results\nSales rose.",
        "I cannot answer that.",
        "The answer isn't known.",
        "The answer is not 5.",
        "Wrap it in <answer> tags.",
        "请回答：谁？",
        "这个答案是错误的。",
    ],
)
def test_other_text_marks_nothing(reply):
    assert marked_answer(reply) is None


MARKERS = [
    "\\boxed{%s}",
    "<answer>%s</answer>",
    "**Answer:** %s",
    "The answer is %s.",
    "答案是%s。",
]
PIECES = ["\\boxed{", "}", "<answer>", "Answer:", "the answer is ", "#### ", "*", "$", "\n", "7"]


@given(
    st.lists(st.sampled_from(PIECES)).map("".join),
    st.sampled_from(MARKERS),
    st.integers().map(str),
)
def test_a_closing_marker_wins_whatever_came_before(noise, marker, answer):
    assert marked_answer(f"{noise}\n{marker % answer}") == answer


@pytest.mark.parametrize("piece", [*PIECES, " ", "_", "\\(", "\\boxed "])
def test_a_very_long_reply_is_read(piece):
    reply = "The answer is " + piece * (300_000 // len(piece))
    assert len(marked_answer(reply) or "") < len(reply)
