"""math_match: its verdicts, its limits, and the processes in which its algebra runs."""

import asyncio
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import refevals
from refevals.kinds.formula import final_formula, reference_formula
from refevals.kinds.formula.without_algebra import settle
from tests.support.data import labelled_answers, needs_data
from tests.support.strategies import score
from tests.support.verdicts import verdicts

TOWER = r"\boxed{9^{9^{9^{9}}}}"
ENDLESS = "1000000000!"
PREAMBLE = """
import refevals
def same(output, reference="2x"):
    return refevals.math_match(outputs=output, reference_outputs=reference)["score"]
"""


def matches(output, reference):
    return score(refevals.math_match, output, reference)


def run(program, tmp_path):
    """Run a script that has no main guard, and give the words that it prints."""
    script = tmp_path / "script.py"
    script.write_text(PREAMBLE + textwrap.dedent(program), encoding="utf-8")
    command = [sys.executable, "-W", "error::ResourceWarning", script]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    assert not done.stderr
    return done.stdout.split()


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


def test_sympy_cannot_evaluate_text_in_a_worker(tmp_path):
    program = """
        import sympy
        from refevals.kinds.formula.expressions import forbid_code
        forbid_code()
        print(sympy.sympify("0.1"))
        try:
            sympy.sympify("print('ran')")
        except ValueError:
            print("refused")
    """
    assert run(program, tmp_path) == ["1/10", "refused"]


def test_plain_numbers_need_no_algebra(tmp_path):
    program = r"""
        import sys, psutil
        print(same("So x = 0.5", "\\frac{1}{2}"), same("She has 72.", "71"))
        print(psutil.Process().children(), "sympy" in sys.modules)
    """
    assert run(program, tmp_path) == ["True", "False", "[]", "False"]


@pytest.mark.skipif(sys.platform == "win32", reason="It forks.")
def test_it_works_in_the_forked_daemons_of_a_pool(tmp_path):
    program = """
        import multiprocessing
        print(same("x + x"))
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(*pool.map(same, ["3x - x", "3x"]))
        print(same("4x/2"))
    """
    assert run(program, tmp_path) == ["True", "True", "False", "True"]


def test_a_worker_that_was_ended_from_outside_is_replaced():
    assert matches("z + z", "2z")
    workers = [each for each in psutil.Process().children() if "maths" in str(each.cmdline())]
    assert workers
    for worker in workers:
        worker.kill()
        while worker.status() != psutil.STATUS_ZOMBIE:
            pass
    assert matches("z + 2z", "3z")


@pytest.mark.parametrize("work", ["x + x", ENDLESS], ids=["idle", "busy"])
def test_a_program_that_dies_leaves_no_worker(work, tmp_path):
    program = f"""
        import os, threading, psutil
        same("3x")
        print(psutil.Process().children()[0].pid, flush=True)
        threading.Timer(0.3, os._exit, [0]).start()
        same("{work}")
    """
    [pid] = run(program, tmp_path)
    for _ in range(600):
        try:
            if psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE:
                return
            psutil.Process(int(pid)).wait(0.1)
        except psutil.NoSuchProcess:
            return
        except psutil.TimeoutExpired:
            continue
    pytest.fail("The worker outlived its program by a minute.")


def test_a_worker_that_cannot_start_is_an_error(tmp_path):
    (tmp_path / "math_verify.py").write_text("raise ImportError('broken')")
    program = """
        try:
            same("x + x")
        except refevals.RefevalsError as error:
            print("broken" in str(error))
    """
    assert run(program, tmp_path) == ["True"]


@needs_data
def test_agreement_on_hardverify():
    rows = labelled_answers("hardverify")
    passed = [(matches(row["prediction"], row["references"]), row["correct"]) for row in rows]
    wrong = [ours for ours, correct in passed if not correct]
    assert sum(ours == correct for ours, correct in passed) / len(rows) >= 0.85
    assert sum(wrong) / len(wrong) <= 0.03
