"""What the views say, in a terminal, in Markdown and in a notebook."""

import json
import pickle
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import refevals
from refevals import Calibration, MetricSuite, Report, compare, rank
from refevals.report.report import contents
from refevals.report.views.excerpts import as_text, excerpts
from refevals.report.views.listing import Output
from refevals.report.views.word_marks import differing
from tests.report.views.samples import calling

STORED = Path(__file__).parents[2] / "fixtures" / "stored"
EXACT = MetricSuite([refevals.exact_match])


def every_view(result):
    return str(result), result.to_markdown(), result._repr_html_(), result.to_html()


def scored(**columns):
    """A report in which each metric gives the scores that are listed for it."""
    suite = MetricSuite()
    for name, scores in columns.items():
        suite.register(name, lambda prediction, reference, scores=scores: scores[int(reference)])
    rows = [str(row) for row in range(len(scores))]
    return suite.evaluate(rows, rows)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("a", "b", "verdict"),
    [
        (0.9, 0.5, "new is better than old on a (0.5000 to 0.9000)."),
        (0.1, 0.5, "new is worse than old on a (0.5000 to 0.1000)."),
        (0.9, 0.4, "mixed: new is better than old on a (0.5000 to 0.9000), but worse on b"),
        (0.5, 0.5, "new and old score the same on every example"),
    ],
)
def test_the_verdict(a, b, verdict):
    old, new = scored(a=[0.5] * 20, b=[0.5] * 20), scored(a=[a] * 20, b=[b] * 20)
    for view in every_view(compare(old, new, names=("old", "new"))):
        assert verdict in view


def test_a_change_that_could_be_chance_has_no_winner():
    old, new = (EXACT.evaluate(list(outputs), list("abc")) for outputs in ("axx", "abx"))
    assert "no significant difference between candidate and baseline" in str(compare(old, new))
    assert "new and old share first place" in str(rank({"old": old, "new": new}))


def test_a_falling_error_rate_is_better():
    suite = MetricSuite([refevals.word_error_rate])
    old, new = (suite.evaluate([output] * 20, ["a b"] * 20) for output in ("a x", "a b"))
    assert "candidate is better than baseline on word_error_rate" in str(compare(old, new))
    assert "word_error_rate 0.00 → 0.50" in compare(new, old).to_markdown()


def test_a_regression_is_listed_even_where_the_average_rose():
    old, new = scored(a=[0, 0.5], b=[0, 0.5]), scored(a=[1, 1], b=[1, 0.4])
    [_, _, line] = compare(old, new).to_markdown().split("regressions first")[1].strip().split("\n")
    assert line == "| 1 | 1 | 1 | 1 | b 0.50 → 0.40 |"


@pytest.mark.parametrize(
    ("evaluator", "output", "references"),
    [
        (refevals.contains_match, "It is Paris, I think", ["It is Perth, I think", "Paris"]),
        (refevals.numeric_match, "1000", ["100", "one thousand"]),
        (refevals.token_f1, "dog bites man", ["dogs bite men", "man bites dog"]),
        (refevals.word_error_rate, "a b running", ["a be runnings", "a b z"]),
        (lambda prediction, reference: float(reference == "z"), "abc", ["abd", "z"]),
    ],
)
def test_the_reference_shown_scored_best_also_after_loading(
    evaluator, output, references, tmp_path
):
    report = MetricSuite().register("metric", evaluator).evaluate([output], [references])
    report.save(path := tmp_path / "report.json")
    for each in report, Report.load(path):
        assert f"| {references[1]} (best of 2) |" in each.to_markdown()


def test_where_no_reference_won_the_most_similar_is_shown(tmp_path):
    EXACT.evaluate(["abc"], [["z", "abd"]]).save(path := tmp_path / "report.json")
    assert "abd (best of 2)" in str(Report.load(path))


@pytest.mark.parametrize("path", sorted(STORED.glob("*.json")), ids=lambda path: path.name)
def test_what_every_release_stored_can_be_shown(path):
    kind = json.loads(path.read_text(encoding="utf-8"))["format"]
    result = (Calibration if "calibration" in kind else Report).load(path)
    for view in every_view(result):
        assert ("Disagreements" if "calibration" in kind else "Scores of") in view


def test_an_older_report_names_its_wrong_fields_and_marks_no_others():
    counts = {"a": 1, "b": 0, "c": [0, 0, 1]}
    report = MetricSuite([refevals.field_f1]).evaluate([{"a": "X", "b": 1}], [{"a": "x", "b": 2}])
    contents(report)[1]["field_f1"].details[0] = counts
    assert "(wrong: b; missing: c)" in report.to_markdown()
    assert "<del>" not in report.to_html().partition('id="rows"')[2]


