"""Every sentence frame, with every kind of answer, in every language. They are model-written."""

import pytest

import refevals
from refevals.languages import all_languages

LANGUAGES = {language.code: language.examples for language in all_languages()}
STANDS_BY_X = {
    **{"plain": True, "corrected": True, "remarked": True},
    **{"denied": False, "ruled_out": False, "hedged": False},
}


def kinds(examples):
    """For each kind of answer: a value, another one, and the metric that is made for it."""
    label_match = refevals.create_label_match_evaluator(labels=examples.names)
    return {
        "name": (*examples.names, label_match),
        "number": ("14", "17", refevals.numeric_match),
        "measure": ("12 km", "15 km", refevals.numeric_match),
        "date": ("2021-10-09", "2019-05-02", refevals.numeric_match),
        "formula": ("$x^2+1$", "$x^2-3$", refevals.math_match),
        "choice": ("(B)", "(D)", refevals.choice_match),
        "path": ("/etc/app/main.conf", "/etc/app/mime.types", None),
    }


@pytest.mark.parametrize("role", STANDS_BY_X)
@pytest.mark.parametrize("kind", kinds(LANGUAGES["en"]))
@pytest.mark.parametrize("code", LANGUAGES)
def test_a_frame_means_the_same_for_every_kind(code, kind, role):
    examples = LANGUAGES[code]
    value, other, strict = kinds(examples)[kind]
    misread = []
    for frame in getattr(examples, role):
        reply = frame.format(x=value, other=other)
        expected = {value: STANDS_BY_X[role]} | ({other: False} if STANDS_BY_X[role] else {})
        for metric in filter(None, (refevals.answer_match, strict)):
            for reference, passes in expected.items():
                result = metric(
                    outputs=reply, reference_outputs=reference, inputs=examples.question
                )
                if result["score"] is not passes:
                    misread.append((result["key"], reply, reference))
    assert not misread


@pytest.mark.parametrize("code", LANGUAGES)
def test_yes_and_no_are_told_apart(code):
    examples = LANGUAGES[code]
    for replies, others in (examples.yes, examples.no), (examples.no, examples.yes):
        for reply in replies:
            row = {"outputs": reply, "inputs": examples.question}
            assert refevals.answer_match(**row, reference_outputs=replies[0])["score"], reply
            assert not refevals.answer_match(**row, reference_outputs=others[0])["score"], reply


@pytest.mark.parametrize(
    ("code", "written"), [(code, each) for code in LANGUAGES for each in LANGUAGES[code].values]
)
def test_a_value_is_read_as_its_language_writes_it(code, written):
    examples = LANGUAGES[code]
    reply = examples.plain[1].format(x=written, other="")
    for metric in refevals.numeric_match, refevals.answer_match:
        passed = {
            plain
            for plain in examples.values.values()
            if metric(outputs=reply, reference_outputs=plain, inputs=examples.question)["score"]
        }
        assert passed == {examples.values[written]}
