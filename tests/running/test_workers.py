"""The processes in which algebra and SQL run."""

import os
import signal
import subprocess
import sys
import textwrap

import psutil
import pytest

import refevals
from refevals.running.workers import StoppedError, Workers
from tests.support.strategies import score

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


@pytest.mark.skipif(sys.platform == "win32", reason="It sends signals.")
@pytest.mark.parametrize(("kills", "printed"), [(1, "True"), (2, "outside")])
def test_a_worker_that_is_killed_at_work_is_tried_once_more(kills, printed, tmp_path):
    (tmp_path / "killer.py").write_text(
        textwrap.dedent(f"""
            import os, pathlib
            def prepare(): pass
            def compare(*formulas):
                log = pathlib.Path({str(tmp_path / "log")!r})
                log.write_text(log.read_text() + "x" if log.exists() else "x")
                if len(log.read_text()) <= {kills}:
                    os.kill(os.getpid(), 9)
                return True
        """)
    )
    program = """
        import killer
        from refevals.kinds.formula import worker
        worker._compare, worker._workers._prepare = killer.compare, killer.prepare
        try:
            print(same("x + x"))
        except refevals.RefevalsError as error:
            print(error)
    """
    assert printed in run(program, tmp_path)
    assert (tmp_path / "log").read_text() == "xx"


def test_results_errors_and_the_time_limit():
    workers = Workers("sums", most_bytes=10**9)
    try:
        assert workers.call(bytes, 10**6, seconds=5) == bytes(10**6)
        assert workers.call(os.getpid, seconds=5) != os.getpid()
        assert workers.call(print, "not a reply", seconds=5) is None
        with pytest.raises(ZeroDivisionError):
            workers.call(divmod, 1, 0, seconds=5)
        with pytest.raises(StoppedError):
            workers.call(sum, range(10**12), seconds=0.05)
        with pytest.raises(StoppedError):
            workers.call(signal.raise_signal, signal.SIGSEGV, seconds=5)
        assert workers.call(abs, -1, seconds=5) == 1
    finally:
        workers.stop()
