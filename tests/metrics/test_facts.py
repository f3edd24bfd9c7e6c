"""fact_f1: what is a fact, its verdict, and what a model and a judge are asked."""

from concurrent.futures import ProcessPoolExecutor

import pytest

import refevals
from refevals import InputError, MetricSuite, Report, answer_match, fact_f1
from refevals import create_fact_f1_evaluator as create
from refevals.metrics.entailment import Entailment
from refevals.report.report import contents
from tests.metrics.test_cases import options_of
from tests.support.data import cases
from tests.support.near_copies import near_copies

WINDOW, REFUNDS = "You can return unused items within 30 days of delivery.", "Refunds take 5 days."
POLICY = f"{WINDOW} {REFUNDS}"
PARAPHRASE = f"{WINDOW} Your money is back in less than a week."
# Words cannot tell that these are names, or that these say the same.
BEYOND_WORDS = {
    *("Österreich > Italien", "水曜日 > 木曜日"),
    *("at least 12 > a minimum of 12", "10 000 > десяти тысячам"),
}


def counts(output, reference, question=None, evaluator=fact_f1):
    found = evaluator(outputs=output, reference_outputs=reference, inputs=question)["metadata"]
    return [found[name] for name in ("stated", "missing", "contradicted", "extra")]


def details(output, reference, evaluator=fact_f1):
    return contents(MetricSuite([evaluator]).evaluate([output], [reference]))[1]["fact_f1"].details[
        0
    ]


def judge_that_says(score, asked):
    def judge(*, outputs, reference_outputs, inputs=None):
        asked.append((outputs, reference_outputs, inputs))
        return {"key": "stated", "score": score}

    return judge


def recalls(evaluator, *kinds):
    return [
        evaluator(outputs=c["output"], reference_outputs=c["reference"], inputs=c["question"])[
            "score"
        ]
        for c in cases("claims")
        if c["kind"] in kinds
    ]


@pytest.mark.parametrize("case", cases("facts"), ids=lambda case: case["why"])
async def test_worked_case(case):
    values = {name: case.get(name) for name in ("outputs", "reference_outputs", "inputs")}
    result = getattr(refevals, f"create_{case['metric']}_evaluator")(**options_of(case))(**values)
    twin = getattr(refevals, f"create_async_{case['metric']}_evaluator")(**options_of(case))
    assert result["score"] == pytest.approx(case["score"], abs=1e-12)
    assert result["comment"] or not case.get("comment")
    assert await twin(**values) == result


def test_no_reply_that_omits_or_contradicts_has_every_fact():
    assert max(recalls(create(measure="recall"), "omits", "contradicts")) < 1
    assert max(recalls(create(measure="precision"), "invents")) < 1


def test_answer_match_is_never_sure_of_a_contradiction():
    evaluator = refevals.create_answer_match_evaluator(judge=judge_that_says(False, []))
    assert not any(recalls(evaluator, "contradicts"))


@pytest.mark.parametrize("each", near_copies(), ids=lambda each: f"{each.kind}: {each.change:.40}")
def test_a_reply_that_differs_in_one_thing(each):
    found = fact_f1(**each.row)["metadata"]
    if each.change in BEYOND_WORDS:
        informed = create(judge=judge_that_says(each.kind == "same", []))
        assert (informed(**each.row)["metadata"]["recall"] == 1) == (each.kind == "same")
    elif each.kind == "wrong":
        assert found["contradicted"]
        assert answer_match(**each.row)["score"] is False
    elif each.kind == "free":
        assert not found["contradicted"]
    else:
        assert (found["recall"] == 1) == (each.kind == "same")


