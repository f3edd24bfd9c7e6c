"""Measures of a ranked list, as trec_eval defines them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from refevals._errors import require
from refevals.data.case import Pair
from refevals.data.selection import Selector
from refevals.data.structured.ranking import RankingReading
from refevals.scoring.explain import listing, quote
from refevals.scoring.metric import Measurement, Metric

RetrievalVariant = Literal[
    "recall_at_k", "precision_at_k", "reciprocal_rank", "ndcg", "average_precision", "hit_rate"
]


@dataclass(frozen=True, kw_only=True)
class Retrieval(Metric):
    """How well the first k of a ranked list of ids or documents find the relevant ones.

    The reference is a list of ids, or a dict of id to grade. A repeated id earns nothing.

    Options:
        variant: "recall_at_k", "precision_at_k", "reciprocal_rank", "ndcg", "average_precision" or
            "hit_rate". It is also the result's key.
        k: How many of the first results count.
        id_key: A dotted path or a function that gives a document's id, if that is not its `id`.
    """

    name = "retrieval"
    reads = RankingReading
    variant: RetrievalVariant = "recall_at_k"
    k: int = 10
    id_key: Selector = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.k >= 1, f"k must be at least 1, not {self.k}.")

    @property
    def default_key(self) -> str:
        return self.variant

    def measure_pair(self, pair: Pair[Any]) -> Measurement:
        [grades], hits = pair.references, self._hits(pair)
        if self.variant == "recall_at_k":
            score = len(hits) / len(grades)
        elif self.variant == "precision_at_k":
            score = len(hits) / int(self.k)
        elif self.variant == "reciprocal_rank":
            score = 1 / min(hits.values()) if hits else 0.0
        elif self.variant == "average_precision":
            precisions = (found / rank for found, rank in enumerate(hits.values(), start=1))
            score = math.fsum(precisions) / len(grades)
        elif self.variant == "hit_rate":
            score = float(bool(hits))
        else:
            ideal = enumerate(sorted(grades.values(), reverse=True)[: self.k], start=1)
            score = _gain((rank, grades[id]) for id, rank in hits.items()) / _gain(ideal)
        return Measurement((score,))

    def explanation(self, pair: Pair[Any]) -> str:
        [grades], hits = pair.references, self._hits(pair)
        first = pair.output[: self.k]
        groups = {
            "Found": [f"{quote(id)} at rank {rank}" for id, rank in hits.items()],
            f"Missing from the first {self.k}": [quote(id) for id in grades if id not in hits],
            "Not relevant": [quote(id) for id in dict.fromkeys(first) if id not in grades],
        }
        notes = [f"{heading}: {listing(items)}." for heading, items in groups.items() if items]
        if repeats := len(first) - len(set(first)):
            notes.append(f"Repeated ids take up {repeats:,} of the ranks.")
        return " ".join(notes)

    def _hits(self, pair: Pair[Any]) -> dict[str, int]:
        """The rank, from 1, at which each relevant id first appears."""
        hits: dict[str, int] = {}
        for rank, id in enumerate(pair.output[: self.k], start=1):
            if id in pair.references[0]:
                hits.setdefault(id, rank)
        return hits


def _gain(ranked_grades: Iterable[tuple[int, float]]) -> float:
    return math.fsum(grade / math.log2(rank + 1) for rank, grade in ranked_grades)
