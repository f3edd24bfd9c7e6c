"""Arbitrary Unicode scores as in the tools that people publish with."""

import jiwer
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from openevals.string.levenshtein import levenshtein_distance
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu import BLEU, CHRF

import refevals
from tests.support.strategies import reference_lists, score, texts


def close(value):
    return pytest.approx(value, abs=1e-12)


@pytest.mark.parametrize("tokenizer", ["13a", "zh", "char", "whitespace"])
@given(texts, reference_lists, st.sampled_from(["exp", "none"]), st.booleans(), st.integers(1, 5))
def test_bleu(tokenizer, output, references, smoothing, effective, order):
    ours = refevals.create_bleu_evaluator(
        tokenizer=tokenizer,
        normalize="none",
        smoothing=smoothing,
        effective_order=effective,
        max_order=order,
    )
    oracle = BLEU(
        tokenize=tokenizer.replace("whitespace", "none"),
        smooth_method=smoothing,
        effective_order=effective,
        max_ngram_order=order,
    )
    expected = oracle.corpus_score([output], [[each] for each in references]).score / 100
    assert score(ours, output, references) == close(expected)


@given(texts, reference_lists, st.integers(1, 6), st.integers(0, 2), st.integers(1, 3))
def test_chrf(output, references, char_order, word_order, beta):
    assume(output.strip() or all(map(str.strip, references)))  # We score two empty texts 1.
    options = {"char_order": char_order, "word_order": word_order, "beta": beta}
    ours = refevals.create_chrf_evaluator(normalize="none", **options)
    expected = CHRF(**options).sentence_score(output, references).score / 100
    assert score(ours, output, references) == close(expected)


@pytest.mark.parametrize("variant", ["1", "2", "L", "Lsum"])
@given(texts, reference_lists, st.booleans())
def test_rouge(variant, output, references, stem):
    ours = refevals.create_rouge_evaluator(
        variant=f"rouge_{variant.lower()}", tokenizer="ascii", stem=stem
    )
    [expected] = RougeScorer([f"rouge{variant}"], stem).score_multi(references, output).values()
    result = ours(outputs=output, reference_outputs=references)
    assert result["score"] == close(expected.fmeasure)
    assert result["metadata"] == close({"precision": expected.precision, "recall": expected.recall})


paragraphs = st.lists(st.text("abc", max_size=12).map(" ".join), max_size=6).map("\n".join)


@given(paragraphs, paragraphs)
def test_rouge_lsum_breaks_ties_as_rouge_score_does(output, reference):
    ours = refevals.create_rouge_evaluator(variant="rouge_lsum", tokenizer="ascii")
    expected = RougeScorer(["rougeLsum"]).score(reference, output)["rougeLsum"].fmeasure
    assert score(ours, output, reference) == close(expected)


def test_rouge_lsum_on_a_sentence_longer_than_a_block():
    output = " ".join(str(n * n % 23) for n in range(2500))
    reference = "\n".join(" ".join(str(n * k % 29) for n in range(40)) for k in range(1, 9))
    ours = refevals.create_rouge_evaluator(variant="rouge_lsum", tokenizer="ascii")
    expected = RougeScorer(["rougeLsum"]).score(reference, output)["rougeLsum"].fmeasure
    assert score(ours, output, reference) == close(expected)


@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=4))
def test_error_rates_of_a_corpus(pairs):
    # jiwer splits on spaces alone, and we split on any whitespace.
    outputs, references = ([" ".join(t.split()) for t in side] for side in zip(*pairs, strict=True))
    suite = refevals.MetricSuite()
    options = {"normalize": "none"}
    suite.register(
        "wer", refevals.create_word_error_rate_evaluator(tokenizer="whitespace", **options)
    )
    suite.register("cer", refevals.create_character_error_rate_evaluator(**options))
    expected = {"wer": jiwer.wer(references, outputs), "cer": jiwer.cer(references, outputs)}
    assert suite.evaluate(outputs, references).corpus_scores == close(expected)


@given(texts, texts)
def test_levenshtein(output, reference):
    ours = refevals.create_levenshtein_distance_evaluator(normalize="none")
    assert score(ours, output, reference) == close(score(levenshtein_distance, output, reference))
