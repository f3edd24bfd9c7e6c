import json
import re
from pathlib import Path

import openpyxl
import pytest
from openpyxl.utils.escape import unescape

from tests.support.files import json_lines


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--out .", "is a folder"),
        ("--out old.csv/report.json", "cannot be written"),
        (f"--out {'a' * 300}.json", "cannot be written"),
        ("--out a.parquet", "cannot write .parquet"),
        ("--out a.json.gz", "cannot write .gz"),
        ("--out a.xlsx --format csv", "Excel could not open"),
        ("--format xlsx", "needs a file"),
        ("--out a.db --checkpoint a.db", "--out would overwrite a.db"),
        ("--checkpoint old.csv", "--checkpoint would overwrite old.csv"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_destination_is_refused_before_any_request(
    run, embedding_server, monkeypatch, flags, message
):
    monkeypatch.setenv("OPENAI_BASE_URL", embedding_server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "test")
    code, _, err = run(f"score old.csv --metrics embedding_similarity {flags}")
    assert (code, embedding_server.requests) == (2, [])
    assert message in err
    assert sorted(path.name for path in Path().iterdir()) == ["new.csv", "old.csv"]


def test_a_workbook_keeps_text_as_text_and_scores_as_numbers(run):
    texts = ["007", "=1+1", "#N/A", "-2", "2024-03-04", " 长江 ", "a\nb", "<r>&</r>", "TRUE"]
    Path("a.jsonl").write_text(
        json_lines([{"output": t, "reference": "007"} for t in texts]), "utf-8"
    )
    assert run("score a.jsonl --metrics exact_match --out new/a.xlsx") == (0, "", "")
    columns = {
        cells[0].value: cells[1:] for cells in openpyxl.load_workbook("new/a.xlsx").active.columns
    }
    assert [(cell.value, cell.data_type) for cell in columns["prediction"]] == [
        (t, "s") for t in texts
    ]
    assert [cell.value for cell in columns["exact_match"]] == [1] + [0] * 8
    code, out, err = run("score new/a.xlsx --format json")
    assert (code, err, [row["prediction"] for row in json.loads(out)["rows"]]) == (0, "", texts)


def test_a_workbook_takes_texts_that_excel_cannot_hold(run):
    texts = ["a\0\x1b\ud800\uffff", "😀" * 20_000, "_x0041_"]
    Path("a.json").write_text(json.dumps({"output": texts, "reference": [""] * 3}))
    assert (
        "cut to the 32,767 characters that Excel allows: 1." in run("score a.json --out a.xlsx")[2]
    )
    written = [cell.value for cell in openpyxl.load_workbook("a.xlsx").active["B"][1:]]
    assert written[:2] == ["a\\x00\\x1b\\ud800\ufffd", "😀" * 16_383 + "…"]
    assert unescape(written[2]) == "_x0041_"


def test_a_comparison_is_written_as_a_workbook(run):
    assert run("compare old.csv new.csv --metrics exact_match --out a.xlsx")[0] == 0
    header, row, *_ = openpyxl.load_workbook("a.xlsx").active.values
    assert row[header.index("delta")] == pytest.approx(-0.8)


@pytest.mark.parametrize(
    "line",
    [
        "score old.csv",
        "score old.csv --by output",
        "compare old.csv new.csv",
        "compare old.csv new.csv --by reference",
        "rank old.csv new.csv",
        "calibrate labelled.csv --label-key right",
    ],
)
def test_each_result_is_written_in_the_form_that_its_name_asks_for(run, line):
    rows = "".join(f"gate {n},{n},yes\ngate 9,{n},no\n" for n in range(10, 30))
    Path("labelled.csv").write_text(f"output,reference,right\n{rows}")
    for name in "a.HTML", "a.md", "a.json":
        assert run(f"{line} --metrics contains_match,chrf --out {name}")[0] == 0
    assert Path("a.HTML").read_text("utf-8").startswith("<!doctype html>")
    assert re.fullmatch(r"### .*chrf.*", Path("a.md").read_text("utf-8"), re.S)
    assert "chrf" in json.dumps(json.loads(Path("a.json").read_bytes()))
