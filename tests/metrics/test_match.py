import asyncio
import random
import re
import time
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import numpy as np
import pytest

import refevals
from refevals import InputError, MetricSuite
from refevals.text import patterns
from refevals.text.patterns import compile_pattern, last_match
from tests.support.strategies import score

CATASTROPHIC = r"^(a|aa)+\1b$|(a|a)+$", "a" * 200 + "!"


@pytest.mark.parametrize(
    ("output", "reference", "equal"),
    [
        ("35", 35.0, True),
        (" 35.00\n", 35, True),
        (35.0, 35, True),
        ("3.5", Decimal("3.50"), True),
        ("3.51", {"answer": Decimal("3.50")}, False),
        ({"price": "100"}, {"price": Decimal("1E+2")}, True),
        ("1,200", np.int64(1200), True),
        ("0.0000001", 1e-7, True),
        ("−5", -5, True),
        ("0.1", np.float64(0.1), True),
        ("35 kg", 35, False),
        ("1,2", 12, False),
        ("9007199254740993", 9007199254740992, False),
        ("1e999999999", 1, False),
        ("1", True, False),
        ("35.0", "35", False),
    ],
)
def test_a_reference_that_is_a_number_is_compared_by_value(output, reference, equal):
    assert score(refevals.exact_match, output, reference) is equal
    assert MetricSuite([refevals.exact_match]).evaluate([output], [reference]).rows[0].scores == {
        "exact_match": equal
    }


def test_a_batch_forgives_the_same_formatting_as_a_call():
    evaluator = refevals.create_exact_match_evaluator(normalize="answer")
    outputs = ["**The Nile** [1].", "<think>Po</think>Nile", "尼羅河", "the nile!", "Po"] * 5
    references = ["Nile", "Nile", "尼罗河", "Nile", "Nile"] * 5
    rows = MetricSuite([evaluator]).evaluate(outputs, references).rows
    assert [row.scores["exact_match"] for row in rows] == [True, True, True, True, False] * 5


@pytest.mark.parametrize(
    ("options", "output", "reference", "found", "inside"),
    [
        ({}, "within **30** days", "30 days", True, False),
        ({}, "within 30 days", "**30 days**", True, False),
        ({}, "use `*args` here", "*args", True, False),
        ({}, "2*3*4", "234", False, False),
        ({"normalize": "nfc"}, "within **30** days", "30 days", False, False),
        ({"whole_words": True}, "it is _Oslo_.", "Oslo", True, False),
        ({}, "I do not know.", "No", True, True),
        ({}, "I know: no!", "No", True, False),
        ({}, "It is 7.5", "7", True, True),
        ({}, "I know Oslo", ["no", "Oslo"], True, False),
        ({}, "首都是北京市", "北京", True, False),
        ({"normalize": "answer"}, "他在圖書館", "图书馆", True, False),
        ({"normalize": "answer"}, "It opened in 1932 [7].", "7", False, False),
        ({"normalize": "answer"}, "The range is [1, 7].", "1, 7", True, False),
        ({}, "anything", " ", False, False),
    ],
)
def test_contains_match(options, output, reference, found, inside):
    evaluator = refevals.create_contains_match_evaluator(**options)
    result = evaluator(outputs=output, reference_outputs=reference)
    assert result["score"] is found
    assert ("only inside a word" in (result["comment"] or "")) is inside


