"""How well each metric agrees with people: docs/choosing-a-metric.md."""

import numpy as np
from scipy.stats import spearmanr

import refevals
from benchmarks.common import row, table
from tests.support.data import MULTILINGUAL, nq301, stsb
from tests.support.strategies import LEXICAL

CALIBRATED = "exact_match", "contains_match", "token_f1", "rouge_l", "chrf", "levenshtein_distance"
EVALUATORS = {name: getattr(refevals, name) for name in [*LEXICAL, "bertscore", "entailment"]}
EVALUATORS["embedding_similarity"] = refevals.create_embedding_similarity_evaluator(
    model=MULTILINGUAL
)


def each_metric(answers, labels, with_model):
    """`with_model` has the scores of entailment, which are too slow to work out twice."""
    table("metric", "NQ301 agreement", "STS-B English", "STS-B Chinese")
    for name, evaluator in EVALUATORS.items():
        suite = refevals.MetricSuite([evaluator])
        report = with_model if name == "entailment" else suite.evaluate(*answers)
        agreement = refevals.calibrate(report, labels).single_metrics[name]
        correlations = []
        for language in "en", "zh":
            *texts, ratings = stsb(language)
            scores = suite.evaluate(*texts).to_pandas()[name] * (-1 if "error" in name else 1)
            correlations.append(f"{spearmanr(scores, ratings)[0]:.3f}")
        row(f"`{name}`", f"{agreement:.1%}", *correlations)


def calibrations(lexical, with_model, labels):
    table("calibration", "agreement", "95% interval", "precision", "recall", "majority baseline")
    for name, report, given in [
        ("six lexical metrics", lexical, labels),
        ("those and `entailment`", with_model, labels),
        ("the same, labels shuffled", with_model, np.random.default_rng(0).permutation(labels)),
    ]:
        fit = refevals.calibrate(report, given)
        rest = (f"{value:.1%}" for value in (fit.precision, fit.recall, fit.majority_baseline))
        row(name, f"{fit.agreement:.1%}", "{:.1%} to {:.1%}".format(*fit.interval), *rest)


def main():
    *answers, labels = nq301()
    lexical, with_model = (
        refevals.MetricSuite(map(EVALUATORS.get, names)).evaluate(*answers)
        for names in (CALIBRATED, [*CALIBRATED, "entailment"])
    )
    each_metric(answers, labels, with_model)
    calibrations(lexical, with_model, labels)

    table('with normalize="answer"', "NQ301 agreement")
    for create in refevals.create_exact_match_evaluator, refevals.create_contains_match_evaluator:
        report = refevals.MetricSuite([create(normalize="answer")]).evaluate(*answers)
        for name, agreement in refevals.calibrate(report, labels).single_metrics.items():
            row(f"`{name}`", f"{agreement:.1%}")


if __name__ == "__main__":
    main()
