"""From an experiment to feedback and a queue, and on to people's accuracy, with the real SDK."""

from collections import Counter
from itertools import count

import pytest
from urllib3 import Retry

from refevals import InputError, MetricSuite, RefevalsError, Report, exact_match, token_f1
from tests.support.langsmith_server import LangSmithServer

SUITE = MetricSuite([exact_match])
ROWS = 130


def target(inputs):
    """Of every five rows one is wrong, and one is right in a way that exact_match misses."""
    return ["wrong", f"It is {inputs['row']}", *[str(inputs["row"])] * 3][inputs["row"] % 5]


def experiment(server, rows, **options):
    examples = server.add_examples([{"answer": str(row)} for row in range(rows)])
    return server.client().evaluate(target, data=examples, **options)


def scores_on(server, key):
    """By row. A run with two would fail here."""
    feedback = [each for each in server.written.values() if each["key"] == key]
    scores = {server.runs[each["run_id"]]["inputs"]["row"]: each.get("score") for each in feedback}
    assert len(scores) == len(feedback)
    return scores


def writes(server):
    return [request for request in server.requests if request.method != "GET"]


def test_the_whole_loop(langsmith_server, tmp_path):
    server, results = langsmith_server, experiment(langsmith_server, ROWS)
    client = server.client(retry_config=Retry(0, raise_on_status=False))
    Report.from_experiment(results.experiment_name, SUITE, client).save(tmp_path / "report.json")
    report = Report.load(tmp_path / "report.json")
    todo = report.sample_to_label(110)

    server.interfere = lambda request: len(server.written) >= 40 and (400, {"detail": "Broken"})
    with pytest.raises(RefevalsError, match="Call to_langsmith again"):
        todo.to_langsmith(client, queue="review")
    assert 40 <= len(server.written) < 110

    def second_batch_fails(request):
        is_second = request.method == "POST" and any(q["items"] for q in server.queues.values())
        return is_second and (400, {"detail": "Broken"})

    server.interfere = second_batch_fails
    with pytest.raises(RefevalsError, match="Call to_langsmith again"):
        todo.to_langsmith(client, queue="review")
    [queue] = server.queues.values()
    assert len(queue["items"]) == 100

    seen = Counter()

    def first_of_each_kind_is_limited(request):
        seen[kind := (request.method, request.path)] += 1
        return seen[kind] == 1 and request.path != "/info" and (429, {"detail": "Slow down"})

    server.interfere = first_of_each_kind_is_limited
    todo.to_langsmith(client, queue="review")
    report.to_langsmith(client)
    assert scores_on(server, "exact_match") == {row: row % 5 > 1 for row in range(ROWS)}
    assert len({item["run_id"] for item in queue["items"]}) == len(queue["items"]) == 110
    projects = {item["project_id"] for item in queue["items"] if "item_type" in item}
    assert projects <= {str(results.experiment_id)}  # The oldest SDK sends only the runs' ids.
    assert [each["feedback_key"] for each in (*queue["rubric_items"], *server.configs)] == [
        "correct"
    ] * 2

    for item in queue["items"]:
        is_right = server.runs[item["run_id"]]["inputs"]["row"] % 5 > 0
        server.annotate(
            item["run_id"], "correct", score=int(is_right), value="yes" if is_right else "no"
        )
        item["status"] = "archived"
    server.interfere = lambda request: None
    server.requests.clear()
    todo.to_langsmith(client, queue="review")
    assert writes(server) == []

    accuracy = Report.from_experiment(results.experiment_name, SUITE, client).accuracy("correct")
    assert (accuracy.labelled, accuracy.metric_score) == (110, 0.6)
    assert 0.7 < accuracy.interval[0] <= 0.8 <= accuracy.interval[1] < 0.9


