"""Real models, against published values and against the packages that define them."""

import csv
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import refevals
from refevals.metrics import bertscore_tables as tables
from tests.support.data import DATA, MINILM, MULTILINGUAL, needs_data, stsb, wmt
from tests.support.strategies import score

pytestmark = pytest.mark.models

SMALL = "distilbert-base-uncased"
E5 = "intfloat/e5-small-v2"
NLI = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"


def parts(evaluator, outputs, references):
    """Precision, recall and F1 of each row."""
    rows = refevals.MetricSuite().register("m", evaluator).evaluate(outputs, references).rows
    return np.array([[*row.metadata["m"].values(), row.scores["m"]] for row in rows])


@needs_data
def test_bertscore_gives_its_published_values():
    published = json.loads((DATA / "bertscore-published.json").read_bytes())
    texts = published["outputs"], published["references"]
    expected = np.transpose([published[part] for part in ("precision", "recall", "f1")])
    create = refevals.create_bertscore_evaluator
    assert parts(create(lang="en"), *texts) == pytest.approx(expected, abs=1e-4)
    for options, name in [
        ({"idf": texts[1]}, "f1_idf_over_these_references"),
        ({"rescale": True}, "f1_rescaled"),
    ]:
        f1 = parts(create(lang="en", **options), *texts)[:, 2]
        assert f1 == pytest.approx(published[name], abs=1e-4)


@needs_data
@pytest.mark.parametrize(
    ("pair", "options", "model", "layer"),
    [
        ("zh-en", {}, "google-bert/bert-base-multilingual-cased", 9),
        ("en-zh", {}, "google-bert/bert-base-multilingual-cased", 9),
        ("en-zh", {"lang": "zh"}, "google-bert/bert-base-chinese", 8),
        ("zh-en", {"model": SMALL, "layer": 2}, f"distilbert/{SMALL}", 2),
    ],
)
@pytest.mark.parametrize("idf", [False, True])
def test_bertscore_agrees_with_its_package(pair, options, model, layer, idf):
    import bert_score

    outputs, references = wmt(pair, "Online-B")[:20], wmt(pair, "A")[:20]
    expected = bert_score.score(outputs, references, model_type=model, num_layers=layer, idf=idf)
    evaluator = refevals.create_bertscore_evaluator(idf=references if idf else None, **options)
    assert pytest.approx(np.array(expected), abs=1e-5) == parts(evaluator, outputs, references).T


def test_the_tuned_layers_and_baselines_are_the_authors():
    import bert_score

    known = bert_score.utils.model2layers
    for model, layer in tables.LAYERS.items():
        assert layer == known.get(model, known.get(model.partition("/")[2]))
    for model, baselines in tables.BASELINES.items():
        for language, values in baselines.items():
            folder = Path(bert_score.__file__).parent / "rescale_baseline" / language
            rows = list(csv.reader((folder / f"{model.partition('/')[2]}.tsv").read_text().split()))
            assert values == tuple(map(float, rows[1 + tables.LAYERS[model]][1:]))


async def test_bertscore_does_not_depend_on_its_batch():
    outputs = [
        "Rain.",
        "The train left the station an hour late. " * 9,
        "货已发出",
        "It is [SEP] on",
    ]
    references = ["It rains.", "The train was late.", "货物已经发出。", "It is on"]
    for row, values in enumerate(parts(refevals.bertscore, outputs, references)):
        alone = await refevals.bertscore_async(
            outputs=outputs[row], reference_outputs=references[row]
        )
        assert [*alone["metadata"].values(), alone["score"]] == pytest.approx(values, abs=1e-6)


@pytest.mark.parametrize(
    "evaluator",
    [
        refevals.create_bertscore_evaluator(model=SMALL),
        refevals.create_embedding_similarity_evaluator(model=MINILM),
    ],
)
def test_text_past_the_window_counts(evaluator):
    opening = "The committee met again to talk about the budget for next year. " * 45
    endings = "Penguins dive for krill under the ice. " * 45, "Taxes will go up in May. " * 60
    result = evaluator(outputs=opening + endings[0], reference_outputs=opening + endings[1])
    assert result["score"] < 0.95  # Cut at the window, the texts would be the same.
    assert "too long" in result["comment"]
    assert score(evaluator, opening * 2, opening * 2) == 1


@pytest.mark.parametrize(
    "evaluator",
    [
        refevals.bertscore,
        refevals.entailment,
        refevals.create_embedding_similarity_evaluator(model=MINILM),
    ],
)
def test_edges(evaluator):
    assert score(evaluator, "", " ") == 1
    assert score(evaluator, "", "a") == score(evaluator, "a", "") == 0
    assert score(evaluator, {"output": None}, "a") == 0
    for odd in "\ud800", "\u200b", "\x00":
        assert -1 <= score(evaluator, odd, "a") <= 1


def test_bertscore_explains_and_warns_of_unknown_tokens():
    evaluator = refevals.create_bertscore_evaluator(model=SMALL, explain=True)
    result = evaluator(outputs="we met on monday", reference_outputs="we met penguins on monday")
    assert result["comment"].startswith("Least matched reference tokens: 'penguins'")
    assert "does not know" in evaluator(outputs="仓库", reference_outputs="货物")["comment"]


def test_bfloat16_moves_scores_little():
    texts = ["The train left late.", "货已发出"], ["The train was delayed.", "货物已经发出。"]
    half = parts(refevals.create_bertscore_evaluator(dtype="bfloat16"), *texts)
    assert half == pytest.approx(parts(refevals.bertscore, *texts), abs=0.002)