def test_the_terminal_and_markdown_say_why_a_row_failed(monkeypatch):
    monkeypatch.setenv("COLUMNS", "400")
    cases = {
        "(wrong: b)": (refevals.field_f1, {"a": [1], "b": 1}, {"a": [1], "b": 2}),
        '{"a": 1, "b": {"c": 1}}': (refevals.field_f1, {"a": 1, "b": {"c": 1}}, {"a": 1}),
        "(extra: drop; missing: get)": (refevals.tool_call_match, calling("drop"), calling("get")),
        "U+200B": (refevals.exact_match, "Par\u200bis", "Paris"),
        "(The output is empty.)": (refevals.exact_match, "", "Paris"),
    }
    for reason, (evaluator, output, reference) in cases.items():
        report = MetricSuite([evaluator]).evaluate([output], [reference])
        assert reason in str(report)
        assert reason in report.to_markdown()


def test_every_view_has_the_repeats_and_the_replies_that_were_cut_off():
    cut = {"role": "assistant", "content": "Let me", "stop_reason": "max_tokens"}
    report = EXACT.evaluate(
        [cut, "a"] + ["a", "b"] * 11, ["a"] * 24, ids=[n // 2 for n in range(24)]
    )
    for view in every_view(report):
        for part in "pass^k", "majority", "pass only sometimes", "cut off the reply on 1 row":
            assert part in view
    assert ["first 10 of 12 lines" in view for view in every_view(report)] == [True] * 3 + [False]


def test_errors_are_counted_by_their_kind():
    def judge(prediction, reference):
        raise ValueError("no")

    report = MetricSuite().register("judge", judge).evaluate([*"abc"], ["a", "b", None])
    for view in every_view(report):
        assert "other 2" in view
        assert "input 1" in view
    assert "With errors (input) (1)" in report.to_html()


def test_the_weakest_slice_goes_by_the_figures_that_are_shown():
    """One runaway output ruins the corpus rate of x, but not its rows' capped mean."""
    suite = MetricSuite([refevals.word_error_rate, refevals.character_error_rate])
    topics = {"t": [*"xxxxyyyy"]}
    new = suite.evaluate(["z " * 50, *"aaa", *"bbba"], ["a"] * 8, attributes=topics)
    old = suite.evaluate(["a"] * 8, ["a"] * 8, attributes=topics)
    assert new.by("t")["x"].weighted_average > new.by("t")["y"].weighted_average
    for result in new, new.by("t"):
        assert "The weakest t is x: character_error_rate" in str(result)
    for result in compare(old, new), compare(old, new).by("t"):
        assert "The t that fell most is x: character_error_rate" in str(result)


def test_a_slice_with_only_errors_comes_first():
    report = EXACT.evaluate([*"abab"], ["a", "a", None, None], attributes={"t": [*"xxyy"]})
    for result in report.by("t"), compare(report, report).by("t"):
        assert all(every_view(result))
        assert result.to_markdown().index("| y |") < result.to_markdown().index("| x |")


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["ab ", "中", "c", "d e "]),
            st.integers(0, 3_000),
            st.sampled_from(["both", "ours", "theirs"]),
        ),
        max_size=6,
    )
)
def test_long_texts_are_the_same_outside_their_marks(stretches):
    texts = [
        "".join(unit * times for unit, times, side in stretches if side != other)
        for other in ("theirs", "ours")
    ]
    rests = []
    for text, spans in zip(texts, differing(*texts, is_forgiven=True), strict=True):
        for start, stop in reversed(spans):
            text = text[:start] + text[stop:]
        rests.append("".join(text.split()))
    assert rests[0] == rests[1]


@pytest.mark.parametrize("filler", ["and so on ", "如此等等，"])
@pytest.mark.parametrize(
    ("evaluator", "decisive", "reference"),
    [
        (refevals.numeric_match, "4711", "42"),
        (refevals.contains_match, "Paris", "paris"),
        (refevals.exact_match, "cats", "{0} dogs {0}"),
    ],
)
def test_a_long_text_keeps_the_part_that_decided(evaluator, decisive, reference, filler):
    filler *= 2_000
    output = f"{filler} {decisive} {filler}"
    report = MetricSuite([evaluator]).evaluate([output], [reference.format(filler)])
    assert f" {decisive} " in report.to_markdown()
    assert all(decisive in view for view in every_view(report))
    assert all(len(view) < 20_000 for view in every_view(report)[:-1])


@given(st.text("ab İß中\n", max_size=300), st.text("ab İß中\n", max_size=300), st.integers(20, 400))
def test_pieces_add_up_to_their_texts(text, reference, length):
    ours, theirs = excerpts(Output(text, [reference], answers={"metric": "a"}), length)
    assert ["".join(piece.text for piece in side) for side in (ours, theirs)] == [text, reference]
    assert len(as_text(ours)) < length + 150


