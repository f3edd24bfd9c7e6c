import re
from pathlib import Path

import pytest

from refevals.cli.main import main


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("old.csv").write_text("output,reference\n" + "yes,yes\n" * 9 + "no,yes\n")
    Path("new.csv").write_text("output,reference\n" + "no,yes\n" * 9 + "yes,yes\n")


@pytest.fixture
def run(capsys):
    """The exit code, the output, and the messages other than which columns were read."""

    def run_line(line, *more):
        code, out, err = main([*line.split(), *map(str, more)]), *capsys.readouterr()
        return code, out, re.sub(r".*: Read \d+ rows?: .*\n", "", err)

    return run_line
