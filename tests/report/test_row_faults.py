from refevals import MetricSuite, Report, exact_match, field_f1, set_f1, tool_call_match
from refevals.report.fields import has_fields
from refevals.report.row_faults import faults_of
from tests.metrics.test_calls import call
from tests.support.data import ROOT


def faults(evaluator, output, reference, tmp_path):
    MetricSuite([evaluator]).evaluate([output], [reference]).save(tmp_path / "report.json")
    [column] = Report.load(tmp_path / "report.json")._columns.values()
    return faults_of(column, 0)


def test_a_fields_fault_has_its_position_on_each_side(tmp_path):
    output = {"items": [{"sku": "P2", "n": 4}, {"sku": "p1", "n": "2.0"}], "note": "hi"}
    reference = {"items": [{"sku": "P1", "n": 2}, {"sku": "P2", "n": 5}], "paid": False}
    assert faults(field_f1, output, reference, tmp_path) == [
        ("wrong", "items[1].n", "4", "5", ("items", 0, "n"), ("items", 1, "n")),
        ("missing", "paid", None, "false", None, ("paid",)),
        ("extra", "note", "'hi'", None, ("note",), None),
    ]
    assert faults(field_f1, output, output, tmp_path) == []


def test_infinity_stays_a_wrong_value(tmp_path):
    assert faults(field_f1, {"n": float("inf")}, {"n": 1}, tmp_path)[0].kind == "wrong"


def test_a_calls_fault_names_its_tool(tmp_path):
    made, expected = [call("delete"), call("get", id=2)], [call("get", id=1), call("put", id=1)]
    assert faults(tool_call_match, made, expected, tmp_path) == [
        ("extra", "delete", "{}", None, (0,), None),
        ("wrong", "get.id", "2", "1", (1, "args", "id"), (0, "args", "id")),
        ("missing", "put", None, '{"id": 1}', None, (1,)),
    ]


def test_a_sets_faults_are_its_items(tmp_path):
    assert [each[:4] for each in faults(set_f1, "Oslo, Bern", ["oslo", "Rome"], tmp_path)] == [
        ("missing", "item", None, "'Rome'"),
        ("extra", "item", "'Bern'", None),
    ]


def test_other_metrics_and_older_reports_have_none(tmp_path):
    assert faults(exact_match, "a", "b", tmp_path) is None
    old = Report.load(ROOT / "tests/fixtures/stored/report-2.json")
    [column] = filter(has_fields, old._columns.values())
    assert column.details[0]
    assert faults_of(column, 0) is None
