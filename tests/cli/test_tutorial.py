"""The tutorial, followed as a newcomer would: in an empty folder, and with no extras."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.data import ROOT

EXTRAS = "numba", "pandas", "pyarrow", "sentence_transformers", "torch", "transformers"
# A fenced block: its language, its content, and the prose up to the next one.
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```\n(.*?)(?=^```|\Z)", re.M | re.S)


@pytest.fixture
def shell(tmp_path, monkeypatch):
    hidden, folder = tmp_path / "hidden", tmp_path / "tutorial"
    hidden.mkdir()
    folder.mkdir()
    (hidden / "sitecustomize.py").write_text(f"import sys; sys.modules |= dict.fromkeys({EXTRAS})")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(hidden), str(ROOT / "src")]))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    monkeypatch.setenv("COLUMNS", "120")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.chdir(folder)
    return lambda script, flags="-c": subprocess.run(
        ["sh", flags, script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    )


@pytest.mark.slow
def test_each_command_runs_and_prints_what_the_page_says(shell):
    page, printed = (ROOT / "docs" / "tutorial.md").read_text("utf-8"), ""
    names = iter(re.findall(r"Save this as `(.+?)`", page))
    for language, text, prose in BLOCK.findall(page):
        if language in ("csv", "python"):
            Path(next(names)).write_text(text, "utf-8")
        elif language == "sh":
            done = shell(text, "-c" if "exit code" in text else "-ec")
            printed = done.stdout
            assert done.returncode == 0, printed
            assert printed.endswith("exit code 1\n") == ("exit code" in text)
            assert "pytest" not in text or "1 failed, 1 passed" in printed
        elif language == "text":
            assert text in printed
        else:
            assert shell(text.partition("run: ")[2]).returncode == 1
        for figure in re.findall(r"[-+]?\d\.\d{3,}", prose):
            assert figure in printed
    assert Path("report.html").read_text("utf-8").startswith("<!doctype html>")
    assert "answer_match" in Path("summary.md").read_text("utf-8")
    assert Path("summary.md").read_text("utf-8") == Path("comparison.md").read_text("utf-8")
