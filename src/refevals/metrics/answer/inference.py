"""What an entailment model says about a reply, in both directions."""

from collections.abc import Sequence
from dataclasses import replace

from refevals.data.case import Pair
from refevals.metrics.answer.rules import Finding
from refevals.metrics.answer.weights import Inference, log_odds
from refevals.metrics.entailment import Entailment
from refevals.scoring.metric import Measurement


def infer(
    model: Entailment, rows: Sequence[tuple[Pair[str], Finding, float]]
) -> list[Inference | Exception]:
    """The numbers to weigh, for each pair with its finding and its probability by the rules.

    A right reply may say more than the reference, and imply it, or say less, and follow from it.
    """
    claims = []
    for pair, finding, _ in rows:
        claims.append(replace(pair, output=finding.ours))
        claims += [
            replace(pair, output=each, references=[finding.ours]) for each in pair.references
        ]
    outcomes = iter(model.measure_pairs(claims))
    return [
        _inference(probability, [next(outcomes) for _ in range(1 + len(pair.references))])
        for pair, _, probability in rows
    ]


def _inference(
    probability: float, outcomes: list[Measurement | Exception]
) -> Inference | Exception:
    statistics = []
    for outcome in outcomes:
        if isinstance(outcome, Exception):
            return outcome
        statistics.append(outcome.statistics)
    forward, *backward = statistics
    return Inference(
        rules=log_odds(probability),
        implies_reference=forward[0],
        follows_from_reference=max(entails for entails, _ in backward),
        contradicts=min(contradicts for _, contradicts in statistics),
    )
