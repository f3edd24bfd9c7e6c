"""Which column is which, and what is in its cells."""

import json

import pandas
import pytest
from langsmith import Client, evaluate

from refevals import InputError, MetricSuite, Report, exact_match
from tests.support.files import delimited, json_lines, pairs

EXAMPLE = {"inputs": {"question": "Capital?"}, "outputs": {"answer": "Oslo"}}


def cells(header):
    """A file whose one row repeats its header in angle brackets."""
    return f"{header}\n" + ",".join(f"<{name}>" for name in header.split(","))


@pytest.mark.parametrize(
    ("header", "output", "references"),
    [
        (" Prediction ,EXPECTED", " Prediction ", "EXPECTED"),
        ("id,Ground Truth,answer", "answer", "Ground Truth"),
        ("response,answer", "response", "answer"),
        ("src,mt,ref", "mt", "ref"),
        ("prompt,predict,label", "predict", "label"),
        ("prediction,answer,label", "prediction", "answer"),
        ("output,reference,label,mt", "output", "reference"),
        ("question,answers,outputs", "outputs", "answers"),
        ("模型输出,参考答案", "模型输出", "参考答案"),
        ("问题,正确答案,模型答案", "模型答案", "正确答案"),
        ("期望输出,预测结果", "预测结果", "期望输出"),
        ("回答,参考答案,参考答案2,参考答案（3）", "回答", "参考答案 参考答案2 参考答案（3）"),
        ("hyp,ref1,ref_2", "hyp", "ref1 ref_2"),
        ("mt,ref.A,ref.B", "mt", "ref.A ref.B"),
        ("output,reference,reference.1", "output", "reference reference.1"),
        ("output,answer1,answer2", "output", "answer1 answer2"),
        ("inputs,outputs,prediction", "prediction", "outputs"),
        ("id,inputs,reference_outputs,outputs,run,error", "outputs", "reference_outputs"),
        ("input_question,output_answer,prediction", "prediction", "output_answer"),
        ("input_tokens,output_tokens,output,answer", "output", "answer"),
    ],
)
def test_columns_are_known_by_name_and_announced(read, caplog, header, output, references):
    names = [references] if references in header else references.split()
    marked = [f"<{name}>" for name in names]
    expected = [f"<{output}>", marked if len(marked) > 1 else marked[0]]
    assert pairs(read("a.csv", cells(header))) == [expected]
    assert f"output {output!r}; reference {', '.join(map(repr, names))}" in caplog.text


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("left,right", "Name it with --output-key"),
        ("output,right", "Name it with --reference-key"),
        ("output,prediction,reference", "Choose with --output-key"),
        ("output,reference,reference", "Choose with --reference-key"),
        ("output,gold,reference2", "Choose with --reference-key"),
        ("question,answer,label", "Name it with --reference-key"),
        ("question,answer,answer2", "Name it with --reference-key"),
        ("inputs,outputs,answer", "not clear whether 'outputs'"),
        ("inputs.question,outputs.answer,answer", "not clear whether 'outputs.answer'"),
        ("input_question,output_answer,answer", "not clear whether 'output_answer'"),
    ],
)
def test_a_header_that_leaves_doubt_asks(read, header, message):
    with pytest.raises(InputError, match=message):
        read("a.csv", cells(header))


@pytest.mark.parametrize("keys", [{"output_key": "answer"}, {"reference_keys": ("outputs",)}])
def test_one_key_settles_a_dataset_export(read, keys):
    content = json_lines([EXAMPLE | {"answer": "Bergen", "metadata": {"topic": "north"}}])
    with pytest.raises(InputError, match="the outputs are the references"):
        read("a.jsonl", content)
    table = read("a.jsonl", content, **keys)
    assert pairs(table) == [["Bergen", {"answer": "Oslo"}]]
    assert (table.inputs, table.attributes) == ([EXAMPLE["inputs"]], {"topic": ["north"]})


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "xlsx"])
def test_an_experiments_frame_scores_as_the_experiment(read, langsmith_server, tmp_path, suffix):
    replies = {"a": {"answer": "Oslo", "sources": ["x"]}, "b": {"answer": "Bergen", "sources": []}}
    examples = langsmith_server.add_examples([{"answer": "Oslo"}] * 3)
    for example, question in zip(examples, "abc", strict=True):  # The target crashes on "c".
        example.inputs["question"] = question
    suite, client = MetricSuite([exact_match]), Client(auto_batch_tracing=False)
    results = evaluate(
        lambda inputs: replies[inputs["question"]], examples, [exact_match], client=client
    )
    frame, path = (
        results.to_pandas().astype({"id": str, "example_id": str}),
        tmp_path / f"a.{suffix}",
    )
    if suffix == "jsonl":
        frame.to_json(path, orient="records", lines=True)
    else:
        (frame.to_csv if suffix == "csv" else frame.to_excel)(path)

    def summary(report):
        return [(r.example_id, r.question, r.prediction, r.scores) for r in report.rows]

    report = suite.evaluate(read(path.name, path.read_bytes()), None)
    assert summary(report) == summary(Report.from_experiment(results, suite))
    assert report.scores == {"exact_match": pytest.approx(1 / 3)}


