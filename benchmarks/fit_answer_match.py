"""Fits the weights of answer_match on the sets that have a licence, and writes weights.json.

Run it after any change to the rules. The entailment model takes most of the time, so
--keep-model leaves its part as it is.
"""

import argparse
import hashlib
import json
import zlib
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np
from sklearn.linear_model import LogisticRegression

from refevals.data.case import Case, Pair
from refevals.data.replies import ReplyReading
from refevals.metrics.answer.metric import claim_of, finding_of
from refevals.metrics.answer.rules import Finding, Rule
from refevals.metrics.answer.weights import Inference, Weights, log_odds, shipped_weights
from refevals.metrics.entailment import Entailment
from tests.support.data import ROOT, is_held_back, labelled_answers, nq301

LICENSED = "mmlu-pro", "gaokao", "gsm8k", "hardverify", "evouna", "nq301", "truthfulqa"
MODEL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
FREE_TEXT = "evouna", "nq301", "truthfulqa"
MOST_COUNTED_OF_A_SET, MOST_READ_OF_A_SET = 500, 300
WEIGHTS_FILE = ROOT / "src" / "refevals" / "metrics" / "answer" / "weights.json"
# A rule's prior counts as this many rows, so that a rule with few rows stays near it.
PRIOR_ROWS = 20
# How often the sure rows must be right, over the sets that were left out.
SURE = 0.93
# The bounds that are tried. Past 0.12, one failure in eight would be wrong by its own probability.
LOWS, HIGHS = np.arange(5, 13) / 100, np.arange(95, 79, -1) / 100


@dataclass
class Example:
    source: str
    group: str
    """The question."""
    pair: Pair
    finding: Finding
    correct: bool
    inference: Inference | None = None

    @property
    def is_held_back(self):
        return is_held_back(self.group)


@cache
def rows_of(name):
    if name != "nq301":
        return labelled_answers(name)
    keys = "prediction", "references", "question", "correct"
    rows = (dict(zip(keys, values, strict=True)) for values in zip(*nq301(), strict=True))
    return [row | {"group": row["question"]} for row in rows]


def examples_of(name):
    read, examples = ReplyReading(), []
    for row in rows_of(name):
        pair = read(Case(row["prediction"], row["references"], row["question"]))
        examples.append(Example(name, str(row["group"]), pair, finding_of(pair), row["correct"]))
    return examples


def fit(examples):
    """The probabilities, and the bounds of doubt that hold when each set is left out in turn."""
    weights = probabilities_from(examples)
    unseen = []
    for name in dict.fromkeys(each.source for each in examples):
        others = probabilities_from([each for each in examples if each.source != name])
        own = [each for each in examples if each.source == name and not each.finding.doubt]
        chances = np.array([others.probability(each.finding) for each in own])
        unseen.append((chances, np.array([each.correct for each in own])))
    return replace(weights, doubt=bounds(unseen))


def bounds(sets):
    """Each moves inwards for as long as the rows that it makes sure are right often enough."""

    def widest(candidates, is_sure):
        for kept, candidate in pairwise(candidates):
            taken = [labels[is_sure(chances, candidate)] for chances, labels in sets]
            right = np.concatenate(taken) == (candidate > 0.5)
            if right.mean() < SURE:
                return float(kept)
        return float(candidates[-1])

    return [widest(LOWS, np.less_equal), widest(HIGHS, np.greater_equal)]


def probabilities_from(examples):
    """Those of the rules and of the wording, and of the model if it has read any example."""
    labels = defaultdict(list)
    for example in examples:
        labels[example.finding.rule].append(example.correct)
    rules = {
        rule.name.lower(): (sum(labels[rule]) + PRIOR_ROWS * rule.prior)
        / (len(labels[rule]) + PRIOR_ROWS)
        for rule in Rule
        if rule is not Rule.WORDING
    }
    worded = [each for each in examples if each.finding.rule is Rule.WORDING]
    wording = regression(worded, [each.finding.features for each in worded])
    weights = Weights("", rounded(rules), wording, {}, [0, 1])
    read = [each for each in examples if each.inference]
    inferences = [inference_under(weights, each) for each in read]
    return replace(weights, model=regression(read, inferences)) if read else weights


def inference_under(weights, example):
    return example.inference._replace(rules=log_odds(weights.probability(example.finding)))


def regression(examples, values):
    """A large set must not drown the others, so its rows count for less."""
    sizes = Counter(each.source for each in examples)
    counts = [min(1, MOST_COUNTED_OF_A_SET / sizes[each.source]) for each in examples]
    labels = [each.correct for each in examples]
    fitted = LogisticRegression(tol=1e-8, max_iter=1_000).fit(values, labels, counts)
    slopes = dict(zip(values[0]._fields, fitted.coef_[0], strict=True))
    return rounded({"bias": fitted.intercept_[0]} | slopes)


def rounded(numbers):
    return {name: round(float(value), 4) for name, value in numbers.items()}


def let_the_model_read(examples, weights, model, most=None):
    """Only the doubtful rows of free text, as answer_match does."""
    doubtful = [
        each
        for each in examples
        if each.finding.features
        and weights.is_doubtful(each.finding, weights.probability(each.finding))
    ]
    # A sample by each reply's checksum stays the same when a rule changes.
    doubtful = sorted(doubtful, key=lambda each: zlib.crc32(each.pair.output.encode()))[:most]
    claims = [claim_of(each.pair, each.finding) for each in doubtful]
    for example, read in zip(doubtful, Entailment(model=model).measure_pairs(claims), strict=True):
        example.inference = Inference(0, *read.statistics)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep-model", action="store_true")
    arguments = parser.parse_args()
    sets = {name: [e for e in examples_of(name) if not e.is_held_back] for name in LICENSED}
    examples = [example for each in sets.values() for example in each]
    weights = fit(examples)
    if arguments.keep_model:
        weights = replace(weights, model=shipped_weights().model)
    else:
        for name in FREE_TEXT:
            let_the_model_read(sets[name], weights, MODEL, MOST_READ_OF_A_SET)
        weights = replace(weights, model=probabilities_from(examples).model)
    numbers = asdict(weights)
    numbers["version"] = hashlib.sha256(json.dumps(numbers).encode()).hexdigest()[:8]
    about = {"made_by": "python -m benchmarks.fit_answer_match", "sets": LICENSED, "with": MODEL}
    WEIGHTS_FILE.write_text(json.dumps(about | numbers, indent=2) + "\n")
    print(f"Wrote version {numbers['version']} from {len(examples):,} rows.")


if __name__ == "__main__":
    main()
