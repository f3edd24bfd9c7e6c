"""Keywords that a call must not ignore, and members whose best score is 0."""

from dataclasses import dataclass, fields

import pytest

import refevals
from refevals import InputError, MetricSuite, Report, compare, exact_match
from refevals.evaluators.catalogue import factories_by_key
from refevals.scoring.registry import member_of

PAIR = {"outputs": "A", "reference_outputs": "a"}


@pytest.mark.parametrize("name", factories_by_key())
async def test_each_option_in_a_call_names_a_factory_that_takes_it(name):
    evaluator, twin = getattr(refevals, name), getattr(refevals, f"{name}_async")
    for option in fields(member_of(evaluator).metric):
        with pytest.raises(TypeError, match=rf"create_\w+_evaluator\({option.name}=") as caught:
            evaluator(**PAIR, **{option.name: None})
    assert str(caught.value).split()[-1].partition("(")[0] in refevals.__all__
    with pytest.raises(TypeError, match="create_async_"):
        await twin(**PAIR, explain=True)


def test_the_options_of_ones_own_metric_and_of_a_suites_members():
    @dataclass(frozen=True, kw_only=True)
    class Mine(refevals.PairMetric):
        name = "mine"
        slack: int = 0

    with pytest.raises(TypeError, match=r"create_mine_evaluator\(slack="):
        refevals.evaluator_factory(Mine)()(**PAIR, slack=1)
    with pytest.raises(TypeError, match=r"create_exact_match_evaluator\(normalize="):
        MetricSuite([exact_match]).as_evaluator()(**PAIR, normalize="none")


def test_reference_is_refused_and_other_keywords_are_not():
    with pytest.raises(TypeError, match="reference_outputs"):
        exact_match(outputs="a", reference="a")
    assert exact_match(**PAIR, context="", threshold=0.5)["score"] is True


@pytest.mark.parametrize(
    "hallucinated",
    [lambda outputs: outputs != "true", lambda prediction, reference: prediction != reference],
)
def test_a_score_of_faults_is_worse_when_it_rises(hallucinated, tmp_path):
    suite = MetricSuite().register("hallucinated", hallucinated, higher_is_better=False)
    references = [["so", "true"]] * 20
    before = suite.evaluate(["true"] * 20, references)
    suite.evaluate(["true"] * 5 + ["false"] * 14 + [None], references).save(tmp_path / "a.json")
    after = Report.load(tmp_path / "a.json")
    assert (after.scores["hallucinated"], after.weighted_average) == (0.75, 0.25)
    assert compare(before, after)["hallucinated"].losses == 15
    assert suite.as_evaluator()(outputs="true", reference_outputs="true")[-1]["score"] == 1


def test_our_own_metrics_keep_their_direction():
    suite = MetricSuite().register("wer", refevals.word_error_rate, higher_is_better=False)
    with pytest.raises(InputError, match="higher is better"):
        suite.register("same", exact_match, higher_is_better=False)
