"""suite.evaluate against sacrebleu, rouge-score, the Rust scorers and our own ROUGE-L."""

import os
import re
import sys
import tempfile
import unicodedata
from collections.abc import Callable
from functools import partial
from statistics import fmean, median
from types import SimpleNamespace
from typing import NamedTuple

import bleuscore
import fastchrf
import werx
from rouge_score.rouge_scorer import RougeScorer
from rouge_score_rs.rouge_scorer import RougeScorer as RustRougeScorer
from rouge_score_rs.tokenizers import CharacterTokenizer
from sacrebleu import BLEU, CHRF, TER

import refevals
from benchmarks.common import fresh_pairs, in_new_process, row, table, timed, verdict

ROUGES = {"rouge1": "rouge_1", "rouge2": "rouge_2", "rougeL": "rouge_l"}
SENTENCES, TEXTS, LONG_TEXTS = (10_000, 1), (500, 20), (400, 25)
ENGLISH, CHINESE = "zh-en", "en-zh"
ROUNDS = 7


class Peer(NamedTuple):
    name: str
    score: Callable
    ours: Callable
    """Gives the same quantity as `score`."""
    target: float | None
    step: int = 1
    """A slow peer scores only every so many rows, once, and its time is scaled up."""
    tolerance: float | None = 1e-6
    """None where the peer is another metric."""
    prepare: Callable = str
    """Applied to the peer's texts before the clock starts."""


def through_suite(evaluators, kind="corpus_scores"):
    suite = refevals.MetricSuite(evaluators)
    return lambda *texts: sum(getattr(suite.evaluate(*texts), kind).values())


def bleu_peers(chinese, size):
    tokenizer = "zh" if chinese else "13a"
    ours = through_suite([refevals.create_bleu_evaluator(tokenizer=tokenizer)])
    sacre = BLEU(tokenize=tokenizer, force=True)

    def rust(outputs, references):
        lists = [[text] for text in references]
        return bleuscore.compute(lists, outputs, 4, False, "closest")["bleu"]

    # bleuscore cannot split Chinese, so it is handed text that is already split.
    split = {"prepare": sacre.tokenizer, "tolerance": 1e-3} if chinese else {}
    return [
        Peer("sacrebleu", lambda o, r: sacre.corpus_score(o, [r]).score / 100, ours, 10, 5),
        Peer("bleuscore", rust, ours, 1, **split),
    ]


def chrf_peers(chinese, size):
    def rust(outputs, references):
        scores = fastchrf.pairwise_chrf([[o] for o in outputs], [[r] for r in references])
        return fmean(each[0][0] for each in scores) / 100

    def sacre(outputs, references):
        return CHRF().corpus_score(outputs, [references]).score / 100

    return [
        Peer("sacrebleu", sacre, through_suite([refevals.chrf]), 20, 5),
        Peer("fastchrf", rust, through_suite([refevals.chrf], "scores"), 3, tolerance=1e-4),
    ]


def rouge_peers(chinese, size):
    tokenizer = "char" if chinese else "ascii"
    create = refevals.create_rouge_evaluator
    ours = through_suite([create(variant=name, tokenizer=tokenizer) for name in ROUGES.values()])
    python = RougeScorer(ROUGES, tokenizer=SimpleNamespace(tokenize=list) if chinese else None)
    rust = RustRougeScorer(list(ROUGES), tokenizer=CharacterTokenizer() if chinese else None)

    def total(rows):
        return fmean(each["rouge1"][2] + each["rouge2"][2] + each["rougeL"][2] for each in rows)

    step, target = (5, 2) if size == SENTENCES else (25, 1.5)
    return [
        Peer("rouge-score", lambda o, r: total(map(python.score, r, o)), ours, 25, step),
        Peer("rouge-score-rs", lambda o, r: total(rust.score_batch(r, o)), ours, target),
    ]


def lsum_peers(chinese, size):
    scorer = RougeScorer(["rougeLsum"])
    ours = through_suite([refevals.create_rouge_evaluator(variant="rouge_lsum", tokenizer="ascii")])

    def python(outputs, references):
        return fmean(each["rougeLsum"].fmeasure for each in map(scorer.score, references, outputs))

    return [Peer("rouge-score", python, ours, 20, 5 if size == SENTENCES else 25)]


def ter_peers(chinese, size):
    ours = through_suite([refevals.create_translation_edit_rate_evaluator(tokenizer="whitespace")])
    return [Peer("sacrebleu", lambda o, r: TER().corpus_score(o, [r]).score / 100, ours, 50, 20)]


