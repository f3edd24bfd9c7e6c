"""Metrics that count edits or characters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from refevals.data.batch import Batch
from refevals.data.extract import Pair
from refevals.scoring import explain
from refevals.scoring.formulas import Floats, Rate
from refevals.scoring.metric import Measurement, Metric, PairMetric
from refevals.text.align import Symbols, edit_distance, edit_distances, number_tokens
from refevals.text.normalize import NORMALIZERS, Normalization, nfc
from refevals.text.tokenize import WORDS, Tokenize, TokenizerName, resolve


def _edits_and_lengths(batch: Batch, texts: Sequence[Symbols]) -> Floats:
    """For each reference: its distance from the output, the output's length and its own."""
    outputs = list(map(texts.__getitem__, batch.rows.tolist()))
    references = texts[len(batch) :]
    lengths = [list(map(len, side)) for side in (outputs, references)]
    return np.array([edit_distances(outputs, references), *lengths], float)


@dataclass(frozen=True, kw_only=True)
class Levenshtein(PairMetric):
    """One minus the character edits over the longer length: a similarity from 0 to 1.

    Options:
        normalize: "nfc", "none", "light" or "answer".
    """

    name = "levenshtein_distance"
    normalize: Normalization = "nfc"

    def compare(self, output: str, reference: str) -> float:
        return 1 - edit_distance(output, reference) / max(len(output), len(reference))

    def _prepare(self, text: str) -> str:
        return NORMALIZERS[self.normalize](text)

    def _count_batch(self, batch: Batch) -> Floats:
        counts = _edits_and_lengths(batch, list(batch.texts(self.normalize)))
        scores: Floats = 1 - counts[0] / counts[1:].max(axis=0, initial=1)
        return scores[batch.best(scores), None]

    def _explain_texts(self, output: str, reference: str) -> str:
        return explain.edits(output, reference)


@dataclass(frozen=True, kw_only=True)
class LengthRatio(PairMetric):
    """How much of the reference's length, in characters, the output reaches: 0 to 1."""

    name = "length_ratio"

    def compare(self, output: str, reference: str) -> float:
        return min(len(output) / len(reference), 1.0)

    def _prepare(self, text: str) -> str:
        return nfc(text)

    def _explain_texts(self, output: str, reference: str) -> str:
        return f"The output has {len(output):,} characters, the reference {len(reference):,}."


@dataclass(frozen=True, kw_only=True)
class _ErrorRate(Metric):
    best = 0.0
    worst = 1.0
    normalize: Normalization = "nfc"

    @cached_property
    def _formula(self) -> Rate:
        return Rate()

    def _units(self, texts: Iterable[str]) -> Sequence[Symbols]:
        raise NotImplementedError

    def _closest(self, pair: Pair) -> tuple[int, int, str]:
        """The edits to the best reference, its length, and its text."""
        texts = list(map(NORMALIZERS[self.normalize], (pair.output, *pair.references)))
        output, *references = self._units(texts)
        counts = [
            (edit_distance(output, units), len(units), text)
            for units, text in zip(references, texts[1:], strict=True)
        ]
        return min(counts, key=lambda count: count[0] / max(count[1], 1))

    def _measure(self, pair: Pair) -> Measurement:
        edits, length, _ = self._closest(pair)
        return Measurement((max(length, 1) if pair.crashed else edits, length))

    def _best_counts(self, batch: Batch, units: Sequence[Symbols]) -> Floats:
        counts = _edits_and_lengths(batch, units)[[0, 2]].T
        return counts[batch.best(-self._formula(counts, 1)[0])]

    def _explain(self, pair: Pair) -> str:
        return explain.edits(NORMALIZERS[self.normalize](pair.output), self._closest(pair)[2])


@dataclass(frozen=True, kw_only=True)
class WordErrorRate(_ErrorRate):
    """Word edits over the reference's words. Lower is better, and it may exceed 1.

    Options:
        normalize: "nfc", "none", "light" or "answer".
        tokenizer: "auto" splits on whitespace, and counts each character of a script without
            spaces as a word. "whitespace" is the textbook rule. Also any that BLEU takes.
    """

    name = "word_error_rate"
    tokenizer: TokenizerName | Tokenize = "auto"

    def _units(self, texts: Iterable[str]) -> Sequence[Symbols]:
        return number_tokens(map(resolve(self.tokenizer, WORDS), texts))

    def _count_batch(self, batch: Batch) -> Floats | None:
        if callable(self.tokenizer) or not batch.is_compiled:
            return None
        tokens = batch.tokens(resolve(self.tokenizer, WORDS), self.normalize)
        return self._best_counts(batch, tokens.lists())


@dataclass(frozen=True, kw_only=True)
class CharacterErrorRate(_ErrorRate):
    """Character edits over the reference's characters. Lower is better, and it may exceed 1.

    Options:
        normalize: "nfc", "none", "light" or "answer". Whitespace at either end never counts.
    """

    name = "character_error_rate"

    def _units(self, texts: Iterable[str]) -> Sequence[Symbols]:
        return list(map(str.strip, texts))

    def _count_batch(self, batch: Batch) -> Floats:
        return self._best_counts(batch, self._units(batch.texts(self.normalize)))