@pytest.mark.parametrize("write", [json.dumps, repr])
def test_lists_and_objects_in_cells_are_read(read, caplog, write):
    row = [{"city": "长沙", "open": True, "tags": None}, ["Oslo", "it's"]]
    content = delimited(rows=[list(map(write, row))])
    assert pairs(read("a.csv", content)) == [row]
    assert "--plain-cells" in caplog.text
    assert pairs(read("a.csv", content, plain_cells=True)) == [list(map(write, row))]


@pytest.mark.parametrize(
    "cell", ["[0, 1]", "[1]", "{1, 2}", "[a-z]+", "{x}", "['a' 'b']", "[" * 5000, "[1+1]", "[b'a']"]
)
def test_other_brackets_stay_text(read, caplog, cell):
    assert pairs(read("a.csv", delimited(rows=[[cell, cell]]))) == [[cell, cell]]
    assert ("looks like a list" in caplog.text) == (cell == "['a' 'b']")


def test_a_string_in_json_stays_a_string(read, caplog):
    row = {"output": '{"a": 1}', "reference": '["a", "b"]'}
    assert pairs(read("a.jsonl", json_lines([row]))) == [list(row.values())]
    assert "is stored as a string" in caplog.text


def test_keys_name_columns_paths_and_alternatives(read):
    row = {"run": {"said": "a", "asked": "q", "n": 7}, "first": "b", "second": "c"}
    keys = {"output_key": "run.said", "input_key": "run.asked", "id_key": "run.n"}
    as_csv = delimited(list(row), [[json.dumps(row["run"]), "b", "c"]])
    for name, content in ("a.jsonl", json_lines([row])), ("a.csv", as_csv):
        table = read(name, content, reference_keys=("first", "Second"), **keys)
        assert (pairs(table), table.inputs, table.ids) == ([["a", ["b", "c"]]], ["q"], ["7"])


def test_a_key_may_be_inside_the_column_that_was_found(read, caplog):
    rows = [{"output": {key: "a"}, "reference": {"gist": "b", "n": 1}} for key in ("gist", "oops")]
    table = read("a.jsonl", json_lines(rows), output_key="gist", reference_keys=("gist",))
    assert pairs(table) == [["a", "b"], [None, "b"]]
    assert "They get the worst score. Line 2: " in caplog.text
    assert "the keys there are ['oops']" in caplog.text
    with pytest.raises(InputError, match=r"Line 1: .* finds no 'typo'"):
        read("a.jsonl", json_lines(rows), output_key="output.typo")
    with pytest.raises(InputError, match="There is no column 'typo'"):
        read("a.jsonl", json_lines(rows), output_key="typo")


def test_alternatives_are_split_and_blank_ones_dropped(read):
    content = "output,ref1,ref2\na,NYC | New York|,\nb,Oslo,x|y\nc,,"
    assert read("a.csv", content).references == [["NYC | New York|"], ["Oslo", "x|y"], None]
    references = read("a.csv", content, reference_separator="|").references
    assert references == [["NYC", "New York"], ["Oslo", "x", "y"], None]


def test_the_id_column_gives_ids_and_the_rest_attributes(read):
    table = read("a.csv", "ID,topic,output,reference,\n007,,a,b,\n007,north,c,b,\n")
    assert (table.ids, table.attributes) == (["007", "007"], {"topic": [None, "north"]})


@pytest.mark.parametrize(
    ("second", "message"), [("1", "Line 2 and Line 3 have the id '1'"), ("", "Line 3 has no id")]
)
def test_a_column_that_cannot_be_ids_is_an_error_only_if_named(read, caplog, second, message):
    content = f"id,output,reference\n1,a,b\n{second},c,d\n"
    table = read("a.csv", content)
    assert (table.ids, list(table.attributes)) == (None, ["id"])
    assert "'id' gives no ids" in caplog.text
    with pytest.raises(InputError, match=message):
        read("a.csv", content, id_key="id")


@pytest.mark.parametrize(
    ("columns", "keys"),
    [
        ({"choices": [["2", "4"]]}, {}),
        ({"A": ["2"], "B": ["4"], "C": [""]}, {}),
        ({"endings": [["2", "4"]]}, {"choices_key": "endings"}),
    ],
)
def test_choices_join_the_question(read, columns, keys):
    frame = pandas.DataFrame({"question": ["2+2?"], "output": "4", "answer": "B"} | columns)
    table = read("a.csv", frame.to_csv(index=False), **keys)
    assert (table.inputs, table.attributes) == ([{"question": "2+2?", "choices": ["2", "4"]}], {})