def wer_peers(chinese, size):
    evaluator = refevals.create_word_error_rate_evaluator(tokenizer="whitespace", normalize="none")
    return [Peer("werx", lambda o, r: werx.wer(r, o), through_suite([evaluator]), 2)]


def token_f1_peers(chinese, size):
    rouge_l, ours = through_suite([refevals.rouge_l]), through_suite([refevals.token_f1])
    return [Peer("our ROUGE-L", rouge_l, ours, 0.5, tolerance=None)]


BOTH = [(pair, size) for pair in (ENGLISH, CHINESE) for size in (SENTENCES, TEXTS)]
RACES = {
    "BLEU": (bleu_peers, BOTH),
    "chrF": (chrf_peers, BOTH),
    "ROUGE-1/2/L": (rouge_peers, [*BOTH[:2], (ENGLISH, LONG_TEXTS), *BOTH[2:]]),
    "ROUGE-Lsum": (lsum_peers, [(ENGLISH, SENTENCES), (ENGLISH, LONG_TEXTS)]),
    "TER": (ter_peers, [(ENGLISH, SENTENCES)]),
    "word error rate": (wer_peers, [(ENGLISH, SENTENCES), (ENGLISH, LONG_TEXTS)]),
    "token F1": (token_f1_peers, [(ENGLISH, SENTENCES)]),
}


def letters_and_digits(text):
    """The three ROUGE scorers differ on which other characters count in Chinese."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).lower())


def make_texts(peers, pair, size):
    # ROUGE-Lsum takes a line for a sentence.
    texts = fresh_pairs(pair, *size, separator="\n" if peers is lsum_peers else " ")
    if (peers, pair) == (rouge_peers, CHINESE):
        return [list(map(letters_and_digits, side)) for side in texts]
    return texts


def race(peer, new_texts):
    """Median seconds for us and for the peer, after both have warmed up."""
    texts = new_texts()
    peer.ours(*texts)
    peer.score(*(side[: 2 if peer.step > 1 else None] for side in texts))
    ours, theirs = [], []
    for lap in range(ROUNDS):
        texts = new_texts()
        ours.append(timed(peer.ours, *texts)[0])
        if lap == 0 or peer.step == 1:
            # A scorer that goes second must not find the texts in the processor's cache.
            texts = [side[:: peer.step] for side in new_texts()]
            seconds, score = timed(peer.score, *([*map(peer.prepare, side)] for side in texts))
            theirs.append(seconds * peer.step)
        if lap == 0 and peer.tolerance is not None:
            assert abs(score - peer.ours(*texts)) <= peer.tolerance, (peer.name, score)
    return median(ours), median(theirs)


def warm(metrics):
    table("metric", "text", "peer", "peer, ms", "refevals, ms", "times as fast", "target")
    for metric in metrics:
        peers, settings = RACES[metric]
        for pair, size in settings:
            language = "English" if pair == ENGLISH else "Chinese"
            amount = "10,000" if size == SENTENCES else "{} × {}".format(*size)
            for peer in peers(pair == CHINESE, size):
                ours, theirs = race(peer, partial(make_texts, peers, pair, size))
                times = f"{theirs * 1e3:,.0f}", f"{ours * 1e3:,.0f}", f"{theirs / ours:.2f}"
                target = verdict(theirs / ours, least=peer.target)
                row(metric, f"{language}, {amount} sentences", peer.name, *times, target)


def cold():
    program = """
from benchmarks.common import fresh_pairs, time
texts, start = fresh_pairs("zh-en", 10_000), time.perf_counter()
{}
print(time.perf_counter() - start)
"""
    ours = "import refevals; refevals.MetricSuite([refevals.bleu]).evaluate(*texts)"
    table("import and first BLEU of 10,000 pairs", "s")
    with tempfile.TemporaryDirectory() as empty_cache:
        for label, line in {
            "refevals, compiling after an install": ours,
            "refevals, from then on": ours,
            "sacrebleu": "import sacrebleu; sacrebleu.corpus_bleu(texts[0], texts[1:])",
            "bleuscore": "import bleuscore; bleuscore.compute([*zip(texts[1])], texts[0], 4)",
        }.items():
            environment = os.environ | {"NUMBA_CACHE_DIR": empty_cache}
            row(label, f"{in_new_process(program.format(line), env=environment)[0]:.2f}")


if __name__ == "__main__":
    warm(sys.argv[1:] or RACES)  # Name some, such as TER, to run only those.
    if not sys.argv[1:]:
        cold()
