"""Slicing a comparison and scoring a large file, beside another checkout of refevals.

    python -m benchmarks.large_results OTHER_CHECKOUT [SCALE]

Each side runs in new processes, in turn. The figures of the two must be the same.
"""

import json
import os
import random
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import fresh_pairs, row, table, timed, verdict
from tests.support.data import ROOT

SLICES, LINES, ROUNDS = 300, 100_000, 3
SLICED = [
    ("exact_match,contains_match,rouge_l", 6_000),
    ("exact_match,rouge_l", 30_000),
    ("bleu,chrf", 3_000),
    ("exact_match,bleu", 20_000),
]
SLICING = """
import json, sys, time
from refevals import Report, compare

reports = list(map(Report.load, sys.argv[1:]))
start = time.perf_counter()
records = compare(*reports).by("topic").to_dict()["slices"]
seconds = time.perf_counter() - start
keys = "slice metric baseline candidate low high p_value wins ties losses".split()
print(json.dumps([seconds, [[record[key] for key in keys] for record in records]]))
"""


def python(checkout, *arguments):
    environment = os.environ | {"PYTHONPATH": str(checkout / "src")}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=environment, check=True, capture_output=True).stdout


def write_rows(path, outputs, references, topics):
    lines = (
        json.dumps({"id": at, "topic": at % topics, "output": output, "reference": reference})
        for at, (output, reference) in enumerate(zip(outputs, references, strict=True))
    )
    path.write_text("\n".join(lines))


def slicing(checkouts, folder, metrics, rows):
    """Each checkout's seconds. The other one scores, since this one reads all older reports."""
    outputs, references = fresh_pairs("zh-en", rows)
    draw, reports = random.Random(0), [folder / "old.json", folder / "new.json"]
    for report in reports:
        some_right = list(map(draw.choice, zip(outputs, references, strict=True)))
        write_rows(data := folder / "rows.jsonl", some_right, references, SLICES)
        python(checkouts[0], "-m", "refevals", "score", data, "--metrics", metrics, "--out", report)
    runs = [json.loads(python(each, "-c", SLICING, *reports)) for each in checkouts * ROUNDS]
    assert all(figures == runs[0][1] for _, figures in runs), "The figures differ."
    return [min(seconds for seconds, _ in runs[side::2]) for side in (0, 1)]


def scoring(checkouts, folder, rows):
    write_rows(data := folder / "rows.jsonl", *fresh_pairs("zh-en", rows), topics=8)
    runs = [timed(python, each, "-m", "refevals", "score", data)[0] for each in checkouts * ROUNDS]
    return [min(runs[side::2]) for side in (0, 1)]


def main(other, scale=1):
    checkouts, scale = [Path(other).resolve(), ROOT], float(scale)

    def show(work, seconds, least):
        ratio = seconds[0] / seconds[1]
        row(work, *(f"{each:.2f}" for each in (*seconds, ratio)), verdict(ratio, least=least))

    table("work", "the other's seconds", "ours", "ratio", "target")
    with TemporaryDirectory() as folder:
        for metrics, size in SLICED:
            rows = int(size * scale)
            seconds = slicing(checkouts, Path(folder), metrics, rows)
            show(f"{SLICES} slices of {rows:,} rows: {metrics}", seconds, 5)
        rows = int(LINES * scale)
        show(f"refevals score on {rows:,} JSON lines", scoring(checkouts, Path(folder), rows), 2)


if __name__ == "__main__":
    main(*sys.argv[1:])