def test_every_view_of_a_report_has_its_notes_and_tables():
    suite = MetricSuite([refevals.word_error_rate, refevals.label_match])
    report = suite.evaluate(
        ["cat", None, "dog", {"a": 1, "b": 2}],
        ["cow", "cat", None, {"a": 1, "b": 3}],
        ["q", "q", "Unanswerable?", "q"],
        attributes={"topic": ["pets", "pets", "farm", "farm"]},
    )
    fields = MetricSuite([refevals.field_f1]).evaluate([{"a": 1, "b": 2}], [{"a": 1, "b": 3}])
    for view, view_of_fields in zip(every_view(report), every_view(fields), strict=True):
        assert "field_f1: fields, worst first" in view_of_fields
        for part in (
            *("Rows with errors are left out", "crashed on 1 row", "scored structures as JSON"),
            *("Unanswerable?", "Scores by topic", "word_error_rate: edits", "references down"),
        ):
            assert part in view


def test_rows_in_doubt_are_noted_and_can_be_filtered():
    report = MetricSuite([refevals.answer_match]).evaluate(
        ["Paris", "a kind of large wild cat", "the northern coast"],
        ["Paris", "large wild dog", "the coast of Norway"],
    )
    doubtful = len(report.doubtful())
    for view in every_view(report):
        assert f"in doubt on {doubtful} of 3 rows" in view
    assert f"In doubt ({doubtful})" in report.to_html()


@pytest.mark.parametrize("width", [80, 120])
def test_tables_line_up_in_chinese_and_keep_their_figures_whole(width, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(width))
    suite = MetricSuite([refevals.exact_match, refevals.bleu, refevals.character_error_rate])
    old, new = (
        suite.evaluate([each, "a"], ["货物已经发出", "a"]) for each in ("货物发出", "货已发")
    )
    for result in new, compare(old, new):
        rows = str(result).rpartition(" first\n")[2].splitlines()
        rows = [line for line in rows if line.startswith(("|", "+"))]
        widths = {sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in row) for row in rows}
        assert any("货已发" in line for line in rows)
        assert len(widths) == 1
        assert widths.pop() <= width
    change = (comparison := compare(old, new))["bleu"]
    for figure in f"{change.delta:+.4f}", f"{change.interval[1]:+.4f}", f" {change.p_value:.3f} |":
        assert figure in str(comparison)


def test_markdown_fits_a_comment():
    long = "<word> " * 1_000
    topics = [f"{row} {long}" for row in range(200)]
    report = EXACT.evaluate([long] * 200, ["b"] * 200, [long] * 200, attributes={"t": topics})
    assert "10 of 200" in report.to_markdown()
    assert "the first 100 of 200 lines" in report.by("t").to_markdown()
    crowded = scored(**{f"{n} {long}": [0] for n in range(70)}).to_markdown()
    assert len(crowded) < 65_536 / 2
    assert "The rest is left out" in crowded


def test_a_notebook_shows_intervals_and_differences_without_a_script():
    fragment = EXACT.evaluate(["a dog"] * 12, ["a cat"] * 12)._repr_html_()
    assert (fragment.count("<del>dog</del>"), fragment.count("<ins>cat</ins>")) == (10, 10)
    assert 'class="range"' in fragment
    assert "<script" not in fragment


@pytest.mark.parametrize("form", ["html", "markdown", "csv"])
def test_writing_a_file_gives_its_text_but_does_not_fill_a_cell(form, tmp_path):
    formatters = pytest.importorskip("IPython.core.formatters")
    export = getattr(EXACT.evaluate(["a"], ["b"]), f"to_{form}")
    text = export(path := tmp_path / "out")
    assert isinstance(text, str)
    assert (
        text
        == export()
        == path.read_bytes().decode("utf-8-sig")
        == pickle.loads(pickle.dumps(text))
    )
    shown, _ = formatters.DisplayFormatter().format(text)
    assert shown == {"text/plain": f"<{len(text):,} characters, written to {path}>"}


def test_an_interval_of_no_width_is_not_passed_off_as_certainty():
    suite = MetricSuite([refevals.rouge_l])
    alike = suite.evaluate(["a b"] * 3, ["a c"] * 3)
    varied = suite.evaluate(["a b", "a c", "a"], ["a c"] * 3, attributes={"topic": [*"xyy"]})
    slices = varied.by("topic")
    for result in alike, compare(alike, alike), rank({"one": alike, "other": varied}), slices:
        assert "no width is not certainty" in result.to_markdown()
    for result in varied, compare(alike, varied):
        assert "no width" not in result.to_markdown()
    [section] = slices._view().sections
    assert [each.tone for each in section.grid.plot.points if each.value == 0.5] == [""]
