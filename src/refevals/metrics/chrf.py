"""chrF and chrF++, as sacrebleu defines them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from refevals._errors import require
from refevals.data.batch import Batch
from refevals.data.case import Pair
from refevals.scoring import explain
from refevals.scoring.best_reference import best_of_each_row
from refevals.scoring.formulas import ChrfFormula
from refevals.scoring.metric import BatchMeasurement, Measurement, Metric
from refevals.text.ngrams import MAX_ORDER, count_matches, ngram_total, ngram_totals
from refevals.text.normalize import Normalization, normalizer
from refevals.text.tokenize import CHARACTERS, Split, chrf_words


@dataclass(frozen=True, kw_only=True)
class Chrf(Metric):
    """chrF from 0 to 1: an F-score of character n-grams, which needs no tokenizer.

    Options:
        normalize: "nfc", "none", "light", "answer", "transcript", "spoken" or a function.
        char_order: The longest character n-grams to count.
        word_order: The longest word n-grams to count as well; 2 gives chrF++.
        beta: How many times as much recall weighs as precision.
    """

    name = "chrf"
    scores_unfinished = True  # A reply that was cut off is scored as far as it goes.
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

    @cached_property
    def _families(self) -> list[tuple[Split, int]]:
        """Each kind of token that is counted, with its longest n-gram."""
        characters = CHARACTERS, self.char_order
        return [characters, (chrf_words, self.word_order)] if self.word_order else [characters]

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        texts = list(map(normalizer(self.normalize), (pair.output, *pair.references)))
        found = [count_matches(texts, tokenize, order) for tokenize, order in self._families]
        candidates = []
        for at in range(1, len(texts)):
            ours, theirs, matches = [], [], []
            for (lengths, by_order), (_, order) in zip(found, self._families, strict=True):
                # The output's n-grams count only at the orders that the reference has.
                counted = min(order, lengths[at])
                ours += ngram_total(lengths[0], counted) + [0] * (order - counted)
                theirs += ngram_total(lengths[at], order)
                matches += by_order[at]
            both_empty = pair.answered and not (lengths[0] or lengths[at])
            candidates.append((both_empty, *ours, *theirs, *matches))
        if len(candidates) == 1:
            return Measurement(candidates[0])
        scores = [self.formula.of_row(candidate)[0] for candidate in candidates]
        best = scores.index(max(scores))
        return Measurement(candidates[best], reference=best)

    def measure_unanswered(self, pair: Pair[str]) -> Measurement:
        return Measurement(self.measure_pair(pair).statistics)

    def measure_batch(self, batch: Batch) -> BatchMeasurement | None:
        if callable(self.normalize) or not batch.repays("count_matches"):
            return None
        ours, theirs, matches = [], [], []
        for tokenize, order in self._families:
            tokens = batch.tokens(tokenize, self.normalize)
            lengths, others = tokens.lengths.outputs[batch.rows], tokens.lengths.references
            theirs.append(ngram_totals(others, order))
            ours.append(np.where(theirs[-1], ngram_totals(lengths, order), 0))
            matches.append(tokens.run("count_matches", order).references)
        both_empty = lengths + others == 0
        statistics = np.column_stack([both_empty, *ours, *theirs, *matches]).astype(float)
        return best_of_each_row(batch, statistics, lambda: self.formula(statistics, 1)[0])

    def explanation(self, pair: Pair[str]) -> str:
        closest = pair.references[self.measure_pair(pair).reference or 0]
        texts = map(normalizer(self.normalize), (pair.output, closest))
        output, reference = ("".join(text.split()) for text in texts)
        order = max(1, min(self.char_order, len(reference)))
        return explain.missed_ngrams(output, reference, [order])
