import enum

import numpy as np
import pytest
from langchain_core.messages import AIMessage
from pydantic import BaseModel

from refevals import InputError, create_label_match_evaluator, label_match


class Topic(enum.Enum):
    BILLING = "billing"
    SHIPPING = "shipping"


class Ticket(BaseModel):
    reasoning: str
    topic: Topic


@pytest.mark.parametrize("labels", [None, ["shipping", "billing"], Topic])
@pytest.mark.parametrize(
    "output",
    [
        "**Billing.**",
        "Billing [1]",
        Topic.BILLING,
        ["billing"],
        {"output": Topic.BILLING},
        {"label": "billing", "text": "About shipping", "confidence": 0.9},
        Ticket(reasoning="Not shipping", topic=Topic.BILLING),
        '```json\n{"topic": "billing", "why": "shipping is free"}\n```',
        AIMessage("<think>Shipping?</think>billing"),
        AIMessage("", tool_calls=[{"name": "Ticket", "args": {"topic": "billing"}, "id": "1"}]),
    ],
    ids=range(10),
)
def test_the_label_is_found(output, labels):
    evaluator = create_label_match_evaluator(labels=labels)
    assert evaluator(outputs=output, reference_outputs={"topic": "billing"})["score"] is True
    assert evaluator(outputs=output, reference_outputs={"topic": "shipping"})["score"] is False


@pytest.mark.parametrize(
    ("output", "reference", "matches"),
    [
        ("Yes.", {"is_spam": True}, True),
        ({"is_spam": False}, "no", True),
        (np.True_, "TRUE", True),
        ("no", True, False),
        ({"output": "2"}, {"label": 2.0}, True),
        (0, 0, True),
        (-1, 1, False),
        (True, 1, False),
        ("b", ["a", "b"], True),
        (["a", "b"], "a", False),
        ("", "a", False),
        ("[18, 25]", "[18, 25]", True),
        ("[0-17]", "[0-17]", True),
    ],
)
def test_labels_of_other_types(output, reference, matches):
    assert label_match(outputs=output, reference_outputs=reference)["score"] is matches


def test_a_wordy_reply_needs_labels():
    row = {"outputs": "This is about billing.", "reference_outputs": "billing"}
    assert label_match(**row)["score"] is False
    assert "Pass labels=" in label_match(**row)["comment"]
    assert create_label_match_evaluator(labels=Topic)(**row)["score"] is True
    assert label_match(outputs="not spam", reference_outputs="spam")["comment"] is None


def test_a_label_inside_broken_json_does_not_count():
    evaluator = create_label_match_evaluator(labels=Topic)
    result = evaluator(outputs='{"why": "billing came up, but', reference_outputs="billing")
    assert result["score"] is False
    assert "no valid JSON" in result["comment"]


def test_the_explanation_names_both_labels():
    explained = create_label_match_evaluator(labels=Topic, explain=True)
    assert explained(outputs="It is shipping.", reference_outputs="billing")["comment"] == (
        "The reply's label is 'shipping', and the right one is 'billing'."
    )


@pytest.mark.parametrize(
    ("labels", "reference", "message"),
    [
        ("billing", "billing", "must be a list"),
        ([], "billing", "labels is empty"),
        (["billing", " "], "billing", "empty label"),
        (["Billing", "billing."], "billing", "count as one"),
        (Topic, "returns", "not among the labels"),
        (None, {"topic": "billing", "urgent": True}, "reference_key"),
        (None, {"label": None}, "reference is missing"),
        (None, '{"topic": "bil', "not valid JSON"),
        (None, "", "reference is missing"),
    ],
)
def test_bad_labels_are_refused(labels, reference, message):
    with pytest.raises(InputError, match=message):
        create_label_match_evaluator(labels=labels)(outputs="billing", reference_outputs=reference)


@pytest.mark.parametrize(("middle", "passes"), [("Answer: spam", True), ("It is spam.", False)])
def test_a_very_long_reply_is_read_at_its_marked_answer_and_says_so(middle, passes):
    filler = "Let me think this over.\n" * 3_000
    evaluator = create_label_match_evaluator(labels=["spam", "ham"])
    result = evaluator(outputs=f"{filler}{middle}\n{filler}", reference_outputs="spam")
    assert result["score"] is passes
    assert "first 10,000 and last 40,000 characters" in result["comment"]
