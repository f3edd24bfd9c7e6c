import pytest

from refevals import InputError, MetricSuite, Report, create_tool_call_match_evaluator, exact_match
from refevals.report.views.exports import sections_of
from tests.metrics.test_calls import call

FIND, REFUND = call("find", order=7), call("refund", order=7, lines=[{"sum": 35}, {"sum": 5}])
MADE = [
    [FIND, call("log"), REFUND],
    [FIND, call("refund", order=7, lines=[{"sum": 53}, {"sum": 6}], why="x")],
    [FIND, call("refund", order=7, lines=[{"sum": 53}, {"sum": 5}]), call("<delete>")],
    [REFUND, FIND],
]


@pytest.fixture
def report():
    outputs = [*({"tool_calls": calls} for calls in MADE), None, {"tool_calls": [FIND]}]
    references = [{"tool_calls": [FIND, REFUND]}] * 5 + [None]
    evaluator = create_tool_call_match_evaluator(ordered=True, allow_extra=["log"])
    return MetricSuite([evaluator]).evaluate(outputs, references)


def test_tools_come_worst_first_and_survive_saving(report, tmp_path):
    report.save(tmp_path / "report.json")
    for each in report, Report.load(tmp_path / "report.json"):
        assert [(tool, scores.accuracy, *scores) for tool, scores in each.tools().items()] == [
            ("<delete>", 0, 0, 0, 0, 1, 0, {}),
            ("refund", 1 / 5, 1, 2, 1, 0, 1, {"lines.sum": 2, "why": 1}),
            ("find", 4 / 5, 4, 0, 1, 0, 0, {}),
        ]
        assert "refund.lines.sum" in str(each)
        assert "&lt;delete&gt;" in each.tools()._repr_html_()


def test_each_figure_leads_to_its_rows(report):
    tools, arguments = (section.grid for section in sections_of(report.tools()))
    assert [each.rows for each in tools.line_rows] == [{2}, {1, 2, 3, 4}, {4}]
    refund = {
        tools.headers[at]: each.rows for (line, at), each in tools.cell_rows.items() if line == 1
    }
    assert refund == {"right": {0}, "wrong arguments": {1, 2}, "missing": {4}, "out of order": {3}}
    assert [each.rows for each in arguments.line_rows] == [{1, 2}, {1}]


def test_other_metrics_have_no_tools():
    with pytest.raises(InputError, match="not a tool_call_match"):
        MetricSuite([exact_match]).evaluate(["a"], ["a"]).tools("exact_match")
