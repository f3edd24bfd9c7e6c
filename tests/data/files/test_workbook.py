import datetime
import io
import zipfile

import pytest

from refevals import InputError
from tests.support.files import HEADER, ROWS, pairs, workbook

SHEET = "xl/worksheets/sheet1.xml"


def edited(content, member, edit):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(stream, "w") as new:
        for name in old.namelist():
            new.writestr(name, edit(old.read(name)) if name == member else old.read(name))
    return stream.getvalue()


@pytest.mark.parametrize(
    ("cell", "text", "doubt"),
    [
        (42, "42", None),
        (42.0, "42", None),
        (-0.1, "-0.1", None),
        (0.00001, "0.00001", None),
        (True, "TRUE", None),
        ((7, "000"), "007", None),
        ((3.5, "0.00"), "3.50", None),
        ((3.14159, "0.00"), "3.14159", None),
        ((0.07, "0%"), "7%", None),
        ((1200, '"$"#,##0'), "1200", "a number with the format"),
        (110101199003074000, "110101199003074000", "a number of more than 15 digits"),
        (datetime.datetime(2024, 3, 4), "2024-03-04", "a date"),
        (datetime.time(7, 30), "07:30", "a date or a time"),
        ("=1+1", "=1+1", "a formula"),
        ("#N/A", "#N/A", "an error value"),
        ("_x005F_x0041_", "_x0041_", None),
        ("a_x000D_\nb", "a\nb", None),
    ],
)
def test_a_cell_is_the_text_that_excel_shows_or_is_announced(read, caplog, cell, text, doubt):
    assert read("a.xlsx", workbook(data=[HEADER, [cell, "x"]])).outputs == [text]
    assert f"Cell A2 is {doubt}" in caplog.text if doubt else "Cell" not in caplog.text


def test_a_formula_gives_its_stored_result(read):
    content = workbook(data=[HEADER, ["a", "b"], ["=6*7", "c"], ["d", "e"], ["=1+1", "f"]])
    for formula, result in (b"6*7", b"42"), (b"1+1", b"2"):
        old, new = b"%s</f><v" % formula, b"%s</f><v>%s</v><v" % (formula, result)
        content = edited(content, SHEET, lambda xml, old=old, new=new: xml.replace(old, new))
    assert read("a.xlsx", content).outputs == ["a", "42", "d", "2"]


def test_the_sheet_is_the_one_that_fits_or_the_one_named(read, caplog):
    sheets = {"Notes": [["Made in May", "by us"]], "旧": [HEADER, *ROWS]}
    assert pairs(read("a.xlsx", workbook(**sheets))) == ROWS
    assert "Read the sheet '旧'" in caplog.text
    content = workbook(**sheets, New=[HEADER, ["a", "b"]])
    assert pairs(read("a.xlsx", content, sheet="new")) == [["a", "b"]]
    assert pairs(read("a.xlsx", content, sheet="2")) == ROWS
    with pytest.raises(InputError, match=r"\['旧', 'New'\] all fit. Choose with --sheet"):
        read("a.xlsx", content)
    with pytest.raises(InputError, match=r"no sheet 'Old'. The sheets are \['Notes'"):
        read("a.xlsx", content, sheet="Old")


def test_a_wrong_declared_size_loses_no_rows(read):
    content = workbook(data=[HEADER, *ROWS])
    assert (
        pairs(read("a.xlsx", edited(content, SHEET, lambda x: x.replace(b"A1:B6", b"A1")))) == ROWS
    )


def test_a_workbook_that_expands_past_the_limit_is_refused(read):
    stream = io.BytesIO(workbook(data=[HEADER, *ROWS]))
    with zipfile.ZipFile(stream, "a") as archive:
        archive.writestr("xl/padding.xml", b"")
        archive.getinfo("xl/padding.xml").file_size = 2**30
    with pytest.raises(InputError, match="1 GiB"):
        read("a.xlsx", stream.getvalue())


def test_a_text_counts_each_time_that_a_cell_holds_it(read, monkeypatch):
    monkeypatch.setattr("refevals.data.files.source.MAX_BYTES", 200_000)
    with pytest.raises(InputError, match="expands to more than"):
        read("a.xlsx", workbook(data=[HEADER, *[["a" * 10_000, "b"]] * 30]))
