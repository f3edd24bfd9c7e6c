import random

import numpy as np
import pytest
from langchain_core.documents import Document
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage

from refevals import InputError, MetricSuite, create_retrieval_evaluator, recall_at_k

MEASURES = {"recall_at_k": "R", "precision_at_k": "P", "reciprocal_rank": "RR", "ndcg": "nDCG"}
MEASURES |= {"average_precision": "AP", "hit_rate": "Success"}
DOCUMENTS = [Document("Text", id=id, metadata={"source": f"{id}.pdf"}) for id in ("d1", "d2")]


@pytest.mark.parametrize("k", [1, 3, 10, 50])
@pytest.mark.parametrize("variant", MEASURES)
def test_scores_equal_trec_eval(variant, k):
    ir_measures = pytest.importorskip("ir_measures")
    rng, ids = random.Random(k), [f"d{n}" for n in range(30)]
    rankings = [rng.sample(ids, rng.randint(1, 25)) for _ in range(200)]
    grades = [
        {id: rng.randint(-1, 4) for id in rng.sample(ids, 12)}
        | {rng.choice(ids): rng.randint(1, 3)}
        for _ in rankings
    ]
    evaluator = create_retrieval_evaluator(variant=variant, k=k)
    report = MetricSuite([evaluator]).evaluate(rankings, grades)

    # trec_eval's reciprocal rank has no cut-off of its own, so the run is cut instead.
    is_cut = variant == "reciprocal_rank"
    measure = getattr(ir_measures, MEASURES[variant])
    run = {
        str(row): {id: -float(rank) for rank, id in enumerate(ranking[: k if is_cut else None])}
        for row, ranking in enumerate(rankings)
    }
    qrels = {str(row): each for row, each in enumerate(grades)}
    results = ir_measures.pytrec_eval.iter_calc([measure if is_cut else measure @ k], qrels, run)
    expected = {int(result.query_id): result.value for result in results}
    ours = {at: row.scores[variant] for at, row in enumerate(report.rows)}
    assert ours == pytest.approx(expected, abs=1e-9)


def reciprocal_rank(output, reference, **options):
    evaluator = create_retrieval_evaluator(variant="reciprocal_rank", **options)
    return evaluator(outputs=output, reference_outputs=reference)["score"]


@pytest.mark.parametrize(
    "output",
    [
        DOCUMENTS,
        [document.model_dump() for document in DOCUMENTS],
        list(map(dumpd, DOCUMENTS)),
        [(document, 0.5) for document in DOCUMENTS],
        {"output": DOCUMENTS},
        {"question": "Where?", "answer": "Oslo", "context": DOCUMENTS},
        {"messages": [AIMessage("Oslo")], "documents": DOCUMENTS},
        {"queries": ["where"], "documents": DOCUMENTS},
    ],
    ids=range(8),
)
def test_documents_give_their_ids(output):
    assert reciprocal_rank(output, ["d2"]) == 0.5
    for id_key in "metadata.source", "source":
        assert reciprocal_rank(output, ["d2.pdf"], id_key=id_key) == 0.5


@pytest.mark.parametrize(
    "output",
    [
        [101, 102],
        np.array([101, 102]),
        [101.0, 102.0],
        "[101, 102]",
        "{101, 102}",
        "101,102",
        "101\n102",
    ],
)
@pytest.mark.parametrize(
    "reference",
    [
        ["102"],
        102,
        "102",
        {102: 2},
        {"101": 0, "102": 0.5, "103": None},
        {"relevant": [102]},
        {"doc_id": 102},
        {"output": {"102": 1}},
        '{"102": 1}',
        [{"id": 101, "relevance": 0}, {"id": 102}],
        {"answer": "Oslo", "doc_ids": [102]},
    ],
    ids=repr,
)
def test_ids_are_compared_as_text(output, reference):
    assert reciprocal_rank(output, reference) == 0.5


def test_documents_that_look_like_content_blocks_give_their_ids():
    output = [{"id": id, "type": "text", "text": "A passage."} for id in ("d1", "d2")]
    assert reciprocal_rank(output, ["d2"]) == 0.5


def test_ids_are_not_normalised_and_id_key_may_be_a_function():
    assert reciprocal_rank(["D1", "007"], ["d1", "7"]) == 0
    assert reciprocal_rank(DOCUMENTS, ["D2"], id_key=lambda document: document.id.upper()) == 0.5


@pytest.mark.parametrize("variant", MEASURES)
def test_a_repeat_earns_nothing_and_an_empty_ranking_scores_0(variant):
    def score(output):
        evaluator = create_retrieval_evaluator(variant=variant)
        return evaluator(outputs=output, reference_outputs={"a": 2, "b": 1})["score"]

    assert score(["x", "a", "a", "b"]) == score(["x", "a", "y", "b"]) > 0
    assert score([]) == score({"output": []}) == score({"output": None}) == 0


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ([], "no relevant document"),
        ({"d1": 0, "d2": -1}, "no relevant document"),
        ({}, "reference is missing"),
        ({"d1": "high", "d2": "low"}, "not a finite number"),
        ('["d1", ', "not valid JSON"),
    ],
)
def test_bad_references_are_errors(reference, message):
    with pytest.raises(InputError, match=message):
        recall_at_k(outputs=["d1"], reference_outputs=reference)


def test_documents_without_ids_are_an_error_that_names_id_key():
    nameless = [Document("Text", metadata={"source": "a.pdf"})]
    with pytest.raises(InputError, match=r"no id.*'metadata\.source'.*id_key"):
        recall_at_k(outputs=nameless, reference_outputs=["a.pdf"])
    suite = MetricSuite([recall_at_k])
    assert suite.evaluate([nameless, ["a"]], [["a"]] * 2).scores == {"recall_at_k": 0.5}
    assert suite.evaluate([nameless] * 2, [["a"]] * 2).error_counts == {"recall_at_k": 2}


@pytest.mark.parametrize("k", [0, -1, 2.5, True, None])
def test_a_bad_k_is_refused(k):
    with pytest.raises(InputError, match="k must be"):
        create_retrieval_evaluator(k=k)


def test_the_explanation_names_what_was_found_and_missed():
    explained = create_retrieval_evaluator(k=3, explain=True)
    assert explained(outputs=["x", "a", "a", "b"], reference_outputs=["a", "b"])["comment"] == (
        "Found: 'a' at rank 2. Missing from the first 3: 'b'. Not relevant: 'x'. "
        "Repeated ids take up 1 of the ranks."
    )
