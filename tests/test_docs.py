"""The examples in the README, the manual and the notebooks."""

import ast
import asyncio
import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support.data import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
# tests/cli/test_tutorial.py runs the tutorial.
EXAMPLE_PAGES = [page for page in PAGES if page.name != "tutorial.md"]
MARKS = {
    "models.md": pytest.mark.models,
    "2-meaning.ipynb": pytest.mark.models,
    "command-line.md": pytest.mark.slow,
}


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text(encoding="utf-8"), re.M | re.S)


def cases(paths):
    return [pytest.param(path, id=path.name, marks=MARKS.get(path.name, ())) for path in paths]


@pytest.fixture(autouse=True)
def stand_ins(langsmith_server, embedding_server, tmp_path, monkeypatch):
    for example in langsmith_server.add_examples([{"answer": "Oslo"}, {"answer": "Lima"}]):
        example.inputs["question"] = "What is the capital?"
    monkeypatch.setenv("OPENAI_BASE_URL", embedding_server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "test")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", cases(filter(blocks, EXAMPLE_PAGES)))
def test_examples(page, capsys, caplog):
    names, printed = {"__name__": "__main__"}, None
    for language, text in blocks(page):
        if language == "python":
            code = compile(text, page.name, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
            if inspect.iscoroutine(running := eval(code, names)):
                asyncio.run(running)
            printed = capsys.readouterr().out
        elif language == "text":
            assert printed == text
        elif text.startswith("make"):  # These would start the tests again, so CI runs them.
            commands = {line.partition("#")[0].strip() for line in text.splitlines()}
            assert commands <= set((ROOT / ".ci" / "run").read_text().splitlines())
        elif language == "powershell":  # The same commands as the Makefile's, for Windows.
            recipes = (ROOT / "Makefile").read_text().replace(" --quiet", "")
            for line in text.splitlines():
                command = line.removeprefix(".venv\\Scripts\\").removeprefix("python -m ")
                assert command in recipes
        else:
            subprocess.run(["sh", "-ec", text], check=True)
    # LangSmith logs an evaluator's exception instead of raising it.
    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target in re.findall(r"\]\((.+?)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = target.partition("#")
        assert (linked := page.parent / (name or page.name)).exists()
        if anchor:
            assert f"# {anchor.replace('-', ' ')}\n" in linked.read_text(encoding="utf-8").lower()


@pytest.mark.slow
@pytest.mark.parametrize("path", cases(sorted(ROOT.glob("notebooks/*.ipynb"))))
def test_notebooks_run_without_a_key(path, langsmith_server, embedding_server, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.delenv("LANGSMITH_API_KEY")
    notebook = nbformat.read(path, 4)
    assert any(cell.get("outputs") for cell in notebook.cells)
    NotebookClient(notebook, timeout=900).execute()
    assert langsmith_server.connections == embedding_server.connections == 0
