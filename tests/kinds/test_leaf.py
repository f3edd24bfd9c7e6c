import random
from datetime import datetime, timedelta, timezone

import numpy as np
import pytest

from refevals import create_field_f1_evaluator, field_f1, tool_call_match

EQUAL = [
    ("1,200.50", 1200.5),
    ("1.200,50", 1200.5),
    ("1 200,50 €", "€1,200.50"),
    ("1,5", 1.5),
    ("R$ 5,50", 5.5),
    ("1,200", 1200),
    ("1.200", 1.2),
    ("$1,200.50", 1200.5),
    ("$1,200.50", "1200.50 USD"),
    ("$1,200", "1200"),
    ("-$5", -5),
    ("(500)", -500),
    ("($500.00)", -500),
    ("1.2 million", 1_200_000),
    ("3万", 30_000),
    ("5 kg", "5.0 kilograms"),
    ("50%", "50.0 %"),
    ("50%", 0.5),
    ("$(500)", "-500"),
    ("$1.2M", 1_200_000),
    ("1.200.000", 1_200_000),
    ("1/2", 0.5),
    ("12A", "12a"),
    ("05.03.2024", "2024-03-05"),
    ("7:30 am", "07:30"),
    ("March 5, 2024 at 7:30 pm", "2024-03-05T19:30:00"),
    ("**35**", 35),
    ("３５", "35.0"),
    ("19.90", "19.9"),
    ("3.10", 3.1),
    ("1e3", 1000),
    ("12e3", "12E3"),
    (-0.0, 0),
    (0.1 + 0.2, 0.3),
    (0.1 + 0.2 - 0.3, 0),
    (str(0.1 + 0.2), "0.3"),
    (sum([0.1] * 1000), 100),
    (float(np.float32(0.1)), 0.1),
    (1.1 * 1e20, 1.1e20),
    (12_345_678_901.1 + 0.2, 12_345_678_901.3),
    ("March 5, 2024", "2024-03-05"),
    ("5th of March 2024", "2024/03/05"),
    ("5. März 2024", "2024-03-05"),
    ("5 mars 2024", "2024-03-05"),
    ("5 de marzo de 2024", "2024-03-05"),
    ("5 марта 2024", "2024-03-05"),
    ("2024年3月5日", "2024-03-05"),
    ("2024년 3월 5일", "2024-03-05"),
    ("15/03/2024", "2024-03-15"),
    ("03/04/2024", "03/04/2024."),
    ("7:30 pm", "19:30"),
    ("10:00:00", "10:00"),
    ("2024-03-05T10:00:00.000Z", "2024-03-05 11:00+01"),
    ("2024-03-05T00:30:00+0530", "2024-03-04T19:00:00Z"),
    ("2024-03-05T10:00", "2024-03-05 10:00:00"),
    ("True", True),
    ("The  Beatles.", "the beatles"),
    ("Dr. Lee", "dr lee"),
    ("O’Neil", "O'Neil"),
    ("STRASSE", "Straße"),
    ("臺灣 大學", "台湾大学"),
    ("(1 + 2) * 3", "(1+2)*3"),
    ("a, b", "a,b"),
    ("Jean-Luc", "jean-luc"),
    ("ab-12", "AB-12"),
    ("Ada@X.org", "ada@x.org"),
    ("HTTPS://X.org/a", "https://x.org/a"),
    ("GIT branch -D x", "git  branch -D x"),
]
UNEQUAL = [
    (True, 1),
    (False, 0),
    ("-5", "5"),
    ("1.5", "15"),
    ("1,5", "15"),
    ("1, 200", "1,200"),
    ("1.200", 1200),
    ("(500)", 500),
    ("$5", "€5"),
    ("5 USD", "5 CAD"),
    ("50%", 50),
    ("5 kg", 5),
    ("$5 per hour", "$5"),
    ("5 m/s", "5 m"),
    ("2^3", "8"),
    ("(1/2/2024)", "1/2/2024"),
    ("5 kg", "5 g"),
    ("1 km", "1000 m"),
    ("5 mW", "5 MW"),
    ("5 apples", "5 pears"),
    ("at least 5", 5),
    (">5", "<5"),
    ("12A", 12),
    ("12B", "12000000000"),
    ("4K", "4000"),
    ("1/2", "2/4"),
    ("12E3", "12000"),
    ("3.10", "3.1"),
    ("1.2.3", "1.2.03"),
    ("+4722334455", "4722334455"),
    ("02134", "2134"),
    ("02134", 2134),
    ("555-1234", "555-01234"),
    ("123 456", "123456"),
    (10**30 + 1, 10**30),
    (123_456_789_012_345.0, 123_456_789_012_346.0),
    (1_234_567_890_123.45, 1_234_567_890_123.46),
    (0.3000001, 0.3),
    (1e-20, 0),
    ("March 6, 2024", "2024-03-05"),
    ("March 2024", "2024-03-01"),
    ("March 5", "2024-03-05"),
    ("03/04/2024", "2024-03-04"),
    ("03/04/2024", "2024-04-03"),
    ("7:30 am", "7:30 pm"),
    ("7:30", "7:30 pm"),
    ("2024-03-05T00:00:00", "2024-03-05"),
    ("March 5, 2024 at 10:00", "2024-03-05"),
    ("2024-03-05T10:00:00", "2024-03-05T10:00:00Z"),
    ("2024-03-05T10:00:00.000000001Z", "2024-03-05T10:00:00Z"),
    ("A", ""),
    ("A", "a.m."),
    ("A 12", 12),
    ("The Beatles", "Beatles"),
    ("A-", "A"),
    ("C#", "C"),
    ("?", "!"),
    ("5!", "5"),
    ("a.b@x.org", "ab@x.org"),
    ("./run", "/run"),
    ("/tmp/Run", "/tmp/run"),
    ("https://x.org/aB", "https://x.org/Ab"),
    ("git add .", "git add"),
    ("rm -rf / tmp", "rm -rf /tmp"),
    ("rm -rf . /tmp", "rm -rf ./tmp"),
    ("rm * .txt", "rm *.txt"),
    ("ls -R", "ls -r"),
    ("echo `date`", "echo date"),
    ("*foo*", "foo"),
    ("%Y", "%y"),
    ("SELECT a, b", "SELECT a b"),
    ("Note [1]", "Note [2]"),
    ("", None),
    (0, None),
    (["x"], "x"),
]


