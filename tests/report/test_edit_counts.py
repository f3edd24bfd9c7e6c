"""Totals and confusions of the error rates, and reports from before they were counted."""

from dataclasses import replace

import numpy as np
import pytest

import refevals
from refevals.report import edit_counts
from refevals.report.edit_counts import Edits, edit_sections, without_edit_counts
from refevals.report.report import contents

OUTPUTS = ["there house is red", "<think>hm</think>there dog", "it is is late", {"output": None}]
REFERENCES = ["their house is very red", ["their dog", "a b c"], "it is late", "two words"]


def parts_of(report):
    table, columns = contents(report)
    [(name, column)] = columns.items()
    return name, table, column


def scored(evaluator=refevals.word_error_rate, outputs=OUTPUTS, references=REFERENCES):
    return refevals.MetricSuite([evaluator]).evaluate(outputs, references)


def test_totals_and_confusions_survive_saving(tmp_path, either_path):
    scored().save(tmp_path / "report.json")
    edits = Edits(*parts_of(refevals.Report.load(tmp_path / "report.json")))
    # The crash deletes two words, but confuses none.
    assert (edits.substitutions, edits.deletions, edits.insertions) == (2, 3, 1)
    assert edits.confusions == {("their", "there"): 2, ("very", ""): 1, ("", "is"): 1}
    assert "Counted in 3 of the 4 rows" in str(edits)


def test_confusions_follow_the_metrics_options():
    evaluator = refevals.create_character_error_rate_evaluator(normalize="transcript")
    edits = Edits(*parts_of(scored(evaluator, ["去北京。"], ["去南京"])))
    assert edits.confusions == {("南", "北"): 1}


def test_a_large_report_shows_a_sample_and_says_so(monkeypatch):
    monkeypatch.setattr(edit_counts, "_MOST_UNITS_SHOWN", 10)
    parts = parts_of(scored(outputs=["a x"] * 20, references=["a b"] * 20))
    totals, commonest = edit_sections(*parts)
    assert totals.grid.cells[0] == ["substitutions", "20", "50.0%"]
    assert commonest.grid.cells == [["'b'", "'x'", "5"]]
    assert commonest.notes == ["Counted in 5 of the 20 rows that have edits."]
    assert Edits(*parts).confusions == {("b", "x"): 20}


@pytest.mark.parametrize("option", [{"tokenizer": str.split}, {"normalize": str.lower}])
def test_a_users_function_gives_confusions_too(option, tmp_path):
    scored(refevals.create_word_error_rate_evaluator(**option)).save(tmp_path / "report.json")
    edits = refevals.Report.load(tmp_path / "report.json").confusion()
    assert edits.confusions == {("their", "there"): 2, ("very", ""): 1, ("", "is"): 1}


def test_a_users_function_in_an_older_report_gives_totals_alone():
    name, table, column = parts_of(
        scored(refevals.create_word_error_rate_evaluator(tokenizer=str.split))
    )
    parts = name, table, replace(column, details={})
    assert [section.title for section in edit_sections(*parts)] == ["word_error_rate: edits"]
    with pytest.raises(refevals.InputError, match="Score the rows again"):
        Edits(*parts).confusions.total()


def test_the_counts_tell_which_reference_won_in_an_older_report():
    name, table, column = parts_of(scored(outputs=["a x"], references=[["c d", "a b c", "a b"]]))
    assert Edits(name, table, replace(column, references={})).confusions == {("b", "x"): 1}


def test_an_older_transcript_keeps_the_confusions_that_it_counted():
    evaluator = refevals.create_word_error_rate_evaluator(normalize="transcript")
    name, table, column = parts_of(scored(evaluator, ["Fifty eight."], ["fifty-eight"]))
    spec = replace(column.spec, signature="word_error_rate|normalize:transcript|refevals:0.2.0")
    older = replace(column, spec=spec, statistics=np.array([[2.0, 1, 1, 0, 1]]))
    assert Edits(name, table, older).confusions == {("", "fifty"): 1, ("fifty-eight", "eight"): 1}


def test_a_reply_that_was_cut_off_has_its_confusions():
    choice = {"message": {"role": "assistant", "content": "a x"}, "finish_reason": "length"}
    report = scored(outputs=[{"choices": [choice]}], references=["a b"])
    assert report.confusion().confusions == {("b", "x"): 1}


def test_each_line_leads_to_its_rows():
    totals, commonest = edit_sections(*parts_of(scored()))
    assert [list(each.rows) for each in totals.grid.line_rows] == [[0, 1], [0, 3], [2]]
    assert [list(each.rows) for each in commonest.grid.line_rows] == [[0, 1], [0], [2]]


def test_the_corpus_rate_needs_no_counts():
    name, table, column = parts_of(scored())
    assert without_edit_counts(column).corpus_score == (2 + 1 + 1 + 2) / (5 + 2 + 3 + 2)
    assert edit_sections(name, table, without_edit_counts(column)) == []
