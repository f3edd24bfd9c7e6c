"""Fits the weights of answer_match on the sets that have a licence, and writes weights.json.

Run it after any change to the rules. The entailment model takes most of the time.
"""

import argparse
import hashlib
import json
from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from functools import cache

from sklearn.linear_model import LogisticRegression

from refevals.data.case import Case, Pair
from refevals.data.reading import TextReading
from refevals.metrics.answer.metric import finding_of, is_doubtful
from refevals.metrics.answer.model_reading import infer
from refevals.metrics.answer.rules import Finding, Rule
from refevals.metrics.answer.weights import Inference, Weights, log_odds
from refevals.metrics.entailment import Entailment
from tests.support.data import ROOT, labelled_answers, nq301

LICENSED = "mmlu-pro", "gaokao", "gsm8k", "hardverify", "evouna", "nq301"
MODEL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
WEIGHTS_FILE = ROOT / "src" / "refevals" / "metrics" / "answer" / "weights.json"
# A rule's prior counts as this many rows, so that a rule with few rows stays near it.
PRIOR_ROWS = 20


@dataclass
class Example:
    source: str
    group: str
    """The question. Folds keep its answers together."""
    pair: Pair
    finding: Finding
    correct: bool
    inference: Inference | None = None


@cache
def rows_of(name):
    if name != "nq301":
        return labelled_answers(name)
    keys = "prediction", "references", "question", "correct"
    rows = (dict(zip(keys, values, strict=True)) for values in zip(*nq301(), strict=True))
    return [row | {"group": row["question"]} for row in rows]


def examples_of(name):
    read, examples = TextReading(), []
    for row in rows_of(name):
        pair = read(Case(row["prediction"], row["references"], row["question"]))
        examples.append(Example(name, str(row["group"]), pair, finding_of(pair), row["correct"]))
    return examples


def fit(examples):
    """The weights of the rules and of the wording, and of the model if it has read any example."""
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
    wording = regression([(each.finding.features, each.correct) for each in worded])
    weights = Weights("", rounded(rules), wording, {})
    read = [(inference_under(weights, each), each.correct) for each in examples if each.inference]
    return replace(weights, model=regression(read)) if read else weights


def inference_under(weights, example):
    return example.inference._replace(rules=log_odds(weights.probability(example.finding)))


def regression(rows):
    values, labels = zip(*rows, strict=True)
    fitted = LogisticRegression(tol=1e-8, max_iter=1_000).fit(values, labels)
    slopes = dict(zip(values[0]._fields, fitted.coef_[0], strict=True))
    return rounded({"bias": fitted.intercept_[0]} | slopes)


def rounded(numbers):
    return {name: round(float(value), 4) for name, value in numbers.items()}


def let_the_model_read(examples, weights, model):
    """Only the doubtful rows of free text, as answer_match does."""
    worded = [each for each in examples if each.finding.features]
    doubtful = [
        each for each in worded if is_doubtful(each.finding, weights.probability(each.finding))
    ]
    rows = [(each.pair, each.finding, weights.probability(each.finding)) for each in doubtful]
    for example, inference in zip(doubtful, infer(Entailment(model=model), rows), strict=True):
        example.inference = inference


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    examples = [example for name in LICENSED for example in examples_of(name)]
    let_the_model_read([each for each in examples if each.source == "nq301"], fit(examples), MODEL)
    numbers = asdict(fit(examples))
    numbers["version"] = hashlib.sha256(json.dumps(numbers).encode()).hexdigest()[:8]
    about = {"made_by": "python -m benchmarks.fit_answer_match", "sets": LICENSED, "with": MODEL}
    WEIGHTS_FILE.write_text(json.dumps(about | numbers, indent=2) + "\n")
    print(f"Wrote version {numbers['version']} from {len(examples):,} rows.")


if __name__ == "__main__":
    main()
