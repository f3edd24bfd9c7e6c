"""The kernels give what plain Python gives, and are loaded only where that repays."""

import os
import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import refevals
from refevals.text import compiled
from refevals.text.compiled import tokens
from refevals.text.normalize import NORMALIZERS
from refevals.text.scripts import assigned_characters
from tests.support.strategies import reference_lists, texts

pytest.importorskip("numba")

create_ter = refevals.create_translation_edit_rate_evaluator


def rows_on_each_path(evaluators, outputs, references):
    suite = refevals.MetricSuite()
    for number, evaluator in enumerate(evaluators):
        suite.register(f"{evaluator.__name__} {number}", evaluator)
    for break_even in 0, float("inf"):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(compiled, "BREAK_EVEN", break_even)
            patch.setattr(tokens, "_BLOCK_CHARACTERS", 200)
            report = suite.evaluate(outputs, references)
        assert not any(row.errors for row in report.rows)
        yield [(row.scores, row.metadata) for row in report.rows]


def assert_paths_agree(evaluators, outputs, references):
    fast, plain = rows_on_each_path(evaluators, outputs, references)
    assert fast == plain


@pytest.mark.parametrize("tokenizer", ["auto", "13a", "intl", "zh", "char", "ascii", "whitespace"])
@settings(max_examples=40)
@given(st.lists(st.tuples(texts, reference_lists), min_size=1, max_size=5))
def test_paths_agree_with_each_tokenizer(tokenizer, rows):
    evaluators = [
        refevals.create_bleu_evaluator(tokenizer=tokenizer),
        refevals.create_word_error_rate_evaluator(tokenizer=tokenizer),
        create_ter(tokenizer=tokenizer),
        *(
            refevals.create_rouge_evaluator(tokenizer=tokenizer, variant=f"rouge_{variant}")
            for variant in ("2", "l", "lsum")
        ),
    ]
    assert_paths_agree(evaluators, *zip(*rows, strict=True))


def test_paths_agree_on_alignments_with_many_ties():
    """Lengths on both sides of 64, where the kernels pass a carry from one word to the next."""
    chance = random.Random(0)

    def text():
        words = ["a", "b", "c", "d.", "e\n", "encyclopaedias", "encyclopaedist", "слово"]
        length = chance.choice([0, 1, 7, 30, 63, 64, 65, 140])
        return " ".join(chance.choices(words[: chance.randint(2, 8)], k=length))

    evaluators = [
        *(refevals.word_error_rate, refevals.character_error_rate, refevals.rouge_l),
        *(refevals.rouge_lsum, refevals.create_chrf_evaluator(word_order=2), create_ter()),
    ]
    outputs = [text() for _ in range(100)]
    assert_paths_agree(evaluators, outputs, [[text(), text()] for _ in outputs])


def test_paths_agree_on_words_that_differ_in_one_character():
    """At each place around the 8 and 16 bytes that a kernel compares at once."""
    characters = "a", "b", "\0", "\x80", "á", "ɡ", "\U0001d400", "\U0010ffff"
    words = [
        f"{'a' * before}{character}{'a' * after}"
        for before in range(26)
        for after in (0, 1, 9)
        for character in characters
    ]
    chance = random.Random(0)
    outputs, references = ([" ".join(chance.sample(words, 150)) for _ in range(20)] for _ in "ab")
    create = refevals.create_rouge_evaluator
    evaluators = [create(variant=name, tokenizer="whitespace") for name in ("rouge_1", "rouge_l")]
    assert_paths_agree(evaluators, outputs, references)


def test_paths_agree_on_rows_too_large_for_a_kernel():
    words = [f"w{number * number % 997}" for number in range(17_000)]
    outputs = [" ".join(words), "a b"]
    references = [[" ".join(words[9:] + words[:9]), "w1"], "a c"]
    assert_paths_agree(
        [refevals.word_error_rate, refevals.rouge_l, refevals.rouge_lsum], outputs, references
    )


