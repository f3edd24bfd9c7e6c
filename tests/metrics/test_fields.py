import random
from itertools import count as count_up
from itertools import permutations

import numpy as np
import pytest
from rouge_score.rouge_scorer import RougeScorer
from scipy.optimize import linear_sum_assignment

import refevals
from refevals import InputError, create_field_f1_evaluator, field_f1, rouge_l, set_f1
from refevals.metrics.alignment import Aligner


def score(output, reference, **options):
    evaluator = create_field_f1_evaluator(**options)
    return evaluator(outputs=output, reference_outputs=reference)["score"]


def comment(output, reference, **options):
    evaluator = create_field_f1_evaluator(**options)
    return evaluator(outputs=output, reference_outputs=reference)["comment"]


def random_value(rng, depth):
    """Few keys and values, so that items are nearly alike and a greedy pairing would fail."""
    kind = rng.random()
    if depth == 0 or kind < 0.03:
        return rng.choice([1, 1, 1, "x", "x", None])
    if depth % 2 == (kind < 0.95):
        return {key: random_value(rng, depth - 1) for key in rng.sample("abc", rng.randint(2, 3))}
    return [random_value(rng, depth - 1) for _ in range(rng.randint(0, 4))]


def count(value):
    if isinstance(value, dict | list):
        return sum(map(count, value.values() if isinstance(value, dict) else value))
    return value is not None


