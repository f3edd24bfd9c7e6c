"""F1 of the words that two texts share."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from refevals.data.batch import Batch
from refevals.metrics.shared_tokens import SharedTokens
from refevals.scoring import explain
from refevals.scoring.metric import BatchMeasurement
from refevals.text.ngrams import shared
from refevals.text.normalize import Normalization, normalizer
from refevals.text.tokenize import WORDS


@dataclass(frozen=True, kw_only=True)
class TokenF1(SharedTokens):
    """F1 of the words that the texts share, as in question answering benchmarks: 0 to 1.

    Options:
        normalize: "answer" forgives case, punctuation and articles; or "light", "nfc", "none",
            "transcript", "spoken" or a function of a text.
        measure: Which of "f1", "precision" and "recall" is the score.
    """

    name = "token_f1"
    normalize: Normalization = "answer"

    def prepare(self, text: str) -> str:
        return normalizer(self.normalize)(text)

    def compare(self, output: str, reference: str) -> Sequence[float]:
        ours, theirs = WORDS(output), WORDS(reference)
        if not ours and not theirs:
            return (self.best,) * 3
        return self._from_counts(shared(Counter(ours), Counter(theirs)), len(ours), len(theirs))

    def measure_batch(self, batch: Batch) -> BatchMeasurement | None:
        if callable(self.normalize) or not batch.repays("count_matches"):
            return None
        tokens = batch.tokens(WORDS, self.normalize)
        matches = tokens.run("count_matches", 1).references[:, 0]
        ours, theirs = tokens.lengths
        return self._from_batch_counts(batch, matches, ours[batch.rows], theirs)

    def explain_texts(self, output: str, reference: str) -> str:
        return explain.missed_ngrams(WORDS(output), WORDS(reference), [1])