def test_paths_agree_on_normalised_answers():
    pieces = [
        *[
            "a",
            "an",
            "the",
            "The",
            "ＴＨＥ",
            "and",
            "or",
            "is",
            "isle",
            "u",
            "s",
            "é",
            "я",
            "臺",
            "台",
        ],
        *["1", "٣", "²", "Ⅷ", "ΟΣ", "e\u0301", "ｶﾞ", "**", "[1]", "-", "−", "=", "\0"],
        *["I", "ı", "İ", "ß", "և", "եւ", "՞", "/", "–", "_", "♪", "ё", "000", "%", "´", "…", "―"],
        *" " * 14,
        *"\n\u3000...,:：!?'’\"“‘([)—。",
    ]
    chance = random.Random(0)
    outputs = ["".join(chance.choices(pieces, k=chance.randrange(12))) for _ in range(6_000)]
    for name in "answer", "transcript":
        # Against its normalised self, a text has no edits only if the kernel found the same words.
        references = list(map(NORMALIZERS[name], outputs))
        evaluator = refevals.create_word_error_rate_evaluator(normalize=name)
        assert_paths_agree([evaluator], outputs, references)


def test_each_character_is_lowered_as_python_lowers_it():
    changing = [each for each in assigned_characters() if each.lower() != each]
    outputs = [f"x{each} {each}y" + " " * 200 for each in changing]
    evaluators = [refevals.create_rouge_evaluator(tokenizer=name) for name in ("auto", "ascii")]
    assert_paths_agree(evaluators, outputs, list(map(str.lower, outputs)))


@settings(max_examples=50)
@given(texts, reference_lists)
def test_single_calls_agree(output, references):
    results = []
    for break_even in 0, float("inf"):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(compiled, "BREAK_EVEN", break_even)
            evaluators = refevals.bleu, refevals.chrf, create_ter()
            results += [[each(outputs=output, reference_outputs=references) for each in evaluators]]
    assert results[0] == results[1]


def run(program, **environment):
    """What a new process writes to stderr."""
    options = {"capture_output": True, "text": True, "env": os.environ | environment}
    finished = subprocess.run([sys.executable, "-c", program], **options)
    assert finished.returncode == 0, finished.stderr
    return finished.stderr


def test_only_many_calls_load_a_kernel_and_never_on_an_event_loop():
    run("""
import asyncio, sys, threading, refevals
for text in ["a b " * 20_000] * 3 + ["a few words"] * 200:
    refevals.bleu(outputs=text, reference_outputs=text)
assert "numba" not in sys.modules

importers = []
class Spy:
    def find_spec(name, *rest):
        if name == "numba":
            importers.append(threading.current_thread())
sys.meta_path.insert(0, Spy)

async def many_calls():
    for _ in range(400):
        result = await refevals.bleu_async(outputs="a b " * 200, reference_outputs="a b " * 200)
        assert result["score"] == 1
asyncio.run(many_calls())
for thread in set(threading.enumerate()) - {threading.main_thread()}:
    thread.join()
assert importers and threading.main_thread() not in importers
""")


def test_a_cache_that_fails_gives_a_warning_and_a_damaged_one_mends(tmp_path):
    (tmp_path / "small.py").write_text(
        "from refevals.text.compiled.kernels.jit import Number, kernel\n"
        "@kernel\ndef double(number: Number): return 2 * number\n"
    )
    program = f"import sys; sys.path.append({str(tmp_path)!r}); import small\n"
    program += "assert small.double(21) == 42"
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    if sys.platform != "win32":  # A limit on the size of files acts as a full disk.
        full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))\n"
        assert "NUMBA_CACHE_DIR" in run(full + program, PYTHONDONTWRITEBYTECODE="1", **cache)
    assert run(program, **cache) == ""
    [index] = tmp_path.rglob("*.nbi")
    index.write_bytes(b"damaged")
    assert "NUMBA_CACHE_DIR" in run(program, **cache)
    assert run(program, **cache) == ""


def test_characters_that_trade_codes_stay_different(either_path):
    report = refevals.MetricSuite([refevals.word_error_rate]).evaluate(["a’ é"], ["a\x02 \x08"])
    assert report.scores == {"word_error_rate": 1}