@pytest.mark.parametrize(
    ("options", "output", "pattern", "found"),
    [
        ({}, "Oslo", "oslo", False),
        ({"ignore_case": True}, "ÖSLO", "öslo", True),
        ({"full": True}, " 1042\n", r"\d+", True),
        ({"full": True}, "ab", "a|ab", True),
        ({"full": True}, "abc", "a|c", False),
        ({}, "", "^$", True),
        ({}, "Bern", ["^Oslo", "^Bern"], True),
        ({}, "订单已发", r"^\p{Han}{4}$", True),
        ({}, "<think>Oslo?</think>Bern", "Oslo", False),
        ({"read": "raw"}, "<think>a</think>b", "<think>.+", True),
        ({"read": "final"}, "Not 7. The answer is 12.", r"^\d+$", True),
    ],
)
def test_regex_match(options, output, pattern, found):
    assert score(refevals.create_regex_match_evaluator(**options), output, pattern) is found


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("", "empty"),
        ("(a", "not a valid regular expression"),
        ("(" * 3_000 + ")" * 3_000, "not a valid regular expression"),
        ("((a{999}){999}){999}", "too large"),
        ("(?x)((a {999}) {999}) {999}", "too large"),
        ("a" * 10_001, "too large"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_pattern_is_refused(pattern, message):
    with pytest.raises(InputError, match=message):
        refevals.regex_match(outputs="a", reference_outputs=pattern)


def test_a_catastrophic_pattern_is_stopped_off_the_main_thread():
    pattern, output = CATASTROPHIC
    with ThreadPoolExecutor(1) as pool, pytest.raises(InputError, match="took more than"):
        pool.submit(refevals.regex_match, outputs=output, reference_outputs=pattern).result()


async def test_a_catastrophic_output_pattern_leaves_the_event_loop_free():
    pattern, output = CATASTROPHIC
    evaluator = refevals.create_async_exact_match_evaluator(output_pattern=pattern)
    call, turns = asyncio.ensure_future(evaluator(outputs=output, reference_outputs="a")), 0
    while not call.done():
        turns += 1
        await asyncio.sleep(0.01)
    with pytest.raises(InputError, match="took more than"):
        call.result()
    assert turns > 3


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        (r"\d+", "22"),
        (r"(\w)=(\d+)", "b"),
        (r"c=(\d+)|b=(\d+)", "22"),
        ("(.*)", "a=1 b=22"),
        (r"(?=b=(\d+))", "22"),
        ("c", None),
    ],
)
def test_the_last_match_or_its_first_group_is_read(pattern, expected):
    assert last_match(compile_pattern(pattern), "a=1 b=22") == expected


def test_patterns_mean_what_they_mean_to_pythons_re():
    rng = random.Random(0)
    atoms = ["a", "b", ".", r"\d", "[ab]", "[^a]", "(a|b1)", r"\{", "[{2}]", "好"]
    counts = ["", "", "*", "+?", "?", "{2}", "{1,3}"]
    whole = refevals.create_regex_match_evaluator(full=True)
    for _ in range(500):
        pattern = "".join(rng.choice(atoms) + rng.choice(counts) for _ in range(rng.randint(1, 3)))
        text = "".join(rng.choices("ab1{好", k=rng.randint(1, 4)))
        assert score(refevals.regex_match, text, pattern) is bool(re.search(pattern, text))
        assert score(whole, text, pattern) is bool(re.fullmatch(pattern, text))


@pytest.mark.parametrize("as_option", [False, True], ids=["reference", "output_pattern"])
def test_other_threads_do_not_use_up_a_patterns_time(as_option, monkeypatch):
    pattern, output = r"(?:a|aa)+b|c", "a" * 21 + "c"
    evaluator, reference = refevals.regex_match, pattern
    if as_option:
        evaluator, reference = refevals.create_exact_match_evaluator(output_pattern=pattern), "c"

    def score(_=None):
        return evaluator(outputs=output, reference_outputs=reference)["score"]

    score()
    start = time.thread_time()
    score()
    # Five times what one search needs, and so a third of what all need together.
    monkeypatch.setattr(patterns, "SECONDS", 5 * (time.thread_time() - start))
    with ThreadPoolExecutor(16) as pool:
        assert all(pool.map(score, range(16)))


def test_catastrophic_patterns_are_stopped_on_many_threads(monkeypatch):
    monkeypatch.setattr(patterns, "SECONDS", 0.02)
    pattern, output = CATASTROPHIC
    with ThreadPoolExecutor(4) as pool:
        calls = [
            pool.submit(refevals.regex_match, outputs=output, reference_outputs=pattern)
            for _ in range(4)
        ]
    assert all("took more than" in str(call.exception()) for call in calls)
