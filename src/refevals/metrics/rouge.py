"""ROUGE, as rouge-score defines it, for any script."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Literal

import numpy as np

from refevals.data.batch import Batch
from refevals.metrics.shared_tokens import SharedTokens
from refevals.scoring import explain
from refevals.scoring.metric import BatchMeasurement
from refevals.text.align import lcs_length, number_tokens
from refevals.text.compiled.blocks import Integers, block_of, offsets
from refevals.text.ngrams import ngrams, shared
from refevals.text.sentences import sentences
from refevals.text.tokenize import (
    ROUGE_AUTO,
    Split,
    Stemmed,
    Tokenize,
    TokenizerName,
    can_fail,
    require_installed,
    resolve,
)
from refevals.text.union_lcs import union_lcs_hits

RougeVariant = Literal["rouge_1", "rouge_2", "rouge_l", "rouge_lsum"]
_KERNELS = {
    "rouge_1": "count_matches",
    "rouge_2": "count_matches",
    "rouge_l": "measure_lcs",
    "rouge_lsum": "count_union_lcs",
}


@dataclass(frozen=True, kw_only=True)
class Rouge(SharedTokens):
    """ROUGE from 0 to 1, with precision and recall in the metadata.

    Options:
        variant: "rouge_1" and "rouge_2" count shared n-grams, "rouge_l" the longest common
            subsequence, and "rouge_lsum" those of each sentence. It is also the result's key.
        measure: Which of "f1", "precision" and "recall" is the score.
        tokenizer: "auto" needs no language flag, "ascii" gives rouge-score's scores and
            "whitespace" the textbook's. Also any that BLEU takes.
        stem: Apply the Porter stemmer, which is for English.
    """

    name = "rouge"
    scores_unfinished = True  # A reply that was cut off is scored as far as it goes.
    variant: RougeVariant = "rouge_l"
    tokenizer: TokenizerName | Tokenize = "auto"
    stem: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require_installed(self.tokenizer)

    @property
    def default_key(self) -> str:
        return self.variant

    @property
    def _order(self) -> int:
        return 2 if self.variant == "rouge_2" else 1

    @cached_property
    def _tokenize(self) -> Split:
        tokenize = resolve(self.tokenizer, ROUGE_AUTO)
        return Stemmed(tokenize) if self.stem else tokenize

    def compare(self, output: str, reference: str) -> Sequence[float]:
        if self.variant == "rouge_lsum":
            split = [self._sentences(text) for text in (output, reference)]
            ours, theirs = (list(chain.from_iterable(text)) for text in split)
            matches = union_lcs_hits(*split) if ours and theirs else 0
        else:
            ours, theirs = self._tokenize(output), self._tokenize(reference)
            matches = self._matches(ours, theirs)
        counts = [max(len(tokens) - self._order + 1, 0) for tokens in (ours, theirs)]
        if any(counts) or self.tokenizer in ("ascii", "whitespace"):
            return self._from_counts(matches, *counts)
        # There is nothing to count, yet identical texts must score 1, however short.
        identical = ours == theirs if ours or theirs else output.split() == reference.split()
        return (float(identical),) * 3

    def _matches(self, ours: list[str], theirs: list[str]) -> int:
        if self.variant == "rouge_l":
            return lcs_length(*number_tokens([ours, theirs]))
        return shared(ngrams(ours, self._order), ngrams(theirs, self._order))

    def _lines(self, text: str) -> list[str]:
        return text.split("\n") if self.tokenizer == "ascii" else sentences(text)

    def _sentences(self, text: str) -> list[list[str]]:
        return list(filter(None, map(self._tokenize, self._lines(text))))

    def measure_batch(self, batch: Batch) -> BatchMeasurement | None:
        if can_fail(self.tokenizer) or not batch.repays(_KERNELS[self.variant]):
            return None
        if self.variant == "rouge_lsum":
            counts = np.concatenate(batch.in_blocks(self._union_counts))
            return self._from_batch_counts(batch, *counts.T)
        tokens = batch.tokens(self._tokenize)
        if self.variant == "rouge_l":
            matches = tokens.run("measure_lcs").references
        else:  # Both orders come from one pass, which rouge_1 and rouge_2 then share.
            matches = tokens.run("count_matches", 2).references[:, self._order - 1]
        ours, theirs = (np.maximum(side - self._order + 1, 0) for side in tokens.lengths)
        return self._from_batch_counts(batch, matches, ours[batch.rows], theirs)

    def _union_counts(self, texts: list[str], bounds: Integers) -> Integers:
        """For each reference: its hits with the output, the output's length and its own."""
        sides = list(map(self._lines, texts))
        if len(texts) > 2 * (len(bounds) - 1):  # The kernel takes one reference with each output.
            rows = (sides[first:end] for first, end in pairwise(bounds.tolist()))
            sides = [side for output, *others in rows for each in others for side in (output, each)]
        starts = offsets(sides)
        block = block_of(list(chain.from_iterable(sides)), starts[::2].copy(), self._tokenize)
        return block.run("count_union_lcs", starts[1::2].copy())

    def explain_texts(self, output: str, reference: str) -> str:
        ours, theirs = self._tokenize(output), self._tokenize(reference)
        if self.variant in ("rouge_1", "rouge_2"):
            return explain.missed_ngrams(ours, theirs, [self._order])
        return explain.edits(" ".join(ours), " ".join(theirs))
