"""Word and character error rates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from refevals.data.batch import Batch
from refevals.data.case import Pair
from refevals.scoring import explain
from refevals.scoring.formulas import Floats, Rate
from refevals.scoring.metric import Measurement, Metric
from refevals.text.align import Symbols, edit_distance, number_tokens
from refevals.text.edits import EditCounts, count_edits, list_edits
from refevals.text.normalize import Normalization, normalizer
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
    parts = EditCounts._fields
    normalize: Normalization = "nfc"

    @cached_property
    def formula(self) -> Rate:
        return Rate(parts=self.parts)

    def _units(self, text: str) -> Sequence[str]:
        raise NotImplementedError

    def _closest(self, pair: Pair[str]) -> tuple[Sequence[str], Sequence[str], str]:
        """The output's units, the best reference's, and that reference's normalised text."""
        output, *texts = map(normalizer(self.normalize), (pair.output, *pair.references))
        ours, candidates = self._units(output), [(self._units(text), text) for text in texts]
        if len(candidates) == 1:
            return ours, *candidates[0]
        return ours, *min(candidates, key=lambda candidate: _rate(ours, candidate[0]))

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        ours, theirs, _ = self._closest(pair)
        counts = count_edits(*_as_symbols(ours, theirs))
        return Measurement((sum(counts), len(theirs), *counts))

    def measure_unanswered(self, pair: Pair[str]) -> Measurement:
        length = len(self._closest(pair)[1])
        return Measurement((max(length, 1), length, *EditCounts(0, length, 0)))

    def mistakes(self, pair: Pair[str]) -> Iterator[tuple[str, str]]:
        """Each edit as the reference's unit and the output's, with "" for the one that it lacks."""
        ours, theirs, _ = self._closest(pair)
        for kind, their_place, our_place in list_edits(*_as_symbols(ours, theirs)):
            expected = "" if kind == "insert" else theirs[their_place]
            yield expected, "" if kind == "delete" else ours[our_place]

    def _measure_tokens(self, batch: Batch, tokenize: Split) -> Floats | None:
        if not batch.repays("count_edits"):
            return None
        tokens = batch.tokens(tokenize, self.normalize)
        counts, lengths = tokens.run("count_edits").references, tokens.lengths.references
        edits = counts[:, 0] + counts[:, 1] + counts[:, 2]
        best = batch.best(-edits / np.maximum(lengths, 1))
        statistics = np.column_stack([edits, lengths, counts]).take(best, axis=0).astype(float)
        statistics[batch.rows[edits < 0]] = np.nan  # Too long for the kernel.
        return statistics

    def explanation(self, pair: Pair[str]) -> str:
        return explain.edits(normalizer(self.normalize)(pair.output), self._closest(pair)[2])


def _as_symbols(ours: Sequence[str], theirs: Sequence[str]) -> Sequence[Symbols]:
    return (ours, theirs) if isinstance(ours, str) else number_tokens([ours, theirs])


def _rate(ours: Sequence[str], theirs: Sequence[str]) -> float:
    return edit_distance(*_as_symbols(ours, theirs)) / max(len(theirs), 1)


@dataclass(frozen=True, kw_only=True)
class WordErrorRate(ErrorRate):
    """Word edits over the reference's words. Lower is better, and it may exceed 1.

    The metadata counts the substitutions, deletions and insertions.

    Options:
        normalize: "nfc", "none", "light", "answer", or "transcript" for speech.
        tokenizer: "auto" splits on whitespace, and counts each character of a script without
            spaces as a word. "whitespace" is the textbook rule. Also any that BLEU takes.
    """

    name = "word_error_rate"
    tokenizer: TokenizerName | Tokenize = "auto"

    def __post_init__(self) -> None:
        super().__post_init__()
        require_installed(self.tokenizer)

    @cached_property
    def _tokenize(self) -> Split:
        return resolve(self.tokenizer, WORDS)

    def _units(self, text: str) -> list[str]:
        return self._tokenize(text)

    def measure_batch(self, batch: Batch) -> Floats | None:
        return None if can_fail(self.tokenizer) else self._measure_tokens(batch, self._tokenize)


@dataclass(frozen=True, kw_only=True)
class CharacterErrorRate(ErrorRate):
    """Character edits over the reference's characters. Lower is better, and it may exceed 1.

    The metadata counts the substitutions, deletions and insertions.

    Options:
        normalize: "nfc", "none", "light", "answer", or "transcript" for speech. Whitespace at
            either end never counts.
    """

    name = "character_error_rate"

    def _units(self, text: str) -> str:
        return text.strip()

    def measure_batch(self, batch: Batch) -> Floats | None:
        return self._measure_tokens(batch, CHARACTERS_AND_SPACES)
