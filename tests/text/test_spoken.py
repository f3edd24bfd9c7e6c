"""normalize="spoken": number words as digits, and contractions spelt out."""

import pytest
from hypothesis import given

import refevals
from refevals.text.normalize import spoken
from tests.support.strategies import texts

word_error_rate = refevals.create_word_error_rate_evaluator(normalize="spoken")


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("THE CHOIR HAS FIFTY EIGHT SINGERS", "The choir has 58 singers."),
        ("one dog, zero cats, twenty-one hens", "1 dog, 0 cats, 21 hens"),
        ("two thousand, three hundred and four", "2,304"),
        ("a hundred and five or a thousand", "105 or 1000"),
        ("three point one four", "3.14"),
        ("two point five million dollars", "$2.5 million"),
        ("five million", "5,000,000"),
        ("fifty per cent or nine percent", "50% or 9%"),
        ("minus five degrees", "-5°"),
        ("in nineteen forty-five and nineteen oh five", "in 1945 and 1905"),
        ("twenty twenty four or two thousand and five", "2024 or 2005"),
        ("May fourteen, twenty twenty-one", "May 14, 2021"),
        ("um, no, um, do ten", "um no um do 10"),
        ("dos mil", "2000"),
        ("un million de fois", "1 000 000 de fois"),
        ("the nineteen eighties", "the 1980s"),
        ("at seven thirty or seven oh five or eleven", "at 7:30 or 07:05 or 11:00"),
        ("the twenty first and the second", "the 21st and the 2nd"),
        ("thirty seconds", "30 seconds"),
        ("I do not know, and I will not ask", "I don’t know, and I won't ask"),
        ("we cannot, they can not", "we can't, they cant"),
        ("it is late and she has been here", "It's late and she's been here"),
        ("I am sure you would have", "I'm sure you'd've"),
        ("he had better go, let us see", "He'd better go; let's see"),
        ("mister smiths dog", "Mr. Smith's dog"),
        ("achtundfünfzig Sänger", "58 Sänger"),
        ("es sind elf, zwei Komma fünf Prozent", "es sind 11, 2,5 %"),
        ("das sind dreißig von zweitausend", "das sind 30 von 2.000"),
        ("quatre-vingt-six chanteurs", "86 chanteurs"),
        ("vingt et un pour cent", "21 %"),
        ("son once de los cincuenta y ocho", "son 11 de los 58"),
        ("dois mil e vinte cantores", "2020 cantores"),
        ("二零二四年有五十八个人", "2024年有58个人"),
        ("百分之三十和三点五和三万，在三点十五分", "30%和3.5和3万，在3点15分"),
    ],
)
def test_the_same_speech_has_no_errors(said, written, either_path):
    report = refevals.MetricSuite([word_error_rate]).evaluate([said, written], [written, said])
    assert report.scores == {"word_error_rate": 0}, (spoken(said), spoken(written))


@pytest.mark.parametrize(
    ("output", "reference", "rate"),
    [
        ("We sold 14 boxes.", "we sold forty boxes", 1 / 4),
        ("one two four", "one two three", 1 / 3),
        ("I went there eleven", "I went there once", 1 / 4),
        ("100 of them", "hundreds of them", 1 / 3),
        ("eleven king", "elf king", 1 / 2),
        ("we are here", "were here", 2 / 2),
        ("I can go", "I can't go", 1 / 4),
        ("5 dollars", "5 euros", 1 / 2),
        ("das ist eine Hund", "das ist ein Hund", 1 / 4),
        ("有十五个", "有五十个", 1 / 3),
    ],
)
def test_what_sounds_different_stays_an_error(output, reference, rate):
    assert word_error_rate(outputs=output, reference_outputs=reference)["score"] == rate


def test_contains_match_finds_digits_for_words():
    contains = refevals.create_contains_match_evaluator(normalize="spoken", whole_words=True)
    assert contains(outputs="We sold forty-two boxes.", reference_outputs="42")["score"]
    assert not contains(outputs="We sold forty-two boxes.", reference_outputs="40")["score"]


@given(texts)
def test_any_text_equals_itself(text):
    assert word_error_rate(outputs=text, reference_outputs=text)["score"] == 0


@pytest.mark.parametrize("piece", ["one ", "million ", "九", "1", "'d", "点一", "oh 1 ", "1 000 "])
def test_a_long_run_is_read(piece):
    assert spoken(piece * 5_000)
