"""How well each metric agrees with people, and what it costs: docs/choosing-a-metric.md."""

import numpy as np
from scipy.stats import spearmanr

import refevals
from benchmarks.common import row, table, timed
from tests.support.data import MULTILINGUAL, nq301, stsb
from tests.support.strategies import LEXICAL

CALIBRATED = "exact_match", "contains_match", "token_f1", "rouge_l", "chrf", "levenshtein_distance"
EVALUATORS = {name: getattr(refevals, name) for name in [*LEXICAL, "bertscore", "entailment"]}
EVALUATORS["embedding_similarity"] = refevals.create_embedding_similarity_evaluator(
    model=MULTILINGUAL
)


def each_metric(answers, labels):
    table("metric", "NQ301 agreement", "STS-B English", "STS-B Chinese", "ms a pair")
    for name, evaluator in EVALUATORS.items():
        suite = refevals.MetricSuite([evaluator])
        agreement = refevals.calibrate(suite.evaluate(*answers), labels).single_metrics[name]
        correlations, costs = [], []
        for language in "en", "zh":
            *texts, ratings = stsb(language)
            seconds, report = timed(suite.evaluate, *texts)
            scores = report.to_pandas()[name] * (-1 if "error" in name else 1)
            correlations.append(f"{spearmanr(scores, ratings)[0]:.3f}")
            costs.append(seconds * 1e3 / len(ratings))
        # So few pairs say little about a lexical metric's speed. benchmarks/race.py times it.
        cost = "" if name in LEXICAL else f"{min(costs):.2g}"
        row(f"`{name}`", f"{agreement:.1%}", *correlations, cost)


def calibrations(answers, labels):
    table("calibration", "agreement", "95% interval", "precision", "recall", "majority baseline")
    lexical, with_model = (
        refevals.MetricSuite(map(EVALUATORS.get, names)).evaluate(*answers)
        for names in (CALIBRATED, [*CALIBRATED, "entailment"])
    )
    for name, report, given in [
        ("six lexical metrics", lexical, labels),
        ("those and `entailment`", with_model, labels),
        ("the same, labels shuffled", with_model, np.random.default_rng(0).permutation(labels)),
    ]:
        fit = refevals.calibrate(report, given)
        rest = (f"{value:.1%}" for value in (fit.precision, fit.recall, fit.majority_baseline))
        row(name, f"{fit.agreement:.1%}", "{:.1%} to {:.1%}".format(*fit.interval), *rest)


if __name__ == "__main__":
    *answers, labels = nq301()
    each_metric(answers, labels)
    calibrations(answers, labels)
