import json
from pathlib import Path
from xml.etree import ElementTree

import pytest


def write(name, outputs, reference="y"):
    rows = (
        {"id": at, "topic": at % 2, "output": output, "reference": reference}
        for at, output in enumerate(outputs)
    )
    Path(name).write_text("\n".join(map(json.dumps, rows)))


@pytest.mark.parametrize("gate", ["--fail-on-regression", "--max-drop exact_match=0.5"])
def test_missing_examples_fail_a_gate(run, gate):
    write("all.jsonl", "y" * 20)
    write("two.jsonl", "yy")
    code, _, err = run(f"compare all.jsonl two.jsonl {gate}")
    assert code == 1
    assert "two lacks 18 of the 20 examples of all. To allow that, pass --allow-missing." in err
    assert run(f"compare all.jsonl two.jsonl {gate} --allow-missing")[0] == 0
    assert run(f"compare two.jsonl all.jsonl {gate}")[0] == 0
    assert run("compare all.jsonl two.jsonl")[0] == 0


def test_a_missing_metric_fails_a_gate(run):
    run("score old.csv --metrics exact_match,chrf --out both.json")
    run("score old.csv --metrics exact_match --out one.json")
    code, _, err = run("compare both.json one.json --fail-on-regression")
    assert (code, "one lacks the metric chrf" in err) == (1, True)
    assert run("compare both.json one.json --max-drop chrf=0 --allow-missing")[0] == 0


def test_five_examples_that_all_fall_fail(run):
    write("right.jsonl", "yyyyy")
    write("wrong.jsonl", "nnnnn")
    code, _, err = run("compare right.jsonl wrong.jsonl --fail-on-regression")
    assert (code, "too few examples" in err) == (1, True)


def test_gates_judge_the_whole_and_not_the_slices(run):
    write("odd.jsonl", "ynyy")
    assert run("score odd.jsonl --by topic --fail-under exact_match=0.75")[0] == 0


def test_a_field_is_gated(run):
    invoice = {"total": 12, "to": "Ada", "from": "Bo", "due": "today"}
    write("right.jsonl", [invoice] * 2, invoice)
    write("zero.jsonl", [invoice, invoice | {"total": 0}], invoice)
    code, _, err = run("score zero.jsonl --metrics field_f1 --fail-under field_f1.total=0.8")
    assert (code, "field_f1.total is 0.5" in err) == (1, True)
    both = "compare right.jsonl zero.jsonl --metrics field_f1 --max-drop"
    assert [run(f"{both} field_f1.{field}=0.2")[0] for field in ("total", "to", "x")] == [1, 0, 2]


def test_junit_has_a_case_for_each_gate(run):
    write("odd.jsonl", ["y", "<b>\x00\uffff]]>\ud800"])
    code, out, _ = run("score odd.jsonl --format junit --fail-under exact_match=0.9,rouge_l=0.1")
    suite = ElementTree.fromstring(out.encode()).find("testsuite")
    assert (code, *map(suite.get, ("tests", "failures", "errors"))) == (1, "2", "1", "0")
    failed, passed = suite
    assert (passed.get("name"), list(passed)) == ("--fail-under rouge_l=0.1", [])
    assert failed.find("failure").get("message") == "exact_match is 0.5, under the limit of 0.9."
    assert "<b>" in failed.find("failure").text

    code, *_ = run(
        "compare old.csv new.csv --max-drop chrf=1 --fail-on-regression --metrics chrf --out g.xml"
    )
    cases = ElementTree.parse("g.xml").findall("*/testcase")
    assert (code, [len(case) for case in cases]) == (1, [0, 1])
    assert run("rank old.csv new.csv --out g.xml")[0] == 2


def test_junit_shows_rows_with_errors(run):
    Path("gap.csv").write_text("output,reference\ny,y\ny,\n")
    code, out, _ = run("score gap.csv --format junit --fail-under exact_match=1")
    [error] = ElementTree.fromstring(out.encode()).iter("error")
    assert (code, "errors on 1 of 2 rows" in error.get("message")) == (3, True)


def test_a_gate_that_unequal_repeats_decide_says_so(run):
    Path("uneven.csv").write_text(
        "id,output,reference\n" + "a,y,y\n" * 20 + "b,n,y\nc,n,y\nd,n,y\ne,n,y\n"
    )
    _, _, err = run("score uneven.csv --format json --fail-under exact_match=0.8")
    assert "0.8333 with each row counting once, as here, and 0.2 with each example" in err
