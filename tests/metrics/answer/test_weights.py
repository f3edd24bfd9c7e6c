import pytest

from benchmarks.fit_answer_match import FREE_TEXT, examples_of, probabilities_from
from refevals import MetricSuite, Report, answer_match, compare
from refevals.metrics.answer.rules import Rule
from refevals.metrics.answer.weights import shipped_weights
from tests.support.data import needs_data


def test_each_rule_passes_or_fails_as_it_is_meant_to():
    passing = {name for name, chance in shipped_weights().rules.items() if chance >= 0.5}
    assert passing == {rule.name.lower() for rule in Rule if rule.passes}


def test_the_signature_names_the_weights():
    report = MetricSuite([answer_match]).evaluate(["Oslo"], ["Oslo"])
    assert f"|weights:{shipped_weights().version}|" in report.signatures["answer_match"]


@needs_data
@pytest.mark.slow
def test_the_weights_were_fitted_on_the_rules_as_they_are():
    """If this fails, run `python -m benchmarks.fit_answer_match`."""
    examples = [each for name in FREE_TEXT for each in examples_of(name) if not each.is_held_back]
    fitted = probabilities_from(examples)
    assert fitted.wording == pytest.approx(shipped_weights().wording, abs=0.15)


def test_only_an_exact_rule_starts_out_sure():
    low, high = shipped_weights().doubt
    assert all(rule.is_exact or low < rule.prior < high for rule in Rule)


def test_a_baseline_with_older_weights_compares_with_a_note(tmp_path):
    report, path = MetricSuite([answer_match]).evaluate(["Oslo"], ["Oslo"]), tmp_path / "old.json"
    report.save(path)
    assert "different releases" not in str(compare(Report.load(path), report))
    path.write_text(path.read_text().replace(shipped_weights().version, "0123abcd"))
    assert "different releases" in str(compare(Report.load(path), report))
