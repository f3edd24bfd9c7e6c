"""answer_match where the reference is a quantity."""

import subprocess
import sys

import pytest

from refevals import answer_match
from refevals.data.case import Case
from refevals.data.replies import ReplyReading
from refevals.kinds.quantity.units import units_of
from refevals.languages import all_languages
from refevals.metrics.answer.metric import finding_of
from refevals.metrics.answer.rules import Rule
from refevals.reading.lexicon import lexicon_of
from tests.support.data import FIXTURES, lines

ROWS = [line.split(" ;; ") for line in lines(FIXTURES / "quantity-answers.txt")[1:]]
SUM = "Tom has 300 nails and buys 900 more. What is the total?"


def finding(output, reference, question=""):
    return finding_of(ReplyReading()(Case(output, reference, question or None)))


@pytest.mark.parametrize(("output", "reference", "question", "verdict"), ROWS)
def test_rows(output, reference, question, verdict):
    if verdict == "doubtful":
        assert finding(output, reference, question).doubt
    else:
        result = answer_match(outputs=output, reference_outputs=reference, inputs=question or None)
        assert result["score"] is (verdict == "same")


@pytest.mark.parametrize(
    ("output", "reference", "question", "rule"),
    [
        ("It is 1100.", "1200", SUM, Rule.OTHER_NUMBER),
        ("It was in 1100.", "1200", "When was it built?", Rule.OTHER_DATE),
        ("$389 million", "$0.40", "What was paid, in USD billions?", Rule.OTHER_QUANTITY),
        ("$900 million", "$0.40", "What was paid, in USD billions?", Rule.OTHER_NUMBER),
        ("The limit is 0.5, so a man of 60 kg is fine.", "0.5", "", Rule.IN_PASSING),
        ("850 nm and 1490 nm", "850 nm, 1310 nm", "", Rule.OTHER_NUMBERS),
        ("2x + 3", "2x + 1", "", Rule.OTHER_EXPRESSION),
    ],
)
def test_only_a_plainly_other_number_is_surely_wrong(output, reference, question, rule):
    assert finding(output, reference, question).rule is rule


@pytest.mark.parametrize(
    "reference",
    [
        *["80% of Mexicans are Catholic", "There is not only one way"],
        *["Sales were $5 million in 2023", "Microsoft acquired GitHub in 2023."],
    ],
)
def test_a_sentence_with_a_number_is_free_text(reference):
    assert finding("It is 80%, or one in 2023.", reference).features


@pytest.mark.parametrize("language", all_languages(), ids=lambda each: each.code)
def test_every_unit_that_a_language_names_has_a_measure(language):
    units = units_of(lexicon_of(language))
    found = (units.at(name, 0)[0] for name in units.meanings)
    assert all(unit.measures for unit in found if unit)


def test_plain_english_loads_no_converter_and_no_other_locale():
    program = """
import sys, babel.localedata, refevals
refevals.answer_match(outputs="It takes 5 hours and costs $3.", reference_outputs="5 hours")
print(*{"pint", "cn2an", "sympy"} & sys.modules.keys(), *sorted(babel.localedata._cache))
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert loaded.split() == ["en", "root"]
