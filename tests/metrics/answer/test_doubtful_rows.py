"""The judge and the model, which see only the rows that the rules are unsure of."""

import openai
import pytest
from langchain_core.messages import AIMessage
from openevals.llm import create_async_llm_as_judge, create_llm_as_judge

from refevals import MetricSuite
from refevals import create_answer_match_evaluator as create
from refevals import create_async_answer_match_evaluator as create_async
from refevals.report.doubt import doubt_note, doubtful_rows
from refevals.report.report import contents

# Plainly right, plainly wrong, and another name for the reference.
OUTPUTS = ["It is Oslo.", "13", "a pram"]
REFERENCES = ["Oslo", "12", "a baby carriage"]
DOUBTFUL = {"outputs": OUTPUTS[2], "reference_outputs": REFERENCES[2]}


def judge_that_says(score, asked):
    def judge(*, outputs, reference_outputs, inputs=None):
        asked.append((outputs, reference_outputs, inputs))
        return {"key": "correctness", "score": score, "comment": "Same thing."}

    return judge


def as_async(judge):
    async def wrapper(*, outputs, reference_outputs):
        return judge(outputs=outputs, reference_outputs=reference_outputs)

    return wrapper


def column_of(report):
    return contents(report)[1]["answer_match"]


def test_a_report_counts_the_doubtful_rows():
    report = MetricSuite([create()]).evaluate(OUTPUTS, REFERENCES)
    assert report.doubtful() == [report.rows[2]]
    assert "answer_match was in doubt on 1 of 3 rows." in str(report)
    assert "sample_to_label" in str(report)
    assert "sample_to_label" not in str(MetricSuite([create()]).evaluate(["12"], ["12"]))


@pytest.mark.parametrize(
    ("output", "reference", "question"),
    [
        ("Het is niet Oslo.", "Oslo", "Wat is de hoofdstad van Noorwegen?"),
        ("1.000", "1000", None),
        ("John Quincy Adams", "John Adams", "Who was the second president?"),
        ("Richard", "Richard Nixon", "Who resigned?"),
        ("London, Rome and Oslo", "London", "Which city is it?"),
        ("The money is returned as store credit.", "The money is returned as cash.", None),
        ("Rows where size < limit are kept", "Rows where size > limit are kept", None),
        ("Bergen, which lies west of Oslo.", "Oslo", "What is the capital of Norway?"),
        ("Acme was bought by Globex.", "Acme bought Globex.", None),
        ("a bicycle, used and red", "a used red car", "What did he buy?"),
        ("Billing > Settings", "Settings > Billing", None),
        ("Sales rose in Asia and fell in Europe.", "Sales rose in Europe and fell in Asia.", None),
        ("Yes.", "Yes, but only for members.", "Is parking free?"),
        ("Refunds take 5 days.", "Returns are free. Refunds take 5 days.", "What is the policy?"),
    ],
)
def test_it_is_never_sure_of_a_row_that_it_did_not_read(output, reference, question):
    assert MetricSuite([create()]).evaluate([output], [reference], [question]).doubtful()


@pytest.mark.parametrize(
    ("output", "reference", "question"),
    [
        ("The capital is Oslo.", "Oslo", "What is the capital of Norway?"),
        ("Die Antwort ist B.", "B", None),
        ("She has 1,200 left.", "1200", None),
        ("Hay ocho planetas.", "9", "¿Cuántos planetas hay?"),
        ("No, they cannot.", "No, they cannot fly.", "Can penguins fly?"),
        ("I don't know.", "Oslo", None),
    ],
)
def test_it_is_sure_of_a_row_that_it_read(output, reference, question):
    assert not MetricSuite([create()]).evaluate([output], [reference], [question]).doubtful()


def test_the_judge_decides_the_doubtful_rows_only():
    asked = []
    report = MetricSuite([create(judge=judge_that_says(True, asked))]).evaluate(OUTPUTS, REFERENCES)
    assert asked == [("a pram", "a baby carriage", None)]
    assert report.scores["answer_match"] == pytest.approx(2 / 3)
    assert doubt_note("it", column_of(report)).endswith("and asked the judge about 1.")


