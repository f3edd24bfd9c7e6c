"""How often answer_match agrees with the labels, and what it costs: docs/choosing-a-metric.md."""

import argparse
import zlib
from dataclasses import replace

import numpy as np
import sacrebleu

import refevals
from benchmarks.common import row, table, timed, verdict
from benchmarks.fit_answer_match import (
    LICENSED,
    examples_of,
    fit,
    inference_under,
    let_the_model_read,
    rows_of,
)
from refevals.metrics.answer.metric import is_doubtful
from refevals.metrics.answer.weights import shipped_weights
from refevals.report.statistics.proportions import share_interval

FOLDS = 5
MADE_FOR = {
    "mmlu-pro": "choice_match",
    "gaokao": "choice_match",
    "gsm8k": "numeric_match",
    "hardverify": "math_match",
}
FREE_TEXT = {"evouna": 95, "nq301": 80, "answer-matching": 84, "llmeval2": 75}
POINTS_BELOW_THE_JUDGE = {"answer-matching": 3, "llmeval2": 6}
TIMED_ROWS = 500


def column(name, key):
    return np.array([each[key] for each in rows_of(name)])


def call(evaluator, each):
    return evaluator(
        outputs=each["prediction"],
        reference_outputs=each["references"],
        inputs={"question": each["question"]},
    )


def out_of_fold(examples):
    """Each example's probability, by weights that never saw its question."""
    folds = [zlib.crc32(each.group.encode()) % FOLDS for each in examples]
    fits = [
        fit([each for each, at in zip(examples, folds, strict=True) if at != fold])
        for fold in range(FOLDS)
    ]
    return [
        fits[fold].with_model(inference_under(fits[fold], each))
        if each.inference
        else fits[fold].probability(each.finding)
        for each, fold in zip(examples, folds, strict=True)
    ]


def probabilities_of(examples):
    """By set. One that was fitted on is scored by folds, any other by the shipped weights."""
    fitted = [each for name in LICENSED for each in examples[name]]
    sources, found = np.array([each.source for each in fitted]), np.array(out_of_fold(fitted))
    return {
        name: found[sources == name]
        if name in LICENSED
        else np.array([shipped_weights().probability(each.finding) for each in examples[name]])
        for name in examples
    }


def share(hits, groups):
    """With a 95% interval that counts the answers to one question as repeats."""
    _, places = np.unique(groups, return_inverse=True)
    low, high = share_interval(hits.mean(), np.bincount(places, hits), np.bincount(places))
    return f"{hits.mean():.1%} ({100 * low:.1f} to {100 * high:.1f})"


def calibration_error(probabilities, labels):
    """In ten bins of equal width."""
    bins = np.minimum((probabilities * 10).astype(int), 9)
    return np.abs(np.bincount(bins, probabilities - labels)).sum() / len(labels)


def figures(name, probabilities):
    labels, groups, passes = column(name, "correct"), column(name, "group"), probabilities >= 0.5
    return share(passes == labels, groups), share(passes[~labels], groups[~labels])


def agreements(examples, probabilities):
    table("set", "agreement", "wrong answers passed", "doubtful", "calibration error", "target")
    for name, found in probabilities.items():
        labels = column(name, "correct")
        agreement, error = 100 * np.mean((found >= 0.5) == labels), calibration_error(found, labels)
        if name in MADE_FOR:
            other = getattr(refevals, MADE_FOR[name])
            best = 100 * np.mean([call(other, each)["score"] for each in rows_of(name)] == labels)
            target = (
                f"`{MADE_FOR[name]}` {best:.1f}; {verdict(agreement, least=round(best - 0.5, 1))}"
            )
        else:
            target = f"{verdict(agreement, least=FREE_TEXT[name])}; {verdict(error, most=0.07)}"
        doubtful = map(is_doubtful, (each.finding for each in examples[name]), found)
        row(name, *figures(name, found), f"{np.mean([*doubtful]):.0%}", f"{error:.3f}", target)


