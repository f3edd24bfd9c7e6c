"""suite.evaluate against sacrebleu, rouge-score and the Rust scorers."""

import os
import tempfile
import unicodedata
from collections.abc import Callable
from statistics import fmean, median
from types import SimpleNamespace
from typing import NamedTuple

import bleuscore
import fastchrf
from rouge_score.rouge_scorer import RougeScorer
from rouge_score_rs.rouge_scorer import RougeScorer as RustRougeScorer
from rouge_score_rs.tokenizers import CharacterTokenizer
from sacrebleu import BLEU, CHRF

import refevals
from benchmarks.common import fresh_pairs, in_new_process, row, table, timed, verdict

ROUGES = {"rouge1": "rouge_1", "rouge2": "rouge_2", "rougeL": "rouge_l"}
SIZES = {"10,000 sentences": (10_000, 1), "500 × 20 sentences": (500, 20)}


class Peer(NamedTuple):
    name: str
    score: Callable
    ours: Callable
    """Gives the same quantity as `score`."""
    target: float
    is_slow: bool = False
    tolerance: float = 1e-6
    prepare: Callable = str
    """Applied to the peer's texts before the clock starts."""


def through_suite(evaluators, kind="corpus_scores"):
    suite = refevals.MetricSuite(evaluators)
    return lambda *texts: sum(getattr(suite.evaluate(*texts), kind).values())


def bleu_peers(chinese):
    tokenizer = "zh" if chinese else "13a"
    ours = through_suite([refevals.create_bleu_evaluator(tokenizer=tokenizer)])
    sacre = BLEU(tokenize=tokenizer, force=True)

    def rust(outputs, references):
        lists = [[text] for text in references]
        return bleuscore.compute(lists, outputs, 4, False, "closest")["bleu"]

    # bleuscore cannot split Chinese, so it is handed text that is already split.
    split = {"prepare": sacre.tokenizer, "tolerance": 1e-3} if chinese else {}
    return [
        Peer("sacrebleu", lambda o, r: sacre.corpus_score(o, [r]).score / 100, ours, 10, True),
        Peer("bleuscore", rust, ours, 1, **split),
    ]


def chrf_peers(chinese):
    def rust(outputs, references):
        scores = fastchrf.pairwise_chrf([[o] for o in outputs], [[r] for r in references])
        return fmean(each[0][0] for each in scores) / 100

    def sacre(outputs, references):
        return CHRF().corpus_score(outputs, [references]).score / 100

    return [
        Peer("sacrebleu", sacre, through_suite([refevals.chrf]), 20, True),
        Peer("fastchrf", rust, through_suite([refevals.chrf], "scores"), 3, tolerance=1e-4),
    ]


def rouge_peers(chinese):
    tokenizer = "char" if chinese else "ascii"
    create = refevals.create_rouge_evaluator
    ours = through_suite([create(variant=name, tokenizer=tokenizer) for name in ROUGES.values()])
    python = RougeScorer(ROUGES, tokenizer=SimpleNamespace(tokenize=list) if chinese else None)
    rust = RustRougeScorer(list(ROUGES), tokenizer=CharacterTokenizer() if chinese else None)

    def total(rows):
        return fmean(each["rouge1"][2] + each["rouge2"][2] + each["rougeL"][2] for each in rows)

    return [
        Peer("rouge-score", lambda o, r: total(map(python.score, r, o)), ours, 25, True),
        Peer("rouge-score-rs", lambda o, r: total(rust.score_batch(r, o)), ours, 0.5),
    ]


def letters_and_digits(text):
    """The three ROUGE scorers differ on which other characters count in Chinese."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).lower()))


def race(peer, make_texts):
    """Median seconds for us and for the peer. The first round warms both up."""
    ours, theirs = [], []
    for lap in range(6 if peer.is_slow else 10):
        texts = make_texts()
        if not lap:
            peer.score(*(side[:10] for side in make_texts()))
        seconds, our_score = timed(peer.ours, *texts)
        ours.append(seconds)
        if lap == 1 or (lap and not peer.is_slow):
            seconds, score = timed(peer.score, *([*map(peer.prepare, side)] for side in texts))
            theirs.append(seconds)
            assert abs(score - our_score) <= peer.tolerance, (peer.name, score, our_score)
    return median(ours[1:]), median(theirs)


def warm():
    table("metric", "text", "peer", "peer, ms", "refevals, ms", "times as fast", "target")
    for metric, peers in ("BLEU", bleu_peers), ("chrF", chrf_peers), ("ROUGE-1/2/L", rouge_peers):
        for language, pair in ("English", "zh-en"), ("Chinese", "en-zh"):
            clean = letters_and_digits if (peers, pair) == (rouge_peers, "en-zh") else str
            for label, size in SIZES.items():

                def make_texts(pair=pair, size=size, clean=clean):
                    return [list(map(clean, side)) for side in fresh_pairs(pair, *size)]

                for peer in peers(pair == "en-zh"):
                    ours, theirs = race(peer, make_texts)
                    times = f"{theirs * 1e3:,.0f}", f"{ours * 1e3:,.0f}", f"{theirs / ours:.1f}"
                    target = verdict(theirs / ours, least=peer.target)
                    row(metric, f"{language}, {label}", peer.name, *times, target)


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
    warm()
    cold()
