"""Many rows, very long texts, and how long an event loop is held up. Memory needs Linux.

`python -m benchmarks.sql scale` does the same for sql_match.
"""

import asyncio
import random
import time
from statistics import median

import refevals
from benchmarks.common import alone, fresh_pairs, megabytes, row, table, timed, verdict
from benchmarks.structure import invoices
from tests.support.strategies import LEXICAL

FIVE = "exact_match", "levenshtein_distance", "bleu", "chrf", "rouge_l"


def many_rows(rows):
    """Seconds, and the peak memory beyond the texts, which includes loading the kernels."""
    suite = refevals.MetricSuite([getattr(refevals, name) for name in FIVE])
    texts, before = fresh_pairs("zh-en", rows), megabytes("VmRSS")
    suite.evaluate(*fresh_pairs("zh-en", 5_000))
    seconds, _ = timed(lambda: suite.evaluate(*texts).weighted_average)
    return seconds, megabytes("VmHWM") - before


def agent_runs(rows):
    """Each invoice's items are the arguments of three calls."""
    return [
        [{"tool_calls": [{"name": "add", "args": item} for item in each["items"]]} for each in side]
        for side in invoices(rows)
    ]


def support_answers(rows):
    from benchmarks.facts import support_answer  # Its peers would count in each process's memory.

    rng = random.Random(rows)
    return zip(*(support_answer(rng, facts=5) for _ in range(rows)), strict=True)


def seconds_to_score(name, make, rows):
    suite = refevals.MetricSuite([getattr(refevals, name)])
    suite.evaluate(*make(50))
    return timed(suite.evaluate, *make(rows))[0]


def growth(name, make, rows):
    small = median(alone(seconds_to_score, name, make, rows) for _ in range(3))
    ratio = (large := alone(seconds_to_score, name, make, 10 * rows)) / small
    figures = f"{small:.2f}", f"{large:.2f}", f"{ratio:.1f}"
    row(f"`{name}`", f"{rows:,}", *figures, verdict(ratio, most=12))


def long_pair(pair, characters):
    output, reference = (side[0][:characters] for side in fresh_pairs(pair, 1, 5_000))
    return {"outputs": output, "reference_outputs": reference}


async def longest_stall(work):
    """The seconds that the work takes, and the longest that a 1 ms sleep lasts meanwhile."""
    start, stall, task = time.perf_counter(), 0, asyncio.ensure_future(work)
    while not task.done():
        before = time.perf_counter()
        await asyncio.sleep(0.001)
        stall = max(stall, time.perf_counter() - before)
    await task
    return time.perf_counter() - start, stall


def long_texts(name, pair):
    evaluator = getattr(refevals, f"{name}_async")
    asyncio.run(evaluator(outputs="Warm 货", reference_outputs="up"))
    values = long_pair(pair, 10_000 if name == "bertscore" else 100_000)
    return *asyncio.run(longest_stall(evaluator(**values))), megabytes("VmHWM")


if __name__ == "__main__":
    table("rows, on five metrics", "s", "MB beyond the texts", "target")
    (small, small_memory), (large, memory) = (alone(many_rows, 10**power) for power in (5, 6))
    row("100,000", f"{small:.1f}", f"{small_memory:.0f}", "")
    targets = f"{large / small:.1f} times as long, {verdict(large / small, most=12)}"
    row("1,000,000", f"{large:.1f}", f"{memory:.0f}", f"{targets}; MB {verdict(memory, most=1000)}")

    table("metric", "rows", "s", "s for ten times the rows", "times as long", "target")
    growth("tool_call_match", agent_runs, 2_000)
    growth("fact_f1", support_answers, 200)

    table("two texts of 100,000 characters", "s", "longest stall, ms", "peak MB of the process")
    for name in dict.fromkeys([*LEXICAL, "translation_edit_rate", "bertscore"]):
        measured = (alone(long_texts, name, pair) for pair in ("zh-en", "en-zh"))
        seconds, stall, peak = map(max, *measured)
        label = f"`{name}`" + ", on 10,000" * (name == "bertscore")
        row(label, f"{seconds:.2f}", f"{stall * 1e3:.0f}", f"{peak:.0f}")
