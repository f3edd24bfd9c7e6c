"""Files as people save them give the clean file's rows, or a message."""

import csv
import io
import json

import pandas
import pytest

from refevals.cli.main import main

ROWS = [
    ["007", "7"],
    ["NA", "null"],
    ["货物已经发出，明天到达。", "货物今天上午已经从仓库发出。"],
    ['She said "yes"; then, left', "two\nlines"],
    ["", "café"],
]
RECORDS = [{"output": output, "reference": reference} for output, reference in ROWS]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def table(header=("output", "reference"), rows=ROWS, **dialect):
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n", **dialect).writerows([header, *rows])
    return stream.getvalue()


@pytest.fixture
def read(tmp_path, capsys):
    """The rows that were scored, or else the message."""

    def read_file(name, content, *flags):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        code = main(["score", str(tmp_path / name), "--format", "json", *flags])
        out, err = capsys.readouterr()
        if code == 2:
            return err
        return [[row["prediction"], row["reference"]] for row in json.loads(out)["rows"]]

    return read_file


VARIANTS = {
    "clean.csv": table(),
    "bom.csv": table().encode("utf-8-sig"),
    "crlf.csv": table().replace("\n", "\r\n"),
    "cr.csv": table().replace("\n", "\r"),
    "gb18030.csv": table().encode("gb18030"),
    "utf16.txt": table(delimiter="\t").encode("utf-16"),
    "tabs.tsv": table(delimiter="\t"),
    "semicolons.csv": table(delimiter=";"),
    "quoted.CSV": table(quoting=csv.QUOTE_ALL),
    "separator.csv": "sep=;\n" + table(delimiter=";"),
    "title.csv": "Results for May, second run\n\n" + table(),
    "blank.csv": table(rows=[[], *ROWS[:2], ["", ""], *ROWS[2:], []]),
    "padded.csv": table([" Prediction ", "EXPECTED"]),
    "chinese.csv": table(["模型输出", "参考答案"]),
    "reordered.csv": table(["id", "Ground Truth", "answer"], [[1, b, a] for a, b in ROWS]),
    "joined.csv": table(rows=ROWS[:2]) + table(rows=ROWS[2:]),
    "clean.jsonl": LINES,
    "bom.jsonl": LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "utf16.jsonl": LINES.encode("utf-16"),
    "lines.json": LINES,
    "list.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"run": "May", "data": RECORDS}),
    "pandas.json": pandas.DataFrame(RECORDS).to_json(),
    "columns.json": json.dumps(pandas.DataFrame(RECORDS).to_dict("list")),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_variants_read_as_the_clean_file(read, name):
    assert read(name, VARIANTS[name]) == ROWS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "output,reference\n", "no rows"),
        ("a.csv", "left,right\na,b\n", "Name it with --output-key"),
        ("a.csv", "output,prediction,reference\na,b,c\n", "Choose with --output-key"),
        ("a.csv", "output,reference,reference\na,b,c\n", "Choose with --reference-key"),
        ("a.csv", 'output,reference\n"a\nb",c\nd,e,f\n', "Line 4 has 3 cells"),
        ("a.csv", "output,reference\na,b\nc\n", "Line 3 has 1 cells"),
        ("a.csv", 'output,reference\na,b\n"c,d\ne,f\n', "Line 3 has a broken quotation"),
        ("a.csv", "output,reference\na\0,b\n", "NUL"),
        ("a.csv", b"PK\x03\x04", "workbook"),
        (
            "a.jsonl",
            '{"output": "a", "reference": "b"}\n{"output": "a",\n{}',
            "Line 2 is not valid",
        ),
        ("a.jsonl", '{"output": "a", "reference": "b"}\n{"reference": "b"}', "Line 2 has no"),
        ("a.jsonl", '{"output": "a", "reference": "b"}\n3', "Line 2 is not a JSON object"),
        ("a.json", "[" * 100_000, "too deep"),
        ("a.json", '{"output": ["a", "b"], "reference": ["a"]}', "differ in length"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_broken_file_names_the_cause(read, name, content, message):
    assert message in read(name, content)


def test_keys_name_columns_paths_and_alternatives(read):
    line = json.dumps({"run": {"said": "a"}, "first": "b", "second": "c"})
    flags = "--output-key run.said --reference-key first --reference-key second"
    assert read("a.jsonl", line, *flags.split()) == [["a", ["b", "c"]]]


def test_the_encoding_can_be_named(read):
    content = "output,reference\n貨物,倉庫\n".encode("big5")
    assert read("a.csv", content, "--encoding", "big5") == [["貨物", "倉庫"]]
    assert "Check --encoding" in read("a.csv", content, "--encoding", "utf-8")


def test_a_file_past_the_limit_is_refused(tmp_path, capsys):
    with (tmp_path / "huge.csv").open("wb") as stream:
        stream.truncate(2**30 + 1)
    assert main(["score", str(tmp_path / "huge.csv")]) == 2
    assert "1 GiB" in capsys.readouterr().err


def test_aligned_files_keep_blank_lines_and_must_be_as_long(tmp_path, capsys):
    outputs, references = tmp_path / "outputs.txt", tmp_path / "references.txt"
    line = ["score", "--format", "json", "--outputs", str(outputs), "--references", str(references)]
    outputs.write_bytes("a\u2028b\r\n\r\nc".encode("utf-8-sig"))
    references.write_text("a\nb\nc\n\n")
    assert main(line) == 0
    rows = json.loads(capsys.readouterr().out)["rows"]
    assert [row["prediction"] for row in rows] == ["a\u2028b", "", "c"]
    references.write_text("a\nb\n")
    assert main(line) == 2
    assert "references.txt has 2 lines" in capsys.readouterr().err
