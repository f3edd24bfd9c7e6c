"""numeric_match never passes two different quantities."""

import datetime
from decimal import Decimal
from fractions import Fraction

import cn2an
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import refevals
from refevals.kinds.quantity.answer import final_quantity, quantities
from refevals.kinds.quantity.scan import scan
from refevals.languages import all_languages
from refevals.reading.lexicon import lexicon_of
from refevals.text.phrases import by_phrase, phrases
from tests.support.data import labelled_answers, needs_data
from tests.support.strategies import score
from tests.support.verdicts import verdicts


def matches(output, reference, **options):
    return score(refevals.create_numeric_match_evaluator(**options), output, reference)


@pytest.mark.parametrize(("output", "reference", "same"), verdicts("quantities"))
def test_pairs(output, reference, same):
    assert matches(output, reference) is same


@pytest.mark.parametrize("language", all_languages())
def test_no_listed_qualifier_is_taken_for_a_sign_a_number_or_a_unit(language):
    words, lexicon = language.numbers, lexicon_of(language)
    said = {f"{phrase} 7": None for phrase in phrases(words.about)}
    said |= {f"{phrase} 7": meaning for phrase, meaning in by_phrase(words.before).items()}
    # A single letter, such as the "s" of south, may well be a unit.
    after = {phrase: meaning for phrase, meaning in by_phrase(words.after).items() if phrase[1:]}
    said |= {f"7 {phrase}": meaning for phrase, meaning in after.items()}
    for text, meaning in said.items():
        found = [each.quantity for each in scan(text, lexicon).found]
        assert [each.value for each in found] == [7], text
        if meaning and not meaning.startswith("per:"):
            assert found[0].qualifiers == (tuple(meaning.split(": ")),), text


def test_a_batch_gives_what_single_calls_give():
    outputs, references, expected = zip(*verdicts("quantities"), strict=True)
    report = refevals.MetricSuite([refevals.numeric_match]).evaluate(outputs, references)
    assert tuple(row.scores["numeric_match"] for row in report.rows) == expected


def test_a_report_shows_what_was_read():
    outputs = ["She sold 72 clips.", "It leaves at 7:30 pm.", "No idea."]
    report = refevals.MetricSuite([refevals.numeric_match]).evaluate(outputs, ["72"] * 3)
    assert [row.answers.get("numeric_match") for row in report.rows] == ["72", "7:30 pm", None]


@pytest.mark.parametrize("metric", [refevals.numeric_match, refevals.math_match])
@pytest.mark.parametrize(
    ("stated", "denied"),
    [("Het is 5.", "Het is niet 5."), ("उत्तर 5 है।", "उत्तर 5 नहीं है।"), ("คือ 5", "ไม่ใช่ 5")],
)
def test_a_denial_in_a_language_without_a_file_fails(metric, stated, denied):
    assert score(metric, stated, "5")
    result = metric(outputs=denied, reference_outputs="5")
    assert not result["score"]
    assert "does not read" in result["comment"]


def test_a_reference_without_a_number_is_pointed_out():
    assert "no number" in refevals.numeric_match(outputs="3", reference_outputs="some")["comment"]


@pytest.mark.parametrize(
    ("output", "reference", "same"),
    [
        ("1.414", "√2", True),
        ("1.5", "√2", False),
        ("It is 1001", "1000", True),
        ("1.001, 2", "1, 2", True),
        ("7:31", "7:30", False),
        ("1e999999999", "1", False),
    ],
)
def test_a_tolerance_applies_to_values(output, reference, same):
    assert matches(output, reference, rel_tol=0.01) is same
    suite = refevals.MetricSuite([refevals.create_numeric_match_evaluator(rel_tol=0.01)])
    assert suite.evaluate([output], [reference]).scores == {"numeric_match": same}


@pytest.mark.parametrize(
    ("text", "step"), [("3.140", "0.001"), ("1.2 million", "1e5"), ("12.5%", "0.001"), ("1/3", "0")]
)
def test_the_written_precision_is_kept(text, step):
    assert final_quantity(text).step == Decimal(step)


