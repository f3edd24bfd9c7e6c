"""Files as people save them give the clean file's rows, or a message."""

import csv
import gzip
import json
import tracemalloc

import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refevals import InputError
from refevals.data.files.dataset import read_table
from refevals.data.files.file_options import FileOptions
from refevals.data.files.source import Source
from tests.support.files import HEADER, RECORDS, ROWS, delimited, json_lines, pairs, workbook

FRAME = pandas.DataFrame(RECORDS)
VARIANTS = {
    "clean.csv": delimited(),
    "bom.csv": delimited().encode("utf-8-sig"),
    "crlf.csv": delimited().replace("\n", "\r\n"),
    "cr.csv": delimited().replace("\n", "\r"),
    "gb18030.csv": delimited().encode("gb18030"),
    "utf16.txt": delimited(delimiter="\t").encode("utf-16"),
    "tabs.tsv": delimited(delimiter="\t"),
    "all-quoted.tsv": delimited(delimiter="\t", quoting=csv.QUOTE_ALL),
    "semicolons.csv": delimited(delimiter=";"),
    "quoted.CSV": delimited(quoting=csv.QUOTE_ALL),
    "separator.csv": "sep=;\n" + delimited(delimiter=";"),
    "title.csv": "Results for May, second run\n\n" + delimited(),
    "blank.csv": delimited(rows=[[], *ROWS[:2], ["", ""], *ROWS[2:], []]),
    "joined.csv": delimited(rows=ROWS[:2]) + delimited(rows=ROWS[2:]),
    "indexed.csv": FRAME.to_csv(),
    "packed.csv.gz": gzip.compress(delimited().encode()),
    "packed.jsonl.GZ": gzip.compress(json_lines().encode()),
    "packed": gzip.compress(json_lines().encode()),
    "clean.jsonl": json_lines(),
    "bom.jsonl": json_lines().replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "utf16.jsonl": json_lines().encode("utf-16"),
    "lines.json": json_lines(),
    "list.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"run": "May", "data": RECORDS}),
    "columns.json": json.dumps({"label": "May"} | FRAME.to_dict("list")),
    **{
        f"pandas-{orient}.json": FRAME.to_json(orient=orient)
        for orient in ("columns", "split", "index", "table")
    },
    "clean.xlsx": workbook(data=[HEADER, *ROWS]),
    "title.xlsx": workbook(data=[["May"], [], *([None, *row] for row in [HEADER, *ROWS])]),
    "workbook.csv": workbook(data=[HEADER, *ROWS]),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_variants_read_as_the_clean_file(read, name):
    assert pairs(read(name, VARIANTS[name])) == ROWS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "output,reference\n", "no rows"),
        ("a.csv", 'output,reference\n"a\nb",c\nd,e,f\n', "Line 4 has 3 cells"),
        ("a.csv", "output,reference\na,b\nc\n", "Line 3 has 1 cells"),
        ("a.csv", 'output,reference\na,b\n"c,d\ne,f\n', "Line 3 has a broken quotation"),
        ("a.csv", "output,reference\na\0,b\n", "NUL"),
        ("a.xlsx", b"PK\x03\x04", "not an .xlsx workbook"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
        ("a.csv.gz", VARIANTS["packed.csv.gz"][:-12], "damaged gzip"),
        ("a.jsonl", json_lines(RECORDS[:1]) + '{"output": "a",\n{}', "Line 2 is not valid"),
        ("a.jsonl", json_lines(RECORDS[:1]) + '{"reference": "b"}', "Line 2 has no"),
        ("a.jsonl", json_lines(RECORDS[:1]) + "3", "Line 2 is not a JSON object"),
        ("a.json", "[" * 100_000, "too deep"),
        ("a.json", "{}", "no rows"),
        ("a.json", '{"output": ["a", "b"], "reference": ["a"]}', "differ in length"),
    ],
    ids=lambda value: repr(value)[:24] if isinstance(value, str) else "bytes",
)
def test_a_broken_file_names_itself_and_the_cause(read, name, content, message):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read(name, content)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("big5", "貨物今天上午已經從倉庫發出"),
        ("gbk", "货物今天上午已经从仓库发出"),
        ("shift_jis", "荷物は今朝倉庫から発送されました"),
        ("cp949", "화물은 오늘 아침 창고에서 발송되었습니다"),
        ("cp1251", "Груз отправлен со склада сегодня утром"),
        ("cp1252", "été comme hiver le colis quitte l’entrepôt à midi"),
    ],
)
def test_an_encoding_is_detected_and_announced(read, caplog, encoding, text):
    assert pairs(read("a.csv", f"output,reference\n{text},x\n".encode(encoding))) == [[text, "x"]]
    assert f"which gives '{text[:5]}" in caplog.text
    assert "--encoding" in caplog.text


