"""Agreement with the labels of real model answers, beside math-verify used directly."""

import logging
from statistics import fmean, median

from math_verify import parse, verify

import refevals
from benchmarks.common import row, table, timed, verdict
from tests.support.data import labelled_answers

# Each set's metrics, with the least agreement and the most wrong answers passed, in percent.
TARGETS = {
    "mmlu-pro": (["choice_match"], 99.5, 1),
    "gaokao": (["choice_match"], 98.5, 2),
    "gsm8k": (["numeric_match", "math_match"], 99.5, 1),
    "hardverify": (["math_match"], 85, 3),
}


def ours(metric, rows):
    evaluator = getattr(refevals, metric)
    results = (
        evaluator(
            outputs=each["prediction"],
            reference_outputs=each["references"],
            inputs={"question": each["question"]},
        )
        for each in rows
    )
    return [result["score"] for result in results]


def math_verify(rows, prepare=str):
    def passes(output, reference):
        return verify(parse(prepare(reference)), parse(prepare(output)))

    return [any(passes(each["prediction"], gold) for gold in each["references"]) for each in rows]


def as_latex(formula):
    """math-verify finds a bare formula only between dollar signs."""
    return formula if "$" in formula else f"${formula}$"


def figures(verdicts, rows):
    """Agreement, and the share of wrong answers that pass, in percent."""
    pairs = [(passed, each["correct"]) for passed, each in zip(verdicts, rows, strict=True)]
    agreement = fmean(passed == correct for passed, correct in pairs)
    return 100 * agreement, 100 * fmean(passed for passed, correct in pairs if not correct)


def agreement():
    table("metric", "set", "rows", "agreement", "target", "wrong answers passed", "target")
    for name, (metrics, least, most) in TARGETS.items():
        rows = labelled_answers(name)
        for metric in metrics:
            agreed, passed = figures(ours(metric, rows), rows)
            targets = verdict(agreed, least=least), verdict(passed, most=most)
            row(metric, name, len(rows), f"{agreed:.1f}%", targets[0], f"{passed:.1f}%", targets[1])
        if "math_match" in metrics:
            prepare = as_latex if name == "hardverify" else str
            agreed, passed = figures(math_verify(rows, prepare), rows)
            row("math-verify", name, len(rows), f"{agreed:.1f}%", "", f"{passed:.1f}%", "")


def speed():
    """Row by row, as LangSmith calls an evaluator. Both have been warmed up by now."""
    rows = labelled_answers("gsm8k")
    laps = [(timed(math_verify, rows)[0], timed(ours, "math_match", rows)[0]) for _ in range(5)]
    theirs, mine = (median(seconds) / len(rows) for seconds in zip(*laps, strict=True))
    table("set", "math-verify, ms a row", "math_match, ms a row", "times as fast", "target")
    times = f"{theirs * 1e3:.3f}", f"{mine * 1e3:.3f}", f"{theirs / mine:.1f}"
    row("gsm8k", *times, verdict(theirs / mine, least=3))


if __name__ == "__main__":
    logging.getLogger("math_verify").setLevel(logging.ERROR)
    agreement()
    speed()