_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_ONES = [*_SMALL.split(), "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
_TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


def in_english(number):
    for size, name in (10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred"):
        if number >= size:
            rest = f" {in_english(number % size)}" if number % size else ""
            return f"{in_english(number // size)} {name}{rest}"
    if number < 20:
        return _ONES[number]
    return _TENS[number // 10] + (f"-{_ONES[number % 10]}" if number % 10 else "")


SPELLINGS = [
    str,
    "{:,}".format,
    "${:,}.00".format,
    lambda number: f"{number:,}".replace(",", r"\,"),
    lambda number: rf"\frac{{{3 * number}}}{{3}}",
    lambda number: f"{Decimal(number):e}",
    lambda number: f"{number // 10**8}亿{number // 10**4 % 10**4}万{number % 10**4:04}",
    in_english,
    cn2an.an2cn,
]
FRAMES = ["{}", "In 2 steps we find that the total is {}.", r"\boxed{{{}}} in 3 days", "答案是{}。"]


@given(st.integers(0, 10**11), st.sampled_from(SPELLINGS), st.sampled_from(FRAMES))
def test_a_number_is_read_in_any_spelling(number, spell, frame):
    assert final_quantity(frame.format(spell(number))).value == number


DATES = ["%Y-%m-%d", "%B %d, %Y", "%d %b %Y", "%Y/%m/%d", "%Y年%m月%d日"]
days = st.dates(datetime.date(1999, 1, 1), datetime.date(2001, 12, 31))


@given(days, days, st.sampled_from(DATES), st.sampled_from(DATES))
def test_dates_match_only_themselves(first, second, ours, theirs):
    assert matches(f"It was on {first:{ours}}.", f"{first:{theirs}}")
    assert matches(f"It was on {first:{ours}}.", f"{second:{theirs}}") is (first == second)


@given(st.integers(0, 23), st.integers(0, 23), st.integers(0, 59))
def test_times_match_only_themselves(first, second, minute):
    output = f"{first % 12 or 12}:{minute:02} {'am' if first < 12 else 'pm'}"
    reference = f"{second % 12 or 12}:{minute:02} {'a.m.' if second < 12 else 'p.m.'}"
    assert matches(output, f"{first:02}:{minute:02}")
    assert matches(output, reference) is (first == second)


SHAPES = [
    *[
        "{}√{}",
        "{}:{}",
        "{} ± {}",
        "{}万{}千",
        "{}分之{}",
        "{}, {}",
        "{}-{}",
        "{} × {}",
        "{} + {}i",
    ],
    *[
        "{} hours {} minutes",
        "{}月{}日",
        r"\frac{{{}}}{{\sqrt{{{}}}}}",
        "{}^{}",
        "{}'{}\"",
        "{}.{}.1",
    ],
]


@given(st.sampled_from(SHAPES), st.lists(st.integers(2, 9), min_size=3, max_size=3, unique=True))
def test_a_shared_last_number_is_not_enough(shape, numbers):
    first, second, last = numbers
    assert matches(f"It is {shape.format(first, last)}.", shape.format(first, last))
    assert not matches(shape.format(first, last), shape.format(second, last))


@given(st.fractions(max_denominator=10**6), st.fractions(max_denominator=10**6))
def test_fractions_compare_as_python_does(first: Fraction, second: Fraction):
    assert matches(f"{2 * first.numerator}/{2 * first.denominator}", str(first))
    assert matches(str(first), str(second)) is (first == second)


PIECES = [
    *["3", "12", "7.5", "0", "100", "2024", "-", ".", ",", ":", "/", "%", "$", "=", "+", "^", "√"],
    *["(", ")", "[1]", "{", "}", "\\", "\\frac", "\\pm", "*", '"', "\n", "!", "。", "±", "²", "½"],
    *["May", "pm", "kg", "hours", "million", "minus", "to", "and", "not", "x", "log", "two", "is"],
    *["apples", "Answer", "one", "half", "USD", "万", "三", "点", "月", "米", "个", "或", "分之"],
    *["e", "at least", "<", "fell", "Monday", "north", "至少"],
]
noise = st.lists(
    st.tuples(st.sampled_from(PIECES), st.sampled_from(["", " ", " "])), max_size=8
).map(lambda pieces: "".join(piece + gap for piece, gap in pieces))


@settings(max_examples=400)
@given(noise)
def test_a_marked_number_is_read_whatever_came_before(before):
    assert matches(f"{before}\nFinal answer: 250", "250")
    assert not matches(f"{before}\nFinal answer: 251", "250")


@pytest.mark.parametrize("piece", ["9", "1+", "1,", "(", "$", "一", "one ", "\\frac{", "1 ", "[1]"])
def test_a_very_long_reply_is_read(piece):
    filling = piece * (30_000 // len(piece))
    assert matches(f"{filling} so it is 72 kg", "72")
    assert not matches(f"1{filling}7", f"2{filling}8")


@pytest.mark.parametrize("answer", ["It is 72.", "Answer: 72"])
def test_a_number_is_found_however_much_prose_follows(answer):
    assert matches(f"{answer}\n" + "And so on it goes. " * 2_000, "72")


@pytest.mark.parametrize(
    ("ending", "same"),
    [
        ("So it is 72.", True),
        ("It is not 5.", True),
        ("Or it could be 5.", False),
        ("It is 5.", False),
    ],
)
def test_a_long_reply_is_read_as_its_ending_requires(ending, same):
    reply = "There are 3 boxes on the shelf. " * 9 + f"The total is 72.\n{ending}"
    assert matches(reply, "72") is same


def test_numbers_too_long_to_read_whole_still_differ():
    assert not matches("1" + "0" * 50_000, "2" + "0" * 50_000)


def test_every_quantity_is_listed_in_order():
    found = quantities("On 3 May, two ships of 1.5 tons left at 7:30 [4].")
    assert [each.written for each in found] == ["3 May", "2", "1.5", "7:30"]


@needs_data
@pytest.mark.parametrize("metric", ["numeric_match", "math_match"])
def test_agreement_on_gsm8k(metric):
    rows, metric = labelled_answers("gsm8k"), getattr(refevals, metric)
    agreed = [score(metric, row["prediction"], row["references"]) == row["correct"] for row in rows]
    assert sum(agreed) / len(rows) >= 0.995
