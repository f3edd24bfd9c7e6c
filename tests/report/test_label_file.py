"""Sheets of labels, as they come back from people and their spreadsheets."""

import pytest

from refevals import InputError, MetricSuite, chrf, exact_match
from refevals.report.label_file import read_label_file, sheet_to_label
from refevals.report.report import contents
from refevals.report.views.tabular import to_csv
from refevals.report.views.workbook import to_xlsx

OUTPUTS = [
    "Oslo",
    "=1+1",
    "北京\r\n是首都",
    "3/4",
    "007",
    None,
    "a\x1b[0m",
    "word " * 9_000,
    "nan",
    "",
]
IDS = ["001", "002", "003", "-x", "005"] * 2


@pytest.fixture(scope="module")
def scored():
    suite = MetricSuite([exact_match, chrf])
    return contents(suite.evaluate(OUTPUTS, ["Oslo"] * 10, ["Where?"] * 10, ids=IDS))


def labels_in(text, table, tmp_path):
    (path := tmp_path / "todo.csv").write_text(text, encoding="utf-8")
    return read_label_file(path).labels_for(table)


@pytest.mark.parametrize("write", [to_xlsx, lambda sheet: to_csv(sheet).encode("utf-8-sig")])
def test_a_sheet_hides_the_verdict_and_its_labels_find_their_rows(scored, tmp_path, write):
    sheet = sheet_to_label(*scored, 10, "chrf")
    assert list(sheet) == ["id", "n", "question", "reference", "output", "correct", "draw"]
    assert (set(sheet["correct"]), len(set(sheet["draw"]))) == ({None}, 1)
    sheet["correct"] = [" Yes" if n else "错" for n in sheet["n"]]
    (path := tmp_path / "todo").write_bytes(write(sheet))
    returned = read_label_file(path)
    assert returned.labels_for(scored[0]) == [False] * 5 + [True] * 5
    assert returned.metric_in(scored[1]) == "chrf"


def test_a_second_sheet_keeps_the_labels_of_the_first(scored):
    sheet = sheet_to_label(*scored, 3, labels={("002", 1): True, ("001", 0): False})
    assert sheet["correct"] == ["no", "yes", None, None, None]
    assert sheet["output"][:2] == ["Oslo", OUTPUTS[6]]


def test_what_a_spreadsheet_does_to_csv_is_forgiven(scored, tmp_path):
    text = "ID;n;Output;Correct\n5;0;7;1\n-x;0;4-Mar;TRUE\n3;0;?? ???;0\n2;0;#NAME?;n\n1;0;Oslo;\n"
    assert labels_in(text, scored[0], tmp_path)[:5] == [None, False, False, True, True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,n,output,correct\n001,0,Bergen,yes", "Line 2 has the output 'Bergen'"),
        ("id,n,output,correct\n005,0,8,yes", "Line 2 has the output '8'"),
        ("id,n,correct\n001,0,maybe", "Line 2 has the label 'maybe'"),
        ("id,n,correct\n001,0,", "no labels yet"),
        ("id,n,correct\n009,0,yes", "the id '009'"),
        ("id,n,correct\n001,2,yes", "no row with n = 2"),
        ("id,correct\n001,yes", "in a column n"),
        ("id,n,correct\n001,0,yes\n001,0,no", "Line 3 contradicts"),
        ("id,n,verdict\n001,0,yes", "needs the columns id and correct"),
    ],
)
def test_labels_that_cannot_be_placed_are_refused(scored, tmp_path, text, message):
    with pytest.raises(InputError, match=f"todo.csv: .*{message}"):
        labels_in(text, scored[0], tmp_path)


@pytest.mark.parametrize(
    ("output", "n", "cell", "is_same"),
    [
        ("Müller", "0E+00", "Mu\u0308ller", True),
        ("Müller", "０", "Muller", False),
        ("2024-03-04", "０", "4 Mar 2024", True),
        ("2024-03-04", "0.00", "March 4 2024", True),
        ("2024-03-04", "0", "45355", True),
        ("2024-03-04", "0", "5 Mar 2024", False),
        ("2024-03-04", "0", "45356", False),
        ("It is 4.", "0", "45355", False),
    ],
)
def test_a_cell_may_be_written_in_another_way(tmp_path, output, n, cell, is_same):
    table, _ = contents(MetricSuite([exact_match]).evaluate([output], ["x"], ids=["a"]))
    text = f"id,n,output,correct\na,{n},{cell},yes"
    if is_same:
        assert labels_in(text, table, tmp_path) == [True]
    else:
        with pytest.raises(InputError, match="has the output"):
            labels_in(text, table, tmp_path)


def test_a_sheet_that_is_no_text_is_to_be_saved_again(tmp_path):
    (path := tmp_path / "todo.csv").write_bytes(b"id,correct\n" + bytes(range(256)))
    with pytest.raises(InputError, match=r"If it is text, save it as \.xlsx"):
        read_label_file(path)


def test_a_sample_that_other_scores_drew_is_told_of(scored, tmp_path, caplog):
    sheet = sheet_to_label(*scored, 1, "chrf") | {"correct": ["yes"]}
    (path := tmp_path / "todo.csv").write_text(to_csv(sheet), encoding="utf-8")
    others = {"exact_match": scored[1]["exact_match"]}
    assert read_label_file(path).metric_in(others) == "exact_match"
    assert "drawn by other scores" in caplog.text
