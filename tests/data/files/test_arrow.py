import io
import shutil
import sys

import pytest

from refevals import InputError
from refevals.data.files.dataset import read_table
from refevals.data.files.file_options import FileOptions
from refevals.data.files.join import join, read_side
from refevals.data.files.source import Source
from tests.support.data import ROOT
from tests.support.files import RECORDS, ROWS, pairs

# Written by DatasetDict.save_to_disk of datasets 5.2, in two shards.
SAVED = ROOT / "tests" / "fixtures" / "saved-dataset"


@pytest.fixture
def arrow():
    pytest.importorskip("pyarrow.parquet")
    return sys.modules["pyarrow"]


@pytest.fixture
def parquet(arrow):
    def store(table, **options):
        stream = io.BytesIO()
        arrow.parquet.write_table(arrow.table(table), stream, **options)
        return stream.getvalue()

    return store


def test_parquet_reads_as_the_clean_file(read, arrow, parquet):
    assert pairs(read("a.parquet", parquet(arrow.Table.from_pylist(RECORDS)))) == ROWS


def test_parquet_keeps_structure_and_leaves_recordings_out(read, arrow, parquet):
    columns = {
        "output": [{"city": "Oslo", "tags": ["a"]}, None],
        "reference": [["Oslo", "Kristiania"], ["Lima"]],
        "audio": [{"bytes": b"\0", "path": "a.wav"}] * 2,
        "share": arrow.array([0.1, None], "float32"),
        "extra": arrow.array([[("k", "v")], []], arrow.map_("string", "string")),
        "topic": arrow.array(["x", "y"]).dictionary_encode(),
    }
    table = read("a.parquet", parquet(columns))
    assert (table.outputs, table.references) == (columns["output"], columns["reference"])
    assert table.attributes == {
        "share": [0.1, None],
        "extra": [{"k": "v"}, {}],
        "topic": ["x", "y"],
    }


@pytest.mark.parametrize("nested", [False, True])
def test_parquet_that_expands_past_the_limit_is_refused_in_little_memory(
    read, arrow, parquet, nested
):
    texts = arrow.DictionaryArray.from_arrays([0] * 4000, ["a" * 500_000])
    if nested:
        texts = arrow.ListArray.from_arrays(range(4001), texts)
    content = parquet({"output": texts, "reference": ["a"] * 4000}, store_schema=False)
    assert len(content) < 2**20
    with pytest.raises(InputError, match="1 GiB"):
        read("a.parquet", content)
    assert arrow.default_memory_pool().max_memory() < 2**27


def test_damaged_parquet_is_named(read, parquet):
    with pytest.raises(InputError, match="cannot be read as Parquet"):
        read("a.parquet", parquet({"output": ["a"]})[:-9])


@pytest.mark.parametrize("folder", [SAVED, SAVED / "test"])
def test_a_saved_dataset_gives_its_rows_and_class_names(arrow, folder):
    table = read_table(Source(folder), FileOptions())
    assert pairs(table) == [["negative", "negative"], ["negative", "positive"], ["007", "007"]]
    assert (table.ids, table.attributes) == (
        ["001", "002", "003"],
        {"topic": ["film", "film", "书"]},
    )


def test_class_numbers_stay_numbers_against_numbers(arrow):
    assert read_table(Source(SAVED), FileOptions(output_key="id")).references == [0, 1, 2]


def test_a_saved_dataset_meets_outputs_from_another_file_in_their_terms(arrow, source):
    options = FileOptions()
    references = [read_side(Source(SAVED), options, "reference")]
    for outputs, expected in ("1\n1\n0", [0, 1, 2]), ("a\nb\nc", ["negative", "positive", "007"]):
        side = read_side(source("a.txt", outputs), options, "output")
        assert join(side, references, options).references == expected


def test_a_folder_must_be_one_split(tmp_path):
    with pytest.raises(InputError, match="save_to_disk"):
        read_table(Source(tmp_path), FileOptions())
    shutil.copytree(SAVED, tmp_path, dirs_exist_ok=True)
    shutil.copytree(SAVED / "test", tmp_path / "train")
    with pytest.raises(InputError, match=r"several splits. Give one: .*test, .*train"):
        read_table(Source(tmp_path), FileOptions())


def test_the_missing_extra_is_named(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match="pip install pyarrow"):
        read("a.parquet", b"PAR1")
