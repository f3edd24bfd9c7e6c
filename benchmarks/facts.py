"""How well fact_f1 agrees with people, and what it costs: the figures of docs/facts.md.

python -m benchmarks.facts agreement [--model] [--all-rows]
python -m benchmarks.facts speed
python -m benchmarks.facts entailment
"""

import argparse
import gzip
import json
import random
from functools import partial

import numpy as np
import sacrebleu

import refevals
from benchmarks.common import row, table, timed, verdict
from refevals.data.case import Case
from refevals.metrics.entailment import Entailment
from refevals.metrics.facts import FactF1
from tests.support.data import DATA, is_held_back

MODEL = Entailment.model
RESAMPLES = 2_000
TIMED_PAIRS = 100
TARGETS = {"kqa": (0.69, 0.75), "realsumm": (0.5, 0.63), "ragchecker": (0.55, 0.66)}


def labelled_facts(name):
    with gzip.open(DATA / "facts" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
        return list(map(json.loads, file))


def recalls(evaluator, rows, output="prediction"):
    """ROUGE is given the reference's text, and fact_f1 its facts where people listed them."""
    is_rouge = evaluator.__name__ != "fact_f1"
    references = [
        each["references"][0]
        if is_rouge or "preferences" in each
        else each.get("facts", each["references"])
        for each in rows
    ]
    outputs, questions = ([each.get(key) for each in rows] for key in (output, "question"))
    report = refevals.MetricSuite([evaluator]).evaluate(outputs, references, questions)
    return np.array([each.scores[evaluator.__name__] for each in report.rows])


def accuracy(ours, theirs):
    return np.mean((ours >= 0.5) == theirs)


def correlation(ours, theirs):
    return np.corrcoef(ours, theirs)[0, 1]


def figures(name, rows, evaluator):
    """Our values, people's, and what makes one figure of them."""
    if name == "ragchecker":
        difference = recalls(evaluator, rows, "second") - recalls(evaluator, rows, "first")
        return difference, np.array([np.mean(each["preferences"]) for each in rows]), correlation
    key, figure = ("correct", accuracy) if name == "kqa" else ("recall", correlation)
    return recalls(evaluator, rows), np.array([each[key] for each in rows]), figure


def with_interval(ours, theirs, figure, rows, least=None):
    """A 95% bootstrap interval. The rows of one question or article are drawn together."""
    groups = np.array([each["group"] for each in rows])
    members = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    rng = random.Random(0)
    samples = (np.concatenate(rng.choices(members, k=len(members))) for _ in range(RESAMPLES))
    low, high = np.nanpercentile([figure(ours[at], theirs[at]) for at in samples], [2.5, 97.5])
    value = figure(ours, theirs)
    return f"{value:.2f} ({low:.2f} to {high:.2f}) {verdict(value, least=least)}".strip()


def agreement(with_model, all_rows):
    create = partial(refevals.create_fact_f1_evaluator, measure="recall")
    evaluators = {
        "ROUGE-1 recall": refevals.create_rouge_evaluator(variant="rouge_1", measure="recall"),
        "no options": create(),
        **({"with the model": create(model=MODEL)} if with_model else {}),
    }
    table("set", "rows", *evaluators, "its LLM")
    for name, targets in TARGETS.items():
        rows = [each for each in labelled_facts(name) if all_rows or is_held_back(each["group"])]
        cells = []
        for evaluator, least in zip(evaluators.values(), (None, *targets), strict=False):
            ours, theirs, figure = figures(name, rows, evaluator)
            cells.append(with_interval(ours, theirs, figure, rows, least))
        llm = np.array([each.get("llm_difference", 0) for each in rows])
        row(name, len(rows), *cells, with_interval(llm, theirs, figure, rows) if llm.any() else "")


def support_answer(rng, facts):
    """A reference, and a reply of twice as many sentences that rewords, changes and adds some."""
    frames = (
        ("The {} plan costs ${} per month.", "You pay ${1} a month on the {0} plan."),
        ("Orders from {} arrive within {} days.", "Orders from {} will arrive within {} days."),
        ("The {} warehouse has {} loading docks.", "There are {1} loading docks at {0}."),
        ("Refunds by {} are not taxed for {} weeks.", "Refunds by {} are not taxed for {} weeks."),
        ("{} members may invite up to {} guests.", "As a {} member you can bring {} guests along."),
    )
    remarks = (
        "Our team in {} is glad to answer other questions about billing.",
        "Many customers also enjoy the {} newsletter, which comes out every week.",
        "The app for {} shows the status of each order and sends reminders.",
    )

    def name():
        return "".join(rng.choice("bdklmnrst") + rng.choice("aeiou") for _ in range(3)).title()

    reference, reply = [], []
    for at in range(facts):
        (theirs, ours), subject, number = frames[at % len(frames)], name(), rng.randint(2, 90)
        reference.append(theirs.format(subject, number))
        reply.append(ours.format(subject, number + (rng.random() < 0.2)))
        reply.append(rng.choice(remarks).format(name()))
    return " ".join(reply), " ".join(reference)


def speed():
    rng = random.Random(0)

    def ours(pairs):
        for reply, reference in pairs:
            refevals.fact_f1(outputs=reply, reference_outputs=reference)

    def chrf(pairs):
        for reply, reference in pairs:
            sacrebleu.sentence_chrf(reply, [reference])

    def seconds(work, facts, rows):
        """For one pair, in the best of five runs on new texts."""
        runs = ([support_answer(rng, facts) for _ in range(rows)] for _ in range(5))
        return min(timed(work, pairs)[0] for pairs in runs) / rows

    small, peer, large = seconds(ours, 5, 100), seconds(chrf, 5, 100), seconds(ours, 50, 10)
    table("fact_f1 with no options", "ms", "ratio", "target")
    for what, time, base, most in (
        ("5 facts and 10 sentences, beside one call of sentence chrF", small, peer, 10),
        ("ten times the text, beside that", large, small, 15),
        ("a hundred times, beside ten times", seconds(ours, 500, 1), large, 15),
    ):
        row(what, f"{time * 1e3:.1f}", f"{time / base:.1f}", verdict(time / base, most=most))


def entailment():
    """The facts of realsumm that reach the model, beside the same pairs one at a time."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    metric, doubts, rows, facts = FactF1(model=MODEL), [], [], 0
    every = labelled_facts("realsumm")
    for each in random.Random(0).sample(every, len(every)):
        if len(doubts) < TIMED_PAIRS:
            rows.append(metric.reads()(Case(each["prediction"], each["facts"])))
            doubts += metric.draft(rows[-1]).doubts
            facts += len(each["facts"])
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    network = AutoModelForSequenceClassification.from_pretrained(MODEL, dtype=torch.float32).eval()
    labels = [network.config.label2id[name] for name in ("entailment", "contradiction")]

    @torch.inference_mode()
    def one_at_a_time(doubts):
        for doubt in doubts:
            pair = tokenizer(doubt.claim.output, doubt.claim.references[0], return_tensors="pt")
            doubt.take_inference(*network(**pair).logits[0].softmax(0)[labels].tolist())

    one_at_a_time(doubts[:2])
    metric.measure_pairs(rows[:1])  # This loads the model.
    peer, _ = timed(one_at_a_time, doubts)
    ours, measured = timed(metric.measure_pairs, rows)
    verdicts = [f["verdict"] for each in measured for f in each.details["facts"] if f["doubtful"]]
    changed = np.mean([a != b.verdict.value for a, b in zip(verdicts, doubts, strict=True)])
    table("facts", "reached the model", "facts a second", "speed-up", "verdicts changed")
    row(
        facts,
        len(doubts),
        f"{facts / ours:.1f}",
        f"{peer / ours:.2f} {verdict(peer / ours, least=2)}",
        f"{changed:.1%} {verdict(changed, most=0.01)}",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["agreement", "speed", "entailment"])
    parser.add_argument("--model", action="store_true", help=f"also with {MODEL}")
    parser.add_argument("--all-rows", action="store_true", help="not only those held back")
    arguments = parser.parse_args()
    if arguments.part in (None, "agreement"):
        agreement(arguments.model, arguments.all_rows)
    if arguments.part in (None, "speed"):
        speed()
    if arguments.part == "entailment":
        entailment()
