"""Word and character error rates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from refevals.data.batch import Batch
from refevals.data.case import Pair
from refevals.metrics.edit import edits_and_lengths
from refevals.scoring import explain
from refevals.scoring.formulas import Floats, Rate
from refevals.scoring.metric import Measurement, Metric
from refevals.text.align import Symbols, edit_distance, number_tokens
from refevals.text.normalize import NORMALIZERS, Normalization
from refevals.text.tokenize import WORDS, Tokenize, TokenizerName, resolve


@dataclass(frozen=True, kw_only=True)
class _ErrorRate(Metric):
    best = 0.0
    worst = 1.0
    normalize: Normalization = "nfc"

    @cached_property
    def formula(self) -> Rate:
        return Rate()

    def _units(self, texts: Iterable[str]) -> Sequence[Symbols]:
        raise NotImplementedError

    def _closest(self, pair: Pair[str]) -> tuple[int, int, str]:
        """The edits to the best reference, its length, and its text."""
        texts = list(map(NORMALIZERS[self.normalize], (pair.output, *pair.references)))
        output, *references = self._units(texts)
        counts = [
            (edit_distance(output, units), len(units), text)
            for units, text in zip(references, texts[1:], strict=True)
        ]
        return min(counts, key=lambda count: count[0] / max(count[1], 1))

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        return Measurement(self._closest(pair)[:2])

    def measure_unanswered(self, pair: Pair[str]) -> Measurement:
        length = self._closest(pair)[1]
        return Measurement((max(length, 1), length))

    def _best_counts(self, batch: Batch, units: Sequence[Symbols]) -> Floats:
        counts = edits_and_lengths(batch, units)[[0, 2]].T
        return counts[batch.best(-self.formula(counts, 1)[0])]

    def explanation(self, pair: Pair[str]) -> str:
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

    def measure_batch(self, batch: Batch) -> Floats | None:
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

    def measure_batch(self, batch: Batch) -> Floats:
        return self._best_counts(batch, self._units(batch.texts(self.normalize)))