def most_matches(ours, theirs, ordered):
    """By trying every pairing."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return sum(most_matches(ours[key], theirs[key], ordered) for key in ours.keys() & theirs)
    if isinstance(ours, list) and isinstance(theirs, list):
        short, long = sorted([ours, theirs], key=len)
        return max(
            sum(most_matches(*pair, ordered) for pair in zip(short, order, strict=False))
            for order in ([long] if ordered else permutations(long, len(short)))
        )
    return ours is not None and ours == theirs


def shuffled(value, rng):
    if isinstance(value, dict):
        return {key: shuffled(value[key], rng) for key in rng.sample(list(value), len(value))}
    if isinstance(value, list):
        return [shuffled(item, rng) for item in rng.sample(value, len(value))]
    return value


def random_pairs(rows):
    rng = random.Random(0)
    return [[{"top": random_value(rng, 4)} for _ in range(rows)] for _ in range(2)]


@pytest.mark.parametrize("ordered", [False, True])
def test_scores_equal_those_of_trying_every_pairing(ordered):
    outputs, references = random_pairs(150)
    suite = refevals.MetricSuite([create_field_f1_evaluator(ordered=ordered)])
    report = suite.evaluate(outputs, references)
    pairs = list(zip(outputs, references, strict=True))
    matches = [most_matches(*pair, ordered) for pair in pairs]
    sizes = [count(list(pair)) for pair in pairs]
    expected = [2 * m / size if size else 1 for m, size in zip(matches, sizes, strict=True)]
    assert len(set(expected)) > 30
    assert [row.scores["field_f1"] for row in report.rows] == pytest.approx(expected, abs=1e-12)
    assert report.corpus_scores["field_f1"] == pytest.approx(2 * sum(matches) / sum(sizes))


def test_shuffling_keys_and_lists_changes_no_score_and_no_fields_figures():
    rng, sides = random.Random(1), random_pairs(100)
    suite = refevals.MetricSuite([field_f1])
    before = suite.evaluate(*sides)
    after = suite.evaluate(*([shuffled(value, rng) for value in side] for side in sides))
    assert [row.scores for row in before.rows] == [row.scores for row in after.rows]
    assert before.fields("field_f1") == after.fields("field_f1")


def test_normalize_applies_to_texts_but_numbers_always_match_by_value():
    output, reference = {"a": "Oslo.", "b": "OSLO", "n": "2.0"}, {"a": "Oslo", "b": "Oslo", "n": 2}
    scores = [score(output, reference, normalize=how) for how in ("answer", "light", "none")]
    assert scores == pytest.approx([1, 2 / 3, 1 / 3])


def test_precision_and_recall():
    result = field_f1(outputs={"a": 1, "b": 2}, reference_outputs={"a": 1, "c": [1, 2, 3]})
    assert result["metadata"] == {"precision": 0.5, "recall": 0.25}
    assert score({"a": 1, "b": 2}, {"a": 1}, measure="precision") == 0.5


def test_a_crash_counts_against_the_corpus_score():
    report = refevals.MetricSuite([field_f1]).evaluate([{"a": 1}, None, "{"], [{"a": 1}] * 3)
    assert report.corpus_scores["field_f1"] == 0.5


def test_the_explanation_names_wrong_missing_and_extra_fields():
    output = {"items": [{"sku": "P2", "n": 4}, {"sku": "P1", "n": 2}], "note": "hi"}
    reference = {"items": [{"sku": "P1", "n": 2}, {"sku": "P2", "n": 5}], "paid": True}
    assert comment(output, reference, explain=True) == (
        "Wrong: items[1].n (4 for 5). Missing: paid (true). Extra: note ('hi')."
    )
    assert comment(output, output, explain=True) == "Every field matches."


def test_sides_that_share_no_field_get_a_hint():
    assert "output_key" in comment({"person": {"name": "Ada"}}, {"name": "Ada"})


SUMMARIES = "the cat sat on the mat", "the cat lay on a mat today"
CREDIT = RougeScorer(["rougeL"]).score(*SUMMARIES)["rougeL"].fmeasure


@pytest.mark.parametrize(
    ("evaluator", "credit"),
    [
        (rouge_l, CREDIT),
        (refevals.rouge_l_async, CREDIT),
        (refevals.word_error_rate, 1 - 3 / 7),
        (lambda prediction, reference: len(prediction) / len(reference), 22 / 26),
        (lambda *, outputs, reference_outputs: {"score": outputs[:7] == reference_outputs[:7]}, 1),
    ],
)
def test_a_field_gets_the_credit_that_its_evaluator_gives(evaluator, credit):
    output, reference = ({"id": 1, "summary": text} for text in SUMMARIES)
    graded = score(output, reference, fields={"summary": evaluator})
    assert graded == pytest.approx((1 + credit) / 2)
    assert score({"id": 1}, reference, fields={"summary": evaluator}) == pytest.approx(2 / 3)


@pytest.mark.parametrize("path", ["items.text", "items[].text", "items[*].text", "items.*.text"])
def test_graded_items_are_paired_for_the_most_credit(path):
    """Pairing the two equal texts would give 1 + 0, and crossing them gives 2/3 + 2/3."""
    output = {"items": [{"text": "a b"}, {"text": "a"}]}
    reference = {"items": [{"text": "a b"}, {"text": "b"}]}
    assert score(output, reference, fields={path: rouge_l}) == pytest.approx(2 / 3)


def test_a_text_metric_grades_each_item_and_others_the_whole_list():
    output, reference = {"id": 1, "tags": ["z", "x y"]}, {"id": 1, "tags": ["x", "z"]}
    assert score(output, reference, fields={"tags": rouge_l}) == pytest.approx((2 + 2 / 3) / 3)
    assert score(output, reference, fields={"tags": set_f1}) == pytest.approx(1.5 / 2)


def test_a_judge_is_asked_once_and_sees_the_inputs():
    asked = []

    def judge(*, inputs, outputs, reference_outputs):
        asked.append((inputs, outputs, reference_outputs))
        return 0.5

    evaluator = create_field_f1_evaluator(fields={"a": judge}, explain=True)
    result = evaluator(outputs={"a": "x"}, reference_outputs={"a": "y"}, inputs="Why?")
    assert asked == [("Why?", "x", "y")]
    assert result["comment"] == "Wrong: a ('x' for 'y', credit 0.50)."


@pytest.mark.parametrize("path", ["sumary", "output.summary"])
def test_a_slip_in_a_path_is_pointed_out(path):
    row = {"output": {"summary": "x"}}
    assert "Did you mean 'summary'?" in comment(row, row, fields={path: rouge_l})
    assert comment(row, row, fields={"optional": rouge_l}) is None


async def remote_judge(outputs, reference_outputs):
    return 1


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ([rouge_l], "must be a dict"),
        ({"a": "rouge_l"}, "an evaluator or a function"),
        ({1: rouge_l}, "dotted paths"),
        ({"a": refevals.create_rouge_evaluator}, "Call it first"),
        ({"a": remote_judge}, "sync form"),
        ({"a": lambda prediction, reference: 7}, "from 0 to 1"),
    ],
)
def test_bad_fields_are_refused(fields, message):
    with pytest.raises(InputError, match=message):
        score({"a": "x"}, {"a": "y"}, fields=fields)


def orders(size, total):
    lines = [[{"sku": f"P{n}", "n": 1}, {"sku": f"Q{n}", "n": 2}] for n in range(size)]
    return [{"id": n, "total": total, "lines": lines[n]} for n in range(size)]


def test_long_lists_are_aligned_up_to_the_limit():
    assert score(orders(1_200, 1)[::-1], orders(1_200, 2)) == pytest.approx(5 / 6)
    assert score(list(range(20_000)), list(range(10_000, 30_000))) == 0.5
    ours, theirs = ([{"n": n, "side": side} for n in range(2_001)] for side in "xy")
    with pytest.raises(InputError, match=r"limit is 2,000 .*ordered=True"):
        score(ours, theirs)
    assert score(ours, theirs, ordered=True) == 0.5
    assert score(ours, ours[::-1]) == 1


def test_an_output_with_too_many_items_to_pair_gets_the_worst_score():
    ours, theirs = ([{"n": n, "side": side} for n in range(4_001)] for side in "xy")
    report = refevals.MetricSuite([field_f1]).evaluate([ours], [theirs[:1_000]])
    assert (report.scores, report.error_counts) == ({"field_f1": 0}, {"field_f1": 0})
    assert "too large" in report.rows[0].comments["field_f1"]


def test_a_row_past_the_limit_on_pairing_is_given_up_after_little_work():
    asked = []

    def half(prediction, reference):
        asked.append(prediction)
        assert len(asked) < 10_000
        return 0.5

    ours, theirs = ([f"{side} {n}" for n in range(1_900)] for side in "xy")
    with pytest.raises(InputError, match=r"2,000,000 comparisons.*ordered=True"):
        score({"a": ours}, {"a": theirs}, fields={"a": half})


def test_an_output_that_takes_a_short_reference_past_the_limit_gets_the_worst_score(monkeypatch):
    monkeypatch.setattr("refevals.metrics.pairing_limit._MOST_COMPARISONS", 1_000)
    ours, theirs = ([f"{side} {n}" for n in range(100)] for side in "xy")
    evaluator = create_field_f1_evaluator(fields={"a": lambda prediction, reference: 0.5})
    result = evaluator(outputs={"a": ours}, reference_outputs={"a": theirs[:30]})
    assert result["score"] == 0
    assert "too large" in result["comment"]


def arrangements(rng, items, size):
    """Every item has the same leaves, so nothing tells which two are the most alike."""
    return [rng.sample(range(size), size) for _ in range(items)]


def as_pairs(orders):
    return [{"pairs": [{"a": a, "b": b} for a, b in enumerate(order)]} for order in orders]


def test_nested_lists_past_the_limit_are_given_up_after_little_work(monkeypatch):
    rng, compare, compared = random.Random(0), Aligner._align, count_up()

    def counting(*arguments):
        assert next(compared) < 30_000
        return compare(*arguments)

    monkeypatch.setattr(Aligner, "_align", counting)
    with pytest.raises(InputError, match="2,000,000 comparisons"):
        score(*(as_pairs(arrangements(rng, 400, 8)) for _ in range(2)))


def test_long_lists_of_nested_items_that_are_much_alike_are_scored():
    rng = random.Random(0)
    ours, theirs = (arrangements(rng, 220, 5) for _ in range(2))
    # Each inner pair has one right leaf, and two where the orders agree.
    credits = 5 + (np.array(ours)[:, None] == np.array(theirs)).sum(axis=2)
    most = credits[linear_sum_assignment(credits, maximize=True)].sum()
    assert score(as_pairs(ours), as_pairs(theirs)) == pytest.approx(most / (220 * 10))


def test_a_row_within_the_limit_on_pairing_is_finished_however_much_work_it_takes():
    ours, theirs = ([f"{side} {n}" for n in range(90)] for side in "xy")
    assert score({"a": ours}, {"a": theirs}, fields={"a": lambda ours, theirs: 0.5}) == 0.5


def test_long_lists_with_ids_are_paired_although_a_field_is_graded():
    theirs = [{"id": n, "note": "a"} for n in range(1_100)]
    ours = [{"id": n if n % 50 else -n - 1, "note": "b"} for n in reversed(range(1_100))]
    graded = score(ours, theirs, fields={"note": lambda prediction, reference: 0.75})
    assert graded == pytest.approx((0.98 + 0.75) / 2)


def test_deep_lists_that_differ_only_in_case_are_compared_once():
    ours, theirs = "A", "a"
    for _ in range(60):
        ours, theirs = [ours, ["B"]], [["b"], theirs]
    assert score(ours, theirs) == 1


@pytest.mark.parametrize("path", ["items.id", "items[].id", "items.*.id"])
def test_ignored_paths_count_on_neither_side(path):
    output = {"id": 1, "meta": {"at": "now", "by": [1, 2]}, "items": [{"id": 5, "n": 1}, {"n": 2}]}
    reference = {"id": 2, "meta": "none", "items": [{"id": 6, "n": 2}, {"id": 7, "n": 1}]}
    assert score(output, reference, ignore=[path, "meta"]) == pytest.approx(2 / 3)
    suite = refevals.MetricSuite([create_field_f1_evaluator(ignore=[path, "meta"])])
    assert set(suite.evaluate([output, None], [reference] * 2).fields()) == {"id", "items.n"}


def test_a_slip_in_ignore_is_pointed_out():
    output, reference = ({"items": [{"id": id, "n": 1}]} for id in "xy")
    assert "Did you mean 'items.id'?" in comment(output, reference, ignore=["id"])
    assert comment(output | {"id": 1}, reference, ignore=["id"]) is None


def test_order_counts_only_at_the_paths_that_are_named():
    output = {"trips": [{"stops": ["A", "B"], "tags": ["x", "y"]}, {"stops": ["C", "D"]}]}
    reference = {"trips": [{"stops": ["C", "D"]}, {"stops": ["B", "A"], "tags": ["y", "x"]}]}
    orders = [], ["trips.stops"], ["trips[].stops", "trips.tags"], ["trips"]
    scores = [score(output, reference, ordered=ordered) for ordered in orders]
    assert scores == pytest.approx([1, 4 / 6, 2 / 6, 0])


@pytest.mark.parametrize("options", [{"ignore": "id"}, {"ignore": [1]}, {"ordered": [""]}])
def test_paths_must_be_a_list_of_texts(options):
    with pytest.raises(InputError, match="a list"):
        create_field_f1_evaluator(**options)


@pytest.mark.parametrize("beside", [{}, {"intent": "refund"}])
def test_arguments_earn_nothing_under_the_wrong_tools_name(beside):
    def calling(*calls):
        return {"tool_calls": [{"name": name, "args": args} for name, args in calls]} | beside

    order, more = {"id": "A1", "user": "u1"}, len(beside)
    reference = calling(("get", order))
    assert score(calling(("delete", order)), reference) == pytest.approx(more / (3 + more))
    both = calling(("delete", order), ("get", {"id": "A2", "user": "u2"}))
    assert score(both, reference, measure="recall") == pytest.approx((1 + more) / (3 + more))


def test_a_record_with_a_name_and_a_list_of_args_is_no_call():
    output, reference = ({"run": {"name": name, "args": ["-v"]}, "n": 1} for name in ("web", "db"))
    assert score(output, reference) == pytest.approx(2 / 3)


@pytest.mark.parametrize("create", [create_field_f1_evaluator, refevals.create_set_f1_evaluator])
def test_normalize_may_be_a_function(create):
    result = create(normalize=str.upper)(
        outputs=["oslo", "Rome."], reference_outputs=["OSLO", "Rome"]
    )
    assert result["score"] == 0.5


def test_items_may_hold_a_users_own_kind_of_number():
    class Cents(int):
        pass

    assert score([{"n": Cents(5)}, {"n": 7}], [{"n": 7}, {"n": 5}]) == 1
