"""A checkpoint gives no verdict of a changed judge, and keeps those of an unchanged one."""

import shutil
import sys
from textwrap import dedent, indent

import pytest

import refevals
from refevals import MetricSuite
from refevals.data.case import Case
from refevals.running.checkpoint import Checkpoint
from refevals.running.job import Job
from refevals.scoring.fingerprint import fingerprint
from refevals.scoring.judge import Judge
from tests.support.data import FIXTURES

HEAD = """
import functools, io, json, logging, os, pathlib, string, jinja2, pydantic
from langchain_core.prompts import PromptTemplate
from langchain_core.runnables import RunnableLambda
"""
# What a script sets up, and then how its judge comes by the prompt.
SEEN = {
    "jinja2": ("T = jinja2.Template('@ {{ x }}')", "return T.render(x=1)"),
    "render": ("f = jinja2.Environment().from_string('@').render", "return f()"),
    "format": ("f = '@ {}'.format", "return f(1)"),
    "partial": ("f = functools.partial('@ {}'.format, 1)", "return f()"),
    "chain": ("f = RunnableLambda(functools.partial(lambda x, p: p, p='@'))", "return f.invoke(1)"),
    "Template": ("T = string.Template('@')", "return T.substitute()"),
    "buffer": ("B = io.StringIO('@')", "return B.getvalue()"),
    "environment": ("", "return os.environ['RUBRIC']"),
    "module": ("import rubrics\ndef get(m): return m.text()", "return get(rubrics)"),
    "header": ("HEADER = '@'", "return HEADER"),
    "headers": ("SECTION_HEADERS = {'intro': '@'}", "return SECTION_HEADERS['intro']"),
    "answer key": ("ANSWER_KEY = '@'", "return ANSWER_KEY"),
    "tokens": ("JUDGE_TOKENS = len('@')", "return 'lax' * (JUDGE_TOKENS == 3)"),
    "local": ("import threading\nT = threading.local()\nT.p = '@'", "return T.p"),
    "private": ("class M(pydantic.BaseModel):\n _p: str = '@ x'\nm = M()", "return m._p"),
    "read before": (
        "class G:\n def __init__(self): self.p = open('p.txt').read()\ng = G()",
        "return g.p",
    ),
}
UNSEEN = {
    "open": ("", "with open('p.txt') as file:\n return file.read()"),
    "path": ("P = pathlib.Path('p.txt')", "return P.read_text()"),
    "bound": ("f = pathlib.Path('p.txt').read_text", "return f()"),
    "cached": ("@functools.cache\ndef f(): return open('p' + '.txt').read()", "return f()"),
    "method": ("class G:\n def f(self): return open('p.txt').read()\ng = G()", "return g.f()"),
    "handle": ("F = open('p.txt')", "F.seek(0)\nreturn F.read()"),
    "library": ("", "return PromptTemplate.from_file('p.txt').format()"),
    "loader": (
        "E = jinja2.Environment(loader=jinja2.FileSystemLoader('.'))",
        "return E.get_template('p.txt').render()",
    ),
    "include": (
        "T = jinja2.Environment(loader=jinja2.FileSystemLoader('.'))"
        ".from_string('{% include \"p.txt\" %}')",
        "return T.render()",
    ),
    "import": ("", "from rubrics import text\nreturn text()"),
    "computed": ("", "return os.getenv('rubric'.upper())"),
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a script as a new process would, and gives the score and the rows that were asked."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def run(script, prompt, rows="abc", fault=None):
        (tmp_path / "p.txt").write_text(prompt)
        (tmp_path / "rubrics.py").write_text(f"def text(): return {prompt!r}")
        monkeypatch.setenv("RUBRIC", prompt)
        monkeypatch.setattr(sys, "fault", fault, raising=False)
        sys.modules.pop("rubrics", None)
        source = f"{HEAD}{script[0]}\ndef prompt():\n{indent(script[1], ' ')}" + dedent("""
            import sys
            def judge(outputs):
                if sys.fault and outputs == "b":
                    raise sys.fault
                print(outputs, end="")
                return "lax" in prompt()
        """)
        exec(
            source.replace("@ ", f"{prompt} ").replace("@'", f"{prompt}'"),
            names := {"__name__": "a_script"},
        )
        capsys.readouterr()
        report = MetricSuite([names["judge"]]).evaluate(list(rows), None, checkpoint="run.sqlite")
        return report.scores["judge"], capsys.readouterr().out

    yield run
    sys.modules.pop("rubrics", None)


@pytest.mark.parametrize("way", SEEN)
def test_a_prompt_that_can_be_seen_decides_what_is_reused(run, way):
    found = [run(SEEN[way], prompt) for prompt in ("lax", "lax", "strict", "lax")]
    assert found == [(1, "abc"), (1, ""), (0, "abc"), (1, "")]


@pytest.mark.parametrize("way", UNSEEN)
def test_one_that_cannot_serves_only_to_finish_a_run(run, way, caplog):
    with pytest.raises(KeyboardInterrupt):
        run(UNSEEN[way], "lax", fault=KeyboardInterrupt)
    assert run(UNSEEN[way], "lax") == (1, "bc")
    assert "reused only to finish the run that was cut short" in caplog.text
    assert run(UNSEEN[way], "strict") == (0, "abc")
    assert "Every row is scored again" in caplog.text


def test_a_refused_key_cuts_a_run_short_and_a_rows_own_error_does_not(run):
    run(UNSEEN["open"], "lax", fault=OSError("HTTP 401"))
    assert run(UNSEEN["open"], "strict", rows="ad") == (0, "ad")  # This is another run.
    assert run(UNSEEN["open"], "lax", fault=ValueError()) == (1, "c")
    assert run(UNSEEN["open"], "strict") == (0, "abc")


@pytest.mark.parametrize(
    "script",
    [
        ("OPENAI_KEY = '@'", "OPENAI_KEY"),
        ("KEY = 'sk-0123456789@'", "KEY"),
        ("", "dict(api_key='sk-0123456789@')"),
        ("HEADERS = {'Authorization': 'Bearer @', 'X-Request-Id': '@'}", "HEADERS"),
        (
            "from langchain_openai import ChatOpenAI\nchat = ChatOpenAI(model='m', api_key='@', "
            "base_url='http://127.0.0.1:9', default_headers={'x-trace': '@'})",
            "chat",
        ),
        ("import tqdm\nbar = tqdm.tqdm(desc='@', file=io.StringIO())", "bar.update()"),
        ("import rich.progress\nbar = rich.progress.Progress()\nbar.add_task('@')", "bar"),
        ("", "import json, openai\njson.load(io.StringIO('1')), os.getenv('OPENAI_API_KEY')"),
        ("", "with open('calls.txt', 'a') as log:\n log.write('.')"),
    ],
)
def test_keys_headers_bars_and_logs_cost_no_verdicts(run, script, caplog):
    script = script[0], f"{script[1]}\nreturn 'lax'"
    assert [run(script, "one"), run(script, "two")] == [(1, "abc"), (1, "")]
    assert caplog.messages == ["Reused 3 judge and model results from run.sqlite."]


@pytest.mark.skipif(
    sys.version_info[:2] != (3, 11), reason="The file's judges are 3.11's bytecode."
)
@pytest.mark.parametrize(
    ("script", "asked"),
    [
        (SEEN["header"], ""),
        (("OPENAI_KEY = 'k'", "return OPENAI_KEY and 'lax'"), ""),
        (SEEN["format"], "abc"),
        (UNSEEN["open"], "abc"),
    ],
)
def test_release_0_2s_verdicts_serve_where_it_saw_the_whole_judge(run, script, asked):
    shutil.copy(FIXTURES / "stored" / "checkpoint-1-judges.sqlite", "run.sqlite")
    assert run(script, "lax") == (1, asked)


def test_answer_match_has_the_fingerprint_that_release_0_2_gave_it():
    """Its judge's verdicts are stored under this, which its class's name and fields decide."""
    assert fingerprint(refevals.create_answer_match_evaluator()).digest.startswith(
        "be928900d9b2f338"
    )


def test_questions_about_one_row_are_stored_apart(tmp_path):
    asked = []

    def judge(outputs, reference_outputs):
        asked.append(reference_outputs)
        return reference_outputs in outputs

    with Job(checkpoint=Checkpoint.at(tmp_path / "run.sqlite")).running():
        cases = [Case("red and blue", fact, row_key="row") for fact in ["red", "green"] * 2]
        assert [Judge("judge", judge).ask(case).score for case in cases] == [True, False] * 2
    assert asked == ["red", "green"]
