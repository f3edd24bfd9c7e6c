"""Published figures for WMT22 and NQ301."""

import pytest
from sacrebleu import CHRF

import refevals
from tests.support.data import SYSTEMS, needs_data, nq301, published_wmt, wmt


@needs_data
@pytest.mark.parametrize("against", ["A", "B", pytest.param("all", marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    "system", [SYSTEMS[0], *(pytest.param(each, marks=pytest.mark.slow) for each in SYSTEMS[1:])]
)
@pytest.mark.parametrize(("pair", "tokenizer"), [("en-zh", "zh"), ("zh-en", "13a")])
def test_wmt22(pair, tokenizer, system, against):
    outputs = wmt(pair, system)
    references = [wmt(pair, name) for name in against.replace("all", "AB")]
    suite = refevals.MetricSuite()
    suite.register("bleu", refevals.create_bleu_evaluator(tokenizer=tokenizer, normalize="none"))
    suite.register("chrf", refevals.create_chrf_evaluator(normalize="none"))
    suite.register("default", refevals.bleu)
    scores = suite.evaluate(outputs, zip(*references, strict=True)).corpus_scores

    bleu, chrf = (published_wmt()[pair, system, f"{name}-{against}"] for name in ("bleu", "chrf"))
    assert scores["bleu"] == pytest.approx(bleu, abs=1e-9)
    assert scores["default"] == pytest.approx(bleu, abs=0.002)
    if against == "all":  # sacrebleu itself no longer gives these to the last digit.
        assert scores["chrf"] == pytest.approx(chrf, abs=1e-4)
        chrf = CHRF().corpus_score(outputs, references).score / 100
    assert scores["chrf"] == pytest.approx(chrf, abs=1e-9)


@needs_data
@pytest.mark.parametrize(("name", "agreement"), [("exact_match", 0.654), ("contains_match", 0.75)])
def test_nq301(name, agreement):
    *columns, labels = nq301()
    evaluator = getattr(refevals, f"create_{name}_evaluator")(normalize="answer")
    scores = refevals.MetricSuite([evaluator]).evaluate(*columns).to_pandas()[name]
    assert (scores == labels).mean() == pytest.approx(agreement, abs=5e-4)