def with_a_model(examples, model):
    copies = {name: [replace(each) for each in examples[name]] for name in LICENSED}
    let_the_model_read(copies["nq301"], shipped_weights(), model)
    labels, found = column("nq301", "correct"), probabilities_of(copies)["nq301"]
    target = verdict(100 * np.mean((found >= 0.5) == labels), least=83)
    table(
        "nq301, with the model", "agreement", "wrong answers passed", "calibration error", "target"
    )
    row(model, *figures("nq301", found), f"{calibration_error(found, labels):.3f}", target)


def with_a_judge(name):
    """The share of rows asked about and the agreement, with the released verdicts as the judge."""
    asked, passes = [], []

    def judge(*, outputs, reference_outputs, inputs):
        asked.append(inputs)
        return {"key": "judge", "score": inputs["verdict"]}

    evaluator = refevals.create_answer_match_evaluator(judge=judge)
    for each in rows_of(name):
        inputs = {"question": each["question"], "verdict": each["llm_verdict"]}
        result = evaluator(
            outputs=each["prediction"], reference_outputs=each["references"], inputs=inputs
        )
        passes.append(result["score"])
    return len(asked) / len(passes), np.mean(passes == column(name, "correct"))


def judges():
    table("set", "rows asked", "agreement", "the judge alone", "target")
    points = {name: with_a_judge(name) for name in POINTS_BELOW_THE_JUDGE}
    for name, (asked, agreement) in points.items():
        alone = np.mean(column(name, "llm_verdict") == column(name, "correct"))
        gap = verdict(100 * (alone - agreement), most=POINTS_BELOW_THE_JUDGE[name])
        target = f"share asked {verdict(asked, most=0.5)}; points behind {gap}"
        row(name, f"{asked:.0%}", f"{agreement:.1%}", f"{alone:.1%}", target)
    return points


def plot(probabilities, points, path):
    """Agreement as the judge is asked about more and more rows, the least sure first."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, point in points.items():
        found, labels = probabilities[name], column(name, "correct")
        alone = (found >= 0.5) == labels
        gains = (column(name, "llm_verdict") == labels).astype(int) - alone
        order = np.argsort(np.abs(found - 0.5), kind="stable")
        curve = alone.mean() + np.cumsum([0, *gains[order]]) / len(labels)
        [line] = axes.plot(np.linspace(0, 1, len(curve)), curve, label=name)
        axes.plot(*point, "o", color=line.get_color())
    axes.plot([], [], "o", color="grey", label="what answer_match asks")
    axes.set(xlabel="rows sent to the judge, least sure first", ylabel="agreement with people")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=120)


def speed(examples):
    def ours(rows):
        return [call(refevals.answer_match, each) for each in rows]

    def chrf(rows):
        return [sacrebleu.sentence_chrf(each["prediction"], each["references"]) for each in rows]

    table("free-text rows of", "µs a row", "sentence chrF, µs", "ratio", "target")
    for name in FREE_TEXT:
        both = zip(rows_of(name), examples[name], strict=True)
        rows = [each for each, example in both if example.finding.features]
        rows = rows[:: len(rows) // TIMED_ROWS + 1]
        own, peer = (min(timed(work, rows)[0] for _ in range(2)) for work in (ours, chrf))
        costs = (f"{1e6 * seconds / len(rows):.0f}" for seconds in (own, peer))
        row(name, *costs, f"{own / peer:.1f}", verdict(own / peer, most=3))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="also score nq301 with this entailment model (minutes)")
    parser.add_argument("--plot", help="draw agreement against the rows asked, into this file")
    arguments = parser.parse_args()
    examples = {name: examples_of(name) for name in [*MADE_FOR, *FREE_TEXT]}
    probabilities = probabilities_of(examples)
    agreements(examples, probabilities)
    points = judges()
    speed(examples)
    if arguments.plot:
        plot(probabilities, points, arguments.plot)
    if arguments.model:
        with_a_model(examples, arguments.model)


if __name__ == "__main__":
    main()