@pytest.mark.parametrize(
    ("reference", "facts"),
    [
        ("Dr. Lee works here. She is 40.", ["Dr. Lee works here.", "She is 40."]),
        ("## Desk\nIt has:\n- a lock\n2. two drawers", ["a lock", "two drawers"]),
        ("The desk is oak and has a lock.", ["The desk is oak", "has a lock."]),
        ("Doors open at 9; tickets cost $5.", ["Doors open at 9", "tickets cost $5."]),
        ("It supports Okta and Azure AD.", ["It supports Okta and Azure AD."]),
        ("Gift cards and sale items are final.", ["Gift cards and sale items are final."]),
        ("Hello! Parking is free. Parking is free. Anything else?", ["Parking is free."]),
        ("送料は無料です。返品は可能です。", ["送料は無料です。", "返品は可能です。"]),
        (
            ["It is oak. It is old, but it works.", "Yes"],
            ["It is oak. It is old, but it works.", "Yes"],
        ),
    ],
)
def test_facts_are_quoted_as_the_reference_has_them(reference, facts):
    assert [each["text"] for each in details("", reference)["facts"]] == facts


@pytest.mark.parametrize(
    ("output", "reference", "expected"),
    [
        ("The plan is called Pro. It costs $20.", "The Pro plan costs $20.", [1, 0, 0, 0]),
        ("The oak desk has two drawers.", ["The desk is oak", "It has two drawers"], [2, 0, 0, 0]),
        ("Free allows 1,000 and Pro 100.", "Free allows 100 and Pro 1,000.", [0, 0, 2, 2]),
        ("Free allows 1,000, Pro 100.", ["Free allows 100, Pro 1,000."], [0, 0, 1, 1]),
        ("Room 4 is $90. Room 5 is $80.", "Room 4 is $80. Room 5 is $90.", [0, 0, 2, 2]),
        ("Room 5 is $90.", "Room 4 is $80. Room 5 is $90.", [1, 1, 0, 0]),
        ("The premium plan costs $50.", "The basic plan costs $20.", [0, 1, 0, 1]),
        ("Bob hired Alice.", "Alice hired Bob.", [0, 0, 1, 1]),
        ("The speed is 36 km/h.", "The speed is 10 m/s.", [1, 0, 0, 0]),
        (f"{REFUNDS} {REFUNDS} It takes 5 days for refunds.", POLICY, [1, 1, 0, 0]),
        (f"{REFUNDS} The moon is cheese. The moon is cheese.", REFUNDS, [1, 0, 0, 1]),
        (f"## Returns\nHere is a summary:\n{POLICY}\nHope this helps!", POLICY, [2, 0, 0, 0]),
        ("Do refunds take 5 days?", REFUNDS, [0, 1, 0, 0]),
        ("No, it costs $8.", "Yes. It costs $8.", [0, 0, 1, 1]),
        ("Johnson & Johnson sold 5 firms.", "JnJ sold 5 firms.", [1, 0, 0, 0]),
        ("There is salt in 5 and 4.", "There is salt in 4 and 5.", [1, 0, 0, 0]),
        ("No.", "Yes", [0, 0, 1, 1]),
        ("I don't know.", "I don't know.", [1, 0, 0, 0]),
    ],
)
def test_counts(output, reference, expected):
    assert counts(output, reference) == expected


def test_the_question_is_no_statement_and_completes_a_bare_answer():
    assert counts(f"Summarise the policy. {POLICY}", POLICY, "Summarise the policy.") == [
        2,
        0,
        0,
        0,
    ]
    asked, reference = "How long is the return window?", "The return window is 30 days."
    assert counts("30 days.", reference, asked) == [1, 0, 0, 0]
    assert counts("60 days.", reference, asked) == [0, 0, 1, 1]


@pytest.mark.parametrize(
    "output", ["", " ", {"output": None}, "I can't say whether refunds take 5 days.", "<think>Hm"]
)
def test_without_an_answer_every_fact_is_missing_and_nobody_is_asked(output):
    asked = []
    found = details(output, POLICY, create(judge=judge_that_says(True, asked)))
    assert [each["verdict"] for each in found["facts"]] == ["missing", "missing"]
    assert asked == []


def test_spans_are_places_in_the_reply_as_it_was_written():
    reply = "Sure!\n\n- **Refunds** take   6 days.\n- The ﬁsh is *free*."
    found = details(reply, POLICY)
    assert found["facts"][0]["span"] is None
    assert reply[slice(*found["facts"][1]["span"])] == "**Refunds** take   6 days."
    assert reply[slice(*found["extra"][1])] == "The ﬁsh is *free*."


