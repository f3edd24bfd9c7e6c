"""Files that went through our own CSV, through pandas, or through a careless script."""

import pytest

from refevals import MetricSuite, exact_match
from refevals.data.files.file_options import FileOptions
from refevals.data.files.join import join, read_side

TEXTS = ["-1/2", "=1+1", "+49 30", "@ann", "- a", "'-1/2", "''=x", "'quoted'", "-3", "\tx", "a\nb"]


def test_our_own_csv_gives_the_same_texts_again(read):
    ids = [f"-{number}a" for number in range(len(TEXTS))]
    saved = MetricSuite([exact_match]).evaluate(TEXTS, TEXTS, inputs=TEXTS, ids=ids).to_csv()
    assert "'=1+1" in saved
    table = read("again.csv", saved)
    assert table.outputs == table.references == table.inputs == TEXTS
    assert table.ids == ids


def test_a_windows_line_break_stays_a_line_break(read):
    saved = MetricSuite([exact_match]).evaluate(["a\r\nb"], ["a b"]).to_csv()
    assert read("again.csv", saved).outputs == ["a\nb"]


def test_an_apostrophe_in_another_file_is_text(read):
    assert read("a.csv", "prediction,reference\n'-' is a dash,x\n").outputs == ["'-' is a dash"]


def test_ids_saved_as_floats_pair_with_whole_numbers(source):
    options = FileOptions()
    outputs = read_side(source("a.csv", "id,output\n2.0,b\n1.0,a\n"), options, "output")
    references = read_side(source("b.csv", "id,reference\n1,a\n2,b\n"), options, "reference")
    table = join(outputs, [references], options)
    assert (table.ids, table.outputs) == (["1", "2"], ["a", "b"])


def test_numbers_of_sections_are_kept_as_ids(read):
    table = read("a.csv", "id,output,reference\n1,a,a\n1.0,b,b\n1.10,c,c\n")
    assert table.ids == ["1", "1.0", "1.10"]


@pytest.mark.parametrize(
    ("rows", "is_stray"),
    [
        ('1,"Hello,Hi\n2,b,b\n3,5 inches",5\n', True),
        ('1,"Hello,Hi\n2,5 inches",5\n', True),
        ('1,a,"Hi\n\n2,b,5 inches"\n', True),
        ('1,"Well, yes\nand, no",b\n', False),
        ('1,"x,y\n1,2\n3,4",b\n', False),
    ],
)
def test_a_stray_quotation_mark_that_joins_rows_gets_a_message(read, caplog, rows, is_stray):
    read("a.csv", f"id,output,reference\n{rows}")
    assert ("Line 2 has a cell of" in caplog.text) is is_stray
