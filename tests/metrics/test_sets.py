import random

import pytest
from langchain_core.messages import AIMessage
from pydantic import BaseModel
from sklearn.metrics import precision_recall_fscore_support
from sklearn.preprocessing import MultiLabelBinarizer

from refevals import InputError, MetricSuite, create_set_f1_evaluator, set_f1

CITIES = ["Oslo", "Rome", "Bern"]


class Places(BaseModel):
    reasoning: str
    cities: list[str]


def score(output, reference):
    return set_f1(outputs=output, reference_outputs=reference)["score"]


@pytest.mark.parametrize(("position", "measure"), [(0, "precision"), (1, "recall"), (2, "f1")])
def test_rows_and_corpus_equal_scikit_learn(position, measure):
    rng = random.Random(0)
    outputs, references = (
        [rng.choices("bcdefghi", k=rng.randint(1, 6)) for _ in range(200)] for _ in range(2)
    )
    report = MetricSuite([create_set_f1_evaluator(measure=measure)]).evaluate(outputs, references)
    binary = MultiLabelBinarizer().fit(["bcdefghi"]).transform
    for average, ours in ("samples", report.scores), ("micro", report.corpus_scores):
        theirs = precision_recall_fscore_support(
            binary(references), binary(outputs), average=average
        )
        assert ours["set_f1"] == pytest.approx(theirs[position], abs=1e-9)


@pytest.mark.parametrize(
    "form",
    [
        "Oslo, Rome, and Bern.",
        "Oslo; Rome;Bern",
        "[Oslo, Rome, Bern]",
        "Oslo，Rome、Bern。",
        "The cities are:\r\n\r\n1. Oslo\r\n2) Rome\r\n(3) Bern",
        "## Cities\n* **Oslo**\n• Rome\n- [x] Bern\n---",
        "1、Oslo\n2、Rome\n③Bern",
        "```\nOslo\nRome\nBern\n```",
        'Sure: ["Oslo", "Rome", "Bern"]',
        "['Oslo', 'Rome', 'Bern']",
        "<think>Paris?</think>Oslo, Rome, Bern",
        {"Oslo", "Rome", "Bern"},
        ("Oslo", "oslo", "Rome", "Bern", None, ""),
        {"cities": CITIES},
        {"output": "Oslo, Rome, Bern"},
        {"answer": CITIES, "sources": ["atlas"]},
        {"text": "From Oslo to Rome and Bern", "cities": CITIES},
        Places(reasoning="So", cities=CITIES),
        AIMessage('{"cities": ["Oslo", "Rome", "Bern"]}'),
    ],
)
def test_every_form_has_the_same_items(form):
    for other in CITIES, {"cities": CITIES}, {"output": CITIES}, form:
        assert score(form, other) == score(other, form) == 1
    assert score(form, ["Oslo", "Rome"]) == score(["Oslo", "Rome"], form) == pytest.approx(0.8)


