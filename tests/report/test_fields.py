import pytest

from refevals import InputError, MetricSuite, Report, exact_match, field_f1
from refevals.report.views.exports import sections_of

OUTPUTS = [
    {"id": 1, "city": "Rome", "tags": ["a", "b", "c"], "<i>": 1},
    {"output": {"id": 2, "city": "Oslo", "tags": ["b"]}},
    "Sorry",
    {"id": 4},
]
REFERENCES = [
    {"id": 1, "city": "Oslo", "tags": ["a", "b"]},
    {"id": 2, "city": "Oslo", "tags": ["b", "c"]},
    {"id": 3, "city": "Bern", "note": None},
    None,
]


def test_fields_come_worst_first_and_survive_saving(tmp_path):
    report = MetricSuite([field_f1]).evaluate(OUTPUTS, REFERENCES)
    report.save(tmp_path / "report.json")
    for fields in (
        report.fields("field_f1"),
        Report.load(tmp_path / "report.json").fields("field_f1"),
    ):
        assert [(path, each.accuracy, *each) for path, each in fields.items()] == [
            ("<i>", 0, 0, 0, 0, 1),
            ("city", 1 / 3, 1, 1, 1, 0),
            ("tags", 3 / 5, 3, 0, 1, 1),
            ("id", 2 / 3, 2, 0, 1, 0),
        ]
        assert str(fields).index("city") < str(fields).index("tags")
        assert "&lt;i&gt;" in fields._repr_html_()


def test_made_up_keys_do_not_crowd_out_the_field_to_fix():
    outputs = [{f"key{row}": 1, "city": "Rome" if row else "Oslo"} for row in range(100)]
    printed = str(MetricSuite([field_f1]).evaluate(outputs, [{"city": "Oslo"}] * 100).fields())
    assert "city" in printed
    assert "Of 101 fields" in printed


def test_other_metrics_have_no_fields():
    with pytest.raises(InputError, match="not a field_f1"):
        MetricSuite([exact_match]).evaluate(["a"], ["a"]).fields("exact_match")


def test_a_line_leads_to_the_rows_in_which_its_field_is_at_fault():
    fields = MetricSuite([field_f1]).evaluate(OUTPUTS, REFERENCES).fields()
    [section] = sections_of(fields)
    assert [each.rows for each in section.grid.line_rows] == [{0}, {0, 2}, {0, 1}, {2}]
    assert section.grid.cell_rows[1, 4] == ("field_f1: city is missing", {2})
