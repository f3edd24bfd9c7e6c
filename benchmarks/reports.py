"""Seconds to calibrate, save and compare a large report, beside the seconds to score it."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.common import fresh_pairs, row, table, timed
from refevals import MetricSuite, Report, calibrate, chrf, compare, contains_match, token_f1


def main(rows=100_000):
    suite, (outputs, references) = (
        MetricSuite([contains_match, token_f1, chrf]),
        fresh_pairs("zh-en", rows),
    )
    suite.evaluate(outputs[:2_000], references[:2_000])  # This loads the compiled code.
    seconds, report = timed(suite.evaluate, outputs, references)
    chances = np.array([each.scores["chrf"] for each in report.rows])
    labels = np.random.default_rng(0).random(rows) < chances
    other = suite.evaluate([text[1:] for text in outputs], references)
    table(f"{rows:,} rows, three metrics", "seconds")
    row("evaluate", f"{seconds:.1f}")
    with TemporaryDirectory() as folder:
        path = Path(folder) / "report.json"
        work = {
            "calibrate": lambda: calibrate(report, labels),
            "save": lambda: report.save(path),
            "load": lambda: Report.load(path),
            "compare": lambda: compare(report, other).to_dict(),
        }
        for name, step in work.items():
            row(name, f"{timed(step)[0]:.1f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
