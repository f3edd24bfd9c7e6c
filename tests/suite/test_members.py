"""Everything that can be a member of a suite."""

import functools
import pickle
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import jiwer
import openai
import pytest
from langsmith import aevaluate, evaluate, traceable
from langsmith.evaluation import EvaluationResult, run_evaluator
from openevals.llm import create_llm_as_judge

import refevals
from refevals import (
    InputError,
    MetricSuite,
    compare,
    contains_match,
    create_exact_match_evaluator,
    create_summary_evaluator,
    exact_match,
    word_error_rate,
)

OUTPUTS, REFERENCES = ["a b c d e f", "x y", "p q"], ["a b c d e g", "x", "p q"]


@functools.wraps(word_error_rate)
def logged(**values):
    return word_error_rate(**values)


@pytest.mark.parametrize(
    "wrapped",
    [
        logged,
        traceable(word_error_rate),
        traceable(name="wer")(logged),
        functools.partial(word_error_rate, inputs="unused"),
        traceable(refevals.word_error_rate_async),
    ],
    ids=["wraps", "traceable", "twice", "partial", "async"],
)
async def test_a_wrapped_evaluator_keeps_its_direction_and_corpus_formula(wrapped):
    report = await MetricSuite().register("wer", wrapped).aevaluate(OUTPUTS, REFERENCES)
    assert report.corpus_scores["wer"] == pytest.approx(jiwer.wer(REFERENCES, OUTPUTS))
    assert report.weighted_average == pytest.approx((5 / 6 + 0 + 1) / 3)
    perfect = MetricSuite().register("wer", word_error_rate).evaluate(REFERENCES, REFERENCES)
    assert compare(perfect, report)["wer"].losses == 2


def test_a_wrapper_is_still_called_and_gets_the_suites_defaults():
    seen = []

    @functools.wraps(exact_match)
    def shouting(*, outputs, **values):
        seen.append(outputs)
        return exact_match(outputs={key: f"{text}!" for key, text in outputs.items()}, **values)

    suite = MetricSuite([shouting], output_key="city")
    report = suite.evaluate([{"city": "Oslo", "why": "-"}, {"why": "-"}, None], ["Oslo!"] * 3)
    assert [row.scores["exact_match"] for row in report.rows] == [True, False, False]
    assert [row.crashed for row in report.rows] == [False, False, True]
    assert len(seen) == 2


def test_a_wrapper_that_changes_the_score_is_believed():
    @functools.wraps(word_error_rate)
    def capped(**values):
        result = word_error_rate(**values)
        return result | {"score": min(result["score"], 0.5)}

    report = MetricSuite([capped]).evaluate(OUTPUTS, REFERENCES)
    assert report.corpus_scores["word_error_rate"] == pytest.approx((1 / 6 + 0.5 + 0) / 3)


def test_a_wrapped_evaluator_has_a_summary():
    summary = create_summary_evaluator(traceable(word_error_rate))
    result = summary(outputs=OUTPUTS, reference_outputs=REFERENCES)
    assert result["score"] == pytest.approx(jiwer.wer(REFERENCES, OUTPUTS))


def test_a_missing_reference_is_an_error_only_for_members_that_need_one(embedding_server):
    def judge(prompt):
        client = openai.OpenAI(base_url=embedding_server.url, api_key="test")
        return create_llm_as_judge(prompt=prompt, judge=client, model="m")

    suite = MetricSuite([exact_match])
    suite.register("short", lambda outputs: len(outputs) < 5)
    suite.register("concise", judge("Is this concise? {outputs}"))
    suite.register("correct", judge("Is {outputs} {reference_outputs}?"))
    report = suite.evaluate(["Oslo", "Lima"], ["Oslo", None])
    assert report.error_counts == {"exact_match": 1, "short": 0, "concise": 0, "correct": 1}
    assert "reference is missing" in report.rows[1].errors["correct"]
    assert suite.evaluate(["Oslo"], None).scores["concise"] == 1


@pytest.mark.parametrize(
    "row",
    [
        {"predictions": [{"answer": "Oslo", "context": "From the atlas."}]},
        {"predictions": ["Oslo"], "inputs": [{"question": "Where?", "context": "From the atlas."}]},
        {"predictions": ["Oslo"], "attributes": {"context": ["From the atlas."]}},
    ],
    ids=["outputs", "inputs", "attributes"],
)
def test_a_judge_gets_what_its_prompt_or_parameters_name(row, embedding_server):
    client = openai.OpenAI(base_url=embedding_server.url, api_key="test")
    grounded = create_llm_as_judge(prompt="<{context}> {outputs}", judge=client, model="m")
    suite = MetricSuite().register("grounded", grounded)
    suite.register("cited", lambda outputs, context: "atlas" in context)
    assert suite.evaluate(references=None, **row).scores == {"grounded": 1, "cited": 1}
    assert ["<From the atlas.>" in str(each.body) for each in embedding_server.requests] == [True]
    assert "needs 'context'" in suite.evaluate(["Oslo"], None).rows[0].errors["grounded"]


def same_city(run, example):
    return {
        "score": run.outputs["city"] == example.outputs["city"],
        "comment": str(example.metadata),
    }


