"""`refevals demo`: an experiment on a small English and Chinese sample."""

import json
from importlib.resources import files

from refevals.evaluators.builtin.answers import answer_match
from refevals.evaluators.builtin.lexical import contains_match, exact_match
from refevals.evaluators.local_experiment import run_experiment
from refevals.report.report import Report
from refevals.suite.suite import MetricSuite


def demo() -> str:
    sample = json.loads(files("refevals.cli").joinpath("sample.json").read_bytes())
    answers = {row["question"]: row["output"] for row in sample}
    suite = MetricSuite([answer_match, exact_match, contains_match])
    results = run_experiment(
        lambda inputs: answers[inputs["question"]],
        [({"question": row["question"]}, {"answer": row["reference"]}) for row in sample],
        suite.as_evaluator(),
    )
    feedback = [each for row in results for each in row["evaluation_results"]["results"]]
    right, exact, contains = (
        sum(each.score for each in feedback if each.key == key)
        for key in ("answer_match", "exact_match", "contains_match")
    )
    return (
        f"{Report.from_experiment(results, suite)}\n\n"
        f"langsmith.evaluate ran offline and got {len(feedback)} pieces of feedback.\n"
        f"exact_match passes {exact:.0f} rows. contains_match passes {contains:.0f}, because it "
        "also accepts a sentence that holds the answer, even to deny it.\n"
        f"answer_match passes {right:.0f}: it also reads numbers, dates and lists, and fails "
        "denials and guesses."
    )