@pytest.mark.parametrize(
    ("output", "reference", "expected"),
    [
        ("Oslo [1], Rome [2, 3]", ["Oslo", "Rome"], 1),
        ("- Paris, Texas\n- Rome", ["Paris, Texas", "Rome"], 1),
        ("Paris (Texas, US), Rome", ["Paris (Texas, US)", "Rome"], 1),
        ("Cities: Oslo, Rome and Bern.", CITIES, 1),
        ("三要素是：色相、明度和纯度。", "色相、明度、纯度", 1),
        ("Cuba, Trinidad and Tobago", ["Cuba", "Trinidad and Tobago"], 1),
        ("Alien: Romulus, Heat", ["Alien: Romulus", "Heat"], 1),
        ("Trinidad and Tobago", ["Trinidad and Tobago"], 1),
        ("Oslo, Rom und Bern", ["Oslo", "Rom", "Bern"], 1),
        ("Oslo, Roma y Berna", ["Oslo", "Roma", "Berna"], 1),
        ("Oslo, Sandefjord and Bern", ["Oslo", "Sandefjord", "Bern"], 1),
        ("N/A", [], 1),
        ("无。", [], 1),
        ("Keine", [], 1),
        ("1,2,3", [1, 2, 3], 1),
        ("1、2、3", [1, 2, 3], 1),
        ("一、二、三", ["一", "二", "三"], 1),
        ("1.5\n2.5", [1.5, 2.5], 1),
        ("-5, 3", [5, 3], 0.5),
        ("Oslo, Rome, Bern\nSources: [1]", CITIES, 6 / 7),
        ("The primes are [2, 3].", [2, 3], 1),
        ([True], [1], 0),
        ("", [], 1),
        ("", ["Oslo"], 0),
        (["Oslo, Rome"], ["Oslo", "Rome"], 0),
        ([("a", "loves", "b")], [["b", "loves", "a"]], 0),
        ([{"n": "Oslo", "t": "city"}], [{"t": "City", "n": "oslo", "note": None}], 1),
        ([{"n": "Oslo", "t": "city"}], [{"n": "Oslo", "t": "firm"}], 0),
        ({"people": ["Ada"], "places": []}, {"people": [], "places": ["Ada"]}, 0),
        ({"people": ["Ada"], "places": None}, {"people": None, "places": ["Ada"]}, 0),
        ({"people": ["Ada"]}, {"people": ["Ada"], "places": ["Oslo"]}, 2 / 3),
        ({"people": ["Ada"], "places": ["Oslo"]}, {"people": ["Ada"]}, 2 / 3),
        ({"answer": {}, "id": 7}, {"answer": {}, "id": 7}, 1),
        ({"answer": "Ada did.", "people": ["Ada"]}, {"people": ["Ada"]}, 1),
    ],
)
def test_items(output, reference, expected):
    assert score(output, reference) == pytest.approx(expected)


def test_a_null_at_output_key_is_an_empty_list():
    tags = create_set_f1_evaluator(output_key="tags")
    assert tags(outputs={"tags": None}, reference_outputs=[])["score"] == 1
    assert tags(outputs={"output": None}, reference_outputs=[])["score"] == 0


def test_a_list_that_is_cut_off_is_invalid_json():
    result = set_f1(outputs='["Oslo", "Ro', reference_outputs=["Oslo"])
    assert result["score"] == 0
    assert "no valid JSON" in result["comment"]
    with pytest.raises(InputError, match="not valid JSON"):
        score(["Oslo"], '["Oslo", "Ro')


def test_the_explanation_names_missing_and_extra_items():
    explained = create_set_f1_evaluator(explain=True)
    result = explained(outputs="Oslo, Paris", reference_outputs=CITIES)
    assert result["comment"] == "Missing: 'Rome', 'Bern'. Extra: 'Paris'."


def test_named_lists_against_one_list_get_a_hint():
    result = set_f1(outputs={"a": ["Oslo"], "b": ["Rome"]}, reference_outputs=CITIES)
    assert "output_key" in result["comment"]


@pytest.mark.parametrize("nothing", ["None", "none.", "**None**", "- None", {"output": "None"}])
def test_a_text_that_says_none_lists_nothing(nothing):
    assert score(nothing, {"items": []}) == score([], nothing) == score(nothing, "NONE") == 1
    report = MetricSuite([set_f1]).evaluate([nothing, ["Oslo"]], [["Rome"], ["Oslo"]])
    assert report.corpus_scores["set_f1"] == pytest.approx(2 / 3)


def test_none_is_an_item_where_a_list_has_it():
    assert score("None", ["None", "True"]) == pytest.approx(2 / 3)
    assert score("None, True", ["True"]) == pytest.approx(2 / 3)
    assert score(["None"], []) == 0


def test_a_text_is_measured_as_it_is_written_and_not_as_json():
    text = "Oslo" + "\n" * 600_000 + "Rome"
    assert score(text, ["Oslo", "Rome"]) == score(["Oslo", "Rome"], text) == 1


def test_items_are_typed_values_but_need_no_articles():
    assert score(["The Beatles", "March 5, 2024", "$5"], ["beatles", "2024-03-05", 5]) == 1
    assert score(["$5", "€5"], ["€5.00"]) == pytest.approx(2 / 3)
    assert score(["(500)"], [500]) == 0
