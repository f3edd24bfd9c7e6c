"""Outputs and references in separate files."""

import json

import pytest

from refevals import InputError
from refevals.data.files.file_options import FileOptions
from refevals.data.files.join import join, read_side
from tests.support.files import json_lines, pairs, workbook

REFERENCES = "id,question,answer,topic\n007,Capital?,Oslo,north\n8,River?,长江,east\n"
OUTPUTS = {
    "a.jsonl": json_lines([{"id": 8, "output": "黄河"}, {"id": "007", "output": "Oslo"}]),
    "pipe": json_lines([{"id": 8, "output": "黄河"}, {"id": "007", "output": "Oslo"}]),
    "a.csv": "id,answer\n8,黄河\n007,Oslo\n",
    "a.tsv": "id\tmy model\n8\t黄河\n007\tOslo\n",
    "a.json": json.dumps({"8": "黄河", "007": "Oslo"}),
    "a.xlsx": workbook(data=[["id", "text"], [8, "黄河"], ["007", "Oslo"]]),
    "texts.jsonl": '"Oslo"\n"黄河"\n',
    "texts.json": json.dumps(["Oslo", "黄河"]),
    "column.json": json.dumps({"predictions": ["Oslo", "黄河"]}),
    "column.csv": "prediction\nOslo\n黄河\n",
    "headless.csv": "Oslo\n黄河\n",
    "headless.tsv": "Oslo\n黄河\n",
    "a.txt": "Oslo\n黄河\n",
}


@pytest.fixture
def joined(source):
    def read(outputs, *references, **given):
        options = FileOptions(**given)
        sides = [read_side(source(*each), options, "reference") for each in references]
        return join(read_side(source(*outputs), options, "output"), sides, options)

    return read


@pytest.mark.parametrize("name", OUTPUTS)
def test_each_form_of_outputs_meets_its_references(joined, name):
    table = joined((name, OUTPUTS[name]), ("r.csv", REFERENCES))
    assert pairs(table) == [["Oslo", "Oslo"], ["黄河", "长江"]]
    assert (table.ids, table.inputs) == (["007", "8"], ["Capital?", "River?"])
    assert table.attributes == {"topic": ["north", "east"]}


def test_ids_that_only_one_side_has_are_reported(joined, caplog):
    table = joined(("o.csv", "id,output\n9,x\n8,a\n8,b\n"), ("r.csv", REFERENCES))
    assert pairs(table) == [[None, "Oslo"], ["a", "长江"], ["b", "长江"], ["x", None]]
    assert table.ids == ["007", "8", "8", "9"]
    assert "o.csv lacks: 1 ('007'). They get the worst score." in caplog.text
    assert "o.csv has: 1 ('9'). They have no reference" in caplog.text


def test_a_dataset_export_serves_as_the_references(joined):
    example = {"id": "e1", "inputs": {"question": "Capital?"}, "outputs": {"answer": "Oslo"}}
    run = {"id": "r1", "example_id": "e1", "outputs": {"output": "Bergen"}}
    table = joined(("o.jsonl", json_lines([run])), ("r.jsonl", json_lines([example])))
    assert pairs(table) == [[run["outputs"], example["outputs"]]]


@pytest.mark.parametrize(
    ("outputs", "references", "options", "message"),
    [
        ("id,output\n7,a\n", REFERENCES, {}, "no id in common: they start with '7' and '007'"),
        ("id,output\n1,a\n", "id,ref\n1,a\n1,b\n", {}, "r.csv: Line 2 and Line 3 have the id"),
        ("id,output\n8,a\n,b\n", REFERENCES, {}, "o.csv: Line 3 has no id"),
        ("output\na\n", REFERENCES, {}, "o.csv has 1 lines, .*r.csv has 2"),
        ("output\na\nb\n", REFERENCES, {"id_key": "id"}, "o.csv has no column 'id'"),
        ("id,output\n8,a\n", REFERENCES, {"id_key": "typo"}, "None of the files"),
        ("id,output\n8,a\n", REFERENCES, {"attribute_keys": ("typo",)}, "None of the files"),
        ("id,inputs,outputs,answer\n8,a,b,c\n", REFERENCES, {}, "o.csv: It is not clear"),
        ("id,output\n8,a\n", "id,inputs,outputs,answer\n8,a,b,c\n", {}, "r.csv: It is not clear"),
        ("u1,a\nu2,b\n", REFERENCES, {}, "If it has no header"),
        ("id,left,right\n8,a,b\n", REFERENCES, {}, "Name it with --output-key"),
    ],
)
def test_a_join_in_doubt_is_refused(joined, outputs, references, options, message):
    with pytest.raises(InputError, match=message):
        joined(("o.csv", outputs), ("r.csv", references), **options)


def test_kaldi_lines_are_joined_by_their_first_word(joined):
    outputs, references = "u2\t你好 世界\r\n\r\nu1\r\n", "u1  hello  world\nu2 你好\n"
    table = joined(("hyp", outputs), ("text", references), ("text2", "u2 您好"), kaldi=True)
    assert pairs(table) == [["", ["hello  world"]], ["你好 世界", ["你好", "您好"]]]
    assert table.ids == ["u1", "u2"]


def test_lines_keep_blank_ones_and_must_be_as_many(joined):
    outputs = "o.txt", "a\u2028b\r\n\r\n[1]".encode("utf-8-sig")
    assert joined(outputs, ("r.txt", "a\nb\nc\n\n")).outputs == ["a\u2028b", "", "[1]"]
    with pytest.raises(InputError, match=r"r\.txt has 2 lines"):
        joined(outputs, ("r.txt", "a\nb\n"))
