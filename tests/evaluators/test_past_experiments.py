"""Reports of experiments by name, through the real SDK."""

import asyncio
from uuid import uuid4

import pytest
from langsmith import AsyncClient, Client
from langsmith.schemas import Example

from refevals import InputError, MetricSuite, Report, calibrate, compare, exact_match
from tests.support.langsmith_server import LangSmithServer

SUITE = MetricSuite([exact_match])
ROWS = 130


def target(inputs):
    if inputs["row"] == 7:
        raise RuntimeError("down")
    return {"answer": str(inputs["row"] if inputs["row"] % 5 else "wrong")}


@pytest.fixture(scope="module")
def past():
    """An experiment with two repeats, whose dataset has changed since."""
    with LangSmithServer() as server:
        examples = server.add_examples(
            [{"answer": str(row)} for row in range(ROWS)],
            metadata=lambda row: {"dataset_split": ["base", "odd"] if row % 2 else ["base"]},
        )
        results = server.client().evaluate(target, data=examples, num_repetitions=2)
        edited = examples[1].model_copy(update={"outputs": {"answer": "edited"}})
        server.change_examples([edited, *examples[3:], Example(id=uuid4(), inputs={})])
        yield server, results


@pytest.fixture
def server(past):
    yield past[0]
    past[0].annotations.clear()
    past[0].missing_routes.clear()
    past[0].requests.clear()
    past[0].interfere = lambda request: None


@pytest.fixture
def results(past):
    return past[1]


@pytest.mark.filterwarnings("error:list_runs")
def test_a_name_gives_the_report_of_the_examples_as_they_were(server, results):
    report = Report.from_experiment(results.experiment_name, SUITE, server.client())
    assert (report.name, report.sample_count) == (results.experiment_name, 2 * ROWS)
    assert [row.reference for row in report.rows[:4]] == ["0", "0", "1", "1"]
    assert report.scores["exact_match"] == pytest.approx((ROWS * 4 / 5 - 1) / ROWS)
    assert report.by("dataset_split")["odd"].sample_count == ROWS
    same = compare(Report.from_experiment(results, SUITE), report)["exact_match"]
    assert (same.ties, same.candidate_crashes) == (ROWS, 2)


async def test_one_client_serves_ids_and_every_event_loop(server, results):
    client, experiment = server.client(), results.experiment_id
    first = Report.from_experiment(experiment, SUITE, client)
    assert await Report.afrom_experiment(str(experiment), SUITE, client) == first
    assert await asyncio.to_thread(Report.from_experiment, experiment, SUITE, client) == first


@pytest.mark.filterwarnings("ignore:list_runs")
@pytest.mark.parametrize("old", ["server", "SDK"])
def test_older_servers_and_sdks_give_the_same_report(server, results, monkeypatch, old):
    expected = Report.from_experiment(results.experiment_name, SUITE, server.client())
    if old == "server":
        server.missing_routes.add("experiment-runs")
    else:
        monkeypatch.delattr(Client, "datasets", raising=False)
    assert Report.from_experiment(results.experiment_name, SUITE, server.client()) == expected


def test_an_interrupted_experiment_uses_the_examples_that_it_ran_on(server, results, monkeypatch):
    """It ran on an older version of the dataset than the one of its day."""
    monkeypatch.setitem(server.sessions[str(results.experiment_id)], "extra", {})
    monkeypatch.setitem(server.sessions[str(results.experiment_id)], "start_time", "2999-01-01")
    report = Report.from_experiment(results.experiment_name, SUITE, server.client())
    assert [row.reference for row in report.rows[:4]] == ["0", "0", "1", "1"]


def test_examples_that_are_gone_for_good_are_errors(server, results, monkeypatch, caplog):
    monkeypatch.setattr(server, "history", [])
    report = Report.from_experiment(results.experiment_name, SUITE, server.client())
    assert report.error_counts == {"exact_match": 4}
    assert "no longer has 2 of the examples" in caplog.text


def test_judges_get_the_sdks_runs_and_examples(server, results):
    def same_row(run, example):
        return run.inputs == example.inputs and run.run_type == "chain"

    report = Report.from_experiment(results.experiment_id, MetricSuite([same_row]), server.client())
    assert [row.scores["same_row"] for row in report.rows if not row.crashed] == [1] * (
        2 * ROWS - 2
    )


def test_peoples_labels_calibrate_a_suite(server, results):
    for row in list(results)[:120]:
        is_right = row["run"].outputs == row["example"].outputs
        for person in "ab":
            server.annotate(row["run"].id, "correct", person, score=int(is_right))
        server.annotate(row["run"].id, "correct", "judge", source="model", score=0.3)
    report = Report.from_experiment(results.experiment_name, SUITE, server.client())
    calibration = calibrate(report, "correct")
    assert (calibration.sample_count, calibration.unlabelled_count) == (120, 2 * ROWS - 120)
    assert calibration.agreement == 1