def verdicts(ours, theirs):
    """As a field, as an item among others, and as an argument; and each way round."""
    for output, reference in (ours, theirs), (theirs, ours):
        for wrap in (lambda v: {"v": v}), (lambda v: {"v": [{"w": v}, {"w": "z", "x": "z"}]}):
            yield field_f1(outputs=wrap(output), reference_outputs=wrap(reference))["score"] == 1
        items = {"outputs": {"v": [output, "Z"]}, "reference_outputs": {"v": ["z", reference]}}
        yield field_f1(**items)["score"] == 1
        made, expected = ([{"name": "a", "args": {"v": each}}] for each in (output, reference))
        yield tool_call_match(outputs=made, reference_outputs=expected)["score"]


@pytest.mark.parametrize(("ours", "theirs"), EQUAL)
def test_equal_values(ours, theirs):
    assert all(verdicts(ours, theirs))


@pytest.mark.parametrize(("ours", "theirs"), UNEQUAL)
def test_unequal_values(ours, theirs):
    assert not any(verdicts(ours, theirs))


def test_instants_are_equal_where_pythons_are():
    rng, start = random.Random(0), datetime(2024, 2, 29, 23, tzinfo=timezone.utc)

    def instant():
        zone = timezone(timedelta(minutes=30 * rng.randint(-20, 20)))
        return (start + timedelta(minutes=30 * rng.randint(0, 2))).astimezone(zone)

    for ours, theirs in ((instant(), instant()) for _ in range(50)):
        assert set(verdicts(ours.isoformat(), theirs.isoformat())) == {ours == theirs}


def test_amounts_are_paired_although_a_number_equals_both_currencies():
    output, reference = ["$5", 5.0], ["$5.00", "€5"]
    assert field_f1(outputs=output, reference_outputs=reference)["score"] == 1
    assert field_f1(outputs=["$5", "$5.0"], reference_outputs=reference)["score"] == 0.5


def test_a_citation_is_forgiven_in_a_field():
    assert field_f1(outputs={"v": "Oslo [1]"}, reference_outputs={"v": "Oslo"})["score"] == 1


def test_a_strict_normaliser_reads_only_plain_numbers():
    strict = create_field_f1_evaluator(normalize="none")
    output, reference = {"a": "March 5, 2024", "b": "2.0"}, {"a": "2024-03-05", "b": 2}
    assert strict(outputs=output, reference_outputs=reference)["score"] == 0.5
