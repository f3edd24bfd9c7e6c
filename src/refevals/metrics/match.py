"""Metrics that say whether the output is, holds or fits the reference's text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import nan
from operator import eq

import numpy as np

from refevals._errors import require
from refevals.data.batch import Batch
from refevals.data.case import Pair
from refevals.data.reading import PatternReading
from refevals.scoring import explain
from refevals.scoring.best_reference import BestReferenceMetric
from refevals.scoring.formulas import Floats
from refevals.scoring.metric import BatchMeasurement, Measurement, Metric
from refevals.text.markdown import without_emphasis
from refevals.text.normalize import (
    FORGIVING,
    Normalization,
    Normalizer,
    light,
    normalizer,
)
from refevals.text.patterns import compile_pattern, find
from refevals.text.phrase_search import Span, literal_span, normalized_span, stands_whole

# A text that is one number and nothing else: "35", "-0.50", "1,200" or "1e-07".
_ONE_NUMBER = re.compile(
    r"[-−+]?(?:(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,9})?"
)


@dataclass(frozen=True, kw_only=True)
class ExactMatch(BestReferenceMetric):
    """Whether the output equals the reference after normalisation.

    A reference that is a number, and not text, is compared by value.

    Options:
        normalize: "light" ignores case and spacing; "answer" also forgives punctuation, articles,
            Markdown, full-width forms and traditional Chinese; "transcript" and "spoken" are for
            speech; "nfc" and "none" are strict. Or a function of a text.
    """

    name = "exact_match"
    best, worst = True, False
    normalize: Normalization = "light"

    def prepare(self, text: str) -> str:
        return normalizer(self.normalize)(text)

    def compare(self, output: str, reference: str) -> Sequence[bool]:
        return (output == reference,)

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        output = self.prepare(pair.output)
        if pair.reference_value is not None and _ONE_NUMBER.fullmatch(output):
            number = Decimal(output.replace(",", "").replace("−", "-"))
            return Measurement((number == Decimal(pair.references[0]),))
        if len(pair.references) == 1:  # The usual case, in which a call is felt.
            return Measurement((output == self.prepare(pair.references[0]),))
        references = list(map(self.prepare, pair.references))
        is_equal = output in references
        return Measurement((is_equal,), reference=references.index(output) if is_equal else None)

    def measure_batch(self, batch: Batch) -> Floats | None:
        if batch.plain_texts is None or callable(self.normalize):
            return None
        texts = batch.texts(self.normalize)
        return np.fromiter(map(eq, texts, texts[len(batch) :]), float)[:, None]

    def explanation(self, pair: Pair[str]) -> str:
        if pair.reference_value is not None and self.measure_pair(pair).statistics[0]:
            return "The numbers are equal."
        return explain.edits(*self.closest_texts(pair))


@dataclass(frozen=True, kw_only=True)
class ContainsMatch(Metric):
    """Whether the normalised reference is a substring of the normalised output.

    Options:
        normalize: "light", "answer", "transcript", "spoken", "nfc", "none" or a function.
        whole_words: Do not match inside a word or a number, as 7 is inside 70 and 7.5.
    """

    name = "contains_match"
    best, worst = True, False
    normalize: Normalization = "light"
    whole_words: bool = False

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        inside_a_word = None
        for normalize in self._normalizers(pair):
            output = normalize(pair.output)
            for at, reference in enumerate(map(normalize, pair.references)):
                if not reference.strip():
                    if not output.strip():  # Only an empty output contains an empty reference.
                        return Measurement((True,), reference=at)
                elif (reference in output or self.whole_words) and stands_whole(reference, output):
                    return self._found(pair, at, reference, normalize, is_whole=True)
                elif reference in output and not self.whole_words:
                    inside_a_word = at, reference, normalize
        if inside_a_word is None:
            return Measurement((False,))
        return self._found(pair, *inside_a_word, is_whole=False)

    def _found(
        self, pair: Pair[str], at: int, phrase: str, normalize: Normalizer, *, is_whole: bool
    ) -> Measurement:
        span = self._span(phrase, pair.output, normalize, is_whole)
        comment = None
        if not is_whole:
            comment = (
                f"{explain.quote(phrase)} matched only inside a word or a number. "
                "Pass whole_words=True to refuse that."
            )
        return Measurement((True,), comment, span=span, reference=at)

    def _span(self, phrase: str, text: str, normalize: Normalizer, is_whole: bool) -> Span | None:
        keeps_case = self.normalize in ("nfc", "none")
        span = literal_span(
            phrase, text if keeps_case else text.replace("İ", "i").lower(), is_whole
        )
        if span is None and not callable(self.normalize):  # A user's may be slow, or fail on parts.
            return normalized_span(phrase, text, normalize, is_whole)
        return span

    def measure_batch(self, batch: Batch) -> BatchMeasurement | None:
        """Settles the plain misses, and the matches that need no comment."""
        is_simple = self.normalize in ("light", "nfc", "none") and not self.whole_words
        if batch.plain_texts is None or not is_simple:
            return None
        texts, normalize = batch.texts(self.normalize), normalizer(self.normalize)
        scores, spans = [], {}
        for row, (output, reference) in enumerate(zip(texts, texts[len(batch) :], strict=False)):
            if not reference.strip():
                scores.append(nan)
            elif reference not in output:
                scores.append(nan if _may_have_emphasis(output + reference) else 0)
            elif stands_whole(reference, output):
                scores.append(1)
                if span := self._span(reference, batch.outputs[row], normalize, True):
                    spans[row] = span
            else:
                scores.append(nan)
        return BatchMeasurement(np.array(scores, float)[:, None], spans=spans)

    def explanation(self, pair: Pair[str]) -> str:
        found = self.measure_pair(pair)
        if found.statistics[0]:
            return f"The output contains {explain.quote(pair.references[found.reference or 0])}."
        return (
            f"The output does not contain {explain.listing(map(explain.quote, pair.references))}."
        )

    def _normalizers(self, pair: Pair[str]) -> Iterator[Normalizer]:
        """Each form in which the output may contain a reference."""
        yield normalizer(self.normalize)
        # What "answer" removes depends on its neighbours, and it must never be the stricter one.
        if self.normalize in FORGIVING:
            yield light
        texts = "".join([pair.output, *pair.references])
        if self.normalize in ("light", *FORGIVING) and _may_have_emphasis(texts):
            yield lambda text: light(without_emphasis(text))


def _may_have_emphasis(text: str) -> bool:
    return "*" in text or "_" in text or "`" in text


@dataclass(frozen=True, kw_only=True)
class RegexMatch(Metric):
    """Whether the reference, which is a regular expression, is found in the output.

    Options:
        full: The pattern must match the whole output, apart from whitespace at its ends.
        ignore_case: Upper and lower case are alike.
    """

    name = "regex_match"
    best, worst = True, False
    reads = PatternReading
    is_quick = False  # A pattern may take up to its time limit.
    full: bool = False
    ignore_case: bool = False

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        require(all(pair.references), "The pattern is empty, and would match anything. Give one.")
        patterns = [compile_pattern(each, self.ignore_case) for each in pair.references]
        starts = {pair.output: 0}
        if self.full:
            starts[pair.output.strip()] = len(pair.output) - len(pair.output.lstrip())
        for at, pattern in enumerate(patterns):
            for text, start in starts.items():
                if match := find(pattern, text, full=self.full):
                    span = start + match.start(), start + match.end()
                    return Measurement((True,), answer=match[0], span=span, reference=at)
        return Measurement((False,))

    def explanation(self, pair: Pair[str]) -> str:
        if (match := self.measure_pair(pair).answer) is not None:
            return f"The pattern matches {explain.quote(match)}."
        return f"No match for {explain.listing(map(explain.quote, pair.references))}."
