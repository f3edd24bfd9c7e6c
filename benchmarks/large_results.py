"""Slicing a comparison and scoring a large file, beside the last release."""

import json
import random
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import (
    beside_release,
    fresh_pairs,
    release_and_ours,
    release_row,
    release_table,
)

SLICES, LINES = 300, 100_000
SLICED = {"exact_match,contains_match,rouge_l": 6_000, "bleu,chrf": 3_000}
# The first run stores its figures, and each later one must find the same.
SLICING = """
import json, pathlib, time
from refevals import Report, compare

reports = Report.load("old.json"), Report.load("new.json")
start = time.perf_counter()
records = compare(*reports).by("topic").to_dict()["slices"]
print(time.perf_counter() - start)
keys = "slice metric baseline candidate low high p_value wins ties losses".split()
figures = json.dumps([[record[key] for key in keys] for record in records])
if not (stored := pathlib.Path("figures.json")).exists():
    stored.write_text(figures)
assert stored.read_text() == figures, "The figures differ."
"""
SCORING = """
import subprocess, sys, time

start = time.perf_counter()
command = [sys.executable, "-m", "refevals", "score", "rows.jsonl"]
subprocess.run(command, check=True, capture_output=True)
print(time.perf_counter() - start)
"""


def write_rows(folder, outputs, references, topics):
    lines = (
        json.dumps({"id": at, "topic": at % topics, "output": output, "reference": reference})
        for at, (output, reference) in enumerate(zip(outputs, references, strict=True))
    )
    Path(folder, "rows.jsonl").write_text("\n".join(lines))


def slicing(metrics, rows):
    """The release scores the reports, since it cannot open a later version's."""
    outputs, references = fresh_pairs("zh-en", rows)
    draw, release = random.Random(0), release_and_ours()[0]
    score = [sys.executable, "-m", "refevals", "score", "rows.jsonl", "--metrics", metrics, "--out"]
    with TemporaryDirectory() as folder:
        for report in "old.json", "new.json":
            some_right = list(map(draw.choice, zip(outputs, references, strict=True)))
            write_rows(folder, some_right, references, SLICES)
            subprocess.run(
                [*score, report], env=release, cwd=folder, check=True, capture_output=True
            )
        return beside_release(SLICING, cwd=folder)


def scoring():
    with TemporaryDirectory() as folder:
        write_rows(folder, *fresh_pairs("zh-en", LINES), topics=8)
        return beside_release(SCORING, cwd=folder)


if __name__ == "__main__":
    release_table("work")
    for metrics, rows in SLICED.items():
        release_row(f"{SLICES} slices of {rows:,} rows: {metrics}", slicing(metrics, rows), least=5)
    release_row(f"`refevals score` on {LINES:,} JSON lines", scoring(), least=2)
