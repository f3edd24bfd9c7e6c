"""From a file to a sheet, and from the filled sheet to people's accuracy."""

import csv
import json
from pathlib import Path

import openpyxl
import pytest

from refevals import Report

ROWS = 60
# People pass the first 45, and the metrics only the first 30.
OUTPUTS = ["Oslo"] * 30 + ["Kristiania"] * 15 + ["Bergen"] * 15


@pytest.fixture(autouse=True)
def rows(data):
    lines = (f"q{at},Capital {at}?,{output},Oslo\n" for at, output in enumerate(OUTPUTS))
    Path("rows.csv").write_text("id,question,output,reference\n" + "".join(lines))


def fill(name):
    """Label a sheet as a person would, and give its lines as they were before."""
    if name.endswith(".csv"):
        with Path(name).open(encoding="utf-8-sig", newline="") as stream:
            header, *lines = csv.reader(stream)
    else:
        header, *lines = map(list, openpyxl.load_workbook(name).active.values)
    before = [dict(zip(header, line, strict=True)) for line in lines]
    filled = [each | {"correct": "no" if each["output"] == "Bergen" else "yes"} for each in before]
    table = [header, *(list(each.values()) for each in filled)]
    if name.endswith(".csv"):
        with Path(name).open("w", newline="") as stream:
            csv.writer(stream).writerows(table)
    else:
        book = openpyxl.Workbook()
        for line in table:
            book.active.append(line)
        book.save(name)
    return before


@pytest.mark.parametrize("name", ["todo.csv", "todo.xlsx"])
def test_a_sheet_has_no_verdict_and_comes_back_as_peoples_accuracy(run, name):
    assert run(f"label rows.csv --rows {ROWS} --out {name}")[0] == 0
    lines = fill(name)
    assert list(lines[0]) == ["id", "question", "reference", "output", "correct", "draw"]
    assert (len(lines), any(line["correct"] for line in lines)) == (ROWS, False)
    code, out, err = run(f"score rows.csv --labels {name} --format json")
    accuracy = json.loads(out)["accuracy"]
    assert (code, accuracy["score"], accuracy["metric_score"]) == (0, 0.75, 0.5)
    assert "other scores" not in err


def test_every_format_has_peoples_accuracy(run):
    run(f"label rows.csv --rows {ROWS} --out todo.csv")
    fill("todo.csv")
    for flags in "table", "markdown", "html", "html --by question", "csv", "junit":
        _, out, err = run(f"score rows.csv --labels todo.csv --format {flags}")
        assert "would pass 75.0%" in (err if flags in ("csv", "junit") else out)
    run("score rows.csv --labels todo.csv --out with.json")
    run("score rows.csv --out without.json")
    labelled, plain = Report.load("with.json"), Report.load("without.json")
    assert labelled.weighted_average == plain.weighted_average
    assert labelled.accuracy("people_label").score == 0.75


def test_labels_are_never_written_over(run):
    assert [run("label rows.csv --rows 10 --out todo.xlsx")[0] for _ in range(2)] == [0, 0]
    first = fill("todo.xlsx")
    saved = Path("todo.xlsx").read_bytes()
    for line in (
        "label rows.csv",
        "label rows.csv --labels todo.xlsx",
        "score rows.csv --labels todo.xlsx",
    ):
        assert run(f"{line} --out todo.xlsx")[0] == 2
    assert Path("todo.xlsx").read_bytes() == saved

    run("label rows.csv --rows 5 --labels todo.xlsx --out more.csv")
    more = fill("more.csv")
    assert {line["id"] for line in more if line["correct"]} == {line["id"] for line in first}
    assert len({line["id"] for line in more}) == 15


def test_calibrate_takes_the_same_sheet(run):
    run("label rows.csv --rows 50 --out todo.csv")
    fill("todo.csv")
    for line in "calibrate rows.csv --labels todo.csv", "calibrate todo.csv":
        code, out, _ = run(f"{line} --format json")
        assert (code, '"sample_count": 50' in out) == (0, True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("label rows.csv --out todo.json", ".xlsx or .csv"),
        ("label rows.csv --rows 0 --out todo.csv", "at least 1"),
        ("label rows.csv --out rows.csv", "would overwrite"),
        ("label rows.csv --out old.csv", "may hold labels"),
        ("score rows.csv --labels old.csv", "columns id and correct"),
        ("score rows.csv --labels absent.csv", "absent.csv"),
    ],
)
def test_mistakes_are_named(run, line, message):
    code, _, err = run(line)
    assert (code, message in err) == (2, True)