def test_several_peoples_feedback_becomes_one_value(server, results, caplog):
    given = {
        "majority": [("a", 1), ("b", 0), ("c", 1)],
        "tie": [("a", 1), ("b", 0)],
        "rating": [("a", 2), ("b", 5)],
        "revised": [("a", 1), ("a", 0)],
    }
    run = next(iter(results))["run"]
    for key, votes in given.items():
        for person, score in votes:
            server.annotate(run.id, key, person, score=score)
    server.annotate(run.id, "dataset_split", value="太长")
    first, second, *_ = Report.from_experiment(results, SUITE, server.client()).rows
    assert [first.attributes[key] for key in given] == [1, None, 3.5, 0]
    assert first.attributes["feedback.dataset_split"] == "太长"
    assert second.attributes["majority"] is None
    assert "feedback.dataset_split" in caplog.text


def test_votes_categories_and_final_answers(server, results):
    run = next(iter(results))["run"].id
    server.annotate(run, "preferred", score=1, comparative_experiment_id=str(uuid4()))
    server.annotate(run, "correct", "a", score=0)
    server.annotate(run, "correct", "b", score=1, comparative_experiment_id=str(uuid4()))
    for key, people in {"tied": "ab", "agreed": "abc", "settled": "ab", "overruled": "abc"}.items():
        for person in people:
            category = (1, "wrong fact") if person == "a" else (3, "refusal")
            server.annotate(run, key, person, score=category[0], value=category[1])
    server.annotate(run, "settled.final", "lead", score=3, value="refusal")
    server.annotate(run, "overruled.final", None, source="api", score=1, value="wrong fact")
    attributes = Report.from_experiment(results, SUITE, server.client()).rows[0].attributes
    keys = "correct", "tied", "agreed", "settled", "overruled"
    assert [attributes[key] for key in keys] == [0, None, 3, 3, 1]
    assert "preferred" not in attributes


def test_a_key_that_may_not_read_feedback_still_gets_its_report(server, results, caplog):
    server.interfere = lambda request: request.path == "/feedback" and (403, {"detail": "No"})
    report = Report.from_experiment(results.experiment_name, SUITE, server.client())
    assert report.sample_count == 2 * ROWS
    assert "feedback could not be read" in caplog.text


@pytest.mark.parametrize("by_name", [True, False])
def test_the_latest_references(server, results, caplog, by_name):
    source = results.experiment_name if by_name else results
    report = Report.from_experiment(source, SUITE, server.client(), references="latest")
    of_output = {row.prediction: row for row in report.rows}
    assert (of_output["1"].reference, of_output["1"].scores["exact_match"]) == ("edited", False)
    assert of_output["3"].scores["exact_match"]
    assert report.error_counts == {"exact_match": 4}
    assert "no longer has: 2" in caplog.text
    with pytest.raises(InputError, match='"original" or "latest"'):
        Report.from_experiment(source, SUITE, server.client(), references="newest")


def test_experiments_on_both_sides_of_a_correction_compare(langsmith_server, caplog):
    client = langsmith_server.client()
    wrong, other = langsmith_server.add_examples([{"answer": "Olso"}, {"answer": "Lima"}])
    before = client.evaluate(lambda inputs: "Oslo", data=[wrong, other])
    right = wrong.model_copy(update={"outputs": {"answer": "Oslo"}, "inputs": {"row": "new"}})
    langsmith_server.change_examples([right, other])
    after = client.evaluate(lambda inputs: "Oslo", data=langsmith_server.examples)
    reports = [Report.from_experiment(each, SUITE, references="latest") for each in (before, after)]
    assert compare(*reports)["exact_match"].ties == 2
    assert [report.scores["exact_match"] for report in reports] == [0.5, 0.5]
    assert caplog.text.count("inputs have changed: 1") == 1


def test_ignored_failures_are_told_of(langsmith_server, caplog):
    client, examples = langsmith_server.client(), langsmith_server.add_examples([{"answer": 1}] * 8)
    results = client.evaluate(target, data=examples, error_handling="ignore")
    assert Report.from_experiment(results, SUITE).sample_count == 8
    assert "a report by its name lacks them" in caplog.text
    assert Report.from_experiment(results.experiment_name, SUITE, client).sample_count == 7
    assert "belong to no example" in caplog.text


def test_results_without_a_client_ask_the_server_nothing(server, results):
    server.requests.clear()
    assert Report.from_experiment(results, SUITE).name == results.experiment_name
    assert server.requests == []


def test_what_is_no_experiment_is_refused(server, monkeypatch):
    client = server.client()
    project = client.create_project("traces")
    monkeypatch.setitem(server.sessions[str(project.id)], "reference_dataset_id", None)
    client.create_project("empty", reference_dataset_id=server.dataset)
    refusals = [
        ("yesterday", "no experiment 'yesterday'"),
        (uuid4(), "no experiment"),
        ("traces", "tracing project"),
        ("empty", "no runs yet"),
        (["a", "b"], "name or id"),
        (7, "name or id"),
    ]
    for source, message in refusals:
        with pytest.raises(InputError, match=message):
            Report.from_experiment(source, SUITE, client)
    with pytest.raises(InputError, match="not AsyncClient"):
        Report.from_experiment("empty", SUITE, AsyncClient(api_url=server.url, api_key="test"))
    with pytest.raises(InputError, match="MetricSuite"):
        Report.from_experiment("empty", exact_match, client)