@pytest.mark.parametrize(
    "text", ["\x1b[1mé\x1b[0m", "<meta charset='gbk'>中文", "~{<:Ky~}", "+AGE-"]
)
def test_utf8_is_read_as_it_is_however_late_or_odd(read, caplog, text):
    table = read("a.csv", "output,reference\n" + f"{'a' * 999},b\n" * 300 + f"{text},b\n")
    assert table.outputs[-1] == text
    assert "--encoding" not in caplog.text


def test_the_encoding_can_be_named(read):
    content = "output,reference\n长江,长江\n".encode("gbk")
    assert pairs(read("a.csv", content, "gbk")) == [["长江", "长江"]]
    with pytest.raises(InputError, match="Check --encoding"):
        read("a.csv", content, "utf-8")


@pytest.mark.parametrize(
    ("rows", "is_announced"),
    [
        ([['"Yes', "a"], ["b", "c"]], False),
        ([['"Yes," she said', 'a 5" nail']], False),
        ([['"Yes"', 'He said "no"']], False),
        ([['"Yes', "a"], ["b", "c"], ['No"', "d"]], True),
        ([["a", '"Yes'], ["b", 'No"']], True),
        ([['"Yes"', "a"]], True),
    ],
)
def test_a_plain_tsv_keeps_its_quotation_marks(read, caplog, rows, is_announced):
    assert pairs(read("a.tsv", "\n".join(map("\t".join, [HEADER, *rows])))) == rows
    assert ("--tsv quoted" in caplog.text) == is_announced


def test_the_style_of_a_tsv_can_be_named(read, caplog):
    content = 'output\treference\n"Yes, sir"\ta\n'
    assert read("a.tsv", content).outputs == ["Yes, sir"]
    assert "--tsv plain" in caplog.text
    assert read("a.tsv", content, tsv="plain").outputs == ['"Yes, sir"']
    assert read("a.tsv", content.replace(", sir", ""), tsv="quoted").outputs == ["Yes"]


def _tables(alphabet):
    cells = st.text(alphabet, min_size=1, max_size=5).filter(str.strip)
    return st.lists(st.lists(cells, min_size=2, max_size=2), min_size=1, max_size=4)


@settings(max_examples=150)
@given(plain=_tables('a," '), quoted=_tables('a," \t\n'))
def test_no_tsv_is_misread_in_silence(read, caplog, plain, quoted):
    caplog.clear()
    assert pairs(read("a.tsv", delimited(rows=quoted, delimiter="\t"))) == quoted or (
        "--tsv quoted" in caplog.text
    )
    caplog.clear()
    content = "\n".join(map("\t".join, [HEADER, *plain]))
    rows = pairs(read("a.tsv", content))
    assert rows == plain or "--tsv plain" in caplog.text or '""' in content


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as stream:
        stream.truncate(2**30 + 1)
    with pytest.raises(InputError, match="1 GiB"):
        read_table(Source(tmp_path / "huge.csv"), FileOptions())


def test_gzip_that_expands_past_the_limit_is_refused_in_little_memory(read):
    four_gibibytes = gzip.compress(b"a" * 2**24) * 256
    tracemalloc.start()
    with pytest.raises(InputError, match="expands to more than the limit of 1 GiB"):
        read("a.csv.gz", four_gibibytes)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**25
