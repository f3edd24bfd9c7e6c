import random

import pytest
from sklearn.metrics import confusion_matrix, f1_score, precision_recall_fscore_support

from refevals import (
    InputError,
    MetricSuite,
    Report,
    create_label_match_evaluator,
    exact_match,
    label_match,
)


def confusion(outputs, references, **options):
    suite = MetricSuite([create_label_match_evaluator(**options)])
    return suite.evaluate(outputs, references).confusion("label_match")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("names_labels", [False, True])
def test_figures_equal_scikit_learn(seed, names_labels):
    """One label is never expected, one is never given, and one is on neither side."""
    rng, labels = random.Random(seed), ["bug", "idea", "praise", "spam", "thanks"]
    references = rng.choices(labels[1:], k=300)
    outputs = rng.choices([*labels[:-1], "I really cannot say.", None], k=300)
    ours = confusion(outputs, references, labels=[*labels, "other"] if names_labels else None)

    said = [each if each in labels else "none" for each in outputs]
    matrix = confusion_matrix(references, said, labels=[*labels, "none"])[:-1].tolist()
    assert [[ours.matrix[row][column] for column in [*labels, None]] for row in labels] == matrix
    options = {"labels": labels, "zero_division": 0}
    theirs = precision_recall_fscore_support(references, said, **options)
    for name, values in zip(("precision", "recall", "f1", "support"), theirs, strict=True):
        figures = [getattr(each, name) for each in ours.classes.values()]
        assert figures == pytest.approx(values, abs=1e-9)
    macro = f1_score(references, said, average="macro", **options)
    assert ours.macro_f1 == pytest.approx(macro, abs=1e-9)


def test_spellings_of_a_label_are_one_class_and_errors_are_left_out():
    ours = confusion(["**YES**", "true", "No.", "no", "yes"], ["Yes", True, "yes", "No", None])
    assert ours.matrix == {"No": {"No": 1, "Yes": 0}, "Yes": {"No": 1, "Yes": 2}}
    assert (ours.matrix[True][False], ours.matrix["yes"][None]) == (1, 0)
    with pytest.raises(KeyError):
        ours.matrix["maybe"]


def test_it_prints_shows_and_survives_saving(tmp_path):
    hostile = "<b>\x1b[2J"
    report = MetricSuite([label_match]).evaluate(["ham", None, hostile], ["ham", "ham", hostile])
    report.save(tmp_path / "report.json")
    loaded = Report.load(tmp_path / "report.json").confusion("label_match")
    assert loaded == report.confusion("label_match")
    for shown in str(loaded), loaded._repr_html_():
        assert "(no label)" in shown
        assert "Macro F1: 0.8333" in shown
        assert "\x1b" not in shown
    assert "&lt;b&gt;" in loaded._repr_html_()


def test_many_classes_show_their_most_frequent_confusions():
    labels = [f"class{n}" for n in range(2_001)]
    ours = confusion(["class1", *labels[1:]], labels)
    assert "most frequent confusions" in str(ours)
    assert "worst 30 of 2,001" in str(ours)
    with pytest.raises(InputError, match="at most 2,000"):
        _ = ours.matrix


def test_other_metrics_have_no_confusion():
    with pytest.raises(InputError, match="not a label_match"):
        MetricSuite([exact_match]).evaluate(["a"], ["a"]).confusion("exact_match")
