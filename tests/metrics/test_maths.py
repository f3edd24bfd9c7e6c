"""math_match: its verdicts and its limits."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import refevals
from refevals.kinds.formula.final import final_formula, reference_formula
from refevals.kinds.formula.without_algebra import settle
from tests.support.data import labelled_answers, needs_data
from tests.support.strategies import score
from tests.support.verdicts import verdicts

TOWER = r"\boxed{9^{9^{9^{9}}}}"
ENDLESS = "1000000000!"


def matches(output, reference):
    return score(refevals.math_match, output, reference)


@pytest.mark.parametrize(("output", "reference", "same"), verdicts("formulas"))
def test_pairs(output, reference, same):
    assert matches(output, reference) is same


def test_explain_and_reports_show_what_was_read():
    evaluator = refevals.create_math_match_evaluator(explain=True)
    report = refevals.MetricSuite([evaluator]).evaluate(["So it is $x = 4$."], [["2", "3"]])
    assert report.rows[0].answers == {"math_match": "x = 4"}
    assert "'x = 4'; the reference's is '2'" in report.rows[0].comments["math_match"]


def test_any_alternative_reference_counts():
    assert matches("x + x", [TOWER, "3", "2x"])


coefficients = st.integers(-20, 20)


@settings(max_examples=25)
@given(coefficients, coefficients, st.sampled_from([0, 0, 1, -1]))
def test_a_product_equals_only_its_expansion(first, second, error):
    expanded = f"x^2 {first + second:+}x {first * second + error:+}"
    assert matches(f"(x{first:+})(x{second:+})", expanded) is (error == 0)


@settings(max_examples=25)
@given(coefficients, st.integers(1, 9), st.lists(st.booleans(), min_size=4, max_size=4))
def test_an_inequality_equals_only_its_interval(start, length, closed):
    end, signs = start + length, [r"\le" if each else "<" for each in closed]
    interval = f"{'(['[closed[2]]}{start}, {end}{')]'[closed[3]]}"
    assert matches(f"{start} {signs[0]} x {signs[1]} {end}", interval) is (closed[:2] == closed[2:])


@settings(max_examples=25)
@given(st.lists(coefficients, min_size=2, max_size=4, unique=True), st.randoms())
def test_order_counts_in_a_point_but_not_in_a_list(numbers, random):
    shuffled = random.sample(numbers, len(numbers))
    ours, theirs = (", ".join(map(str, side)) for side in (shuffled, numbers))
    assert matches(ours, theirs)
    assert matches(f"({ours})", f"({theirs})") is (shuffled == numbers)


PIECES = [
    *["1", "2.5", "x", "a", " ", " ", "(", ")", "{", "}", "[", "\\{", "$", "^", "_", "=", "<", ","],
    *["\\frac", "\\sqrt", "\\text{", "\\pm", "\\boxed{", "\\", "√", "²", "½", "%", "!", ":", "\n"],
    *["or", "and", "if", "the answer is", "万", "三", "|", "\\begin{cases}", "$5M", "\ud800", "-"],
]
noise = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@settings(max_examples=200)
@given(noise, noise)
def test_any_text_is_read_and_equals_itself(output, reference):
    answer = final_formula(output)
    assert settle(answer, answer) is True
    assert settle(answer, reference_formula(reference)) in (True, False, None)


@pytest.mark.parametrize(
    "output", ["x+" * 5_000 + "x", "(" * 900 + "x" + ")" * 900, TOWER, "x +* 2"]
)
def test_what_cannot_be_compared_fails_with_a_comment(output):
    result = refevals.math_match(outputs=output, reference_outputs="1")
    assert result["score"] is False
    assert "worst score" in result["comment"]


def test_an_overlong_reference_is_an_error():
    with pytest.raises(refevals.InputError, match="Shorten the reference"):
        matches("1", "x+" * 5_000 + "x")


async def test_endless_work_is_stopped_on_threads_and_in_async_code():
    values = {"outputs": ENDLESS, "reference_outputs": "5"}
    with ThreadPoolExecutor() as pool:
        threaded = pool.submit(refevals.math_match, **values)
        awaited = asyncio.create_task(refevals.math_match_async(**values))
        await asyncio.sleep(0.01)
        assert not awaited.done()  # The loop goes on meanwhile.
        assert await awaited == threaded.result()
    assert "1.5 s" in threaded.result()["comment"]
    assert matches("y + y", "2y")


@pytest.mark.parametrize(
    "frame", ["%s", r"\boxed{%s}", r"$\text{%s}$", "x_{%s} + 1", r"\gcd(%s, 2)"]
)
def test_no_output_is_run_as_code(frame, tmp_path):
    trace = tmp_path / "ran"
    assert not matches(frame % f"open('{trace}','w')", "x")
    assert not trace.exists()


@needs_data
def test_agreement_on_hardverify():
    rows = labelled_answers("hardverify")
    passed = [(matches(row["prediction"], row["references"]), row["correct"]) for row in rows]
    wrong = [ours for ours, correct in passed if not correct]
    assert sum(ours == correct for ours, correct in passed) / len(rows) >= 0.85
    assert sum(wrong) / len(wrong) <= 0.03
