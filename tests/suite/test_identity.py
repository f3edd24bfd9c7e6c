"""Ids, attributes and the pandas index, from `evaluate` to a report and its files."""

import csv
import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from refevals import InputError, MetricSuite, Report, exact_match

SUITE = MetricSuite([exact_match])


async def test_ids_and_attributes_reach_rows_tables_and_files(tmp_path):
    columns = ["a", None, "c"], ["a", "b", "a"]
    attributes = {
        "topic": ["x", "y", "x"],
        "level": np.array([1, np.nan, 3]),
        "row": ["a", "c", None],
    }
    report = SUITE.evaluate(*columns, ids=[7, "007", 7.0], attributes=attributes)
    assert [row.example_id for row in report.rows] == ["7", "007", "7"]
    assert report.rows[1].attributes == {"topic": "y", "level": None, "row": "c"}
    assert [row.crashed for row in report.rows] == [False, True, False]
    assert report.to_pandas()["topic"].tolist() == ["x", "y", "x"]
    record = list(csv.DictReader(io.StringIO(report.to_csv())))[1]
    assert (record["example_id"], record["row"], record["attribute.row"]) == ("007", "1", "c")

    report.save(tmp_path / "report.json")
    assert list(Report.load(tmp_path / "report.json").rows) == list(report.rows)
    assert await SUITE.aevaluate(*columns, ids=["7", "007", "7"], attributes=attributes) == report


def test_shards_keep_each_rows_identity():
    texts = [str(row) for row in range(100)]
    with ThreadPoolExecutor(2) as pool:
        report = SUITE.evaluate(texts, texts, executor=pool, ids=texts, attributes={"n": texts})
    assert [(r.prediction, r.example_id, r.attributes["n"]) for r in report.rows] == [
        (text,) * 3 for text in texts
    ]


def test_results_join_back_to_the_users_frame():
    frame = pd.DataFrame({"out": list("abcd"), "ref": list("axcd"), "topic": list("ppqq")})
    some = frame.iloc[[3, 1, 2]]
    report = SUITE.evaluate(some["out"], some["ref"], attributes=some[["topic"]])
    assert [row.example_id for row in report.rows] == ["3", "1", "2"]
    joined = frame.join(report.to_pandas()["exact_match"])
    assert joined["exact_match"].fillna(-1).tolist() == [-1, 0, 1, 1]


def test_an_index_that_does_not_name_examples_gives_no_ids():
    first, second = pd.Series(["a", "b"]), pd.Series(["c", "d"])
    assert SUITE.evaluate(first, first).rows[0].example_id is None
    both = pd.concat([first, second])
    report = SUITE.evaluate(both, both)
    assert report.rows[0].example_id is None
    assert report.to_pandas().index.tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ids": ["q", "q"]}, "Rows 0 and 1 have the id 'q' but different references"),
        ({"ids": ["q", None]}, "Row 1 has no id"),
        ({"ids": ["q"]}, "2 and 1"),
        ({"attributes": {"topic": ["x"]}}, "attribute 'topic' differ"),
        ({"attributes": [{"topic": "x"}] * 2}, "must map names to columns"),
    ],
)
def test_bad_ids_and_attributes_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        SUITE.evaluate(["a", "b"], ["a", "b"], **options)