def test_a_model_loads_once_and_only_up_to_its_layer(monkeypatch):
    from transformers import AutoModel

    loaded, load = [], AutoModel.from_pretrained

    def counted(*arguments, **options):
        loaded.append(options["config"].num_hidden_layers)
        return load(*arguments, **options)

    def work(_):
        return score(refevals.create_bertscore_evaluator(model=SMALL, layer=1), "a cat", "a dog")

    monkeypatch.setattr(AutoModel, "from_pretrained", counted)
    with ThreadPoolExecutor(8) as pool:
        assert np.ptp(list(pool.map(work, range(16)))) < 1e-6
    assert loaded == [1]


def test_a_forked_process_can_use_a_loaded_model():
    program = f"""
import multiprocessing, concurrent.futures, refevals
suite = refevals.MetricSuite([refevals.create_bertscore_evaluator(model={SMALL!r})])
texts = ["a cat sat"] * 20, ["a dog sat"] * 20
here = suite.evaluate(*texts).scores["bertscore"]
with concurrent.futures.ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as pool:
    assert abs(suite.evaluate(*texts, executor=pool).scores["bertscore"] - here) < 1e-6
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=300)


def test_unfit_models_are_refused(tmp_path):
    with pytest.raises(refevals.ModelError, match="none is 'entailment'"):
        score(refevals.create_entailment_evaluator(model=f"distilbert/{SMALL}"), "a", "b")
    with pytest.raises(refevals.ModelError, match="Check its name or folder"):
        score(refevals.create_bertscore_evaluator(model=str(tmp_path), layer=1), "a", "b")
    with pytest.raises(refevals.InputError, match="has 6 layers"):
        score(refevals.create_bertscore_evaluator(model=SMALL, layer=7), "a", "b")


@needs_data
@pytest.mark.parametrize("language", ["en", "zh"])
def test_embeddings_of_stsb_agree_with_sentence_transformers(language):
    from sentence_transformers import SentenceTransformer

    first, second, _ = (list(column[::10]) for column in stsb(language))
    model = SentenceTransformer(MULTILINGUAL.partition(":")[2])
    expected = model.similarity_pairwise(model.encode(first), model.encode(second))
    evaluator = refevals.create_embedding_similarity_evaluator(model=MULTILINGUAL)
    scores = refevals.MetricSuite([evaluator]).evaluate(first, second).to_pandas()
    assert list(scores["embedding_similarity"]) == pytest.approx(expected.tolist(), abs=1e-5)


@pytest.mark.parametrize(("dtype", "within"), [(None, 1e-5), ("bfloat16", 0.01)])
def test_a_prompt_and_a_precision_reach_the_model_and_its_cache(dtype, within, tmp_path):
    from sentence_transformers import SentenceTransformer

    texts = "The parcel was sent.", "How do I bake bread?"
    ours, theirs = SentenceTransformer(E5).encode([f"query: {text}" for text in texts])
    create = refevals.create_embedding_similarity_evaluator
    options = {"model": f"huggingface:{E5}", "cache": tmp_path / "cache.db", "device": "cpu"}
    assert score(create(**options), *texts) != pytest.approx(ours @ theirs, abs=1e-3)
    prompted = score(create(**options, prompt="query: ", dtype=dtype), *texts)
    assert prompted == pytest.approx(ours @ theirs, abs=within)
    assert (prompted == score(create(**options, prompt="query: "), *texts)) is (dtype is None)
    with pytest.raises(refevals.InputError, match="Shorten"):
        score(create(**options, prompt="query " * 600), *texts)


def test_dot_product_uses_the_models_own_vectors():
    from sentence_transformers import SentenceTransformer

    texts = "货已发出", "The goods were sent."
    ours, theirs = SentenceTransformer(MULTILINGUAL.partition(":")[2]).encode(texts)
    dot = refevals.create_embedding_similarity_evaluator(
        model=MULTILINGUAL, algorithm="dot_product"
    )
    assert ours @ theirs > 2
    assert score(dot, *texts) == pytest.approx(ours @ theirs, rel=1e-5)


@pytest.mark.parametrize("question", [None, "When does the shop open?", "商店几点开门？"])
def test_entailment_agrees_with_the_transformers_pipeline(question):
    from transformers import pipeline

    output, reference = "At nine in the morning.", "上午九点"
    lead = f"{question} " if question else ""
    classify = pipeline("text-classification", NLI, top_k=None, dtype="float32")
    labels = classify({"text": lead + output, "text_pair": lead + reference})
    expected = {each["label"]: each["score"] for each in labels}
    result = refevals.entailment(
        outputs=output, reference_outputs=reference, inputs={"question": question}
    )
    assert result["score"] == pytest.approx(expected["entailment"], abs=1e-4)
    assert result["metadata"]["contradiction"] == pytest.approx(expected["contradiction"], abs=1e-4)


@pytest.mark.parametrize(
    ("reference", "paraphrase", "wrong"),
    [
        (
            "The warranty lasts 2 years.",
            "You are covered by the warranty for two years.",
            ["The warranty does not last 2 years.", "The warranty lasts 5 years."],
        ),
        ("保修期是两年。", "产品可以保修两年。", ["保修期不是两年。", "保修期是五年。"]),
    ],
)
def test_entailment_prefers_a_paraphrase(reference, paraphrase, wrong):
    assert score(refevals.entailment, paraphrase, reference) > 0.5
    assert all(score(refevals.entailment, output, reference) < 0.5 for output in wrong)


def test_entailment_finds_a_statement_past_the_window():
    filler = "The committee met again to talk about the budget for next year. " * 45
    reference = "The bridge opened in 1932."
    result = refevals.entailment(outputs=filler + reference, reference_outputs=reference)
    assert result["score"] > 0.5 > score(refevals.entailment, filler, reference)
    assert "windows" in result["comment"]
    with pytest.raises(refevals.InputError, match="shorter reference"):
        score(refevals.entailment, filler * 30, filler * 30)
