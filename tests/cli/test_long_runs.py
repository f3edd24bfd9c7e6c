import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support.embedding_server import cosine
from tests.support.files import delimited

ROWS = [[f"output {number}", f"reference {number}"] for number in range(300)]
LINE = "score a.csv --metrics embedding_similarity --format json --checkpoint run.sqlite"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows sends Ctrl-C to whole consoles only")
def test_ctrl_c_prints_one_line_and_the_same_command_goes_on(run, embedding_server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", embedding_server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "test")
    Path("a.csv").write_text(delimited(rows=ROWS))
    line = f"{LINE} --option embedding_similarity.batch_size=20"
    embedding_server.latency = 0.2
    process = subprocess.Popen(
        [sys.executable, "-m", "refevals", *line.split()],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A CI job may ignore it.
    )
    while len(embedding_server.texts) < 500 and process.poll() is None:
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    messages = process.communicate(timeout=60)[1].splitlines()[1:]
    assert messages == [
        "refevals: Interrupted. Run the same command again to go on from run.sqlite."
    ]
    assert process.returncode == 130

    embedding_server.latency, sent_before = 0, len(embedding_server.texts)
    code, out, err = run(line)
    expected = sum(cosine(*row) for row in ROWS) / len(ROWS)
    assert (code, json.loads(out)["scores"]) == (
        0,
        {"embedding_similarity": pytest.approx(expected)},
    )
    assert "run.sqlite" in err
    assert len(embedding_server.texts) - sent_before < 2 * len(ROWS)


def test_a_judge_of_the_users_is_asked_once_for_each_doubtful_row(run, monkeypatch):
    monkeypatch.setattr("sys.path", [*sys.path])
    Path("my_judge.py").write_text(
        "def right(*, inputs, outputs, reference_outputs):\n"
        "    with open('asked.txt', 'a') as asked:\n"
        "        print(outputs, file=asked)\n"
        "    return {'key': 'right', 'score': True}\n"
    )
    rows = [
        ["Oslo", "Oslo"],
        ["the Roman army", "the Roman legions"],
        ["a red kite", "a kite hawk"],
    ]
    Path("a.csv").write_text(delimited(rows=rows))
    line = "score a.csv --metrics answer_match --option answer_match.judge=my_judge:right"
    line += " --checkpoint run.sqlite --format json"
    first, asked = run(line), Path("asked.txt").read_text()
    assert (first[0], "Oslo" in asked) == (0, False)
    assert run(line)[:2] == first[:2]
    assert Path("asked.txt").read_text() == asked
