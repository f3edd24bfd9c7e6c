"""Several systems, their names, and slices."""

import csv
import io
import json
from pathlib import Path

import pytest

from tests.support.data import DATA, needs_data, published_wmt
from tests.support.files import delimited

HEADER = ["n", "Topic", "predict", "label"]
OLD = [[n, "ab"[n % 2], "yes", "yes" if n < 6 else "no"] for n in range(8)]
NEW = [[n, topic, "no" if topic == "a" else "yes", label] for n, topic, _, label in reversed(OLD)]


@pytest.fixture
def table(run):
    Path("old.csv").write_text(delimited(HEADER, OLD))
    Path("new.csv").write_text(delimited(HEADER, NEW))

    def rows_of(line, *columns):
        code, out, err = run(f"{line} --metrics exact_match --id-key n --format csv")
        assert code == 0, err
        rows = csv.DictReader(io.StringIO(out))
        return [[row[name] for name in columns] for row in rows if row["metric"] == "exact_match"]

    return rows_of


def test_slices_by_any_column(table, run):
    assert table("score new.csv --by topic", "slice", "score") == [["a", "0.25"], ["b", "0.75"]]
    assert table("score old.csv --by label", "slice", "score") == [["no", "0.0"], ["yes", "1.0"]]
    changes = table("compare old.csv new.csv --by topic", "slice", "delta")
    assert changes == [["a", "-0.5"], ["b", "0.0"]]
    run("score new.csv --out new.json")
    assert table("score new.json --by Topic", "score") == [["0.25"], ["0.75"]]
    assert "There is no column 'typo'" in run("score new.csv --by typo")[2]


def test_gates_judge_the_whole_and_not_the_slices(table, run):
    assert run("score new.csv --by topic --fail-under exact_match=0.5")[0] == 0


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ("new.csv old.csv", ["old", "new"]),
        ("new.csv old.csv --names 新,旧", ["旧", "新"]),
        ("new.csv may/new.csv", [str(Path("may/new.csv")), "new.csv"]),
        ("new.csv first.json", ["first", "new"]),
    ],
)
def test_systems_are_named_after_their_files(table, run, files, names):
    Path("may").mkdir()
    Path("may/new.csv").write_text(delimited(HEADER, OLD))
    run("score old.csv --id-key n --out first.json")
    assert table(f"rank {files}", "name") == [[name] for name in names]
    out = run(f"compare {files} --id-key n")[1]
    assert all(name in out for name in names)


def test_what_a_comparison_left_out_is_said_beside_its_json(table, run):
    Path("new.csv").write_text(delimited(HEADER, NEW[2:]))
    assert "left out" in run("compare old.csv new.csv --id-key n --format json")[2].lower()


def test_files_whose_ids_are_those_of_runs_are_still_paired_by_position(run):
    Path("old.csv").write_text("id,output,reference\nr1,a,a\nr2,b,b\n")
    Path("new.csv").write_text("id,output,reference\nr3,a,a\nr4,x,b\n")
    assert json.loads(run("compare old.csv new.csv --format json")[1])["exact_match"]["losses"] == 1


@needs_data
def test_rank_gives_the_published_order_of_bleu(run):
    folder = DATA / "wmt22" / "zh-en"
    systems = sorted(folder.glob("hyp.*"))[:3]
    line = "rank --metrics bleu --option bleu.tokenizer=13a --format csv"
    rows = csv.DictReader(io.StringIO(run(line, *systems, "--references", folder / "ref.A.en")[1]))
    published = {s.stem: published_wmt()["zh-en", s.stem[4:], "bleu-A"] for s in systems}
    ranked = {row["name"]: float(row["score"]) for row in rows if row["metric"] == "bleu"}
    assert list(ranked) == sorted(published, key=published.get, reverse=True)
    assert ranked == pytest.approx(published, abs=1e-6)
