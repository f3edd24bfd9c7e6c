"""The real SDK, uploading to a stand-in."""

import os
import subprocess
import sys

import pytest
from langchain_core.messages import AIMessage, HumanMessage
from langsmith import aevaluate, evaluate
from sacrebleu import corpus_bleu

import refevals
from refevals import MetricSuite, Report, create_comparative_evaluator, create_summary_evaluator
from tests.support.data import needs_data, published_wmt, wmt

SHAPES = [
    "Oslo",
    {"output": "Oslo"},
    {"answer": "Oslo", "sources": ["atlas"]},
    AIMessage("Oslo"),
    {"messages": [HumanMessage("Where?"), AIMessage("Oslo")]},
    {"role": "assistant", "content": [{"type": "text", "text": "Oslo"}]},
    "Ohio",
    RuntimeError("The target crashed."),
    "Oslo",
]
WRONG, CRASHED, NO_REFERENCE = 6, 7, 8


def target_of(outputs):
    def target(inputs):
        if isinstance(outputs[inputs["row"]], Exception):
            raise outputs[inputs["row"]]
        return outputs[inputs["row"]]

    return target


def shapes_of(server):
    return server.add_examples([{"answer": "Oslo"}] * NO_REFERENCE + [None])


def run(server, outputs, **options):
    return evaluate(target_of(outputs), data=server.examples, client=server.client(), **options)


async def arun(server, outputs, **options):
    async def target(inputs):
        return target_of(outputs)(inputs)

    return await aevaluate(target, data=server.examples, client=server.client(), **options)


def check_shapes(feedback):
    for key, wrong in ("exact_match", 0), ("levenshtein_distance", 0.5):
        scores = [feedback[row, key].get("score") for row in range(len(SHAPES))]
        assert scores == [1] * WRONG + [wrong, 0, None]
        assert "no output" in feedback[CRASHED, key]["comment"]
        assert "reference is missing" in feedback[NO_REFERENCE, key]["comment"]
        assert feedback[NO_REFERENCE, key]["error"] is True
        assert feedback[0, key]["feedback_source"]["metadata"]["signature"].startswith(f"{key}|")


@pytest.mark.parametrize("concurrency", [0, 8])
def test_evaluate_delivers_each_shape(langsmith_server, concurrency):
    shapes_of(langsmith_server)
    evaluators = [refevals.exact_match, refevals.levenshtein_distance_async]
    run(langsmith_server, SHAPES, evaluators=evaluators, max_concurrency=concurrency)
    check_shapes(langsmith_server.by_row(2 * len(SHAPES)))


@pytest.mark.parametrize("concurrency", [0, 8])
async def test_aevaluate_delivers_each_shape(langsmith_server, concurrency):
    shapes_of(langsmith_server)
    evaluators = [refevals.exact_match, refevals.levenshtein_distance_async]
    await arun(langsmith_server, SHAPES, evaluators=evaluators, max_concurrency=concurrency)
    check_shapes(langsmith_server.by_row(2 * len(SHAPES)))


@pytest.mark.parametrize("is_async", [False, True])
async def test_a_suite_gives_its_members_and_their_average(langsmith_server, is_async):
    shapes_of(langsmith_server)
    suite = MetricSuite([refevals.exact_match])
    suite.register("levenshtein_distance", refevals.levenshtein_distance, weight=3)
    summaries = [suite.as_summary_evaluator()]
    if is_async:
        evaluators = [suite.as_async_evaluator()]
        await arun(langsmith_server, SHAPES, evaluators=evaluators, summary_evaluators=summaries)
    else:
        run(
            langsmith_server,
            SHAPES,
            evaluators=[suite.as_evaluator()],
            summary_evaluators=summaries,
        )
    feedback = langsmith_server.by_row(3 * len(SHAPES) + 3)
    check_shapes(feedback)
    averages = [feedback[row, "weighted_average"].get("score") for row in range(len(SHAPES))]
    assert averages == [1] * WRONG + [0.375, 0, None]
    assert feedback[None, "corpus_exact_match"]["score"] == 6 / 8
    assert "1 of 9 rows" in feedback[None, "corpus_exact_match"]["comment"]
    assert feedback[None, "corpus_weighted_average"]["score"] == pytest.approx(6.375 / 8, abs=1e-4)


def test_metadata_travels_in_evaluator_info(langsmith_server):
    langsmith_server.add_examples([{"answer": "a b c d"}])
    run(langsmith_server, ["a b"], evaluators=[refevals.rouge_1])
    source = langsmith_server.feedback(1)[0]["feedback_source"]["metadata"]
    assert (source["precision"], source["recall"]) == (1, 0.5)
    assert "__run" in source  # The link to the evaluator's trace.


