"""One call at a time, the import, and a comparison of two reports."""

from statistics import median
from unittest.mock import patch

from openevals.exact import exact_match
from openevals.string.levenshtein import levenshtein_distance
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu import BLEU, CHRF
from sacrebleu.significance import PairedTest

import refevals
from benchmarks.common import (
    RELEASE,
    beside_release,
    fresh_pairs,
    in_new_process,
    row,
    table,
    timed,
    verdict,
)


def by_keyword(evaluator):
    return lambda output, reference: evaluator(outputs=output, reference_outputs=reference)


def report(name, peer, theirs, ours, target):
    times = (f"{s * 1e6:,.1f} µs" if s < 0.01 else f"{s * 1e3:,.0f} ms" for s in (theirs, ours))
    row(name, peer, *times, f"{theirs / ours:.1f}", verdict(theirs / ours, least=target))


def race(name, label, peer, theirs, target, rounds=7):
    calls = theirs, by_keyword(getattr(refevals, name))
    laps = [
        [timed(list, map(call, *fresh_pairs("zh-en", 500)))[0] / 500 for call in calls]
        for _ in range(rounds)
    ]
    report(f"`{name}`{label}", peer, *map(median, zip(*laps, strict=True)), target)


def single_calls():
    bleu, chrf, rouge = BLEU(effective_order=True), CHRF(), RougeScorer(["rougeL"])
    race("exact_match", "", "OpenEvals", by_keyword(exact_match), 8)
    race("levenshtein_distance", "", "OpenEvals", by_keyword(levenshtein_distance), 200, rounds=3)
    race("rouge_l", "", "rouge-score", lambda o, r: rouge.score(r, o), 1)
    for name, theirs, target in [
        ("bleu", lambda o, r: bleu.sentence_score(o, [r]), 3),
        ("chrf", lambda o, r: chrf.sentence_score(o, [r]), 5),
    ]:
        with patch("refevals.text.compiled.BREAK_EVEN", float("inf")):
            race(name, ", in plain Python", "sacrebleu", theirs, 1)
        # That was enough calls for the kernel to load, which the median leaves out.
        race(name, ", compiled", "sacrebleu", theirs, target)


def error_rate():
    program = """
from benchmarks.common import fresh_pairs, timed
from refevals import character_error_rate
call = lambda output, reference: character_error_rate(outputs=output, reference_outputs=reference)
print(min(timed(list, map(call, *fresh_pairs("zh-en", 500)))[0] for _ in range(7)) / 500)
"""
    report("`character_error_rate`", RELEASE, *beside_release(program), 1)


def imports():
    program = "import time; start = time.time(); {}; print(time.time() - start)"
    for line, target in ("import {}", 4), ("from {} import exact_match", None):
        theirs, ours = (
            median(in_new_process(program.format(line.format(name)))[0] for _ in range(5))
            for name in ("openevals", "refevals")
        )
        report(f"`{line.format('refevals')}`", "OpenEvals", theirs, ours, target)


def comparison():
    outputs, references = fresh_pairs("zh-en", 4_875)
    systems, references = [outputs[:3_000], outputs[1_875:]], references[:3_000]
    suite = refevals.MetricSuite([refevals.bleu, refevals.chrf])
    reports = [suite.evaluate(system, references) for system in systems]
    oracles = {"bleu": BLEU(references=[references]), "chrf": CHRF(references=[references])}
    theirs, _ = timed(PairedTest(list(zip("ab", systems, strict=True)), oracles, None, "ar"))
    # A comparison works its figures out when they are first asked for.
    ours, _ = timed(lambda: refevals.compare(*reports).to_dict())
    report("`compare`, BLEU and chrF on 3,000 rows", "sacrebleu's test", theirs, ours, 1)


if __name__ == "__main__":
    table("call", "peer", "peer's time", "refevals", "times as fast", "target")
    single_calls()
    error_rate()
    imports()
    comparison()
