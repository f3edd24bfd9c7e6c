"""Seconds to calibrate, save and compare a large report, beside the seconds to score it.

Then the seconds to write its page and to open that in Chromium.
"""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.common import fresh_pairs, row, table, timed
from refevals import MetricSuite, Report, calibrate, chrf, compare, contains_match, token_f1
from tests.report.views.browsers import chromium

PAGE_ROWS = 20_000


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
        table(
            f"pages of {min(rows, PAGE_ROWS):,} rows", "MB", "seconds to write", "seconds to open"
        )
        pages(suite, outputs[:PAGE_ROWS], references[:PAGE_ROWS], Path(folder) / "page.html")


def pages(suite, outputs, references, path):
    values = {"topic": 8, "user": 150, "latency": 5_000}
    attributes = {name: [n % most for n in range(len(outputs))] for name, most in values.items()}
    old, new = (
        suite.evaluate(each, references, attributes=attributes)
        for each in (outputs, [text[1:] for text in outputs])
    )
    with chromium() as browser:

        def seconds_to_open():
            browser.get("about:blank")
            return timed(browser.get, path.as_uri())[0]

        for name, result in {"report": new, "comparison": compare(old, new)}.items():
            writing = timed(result.to_html, path)[0]
            opening = median(seconds_to_open() for _ in range(5))
            row(name, f"{path.stat().st_size / 1e6:.1f}", f"{writing:.1f}", f"{opening:.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
