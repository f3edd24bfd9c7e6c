"""From values to texts, and what bad values and options get."""

import dataclasses
import datetime
import functools
import subprocess
import sys

import numpy as np
import pydantic
import pytest
from langchain_core.messages import AIMessage, HumanMessage

import refevals
from tests.support.strategies import LEXICAL, score

strict = refevals.create_exact_match_evaluator(normalize="none")


@dataclasses.dataclass
class Place:
    city: str
    founded: datetime.date


class Reply(pydantic.BaseModel):
    answer: str
    sources: list[str]


def nested(depth):
    return functools.reduce(lambda inner, _: [inner], range(depth), 1)


def circular():
    value = {"a": 1}
    value["self"] = value
    return value


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ({"output": {"result": {"text": "Oslo"}}}, "Oslo"),
        ({"city": "Oslo"}, "Oslo"),
        (AIMessage("Oslo"), "Oslo"),
        ([HumanMessage("Where?"), AIMessage("Oslo")], "Oslo"),
        ({"messages": [AIMessage([{"type": "thinking", "thinking": "Hm"}, "Oslo"])]}, "Oslo"),
        (Reply(answer="Oslo", sources=["a"]), "Oslo"),
        (Place("北京", datetime.date(1045, 1, 2)), '{"city": "北京", "founded": "1045-01-02"}'),
        ({"b": np.float32(0.1), "a": np.arange(2)}, '{"a": [0, 1], "b": 0.1}'),
        ({2: True, "1": None}, '{"1": null, "2": true}'),
        (np.str_("Oslo"), "Oslo"),
        (0, "0"),
        ("\ud800", "\ud800"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_value_becomes_text(value, text):
    assert score(strict, value, text) is True


def test_lists_on_both_sides_are_data_and_not_alternatives():
    assert score(strict, ["a"], ["a", "b"]) is False
    assert score(strict, ["a", "b"], ["a", "b"]) is True


def test_data_against_text_is_pointed_out():
    result = strict(outputs={"city": "Oslo", "country": "Norway"}, reference_outputs="Oslo")
    assert "output_key" in result["comment"]


def test_selectors():
    evaluator = refevals.create_exact_match_evaluator(output_key="hits.1.name", reference_key=min)
    assert score(evaluator, {"hits": [{}, {"name": "a"}]}, ["b", "a"]) is True
    assert score(evaluator, {"output": None}, ["a"]) is False
    with pytest.raises(ValueError, match=r"no 'hits'.*\['found', 'n'\]"):
        score(evaluator, {"found": 1, "n": 2}, ["a"])


@pytest.mark.parametrize("crash", [{"output": None}, float("nan")])
def test_a_crash_does_not_match_its_own_spelling(crash):
    result = refevals.contains_match(outputs=crash, reference_outputs=["null", "None", "nan"])
    assert result["score"] is False
    assert "no output" in result["comment"]


@pytest.mark.parametrize(
    ("outputs", "reference", "message"),
    [
        (None, "a", "outputs is None"),
        ("a", None, "reference is missing"),
        ("a", {}, "reference is missing"),
        ("a", [], "reference is missing"),
        ("a", {"answer": None}, "reference is missing"),
        ("a", float("nan"), "reference is missing"),
        (b"a", "a", "Decode them"),
        (object(), "a", "type object"),
        ("a", circular(), "circular"),
        ("a", nested(101), "100 levels"),
        ("a", nested(5000), "100 levels"),
        ("a", "a" * 1_000_001, "1,000,000 characters"),
        ("a", [["a" * 1000] * 1000] * 1000, "1,000,000 characters"),
    ],
    ids=lambda value: type(value).__name__,
)
async def test_bad_values_get_a_clear_error(outputs, reference, message):
    with pytest.raises(ValueError, match=message):
        refevals.bleu(outputs=outputs, reference_outputs=reference)
    with pytest.raises(refevals.InputError, match=message):
        await refevals.bleu_async(outputs=outputs, reference_outputs=reference)


def test_values_at_the_limits_are_scored():
    assert score(strict, nested(100), nested(100)) is True
    assert score(strict, "a" * 1_000_000, "a" * 1_000_000) is True


@pytest.mark.parametrize(
    ("metric", "options", "message"),
    [
        ("bleu", {"tokenizer": "jieba"}, "'auto' or '13a'"),
        ("bleu", {"max_order": 0}, "from 1 to"),
        ("bleu", {"max_order": True}, "whole number"),
        ("bleu", {"effective_order": "no"}, "True or False"),
        ("chrf", {"beta": float("nan")}, "finite"),
        ("exact_match", {"output_key": 3}, "a string or a function"),
        ("exact_match", {"key": ""}, "empty"),
        ("numeric_match", {"rel_tol": -1}, "negative"),
        ("embedding_similarity", {"model": "text-embedding-3-small"}, "provider:name"),
        ("embedding_similarity", {"timeout": float("inf")}, "finite"),
        ("embedding_similarity", {"api_key": b"secret"}, r"not bytes\.$"),
        ("bertscore", {"idf": "one text"}, "a list"),
        ("bertscore", {"model": "someone/model"}, "Pass layer"),
        ("bertscore", {"rescale": True}, "set lang"),
        ("bertscore", {"rescale": True, "lang": "en", "layer": 3}, "No baseline"),
    ],
)
def test_options_are_checked_at_once(metric, options, message):
    with pytest.raises(refevals.InputError, match=message):
        getattr(refevals, f"create_{metric}_evaluator")(**options)


def test_an_unknown_option_gets_a_suggestion():
    with pytest.raises(TypeError, match="Did you mean 'tokenizer'"):
        refevals.create_bleu_evaluator(tokeniser="zh")


@pytest.mark.parametrize("name", LEXICAL)
@pytest.mark.parametrize("unit", ["a. ", "1,", "仓", " ", "("])
def test_long_repetitive_texts_are_scored(name, unit):
    text = unit * (20_000 // len(unit))
    assert score(getattr(refevals, name), text, text) == ("error" not in name)


def test_importing_every_name_and_scoring_text_loads_nothing_heavy():
    heavy = "openai langchain langchain_core langsmith openevals torch numba sklearn nltk pandas"
    heavy += " scipy sympy math_verify opencc cn2an openpyxl pyarrow"
    code = f"""import sys
from refevals import *
MetricSuite([exact_match, token_f1, numeric_match, rouge_l]).evaluate(["It is 7."], ["7"])
print(*sys.modules.keys() & {heavy.split()})"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
