"""How often the interval of people's accuracy holds, and what a label is worth: docs/labels.md.

Each set's labels are hidden, and a few of them are drawn again and again.
"""

import argparse
from importlib.util import find_spec

import numpy as np
from scipy.stats import binom, binomtest

import refevals
from benchmarks.common import row, table, verdict
from refevals.report.report import contents, take
from refevals.report.statistics.stratified import clumping_of, order_of_labels, stratified_interval
from refevals.report.strata import Strata
from tests.support.data import is_held_back, labelled_answers, nq301

# The least number of random labels that 100 of ours should be worth.
SETS = {
    **dict.fromkeys(["nq301", "answer-matching", "llmeval2", "financebench"], 125),
    **{"truthfulqa": 125, "scientsbank": 125, "evouna": 480},
    **dict.fromkeys(["mmlu-pro", "gaokao", "gsm8k", "hardverify"]),
}
COUNTS = 30, 100, 300
REPEATS = 3
random = np.random.default_rng(0)


class Trial:
    """A report whose labels are known, each row `repeats` times over."""

    def __init__(self, report, labels, repeats=1):
        self.examples = np.repeat(np.arange(len(labels)), repeats)
        self.report, self.labels = take(report, self.examples.tolist()), labels[self.examples]
        texts, columns = contents(self.report)
        texts.ids = list(map(str, self.examples))
        [self.column] = columns.values()
        self.strata = Strata.of(self.column)

    def sampled(self, count, draws):
        """A line for each draw, which marks the rows that `sample_to_label` could have given."""
        sizes = self.strata.sizes
        quotas = np.bincount(order_of_labels(sizes, self.strata.spreads, 0 * sizes)[:count])
        drawn = np.zeros((draws, len(self.labels)), bool)
        for stratum, quota in enumerate(quotas):
            drawn |= at_random(self.strata.of_row == stratum, quota, draws)
        return drawn

    def whole_examples(self, count, draws):
        everything = np.ones(self.examples.max() + 1, bool)
        return at_random(everything, count // REPEATS, draws)[:, self.examples]

    def doubtful(self, count, draws):
        rows = [each.index for each in self.report.doubtful()]
        return at_random(np.isin(np.arange(len(self.labels)), rows), count, draws)

    def estimates(self, drawn):
        """Each draw's score, low end and high end."""
        strata = self.strata
        labelled, right = (
            np.array(list(map(strata.count, rows))) for rows in (drawn, drawn & self.labels)
        )
        clumping = [clumping_of(strata.of_row, rows, self.examples) for rows in drawn]
        low, high = stratified_interval(strata.sizes, labelled, right, clumping)
        public = self.report.accuracy(np.where(drawn[0], self.labels, None))
        assert np.allclose(public.interval, (low[0], high[0])), "This is not what users get."
        return right / np.maximum(labelled, 1) @ strata.sizes / len(self.labels), low, high

    def coverage(self, drawn):
        return covered(self.labels.mean(), *self.estimates(drawn)[1:])


def at_random(allowed, count, draws):
    rows, drawn = np.flatnonzero(allowed), np.zeros((draws, len(allowed)), bool)
    for line in drawn:
        line[random.choice(rows, min(count, len(rows)), replace=False)] = True
    return drawn


def covered(truth, low, high):
    return np.mean((low <= truth) & (truth <= high))


def scored(name, metric, held_back):
    if name == "nq301":
        rows = [(*each, each[2]) for each in zip(*nq301(), strict=True)]
    else:
        keys = "prediction", "references", "question", "correct", "group"
        rows = [[each[key] for key in keys] for each in labelled_answers(name)]
    *texts, labels, _ = zip(*(r for r in rows if not held_back or is_held_back(r[-1])), strict=True)
    report = refevals.MetricSuite([getattr(refevals, metric)]).evaluate(*texts)
    return Trial(report, np.array(labels, bool)), Trial(report, np.array(labels, bool), REPEATS)


def print_coverage(trials, draws):
    print(f"Intervals that cover the figure of all labels, at {COUNTS} labels, in {draws} draws")
    table("set", "sampled", f"{REPEATS} repeats", "whole examples", "only doubtful rows", "target")
    for name, (once, repeated) in trials.items():
        designs = [
            [trial.coverage(design(trial, count, draws)) for count in COUNTS]
            for trial, design in [
                (once, Trial.sampled),
                (repeated, Trial.sampled),
                (repeated, Trial.whole_examples),
                (once, Trial.doubtful),
            ]
        ]
        cells = [", ".join(f"{100 * share:.1f}" for share in shares) for shares in designs]
        row(name, *cells, verdict(100 * np.min(designs), least=93))


def print_worth(trials, draws):
    print(
        "\nAt 100 labels. Their worth is how many random labels would have the same squared error"
    )
    widths = "width", "with repeats", "Wilson's", "target"
    table("set", "people", "metric", *widths, "worth", "target", "ppi_py: covers, width, worth")
    wilson = np.ptp([binomtest(k, 100).proportion_ci(method="wilson") for k in range(101)], axis=1)
    for name, (once, repeated) in trials.items():
        truth = once.labels.mean()
        scores, *ends = once.estimates(once.sampled(100, draws))
        both = ends, repeated.estimates(repeated.sampled(100, draws))[1:]
        ours = [100 * np.mean(high - low) for low, high in both]
        theirs = 100 * binom.pmf(range(101), 100, truth) @ wilson
        row(
            name,
            *(f"{share:.1%}" for share in (truth, once.column.mean)),
            *(f"{width:.1f}" for width in (*ours, theirs)),
            verdict(max(ours) / theirs, most=1),
            f"{worth(truth, scores):,.0f}",
            verdict(worth(truth, scores), least=SETS[name]),
            ppi(once, draws) if find_spec("ppi_py") else "not installed",
        )


def worth(truth, scores):
    error = np.mean((scores - truth) ** 2)
    return truth * (1 - truth) / error if error > 1e-12 else np.inf


def ppi(trial, draws):
    """PPI++ on 100 random rows, with the metric's probability, or else its score."""
    from ppi_py import ppi_mean_ci

    has_probability = trial.column.spec.formula.parts == ("probability",)
    guesses, labels = (
        np.nan_to_num(trial.column.values[:, int(has_probability)]),
        trial.labels * 1.0,
    )
    drawn = at_random(np.ones(len(labels), bool), 100, draws)
    ends = [ppi_mean_ci(labels[rows], guesses[rows], guesses[~rows], alpha=0.05) for rows in drawn]
    low, high = np.reshape(ends, (draws, 2)).T
    truth, width = labels.mean(), 100 * np.mean(high - low)
    return f"{covered(truth, low, high):.1%}, {width:.1f}, {worth(truth, (low + high) / 2):,.0f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--metric", default="answer_match")
    parser.add_argument("--draws", type=int, default=500)
    parser.add_argument("--held-back", action="store_true", help="only that third of each set")
    given = parser.parse_args()
    made = {name: scored(name, given.metric, given.held_back) for name in given.sets}
    print_coverage(made, given.draws)
    print_worth(made, 8 * given.draws)  # A squared error is slow to settle.