def test_a_span_is_found_in_a_line_of_any_length():
    reply = "It is **very** nice here. " * 1_000 + REFUNDS
    assert reply[slice(*details(reply, REFUNDS)["facts"][0]["span"])] == REFUNDS


def test_a_corpus_pools_the_counts_and_a_saved_report_keeps_them(tmp_path):
    outputs = [f"{REFUNDS} The moon is cheese. Cats can fly.", "Parking is free.", {"output": None}]
    report = MetricSuite([fact_f1]).evaluate(outputs, [POLICY, "Parking is free.", POLICY])
    precision, recall = 2 / 4, 2 / 5
    pooled = 2 * precision * recall / (precision + recall)
    assert report.corpus_scores["fact_f1"] == pytest.approx(pooled)
    report.save(tmp_path / "report.json")
    assert Report.load(tmp_path / "report.json") == report


@pytest.mark.parametrize(
    "reference", [["It is red"] * 1_001, "It is red. " * 1_001, "a b c; " * 9_000]
)
def test_too_many_facts_are_refused(reference):
    with pytest.raises(InputError, match="over 1,000 facts"):
        fact_f1(outputs="It is red.", reference_outputs=reference)


def test_a_reference_of_tool_calls_alone_is_refused():
    with pytest.raises(InputError, match="tool_call_match"):
        fact_f1(outputs="Done.", reference_outputs={"tool_calls": [{"name": "pay", "args": {}}]})


def test_the_judge_gets_each_doubtful_fact_and_no_other():
    asked = []
    suite = MetricSuite([create(judge=judge_that_says(True, asked))])
    outputs = [POLICY, WINDOW, POLICY.replace("30", "60"), PARAPHRASE]
    report = suite.evaluate(outputs, [POLICY] * 4, ["Returns?"] * 4)
    assert asked == [(PARAPHRASE, REFUNDS, "Returns?")]
    assert report.doubtful() == [report.rows[3]]
    assert [row.scores["fact_f1"] for row in report.rows] == pytest.approx([1, 2 / 3, 1 / 2, 1])


def test_a_statement_in_which_the_judge_finds_a_fact_is_not_extra():
    reply = f"{WINDOW} Your money is back in a week. Vouchers are final."
    reference = f"{POLICY} Gift cards are not refundable."
    found = details(reply, reference, create(judge=judge_that_says(True, [])))
    assert reply[slice(*found["facts"][2]["span"])] == "Vouchers are final."
    assert found["extra"] == []


def test_a_language_without_a_file_is_doubtful():
    found = details("Pysäköinti ei ole täällä lainkaan ilmaista.", "Pysäköinti täällä ilmaista.")
    assert found["doubtful"]


def test_a_checkpoint_keeps_each_fact_s_verdict(tmp_path):
    asked = []

    def judge(*, outputs, reference_outputs):
        asked.append(reference_outputs)
        return reference_outputs == REFUNDS

    rows, path = (["Your money is back within a week."], [POLICY]), tmp_path / "run.sqlite"
    first = MetricSuite([create(judge=judge)]).evaluate(*rows, checkpoint=path)
    assert MetricSuite([create(judge=judge)]).evaluate(*rows, checkpoint=path) == first
    assert asked == [WINDOW, REFUNDS]
    assert first.scores["fact_f1"] == pytest.approx(2 / 3)


@pytest.mark.slow
def test_executors_give_the_same_report():
    distributed = pytest.importorskip("dask.distributed")
    rows = [[each[key] for each in cases("claims")] for key in ("output", "reference", "question")]
    suite = MetricSuite([fact_f1])
    report = suite.evaluate(*rows)
    with ProcessPoolExecutor(2) as pool:
        assert suite.evaluate(*rows, executor=pool) == report
    with distributed.Client(n_workers=1, dashboard_address=None) as client:
        assert suite.evaluate(*rows, executor=client.get_executor()) == report


@pytest.mark.models
def test_a_model_finds_the_facts_of_a_paraphrase():
    evaluator = create(measure="recall", model=Entailment.model)
    assert recalls(evaluator, "complete").count(1) >= 9
    assert recalls(evaluator, "omits", "contradicts").count(1) <= 2
    assert details(PARAPHRASE, POLICY, evaluator)["asked"] == ["model"]
