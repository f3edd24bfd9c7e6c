"""numeric_match and answer_match beside release 0.2.0, which git takes out of the history.

Each runs in a process of its own, which warms up on some batches and is timed on a last one.
"""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.common import fresh_pairs, in_new_process, row, table, verdict
from benchmarks.fit_answer_match import rows_of
from benchmarks.race import ENGLISH

RELEASE = "63033ab"
ROOT = Path(__file__).parents[1]
ROUNDS = 3
PROGRAM = """
import json, sys, time, refevals
metric, batches = json.load(sys.stdin)
suite = refevals.MetricSuite([getattr(refevals, metric)])
for rows in batches:
    outputs, references, questions = map(list, zip(*rows))
    start = time.perf_counter()
    suite.evaluate(outputs, references, inputs=questions)
print((time.perf_counter() - start) / len(rows))
"""


def prose():
    """A serial number comes first, so that every text is new and has a number."""
    sides = fresh_pairs(ENGLISH, 2_000)
    texts = ([" ".join(reversed(text.rsplit(" ", 1))) for text in side] for side in sides)
    return [(output, reference, "") for output, reference in zip(*texts, strict=True)]


def labelled(name):
    rows = [(each["prediction"], each["references"], each["question"]) for each in rows_of(name)]
    return rows[: len(rows) // 2], rows[len(rows) // 2 :]


def bare_numbers(start):
    return [(str(7 * at), str(7 * at + at % 2), "") for at in range(start, start + 20_000)]


def seconds_a_row(source, metric, batches):
    environment = os.environ | {"PYTHONPATH": str(source / "src")}
    return in_new_process(PROGRAM, input=json.dumps([metric, batches]), env=environment)[0]


def main():
    # The release compiles a kernel once it has had enough rows, so it gets three batches first.
    races = [
        ("numeric_match", "prose", [prose() for _ in range(4)], 3),
        ("numeric_match", "gsm8k", labelled("gsm8k"), None),
        ("numeric_match", "bare numbers", [bare_numbers(at * 20_000) for at in range(4)], None),
        ("answer_match", "financebench", labelled("financebench"), 1.5),
    ]
    table("metric", "rows", "0.2.0, µs a row", "now, µs a row", "times as fast", "target")
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        for metric, name, batches, target in races:
            laps = [
                [seconds_a_row(source, metric, batches) for source in (Path(folder), ROOT)]
                for _ in range(ROUNDS)
            ]
            before, now = map(median, zip(*laps, strict=True))
            times = f"{before * 1e6:.0f}", f"{now * 1e6:.0f}", f"{before / now:.2f}"
            row(metric, name, *times, verdict(before / now, least=target))


if __name__ == "__main__":
    main()
