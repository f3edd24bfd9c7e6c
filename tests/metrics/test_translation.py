"""TER, the tokenizers for other languages and the error counts, beside sacrebleu and jiwer."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor

import jiwer
import pytest
from hypothesis import given, settings
from sacrebleu import BLEU, TER

import refevals
from refevals.text import edits, mecab
from refevals.text.align import edit_distance
from tests.support.data import needs_data, wmt
from tests.support.strategies import reference_lists, score, texts

create_ter = refevals.create_translation_edit_rate_evaluator


def close(value):
    return pytest.approx(value, abs=1e-12)


def assert_equals_sacrebleu(monkeypatch, outputs, references, ours, theirs):
    """Each row and the corpus, on both paths. sacrebleu is slow, so it scores each row once."""
    rows = [theirs.sentence_score(*row) for row in zip(outputs, references, strict=True)]
    corpus = sum(row.num_edits for row in rows) / sum(row.ref_length for row in rows)
    for break_even in 0, float("inf"):
        monkeypatch.setattr("refevals.text.compiled.BREAK_EVEN", break_even)
        report = refevals.MetricSuite().register("ter", ours).evaluate(outputs, references)
        assert [row.scores["ter"] for row in report.rows] == close([r.score / 100 for r in rows])
        assert report.corpus_scores["ter"] == close(corpus)


@needs_data
@pytest.mark.slow
def test_ter_on_wmt22(monkeypatch):
    outputs, *references = (wmt("zh-en", name)[::25] for name in ("Online-B", "A", "B"))
    references = list(map(list, zip(*references, strict=True)))
    ours = create_ter(tokenizer="whitespace")
    assert_equals_sacrebleu(monkeypatch, outputs, references, ours, TER())


def test_ter_at_the_limits_of_its_search(monkeypatch):
    """Moves of long phrases and over long distances, too many tries, and very unequal lengths."""
    chance, rows = random.Random(0), []
    for vocabulary, length, other in [(3, 9, 9), (2, 40, 40), (9, 2, 170), (9, 120, 4)] * 3:
        rows.append([chance.choices(range(vocabulary), k=size) for size in (length, other)])
    for start, length, place in (0, 10, 20), (0, 11, 20), (2, 2, 52), (2, 2, 53), (0, 30, 30):
        moved = list(range(60))
        phrase = moved[start : start + length]
        del moved[start : start + length]
        rows.append([moved[:place] + phrase + moved[place:], range(60)])
    rows.append([range(40, 90), range(90)])  # The best alignment lies outside the band.
    outputs, references = ([" ".join(map(str, row[side])) for row in rows] for side in (0, 1))
    references = [[text] for text in references]
    assert_equals_sacrebleu(monkeypatch, outputs, references, create_ter(), TER())


@pytest.mark.parametrize("case_sensitive", [False, True])
@given(texts, reference_lists)
def test_ter_on_any_text(case_sensitive, output, references):
    ours = create_ter(tokenizer="whitespace", case_sensitive=case_sensitive)
    expected = TER(case_sensitive=case_sensitive).sentence_score(output, references).score / 100
    assert score(ours, output, references) == close(expected)


def test_ter_counts_a_crash_as_a_wholly_wrong_row(either_path):
    suite = refevals.MetricSuite().register("ter", create_ter())
    report = suite.evaluate([{"output": None}, {"output": None}, "a b"], ["a b c", "", "a b"])
    assert [row.scores["ter"] for row in report.rows] == [1, 1, 0]
    assert report.corpus_scores["ter"] == (3 + 1) / (3 + 2)


def test_ter_forgives_decomposed_accents_and_explains_itself():
    assert score(create_ter(), "cafe\u0301", "Café") == 0
    result = create_ter(explain=True)(outputs="today we ship", reference_outputs="we ship today")
    assert result["comment"].startswith("Edits: 1, where a moved phrase is one. Reference words: 3")


@settings(max_examples=200)
@given(texts, texts)
def test_intl_gives_sacrebleus_bleu(either_path, output, reference):
    ours = refevals.create_bleu_evaluator(tokenizer="intl", normalize="none", max_order=2)
    oracle = BLEU(tokenize="intl", effective_order=True, max_ngram_order=2)
    expected = oracle.sentence_score(output, [reference]).score / 100
    assert score(ours, output, reference) == close(expected)


SENTENCES = {
    "ja-mecab": [
        ("荷物は明日の午後、東京の倉庫に届きます。", "荷物は明日の朝に東京の倉庫へ届く予定です。"),
        (" ＡＩは3.5倍速い\nと彼は言った\u3000", "彼はAIが3.5倍速いと言った"),
    ],
    "ko-mecab": [
        (
            "소포는 내일 오후에 서울 창고에 도착합니다.",
            "소포는 내일 아침 서울 창고에 도착할 예정입니다.",
        ),
        (" 그는 AI가 3.5배 빠르다고\n말했다", "그는 AI가 3.5배 더 빠르다고 했다"),
    ],
}


@pytest.mark.parametrize("name", SENTENCES)
def test_mecab_gives_sacrebleus_bleu(name, either_path):
    pytest.importorskip(mecab.ANALYSERS[name][0])
    ours = refevals.create_bleu_evaluator(tokenizer=name, normalize="none")
    outputs, references = zip(*SENTENCES[name] * 20, strict=True)
    with ThreadPoolExecutor(4) as pool:
        report = refevals.MetricSuite([ours]).evaluate(outputs, references, executor=pool)
    expected = BLEU(tokenize=name).corpus_score(outputs, [references]).score / 100
    assert report.corpus_scores["bleu"] == close(expected)
    # MeCab itself would stop at the NUL, and find these equal.
    assert score(ours, "A\0B \ud800", "A\0C \ud800") < 1


def test_a_missing_extra_is_named_at_once(monkeypatch):
    mecab.load.cache_clear()
    monkeypatch.setitem(sys.modules, "ipadic", None)
    for create in refevals.create_bleu_evaluator, refevals.create_rouge_evaluator, create_ter:
        with pytest.raises(refevals.InputError, match=r"\[ja\]"):
            create(tokenizer="ja-mecab")


@pytest.mark.parametrize(
    ("evaluator", "oracle"),
    [
        (refevals.word_error_rate, jiwer.process_words),
        (refevals.character_error_rate, jiwer.process_characters),
    ],
)
def test_error_counts_are_jiwers(evaluator, oracle, either_path):
    chance = random.Random(0)
    outputs, references = (
        [" ".join(chance.choices("abcd", k=chance.randrange(90))) for _ in range(150)] for _ in "ab"
    )
    report = refevals.MetricSuite().register("rate", evaluator).evaluate(outputs, references)
    for output, reference, row in zip(outputs, references, report.rows, strict=True):
        found = vars(oracle(reference, output))
        expected = {name: found[name] for name in ("substitutions", "deletions", "insertions")}
        metadata = evaluator(outputs=output, reference_outputs=reference)["metadata"]
        assert metadata == row.metadata["rate"] == expected
        assert set(map(type, metadata.values())) == {int}


@pytest.mark.parametrize("dropped", [0, 5, 300])
def test_long_texts_get_a_shortest_list_of_edits(monkeypatch, dropped):
    monkeypatch.setattr(edits, "_WINDOW", 100)
    chance = random.Random(dropped)
    reference = chance.choices(range(50), k=1_000)
    output = [chance.randrange(50) if chance.random() < 0.2 else each for each in reference]
    del output[400 : 400 + dropped]
    rebuilt, found = list(reference), edits.list_edits(output, reference)
    for kind, theirs, ours in reversed(found):
        end = theirs if kind == "insert" else theirs + 1
        rebuilt[theirs:end] = [] if kind == "delete" else [output[ours]]
    assert rebuilt == output
    assert len(found) == edit_distance(output, reference)


def test_ter_blames_a_text_past_its_limit_on_its_own_side(either_path):
    huge = "字" * 100_001
    suite = refevals.MetricSuite([refevals.translation_edit_rate])
    too_long, refused, usual = suite.evaluate([huge, "a", "b a"], ["a b", huge, "a b"]).rows
    assert too_long.scores == {"translation_edit_rate": 1}
    assert "more than 100,000 words" in too_long.comments["translation_edit_rate"]
    assert "The reference has more than" in refused.errors["translation_edit_rate"]
    assert usual.scores == {"translation_edit_rate": 0.5}
    assert refevals.translation_edit_rate(outputs=huge, reference_outputs="a b")["score"] == 1


def test_ter_still_finds_a_move_in_a_long_text(either_path):
    words = [f"w{number}" for number in range(25_001)]
    moved = [*words[:-9], *words[-7:], *words[-9:-7]]
    result = refevals.translation_edit_rate(
        outputs=" ".join(moved), reference_outputs=" ".join(words)
    )
    assert result["score"] == 1 / 25_001
    assert "few moves are tried" in result["comment"]
