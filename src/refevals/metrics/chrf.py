"""chrF and chrF++, as sacrebleu defines them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from refevals._errors import require
from refevals.data.batch import Batch
from refevals.data.case import Pair
from refevals.scoring import explain
from refevals.scoring.formulas import ChrfFormula, Floats
from refevals.scoring.metric import Measurement, Metric
from refevals.text.ngrams import MAX_ORDER, Ngrams, ngram_totals, ngrams_up_to, shared
from refevals.text.normalize import NORMALIZERS, Normalization
from refevals.text.tokenize import CHARACTERS, Split, chrf_words


@dataclass(frozen=True, kw_only=True)
class Chrf(Metric):
    """chrF from 0 to 1: an F-score of character n-grams, which needs no tokenizer.

    Options:
        normalize: "nfc", "none", "light" or "answer".
        char_order: The longest character n-grams to count.
        word_order: The longest word n-grams to count as well; 2 gives chrF++.
        beta: How many times as much recall weighs as precision.
    """

    name = "chrf"
    normalize: Normalization = "nfc"
    char_order: int = 6
    word_order: int = 0
    beta: float = 2

    def __post_init__(self) -> None:
        super().__post_init__()
        require(1 <= self.char_order <= MAX_ORDER, f"char_order must be from 1 to {MAX_ORDER}.")
        require(0 <= self.word_order <= MAX_ORDER, f"word_order must be from 0 to {MAX_ORDER}.")
        require(0 <= self.beta <= 1000, "beta must be from 0 to 1000.")

    @cached_property
    def formula(self) -> ChrfFormula:
        return ChrfFormula(orders=int(self.char_order + self.word_order), beta=float(self.beta))

    def _characters(self, text: str) -> str:
        return "".join(NORMALIZERS[self.normalize](text).split())

    def _ngrams(self, text: str) -> list[Ngrams]:
        words = chrf_words(NORMALIZERS[self.normalize](text)) if self.word_order else []
        characters = self._characters(text)
        return [*ngrams_up_to(characters, self.char_order), *ngrams_up_to(words, self.word_order)]

    def _closest(self, pair: Pair[str]) -> tuple[Sequence[float], str]:
        """The statistics against the best reference, and that reference."""
        ours, candidates = self._ngrams(pair.output), []
        for reference in pair.references:
            theirs = self._ngrams(reference)
            statistics = (
                pair.answered and not (ours[0] or theirs[0]),
                *(own.total() if other else 0 for own, other in zip(ours, theirs, strict=True)),
                *(other.total() for other in theirs),
                *map(shared, ours, theirs),
            )
            candidates.append((statistics, reference))
        if len(candidates) == 1:
            return candidates[0]
        return max(candidates, key=lambda candidate: self.formula.of_row(candidate[0])[0])

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        return Measurement(self._closest(pair)[0])

    def measure_unanswered(self, pair: Pair[str]) -> Measurement:
        return self.measure_pair(pair)

    def measure_batch(self, batch: Batch) -> Floats | None:
        if not batch.is_compiled:
            return None
        families: list[tuple[Split, int]] = [(CHARACTERS, self.char_order)]
        if self.word_order:
            families.append((chrf_words, self.word_order))
        ours, theirs, matches = [], [], []
        for tokenize, order in families:
            tokens = batch.tokens(tokenize, self.normalize)
            theirs.append(ngram_totals(tokens.reference_lengths, order))
            ours.append(ngram_totals(tokens.output_lengths[batch.rows], order) * (theirs[-1] > 0))
            matches.append(tokens.overlap(order).each)
        both_empty = tokens.output_lengths[batch.rows] + tokens.reference_lengths == 0
        statistics = np.column_stack([both_empty, *ours, *theirs, *matches]).astype(float)
        if len(statistics) == len(batch):
            return statistics
        return statistics[batch.best(self.formula(statistics, 1)[0])]

    def explanation(self, pair: Pair[str]) -> str:
        output, reference = map(self._characters, (pair.output, self._closest(pair)[1]))
        order = max(1, min(self.char_order, len(reference)))
        return explain.missed_ngrams(output, reference, [order])
