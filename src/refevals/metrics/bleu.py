"""BLEU, as sacrebleu defines it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from refevals._errors import require
from refevals.data.batch import Batch
from refevals.data.case import Pair
from refevals.scoring import explain
from refevals.scoring.formulas import BleuFormula, Floats
from refevals.scoring.metric import BatchMeasurement, Measurement, Metric
from refevals.text.compiled.blocks import Integers
from refevals.text.ngrams import MAX_ORDER, count_matches, ngram_total, ngram_totals
from refevals.text.normalize import Normalization, normalizer
from refevals.text.tokenize import (
    BLEU_AUTO,
    Split,
    Tokenize,
    TokenizerName,
    can_fail,
    require_installed,
    resolve,
)


@dataclass(frozen=True, kw_only=True)
class Bleu(Metric):
    """BLEU from 0 to 1: n-gram precision, with a penalty for outputs that are too short.

    Options:
        tokenizer: "auto" needs no language flag. "13a", "intl", "zh", "ja-mecab", "ko-mecab" and
            "char" give sacrebleu's tokens, "ascii" rouge-score's and "whitespace" the textbook's.
            Or a function of your own.
        normalize: "nfc", "none", "light", "answer", "transcript", "spoken" or a function.
        max_order: The longest n-grams to count.
        smoothing: "exp" keeps one order without matches from making the score 0; or "none".
        effective_order: Leave out the orders that the output is too short to have.
    """

    name = "bleu"
    scores_unfinished = True  # A reply that was cut off is scored as far as it goes.
    tokenizer: TokenizerName | Tokenize = "auto"
    normalize: Normalization = "nfc"
    max_order: int = 4
    smoothing: Literal["exp", "none"] = "exp"
    effective_order: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        require_installed(self.tokenizer)
        require(1 <= self.max_order <= MAX_ORDER, f"max_order must be from 1 to {MAX_ORDER}.")

    @cached_property
    def formula(self) -> BleuFormula:
        return BleuFormula(
            max_order=int(self.max_order),
            smooth=self.smoothing == "exp",
            effective_order=self.effective_order,
        )

    @cached_property
    def _tokenize(self) -> Split:
        return resolve(self.tokenizer, BLEU_AUTO)

    def _texts(self, pair: Pair[str]) -> list[str]:
        return list(map(normalizer(self.normalize), (pair.output, *pair.references)))

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        lengths, by_order = count_matches(self._texts(pair), self._tokenize, self.max_order)
        length, closest, *others = lengths
        totals, best = ngram_total(length, self.max_order), None
        if others:
            closest = min(closest, *others, key=lambda other: (abs(other - length), other))
            # All references count. The one to show is that which would score best alone.
            alone = zip(lengths[1:], by_order[1:], strict=True)
            scores = [self.formula.of_row((0, length, n, *each, *totals))[0] for n, each in alone]
            best = scores.index(max(scores))
        imitates = self.tokenizer != "auto" and not callable(self.tokenizer)
        both_empty = pair.answered and not (length or closest or imitates)
        statistics = both_empty, length, closest, *by_order[0], *totals
        return Measurement(statistics, reference=best)

    def measure_unanswered(self, pair: Pair[str]) -> Measurement:
        return Measurement(self.measure_pair(pair).statistics)

    def measure_batch(self, batch: Batch) -> BatchMeasurement | None:
        if can_fail(self.tokenizer, self.normalize) or not batch.repays("count_matches"):
            return None
        tokens = batch.tokens(self._tokenize, self.normalize)
        (lengths, others), matches = tokens.lengths, tokens.run("count_matches", self.max_order)
        excess = others - lengths[batch.rows]
        # The quarter makes the shorter of two equally close references win.
        closest = others[batch.best(-abs(excess + 0.25))]
        statistics = self._lines(lengths, closest, matches.outputs)
        statistics[lengths == 0] = np.nan
        if len(others) == len(batch):
            return BatchMeasurement(statistics)
        alone = self.formula(self._lines(lengths[batch.rows], others, matches.references), 1)[0]
        return BatchMeasurement(statistics, references=batch.best(alone) - batch.bounds[:-1])

    def _lines(self, ours: Integers, theirs: Integers, matches: Integers) -> Floats:
        totals = ngram_totals(ours, self.max_order)
        return np.column_stack([np.zeros(len(ours)), ours, theirs, matches, totals])

    def explanation(self, pair: Pair[str]) -> str:
        output, *references = map(self._tokenize, self._texts(pair))
        counts = [int(count) for count in self.measure_pair(pair).statistics[3:]]
        ratios = ", ".join(map("{}/{}".format, counts[: self.max_order], counts[self.max_order :]))
        closest = max(references, key=lambda tokens: len(set(tokens) & set(output)))
        missed = explain.missed_ngrams(output, closest, range(1, self.max_order + 1))
        return f"Matches by order: {ratios}. {missed}"