def test_the_judge_gets_the_values_as_they_came():
    asked = []
    row = {
        "outputs": {"messages": [AIMessage("<think>Hm.</think>**a pram**")]},
        "reference_outputs": {"answer": "a baby carriage"},
        "inputs": {"question": "What did he push?", "user": 7},
    }
    result = create(judge=judge_that_says(False, asked))(**row)
    assert asked == [tuple(row.values())]
    assert result["score"] is False
    assert result["comment"] == "The judge decided this doubtful row. Same thing."


@pytest.mark.parametrize("wrap", [as_async, lambda judge: judge], ids=["async", "sync"])
async def test_async_code_takes_either_kind_of_judge(wrap):
    asked = []
    evaluator = create_async(judge=wrap(judge_that_says(True, asked)))
    assert (await evaluator(**DOUBTFUL))["score"] is True
    report = await MetricSuite([evaluator]).aevaluate(OUTPUTS, REFERENCES)
    assert report.scores["answer_match"] == pytest.approx(2 / 3)
    assert len(asked) == 2


def test_sync_code_takes_an_async_judge():
    evaluator = create(judge=as_async(judge_that_says(True, [])))
    assert evaluator(**DOUBTFUL)["score"] is True
    report = MetricSuite([evaluator]).evaluate(OUTPUTS, REFERENCES)
    assert report.scores["answer_match"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("make", "client"),
    [(create_llm_as_judge, openai.OpenAI), (create_async_llm_as_judge, openai.AsyncOpenAI)],
)
def test_a_real_judge_of_openevals(make, client, embedding_server):
    judge = make(
        prompt="Is {outputs} {reference_outputs}?",
        judge=client(base_url=embedding_server.url, api_key="test"),
        model="m",
    )
    evaluator = create(judge=judge)
    for _ in range(2):  # An async client must still work in a second call.
        assert evaluator(**DOUBTFUL)["comment"].startswith("The judge decided")
    evaluator(outputs="Oslo", reference_outputs="Oslo")
    assert len(embedding_server.requests) == 2


def test_a_graded_verdict_is_held_to_the_threshold():
    judge = judge_that_says(0.6, [])
    assert create(judge=judge)(**DOUBTFUL)["score"] is True
    assert create(judge=judge, threshold=0.7)(**DOUBTFUL)["score"] is False
    with pytest.raises(ValueError, match="from 0 to 1, but gave 4"):
        create(judge=judge_that_says(4, []))(**DOUBTFUL)


def test_a_judge_that_fails_is_an_error_of_that_row():
    def judge(*, outputs, reference_outputs):
        raise RuntimeError("out of credit")

    column = column_of(MetricSuite([create(judge=judge)]).evaluate(OUTPUTS, REFERENCES))
    assert list(column.errors) == [2]
    assert "out of credit" in column.errors[2]


def test_a_function_that_is_no_evaluator_is_refused():
    with pytest.raises(ValueError, match="`outputs`"):
        create(judge=lambda first, second: True)


@pytest.mark.models
def test_the_model_reads_the_doubtful_rows_before_the_judge():
    asked = []
    evaluator = create(
        model="MoritzLaurer/mDeBERTa-v3-base-mnli-xnli", judge=judge_that_says(True, asked)
    )
    puppy, car = "a puppy, which was brown", "an automobile"
    report = MetricSuite([evaluator]).evaluate(
        ["It is Oslo.", "13", puppy, car],
        ["Oslo", "12", "a brown dog", "a car"],
        ["Which city?", "How many?", "What did he buy?", "What did he buy?"],
    )
    column = column_of(report)
    readers = [column.details[row]["asked"] for row in doubtful_rows(column)]
    assert readers == [["model"], ["model", "judge"]]
    assert column.statistics[:, 0].tolist() == [1, 0, 1, 1]
    assert [outputs for outputs, *_ in asked] == [car]


@pytest.mark.models
@pytest.mark.parametrize(("output", "is_right"), [("an automobile", True), ("a banana", False)])
def test_the_model_tells_a_synonym_from_another_word(output, is_right):
    evaluator = create(model="MoritzLaurer/mDeBERTa-v3-base-mnli-xnli")
    result = evaluator(outputs=output, reference_outputs="a car", inputs="What did he buy?")
    assert result["score"] is is_right
