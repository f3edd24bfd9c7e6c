"""Word and character error rates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from refevals.data.batch import Batch
from refevals.data.case import Pair
from refevals.scoring import explain
from refevals.scoring.best_reference import best_of_each_row
from refevals.scoring.formulas import Rate
from refevals.scoring.metric import BatchMeasurement, Measurement, Metric
from refevals.text.align import edit_distance
from refevals.text.edits import KINDS, as_symbols, confused_units, count_edits
from refevals.text.normalize import Normalization, Normalizer, normalizer
from refevals.text.tokenize import (
    CHARACTERS_AND_SPACES,
    WORDS,
    Split,
    Tokenize,
    TokenizerName,
    can_fail,
    require_installed,
    resolve,
)


@dataclass(frozen=True, kw_only=True)
class ErrorRate(Metric):
    best = 0.0
    worst = 1.0
    parts = KINDS
    scores_unfinished = True  # A reply that was cut off is scored as far as it goes.
    normalize: Normalization = "nfc"

    @cached_property
    def formula(self) -> Rate:
        return Rate(parts=self.parts)

    @property
    def _units(self) -> Callable[[str], Sequence[str]]:
        raise NotImplementedError

    @cached_property
    def _normalize(self) -> Normalizer:
        return normalizer(self.normalize)

    @cached_property
    def _stores_edits(self) -> bool:
        """A report lists edits by aligning its texts, which it cannot do with a user's function."""
        return callable(self.normalize) or callable(getattr(self, "tokenizer", None))

    def _closest(self, pair: Pair[str]) -> tuple[Sequence[str], Sequence[str], int]:
        """The output's units, the best reference's, and that reference's place."""
        ours = self._units(self._normalize(pair.output))
        candidates = [self._units(self._normalize(text)) for text in pair.references]
        rates = [edit_distance(*as_symbols(ours, each)) / max(len(each), 1) for each in candidates]
        best = rates.index(min(rates))
        return ours, candidates[best], best

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        if len(pair.references) == 1:  # The usual case, in which a call is felt.
            units, normalize, best = self._units, self._normalize, None
            ours, theirs = units(normalize(pair.output)), units(normalize(pair.references[0]))
        else:
            ours, theirs, best = self._closest(pair)
        counts = count_edits(ours, theirs)
        statistics = sum(counts), len(theirs), *counts
        if self._stores_edits and statistics[0]:
            details = {"edits": list(map(list, confused_units(ours, theirs)))}
            return Measurement(statistics, details=details, reference=best)
        return Measurement(statistics) if best is None else Measurement(statistics, reference=best)

    def measure_unanswered(self, pair: Pair[str]) -> Measurement:
        length = len(self._closest(pair)[1])
        return Measurement((max(length, 1), length, 0, length, 0))

    def _measure_tokens(self, batch: Batch, tokenize: Split) -> BatchMeasurement | None:
        if callable(self.normalize) or not batch.repays("count_edits"):
            return None
        tokens = batch.tokens(tokenize, self.normalize)
        counts, lengths = tokens.run("count_edits").references, tokens.lengths.references
        edits = counts[:, 0] + counts[:, 1] + counts[:, 2]
        statistics = np.column_stack([edits, lengths, counts]).astype(float)
        statistics[edits < 0] = np.nan  # Too long for the kernel.
        return best_of_each_row(batch, statistics, lambda: -edits / np.maximum(lengths, 1))

    def explanation(self, pair: Pair[str]) -> str:
        closest = pair.references[self._closest(pair)[2]]
        return explain.edits(self._normalize(pair.output), self._normalize(closest))


@dataclass(frozen=True, kw_only=True)
class WordErrorRate(ErrorRate):
    """Word edits over the reference's words. Lower is better, and it may exceed 1.

    The metadata counts the substitutions, deletions and insertions.

    Options:
        normalize: "nfc", "none", "light", "answer", a function of a text, or for speech
            "transcript" and "spoken".
        tokenizer: "auto" splits on whitespace, and counts each character of a script without
            spaces as a word. "whitespace" is the textbook rule. Also any that BLEU takes.
    """

    name = "word_error_rate"
    tokenizer: TokenizerName | Tokenize = "auto"

    def __post_init__(self) -> None:
        super().__post_init__()
        require_installed(self.tokenizer)

    @cached_property
    def _units(self) -> Split:
        return resolve(self.tokenizer, WORDS)

    def measure_batch(self, batch: Batch) -> BatchMeasurement | None:
        return None if can_fail(self.tokenizer) else self._measure_tokens(batch, self._units)


@dataclass(frozen=True, kw_only=True)
class CharacterErrorRate(ErrorRate):
    """Character edits over the reference's characters. Lower is better, and it may exceed 1.

    The metadata counts the substitutions, deletions and insertions.

    Options:
        normalize: "nfc", "none", "light", "answer", a function of a text, or for speech
            "transcript" and "spoken". Whitespace at either end never counts.
    """

    name = "character_error_rate"

    @cached_property
    def _units(self) -> Callable[[str], str]:
        return str.strip

    def measure_batch(self, batch: Batch) -> BatchMeasurement | None:
        return self._measure_tokens(batch, CHARACTERS_AND_SPACES)