def test_new_scores_replace_ours(langsmith_server):
    results = experiment(langsmith_server, 3)

    def upload(function):
        Report.from_experiment(results, MetricSuite().register("mine", function)).to_langsmith()
        return scores_on(langsmith_server, "mine")

    def failing(prediction, reference):
        return 1 / int(reference)

    assert upload(failing) == {0: None, 1: 1, 2: 0.5}
    assert upload(lambda prediction, reference: 1 / 3) == dict.fromkeys(range(3), 0.3333)
    for each in langsmith_server.written.values():
        assert each["comment"].startswith("Scored again as")
        assert (each.get("error"), each["extend_trace_retention"]) == (None, False)
        assert each["session_id"] == str(results.experiment_id)


def test_feedback_of_others_is_neither_changed_nor_doubled(langsmith_server, caplog):
    server = langsmith_server
    results = experiment(server, 3, evaluators=[exact_match, token_f1])
    theirs = {each["id"]: dict(server.written[each["id"]]) for each in server.feedback(6)}
    server.annotate(next(iter(results))["run"].id, "new", score=0)
    suite = MetricSuite([exact_match]).register("token_f1", exact_match).register("new", token_f1)
    Report.from_experiment(results, suite).to_langsmith()
    assert {key: server.written[key] for key in theirs} == theirs
    assert len(server.written) == 6 + len(scores_on(server, "new")) == 9
    assert [each for each in caplog.messages if "another score" in each] == [
        "Runs that already have another score under 'token_f1': 1. They keep it. To send yours "
        "too, register the metric under another name."
    ]


def test_feedback_that_is_stored_but_not_yet_listed_is_updated(langsmith_server):
    report = Report.from_experiment(experiment(langsmith_server, 3), SUITE)
    report.to_langsmith()
    for each in langsmith_server.written.values():
        each["score"] = 0.5
    langsmith_server.interfere = lambda request: request[:2] == ("GET", "/feedback") and (200, [])
    report.to_langsmith()
    assert scores_on(langsmith_server, "exact_match") == {0: False, 1: False, 2: True}


def test_a_client_that_samples_and_batches_loses_nothing(langsmith_server):
    report = Report.from_experiment(experiment(langsmith_server, 10), SUITE)
    langsmith_server.interfere = lambda r: r.path == "/info" and (200, {"version": "0.16.14"})
    client = langsmith_server.client(auto_batch_tracing=True, tracing_sampling_rate=0.01)
    report.to_langsmith(client)
    assert len(scores_on(langsmith_server, "exact_match")) == 10
    assert client.tracing_sample_rate == 0.01


def test_a_run_that_is_still_being_stored_is_waited_for(langsmith_server):
    report, posts = Report.from_experiment(experiment(langsmith_server, 1), SUITE), count()
    langsmith_server.interfere = lambda r: r.method == "POST" and next(posts) < 1 and (404, {})
    report.to_langsmith()
    assert scores_on(langsmith_server, "exact_match") == {0: False}


@pytest.mark.filterwarnings("ignore:.*annotation_queue")
async def test_an_older_server_gets_each_run_once_and_a_running_loop_is_no_matter(langsmith_server):
    report = Report.from_experiment(experiment(langsmith_server, 4, num_repetitions=2), SUITE)
    langsmith_server.missing_routes |= {"/items", "/feedback-configs"}
    report.sample_to_label(5).to_langsmith(queue="review")
    report.to_langsmith(queue="review")
    [queue] = langsmith_server.queues.values()
    assert sorted(item["run_id"] for item in queue["items"]) == sorted(langsmith_server.runs)


@pytest.mark.filterwarnings("ignore:.*upload_results")
def test_what_has_no_experiment_there_is_refused(langsmith_server):
    with pytest.raises(InputError, match="from_experiment"):
        SUITE.evaluate(["a"], ["a"]).to_langsmith()
    offline = Report.from_experiment(experiment(langsmith_server, 1, upload_results=False), SUITE)
    with pytest.raises(InputError, match="uploaded experiment"):
        offline.to_langsmith()
    with LangSmithServer() as elsewhere:
        report = Report.from_experiment(experiment(elsewhere, 1), SUITE)
    with pytest.raises(InputError, match="another workspace"):
        report.to_langsmith()
    with pytest.raises(InputError, match="name of an annotation queue"):
        report.to_langsmith(queue="")
    assert writes(langsmith_server) == []
