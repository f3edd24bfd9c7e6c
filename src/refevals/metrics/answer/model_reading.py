"""What an entailment model says about a reply."""

from collections.abc import Sequence
from dataclasses import replace

from refevals.data.case import Pair
from refevals.metrics.answer.rules import Finding
from refevals.metrics.answer.weights import Inference, log_odds
from refevals.metrics.entailment import Entailment


def infer(
    model: Entailment, rows: Sequence[tuple[Pair[str], Finding, float]]
) -> list[Inference | Exception]:
    """The numbers to weigh, for each pair with its finding and its probability by the rules."""
    outcomes = model.measure_pairs([replace(pair, output=found.ours) for pair, found, _ in rows])
    return [
        each if isinstance(each, Exception) else Inference(log_odds(chance), *each.statistics)
        for (_, _, chance), each in zip(rows, outcomes, strict=True)
    ]
