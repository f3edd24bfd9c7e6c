"""How often answer_match agrees with the labels: docs/choosing-a-metric.md."""

import argparse
from dataclasses import replace

import numpy as np

from benchmarks.common import row, table, verdict
from benchmarks.fit_answer_match import (
    LICENSED,
    examples_of,
    fit,
    inference_under,
    let_the_model_read,
    rows_of,
)
from refevals.metrics.answer.weights import shipped_weights
from refevals.report.statistics.proportions import share_interval

SETS = *LICENSED, "answer-matching", "llmeval2", "financebench", "scientsbank"
NEW_SETS = "financebench", "truthfulqa", "scientsbank"
POINTS_BELOW_THE_JUDGE = {"answer-matching": 1, "llmeval2": 2}


def weights_without(name, examples):
    """Weights, and bounds of doubt, that never saw this set."""
    if name not in LICENSED:
        return shipped_weights()
    others = (each for other in LICENSED if other != name for each in examples[other])
    return fit([each for each in others if not each.is_held_back])


class Outcome:
    """What some weights make of some examples."""

    def __init__(self, examples, weights):
        self.groups = np.array([each.group for each in examples])
        self.labels = np.array([each.correct for each in examples])
        self.chances = np.array([weights.probability(each.finding) for each in examples])
        both = zip(examples, self.chances, strict=True)
        self.is_sure = np.array([not weights.is_doubtful(e.finding, chance) for e, chance in both])
        for at, each in enumerate(examples):
            if each.inference:
                self.chances[at] = weights.with_model(inference_under(weights, each))
        self.is_right = (self.chances >= 0.5) == self.labels

    def agreement(self):
        """With a 95% interval that counts the answers to one question as repeats."""
        hits, (_, places) = self.is_right, np.unique(self.groups, return_inverse=True)
        low, high = share_interval(hits.mean(), np.bincount(places, hits), np.bincount(places))
        return f"{hits.mean():.1%} ({100 * low:.1f} to {100 * high:.1f})"

    def calibration_error(self):
        """In ten bins of equal width."""
        bins = np.minimum((self.chances * 10).astype(int), 9)
        return np.abs(np.bincount(bins, self.chances - self.labels)).sum() / len(bins)


def agreements(outcomes):
    table("set", "rows", "agreement", "sure", "agreement where sure", "calibration error")
    for name, each in outcomes.items():
        sure = f"{each.is_sure.mean():.1%}", f"{each.is_right[each.is_sure].mean():.1%}"
        row(name, len(each.labels), each.agreement(), *sure, f"{each.calibration_error():.3f}")


def new_sets(outcomes, title):
    chosen = [outcomes[name] for name in NEW_SETS]
    mean = 100 * np.mean([each.is_right.mean() for each in chosen])
    sure = 100 * np.concatenate([each.is_sure for each in chosen]).mean()
    right = 100 * np.concatenate([each.is_right[each.is_sure] for each in chosen]).mean()
    targets = (mean, 79), (sure, 20), (right, 92)
    row(title, *(f"{value:.1f}% ({verdict(value, least=least)})" for value, least in targets))


def released_verdicts(name, examples):
    rows = zip(rows_of(name), examples[name], strict=True)
    return np.array([each["llm_verdict"] for each, example in rows if example.is_held_back])


def judges(outcomes, examples):
    """The released verdicts of an LLM stand in for `judge=`."""
    table("set", "rows asked", "agreement", "the judge alone", "target")
    for name, most in POINTS_BELOW_THE_JUDGE.items():
        each = outcomes[name]
        alone = released_verdicts(name, examples) == each.labels
        asked, both = 1 - each.is_sure.mean(), np.where(each.is_sure, each.is_right, alone).mean()
        gap = verdict(100 * (alone.mean() - both), most=most)
        target = f"share asked {verdict(asked, most=0.6)}; points behind {gap}"
        row(name, f"{asked:.0%}", f"{both:.1%}", f"{alone.mean():.1%}", target)


def with_a_model(held_back, model):
    table("set, with the model", "agreement", "without it")
    for name in "nq301", "answer-matching":
        copies = [replace(each) for each in held_back[name]]
        without = Outcome(copies, shipped_weights())
        let_the_model_read(copies, shipped_weights(), model)
        row(name, Outcome(copies, shipped_weights()).agreement(), without.agreement())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="also score two sets with this entailment model (minutes)")
    arguments = parser.parse_args()
    examples = {name: examples_of(name) for name in SETS}
    held_back = {name: [e for e in examples[name] if e.is_held_back] for name in SETS}
    unseen = {name: Outcome(held_back[name], weights_without(name, examples)) for name in SETS}
    shipped = {name: Outcome(held_back[name], shipped_weights()) for name in SETS}
    print("The held-back third of each set, by weights that never saw the set:")
    agreements(unseen)
    print("\nThe same rows, by the shipped weights:")
    agreements({name: shipped[name] for name in LICENSED})
    table(", ".join(NEW_SETS), "mean agreement", "sure, of all rows", "agreement where sure")
    new_sets(unseen, "by weights that never saw the set")
    new_sets(shipped, "by the shipped weights")
    judges(unseen, examples)
    if arguments.model:
        with_a_model(held_back, arguments.model)


if __name__ == "__main__":
    main()
