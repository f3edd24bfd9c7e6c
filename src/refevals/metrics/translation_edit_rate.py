"""TER, as sacrebleu defines it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from refevals._errors import InputError
from refevals.data.batch import Batch
from refevals.data.case import Pair
from refevals.data.reading import NoAnswerError
from refevals.scoring import explain
from refevals.scoring.formulas import TerFormula
from refevals.scoring.metric import BatchMeasurement, Measurement, Metric
from refevals.text import compiled
from refevals.text.align import number_tokens
from refevals.text.compiled.blocks import block_of_row
from refevals.text.normalize import nfc
from refevals.text.ter import LONG, MOST_TOKENS, translation_edits
from refevals.text.tokenize import (
    WORDS,
    Split,
    Tokenize,
    TokenizerName,
    can_fail,
    require_installed,
    resolve,
)

_KERNEL = "count_translation_edits"
_EFFORT = 5  # In plain Python, TER takes about this many times as long as BLEU.
_FEWER_TRIES = f"Beyond {LONG:,} words, few moves are tried. Score sentence by sentence instead."


@dataclass(frozen=True, kw_only=True)
class TranslationEditRate(Metric):
    """TER: word edits over the reference's words, where moving a phrase is one edit.

    Lower is better, and it may exceed 1. With several references, the fewest edits to any of them
    are divided by their mean length.

    Options:
        tokenizer: "auto" splits on whitespace, and counts each character of a script without
            spaces as a word. "whitespace" gives sacrebleu's TER ÷ 100. Also any that BLEU takes.
        case_sensitive: Count a difference in case as an edit.
    """

    name = "translation_edit_rate"
    scores_unfinished = True  # A reply that was cut off is scored as far as it goes.
    best = 0.0
    worst = 1.0
    tokenizer: TokenizerName | Tokenize = "auto"
    case_sensitive: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require_installed(self.tokenizer)

    @cached_property
    def formula(self) -> TerFormula:
        return TerFormula()

    @cached_property
    def _tokenize(self) -> Split:
        return resolve(self.tokenizer, WORDS)

    def _normalize(self, text: str) -> str:
        """sacrebleu does not compose accents, so only "auto" does."""
        text = text if self.case_sensitive else text.lower()
        return nfc(text) if self.tokenizer == "auto" else text

    def _edits_and_lengths(self, pair: Pair[str]) -> tuple[list[int], list[int]]:
        """The edits for each reference, and the length of the output and of each reference."""
        texts = list(map(self._normalize, (pair.output, *pair.references)))
        if compiled.repays_a_call(_KERNEL, sum(map(len, texts))):
            block = block_of_row(texts, self._tokenize)
            lengths = _within_the_limit(np.diff(block.starts).tolist())
            return block.run(_KERNEL)[1:].tolist(), lengths
        output, *references = number_tokens(map(self._tokenize, texts))
        lengths = _within_the_limit([len(output), *map(len, references)])
        return [translation_edits(output, each) for each in references], lengths

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        edits, lengths = self._edits_and_lengths(pair)
        fewest, mean_length = min(edits), sum(lengths[1:]) / len(edits)
        comment = _FEWER_TRIES if fewest and max(lengths) > LONG else None
        return Measurement((fewest, mean_length), comment, reference=edits.index(fewest))

    def measure_unanswered(self, pair: Pair[str]) -> Measurement:
        length = self.measure_pair(pair).statistics[1]
        return Measurement((length or 1, length))

    def measure_batch(self, batch: Batch) -> BatchMeasurement | None:
        if can_fail(self.tokenizer) or not batch.repays(_KERNEL, _EFFORT):
            return None
        tokens, firsts = batch.tokens(self._tokenize, self._normalize), batch.bounds[:-1]
        if max(side.max() for side in tokens.lengths) > LONG:
            return None
        edits = tokens.run(_KERNEL).references
        best = batch.best(-edits)
        lengths = np.add.reduceat(tokens.lengths.references, firsts) / np.diff(batch.bounds)
        return BatchMeasurement(np.column_stack([edits[best], lengths]), references=best - firsts)

    def explanation(self, pair: Pair[str]) -> str:
        edits, lengths = self._edits_and_lengths(pair)
        texts = pair.output, pair.references[edits.index(min(edits))]
        counts = f"Edits: {min(edits):,}, where a moved phrase is one."
        words = f"Reference words: {sum(lengths[1:]) / len(edits):,g}."
        return f"{counts} {words} {explain.edits(*map(self._normalize, texts))}"


def _within_the_limit(lengths: list[int]) -> list[int]:
    if max(lengths[1:]) > MOST_TOKENS:
        raise InputError(
            f"The reference has more than {MOST_TOKENS:,} words, which is too many for TER. "
            "Score it sentence by sentence, or use word_error_rate."
        )
    if lengths[0] > MOST_TOKENS:
        raise NoAnswerError(
            f"The output has more than {MOST_TOKENS:,} words, so it gets the worst score."
        )
    return lengths
