"""numeric_match and answer_match beside the last release.

Each runs in a process of its own, which warms up on some batches and is timed on a last one.
"""

import json

from benchmarks.common import RELEASE, beside_release, fresh_pairs, row, table, verdict
from benchmarks.fit_answer_match import rows_of
from benchmarks.race import ENGLISH

ANSWER_SETS = "financebench", "truthfulqa", "scientsbank"
OTHER_SETS = "mmlu-pro", "evouna", "nq301", "llmeval2"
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


def warm_up():
    """Rows of other sets, which load the patterns and locales that few rows need."""
    return [each for name in OTHER_SETS for each in labelled(name)[0][::4]]


def bare_numbers(start):
    return [(str(7 * at), str(7 * at + at % 2), "") for at in range(start, start + 20_000)]


def main():
    # The release compiles a kernel once it has had enough rows, so it gets three batches first.
    races = [
        ("numeric_match", "prose", [prose() for _ in range(4)], 3),
        ("numeric_match", "gsm8k", labelled("gsm8k"), None),
        ("numeric_match", "bare numbers", [bare_numbers(at * 20_000) for at in range(4)], None),
        *(("answer_match", name, labelled(name), 1.5) for name in ANSWER_SETS),
    ]
    table("metric", "rows", f"{RELEASE}, µs a row", "now, µs a row", "times as fast", "target")
    for metric, name, batches, target in races:
        before, now = beside_release(PROGRAM, input=json.dumps([metric, [warm_up(), *batches]]))
        times = f"{before * 1e6:.0f}", f"{now * 1e6:.0f}", f"{before / now:.2f}"
        row(metric, name, *times, verdict(before / now, least=target))


if __name__ == "__main__":
    main()