@run_evaluator
def same_city_as_an_object(run, example):
    return EvaluationResult(key="same", score=run.outputs["city"] == example.outputs["city"])


@pytest.mark.parametrize("member", [same_city, same_city_as_an_object])
def test_evaluators_of_a_run_and_an_example(member, langsmith_server):
    suite = MetricSuite().register("same", member)
    outputs, references = [{"city": "Oslo"}, {"city": "Rome"}], [{"city": "Oslo"}] * 2
    assert suite.evaluate(outputs, references).scores == {"same": 0.5}

    evaluate(
        lambda inputs: outputs[inputs["row"]],
        data=langsmith_server.add_examples(references),
        evaluators=[suite.as_evaluator()],
        summary_evaluators=[suite.as_summary_evaluator()],
        client=langsmith_server.client(),
    )
    feedback = langsmith_server.by_row(6)
    assert [feedback[row, "same"]["score"] for row in (0, 1)] == [1, 0]
    assert feedback[None, "corpus_same"]["score"] == 0.5


def test_a_weighted_score_outside_0_to_1_is_an_error_that_names_the_cure():
    def stars(prediction, reference):
        return 3.5

    report = MetricSuite([exact_match, stars]).evaluate(["a"], ["a"])
    assert report.weighted_average is None
    assert "weight=0" in report.rows[0].errors["stars"]
    unweighted = MetricSuite([exact_match]).register("stars", stars, weight=0)
    assert unweighted.evaluate(["a"], ["a"]).scores["stars"] == 3.5


def test_suite_wide_options_apply_to_members_that_set_none():
    suite = MetricSuite([exact_match], output_key="city", reference_key="capital", read="final")
    suite.register("country", create_exact_match_evaluator(output_key="in", reference_key="of"))
    suite.register("reply", create_exact_match_evaluator(read="reply"))
    suite.register("function", lambda prediction, reference: prediction == reference)
    outputs, references = (
        [{"city": "The answer is Oslo.", "in": "NO"}],
        [{"capital": "Oslo", "of": "NO"}],
    )
    report = suite.evaluate(outputs, references)
    assert report.scores == {"exact_match": 1, "country": 1, "reply": 0, "function": 1}
    row = report.rows[0]
    assert (row.prediction, row.whole_output) == ("Oslo", "The answer is Oslo.")
    assert row.answers == {"country": "NO", "reply": "The answer is Oslo."}
    with pytest.raises(InputError, match="read must be"):
        MetricSuite(read="last")


def test_a_changed_function_is_noted_and_not_refused():
    def report_of(function):
        return MetricSuite().register("mine", function).evaluate(["a", "b"], ["a", "c"])

    equal, same = report_of(lambda a, b: a == b), report_of(lambda a, b: a == b)
    other = report_of(lambda a, b: a != b)
    assert equal.signatures == same.signatures != other.signatures
    assert "has changed" in str(compare(equal, other))
    assert "has changed" not in str(compare(equal, same))


@pytest.fixture(scope="module")
def calibration():
    references = [f"city {row}" for row in range(40)]
    outputs = [f"It is {text}." if row % 2 else "No idea." for row, text in enumerate(references)]
    report = MetricSuite([contains_match, refevals.token_f1]).evaluate(outputs, references)
    return refevals.calibrate(report, [row % 2 for row in range(40)])


async def test_a_calibrations_evaluator_pickles_and_works_in_async_suites(calibration):
    row = {"outputs": "It is Oslo.", "reference_outputs": "Oslo"}
    evaluator, twin = calibration.as_evaluator(), calibration.as_async_evaluator()
    result = evaluator(**row)
    assert result["metadata"]["passed"]
    assert pickle.loads(pickle.dumps(evaluator))(**row) == result
    assert await pickle.loads(pickle.dumps(twin))(**row) == result
    for suite in MetricSuite([evaluator]), MetricSuite([twin]):
        report = await suite.aevaluate(["It is Oslo.", None], ["Oslo"] * 2)
        assert [each.scores["calibrated"] for each in report.rows] == [result["score"], 0]
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert suite.evaluate(["It is Oslo.", None], ["Oslo"] * 2, executor=pool) == report


async def test_langsmith_infers_the_keys_that_are_sent(calibration, langsmith_server):
    async def target(inputs):
        return "It is Oslo."

    suite = MetricSuite().register('it\'s "odd"', exact_match)
    evaluators = [
        refevals.bleu,
        refevals.create_async_chrf_evaluator(key="mine"),
        suite.as_async_evaluator(),
        calibration.as_evaluator(),
        calibration.as_async_evaluator(key="awaited"),
    ]
    examples, client = (
        langsmith_server.add_examples([{"answer": "Oslo"}]),
        langsmith_server.client(),
    )
    await aevaluate(target, data=examples, evaluators=evaluators, client=client)
    sent = {each["key"] for each in langsmith_server.feedback(6)}
    assert sent == {"bleu", "mine", 'it\'s "odd"', "weighted_average", "calibrated", "awaited"}
    [session] = langsmith_server.sessions.values()
    assert set(session["evaluator_keys"]) == sent