def test_a_failing_service_is_error_feedback_under_its_key(langsmith_server, embedding_server):
    langsmith_server.add_examples([{"answer": "a"}])
    embedding_server.faults = [lambda items: items[1:]]
    evaluator = refevals.create_embedding_similarity_evaluator(base_url=embedding_server.url)
    run(langsmith_server, ["b"], evaluators=[evaluator])
    [feedback] = langsmith_server.feedback(1)
    assert (feedback["key"], feedback.get("score")) == ("embedding_similarity", None)
    assert "damaged" in feedback["comment"]


def test_summaries_pool_counts_and_count_a_crash():
    outputs = ["the ferry leaves at noon", "tickets are sold on deck", ""]
    references = ["the ferry leaves at noon today", "tickets are sold on board", "mind the gap"]
    values = {"outputs": [*outputs[:2], {}], "reference_outputs": references}
    result = create_summary_evaluator(refevals.bleu)(**values)
    assert result["key"] == "corpus_bleu"
    assert result["score"] == pytest.approx(corpus_bleu(outputs, [references]).score / 100)
    assert create_summary_evaluator(refevals.word_error_rate_async)(**values)["score"] == 5 / 14


@needs_data
@pytest.mark.slow
def test_a_wmt_system_gets_its_published_corpus_bleu(langsmith_server):
    examples = langsmith_server.add_examples([{"text": line} for line in wmt("en-zh", "A")])
    bleu = refevals.create_bleu_evaluator(tokenizer="zh", normalize="none")
    options = {"summary_evaluators": [create_summary_evaluator(bleu)], "max_concurrency": 8}
    run(langsmith_server, wmt("en-zh", "Online-B"), evaluators=[bleu], **options)
    feedback = langsmith_server.by_row(len(examples) + 1)
    published = published_wmt()["en-zh", "Online-B", "bleu-A"]
    # The SDK rounds to four places before it uploads.
    assert feedback[None, "corpus_bleu"]["score"] == round(published, 4)


def test_comparative_evaluators(langsmith_server):
    langsmith_server.add_examples([{"answer": "a b c d"}, {"answer": "e f"}, None])
    systems = ["a b c d", RuntimeError(), "g"], ["a b x y", "e f", "g"]
    names = tuple(run(langsmith_server, outputs).experiment_name for outputs in systems)
    evaluators = list(
        map(create_comparative_evaluator, [refevals.rouge_l, refevals.word_error_rate])
    )
    evaluate(names, evaluators=evaluators, client=langsmith_server.client())

    rows = {str(example.id): example.inputs["row"] for example in langsmith_server.examples}
    scores = {}
    for each in langsmith_server.feedback(12):
        scored = langsmith_server.runs[each["run_id"]]
        place = names.index(scored["session_name"]), rows[scored["reference_example_id"]]
        scores[(each["key"], *place)] = each.get("score")
    for key in "rouge_l", "word_error_rate":
        table = [[scores[key, system, row] for row in range(3)] for system in range(2)]
        assert table == [[1, 0, None], [0.5, 1, None]]


async def test_reports_from_experiments_line_up_by_example(langsmith_server):
    langsmith_server.add_examples([{"answer": text} for text in "abcd"])
    suite, calls = MetricSuite([refevals.exact_match]), []

    def target(inputs):
        calls.append(inputs)
        return "abxx"[inputs["row"]]

    results = evaluate(target, data=langsmith_server.examples, client=langsmith_server.client())
    baseline = Report.from_experiment(results, suite)
    assert (baseline.scores, len(calls)) == ({"exact_match": 0.5}, 4)

    langsmith_server.examples.reverse()
    results = await arun(langsmith_server, [RuntimeError(), "b", "c", "d"])
    with pytest.raises(refevals.InputError, match="afrom_experiment"):
        Report.from_experiment(results, suite)
    difference = refevals.compare(baseline, await Report.afrom_experiment(results, suite))[
        "exact_match"
    ]
    assert (difference.wins, difference.ties, difference.losses) == (2, 1, 1)


def test_log_feedback_in_the_pytest_plugin(langsmith_server, tmp_path):
    (tmp_path / "test_user.py").write_text(
        "import pytest, refevals\n"
        "@pytest.mark.langsmith\n"
        "def test_answer():\n"
        "    refevals.log_feedback(refevals.rouge_1(outputs='a b', reference_outputs='a c'))\n"
    )
    environment = os.environ | {"LANGSMITH_TRACING": "true"}
    subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, env=environment, check=True)
    scores = {each["key"]: each["score"] for each in langsmith_server.feedback(2)}
    assert scores == {"rouge_1": 0.5, "pass": 1}
