"""BLEU, as sacrebleu defines it."""

from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import Literal

import numpy as np

from refevals._errors import require
from refevals.data.batch import Batch
from refevals.data.case import Pair
from refevals.scoring import explain
from refevals.scoring.formulas import BleuFormula, Floats
from refevals.scoring.metric import Measurement, Metric
from refevals.text.ngrams import MAX_ORDER, ngram_totals, ngrams_up_to, shared
from refevals.text.normalize import NORMALIZERS, Normalization
from refevals.text.tokenize import BLEU_AUTO, Tokenize, TokenizerName, resolve


@dataclass(frozen=True, kw_only=True)
class Bleu(Metric):
    """BLEU from 0 to 1: n-gram precision, with a penalty for outputs that are too short.

    Options:
        tokenizer: "auto" needs no language flag. "13a", "zh" and "char" give sacrebleu's tokens,
            "ascii" rouge-score's and "whitespace" the textbook's. Or a function of your own.
        normalize: "nfc", "none", "light" or "answer".
        max_order: The longest n-grams to count.
        smoothing: "exp" keeps one order without matches from making the score 0; or "none".
        effective_order: Leave out the orders that the output is too short to have.
    """

    name = "bleu"
    tokenizer: TokenizerName | Tokenize = "auto"
    normalize: Normalization = "nfc"
    max_order: int = 4
    smoothing: Literal["exp", "none"] = "exp"
    effective_order: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        require(1 <= self.max_order <= MAX_ORDER, f"max_order must be from 1 to {MAX_ORDER}.")

    @cached_property
    def formula(self) -> BleuFormula:
        return BleuFormula(
            max_order=int(self.max_order),
            smooth=self.smoothing == "exp",
            effective_order=self.effective_order,
        )

    def _tokens(self, pair: Pair[str]) -> list[list[str]]:
        tokenize, normalize = resolve(self.tokenizer, BLEU_AUTO), NORMALIZERS[self.normalize]
        return [tokenize(normalize(text)) for text in (pair.output, *pair.references)]

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        output, *references = texts = self._tokens(pair)
        length = len(output)
        closest = min(map(len, references), key=lambda other: (abs(other - length), other))
        orders = zip(*[ngrams_up_to(tokens, self.max_order) for tokens in texts], strict=True)
        matches = [shared(ours, reduce(or_, theirs)) for ours, *theirs in orders]
        totals = [max(length - order, 0) for order in range(self.max_order)]
        imitates = self.tokenizer != "auto" and not callable(self.tokenizer)
        both_empty = pair.answered and not (length or closest or imitates)
        return Measurement((both_empty, length, closest, *matches, *totals))

    def measure_unanswered(self, pair: Pair[str]) -> Measurement:
        return self.measure_pair(pair)

    def measure_batch(self, batch: Batch) -> Floats | None:
        if callable(self.tokenizer) or not batch.is_compiled:
            return None
        tokens = batch.tokens(resolve(self.tokenizer, BLEU_AUTO), self.normalize)
        lengths, others = tokens.output_lengths, tokens.reference_lengths
        excess = others - lengths[batch.rows]
        return np.column_stack(
            [
                np.where(lengths, 0, np.nan),
                lengths,
                others[batch.best(-2 * abs(excess) - (excess > 0))],
                tokens.overlap(self.max_order).joint,
                ngram_totals(lengths, self.max_order),
            ]
        )

    def explanation(self, pair: Pair[str]) -> str:
        output, *references = self._tokens(pair)
        counts = [int(count) for count in self.measure_pair(pair).statistics[3:]]
        ratios = ", ".join(map("{}/{}".format, counts[: self.max_order], counts[self.max_order :]))
        closest = max(references, key=lambda tokens: len(set(tokens) & set(output)))
        missed = explain.missed_ngrams(output, closest, range(1, self.max_order + 1))
        return f"Matches by order: {ratios}. {missed}"
