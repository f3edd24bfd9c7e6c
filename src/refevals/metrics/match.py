"""Metrics that say whether the output is, holds or fits the reference's text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from operator import eq

import numpy as np
import regex

from refevals._errors import require
from refevals.data.batch import Batch
from refevals.data.case import Pair
from refevals.data.reading import PatternReading
from refevals.scoring import explain
from refevals.scoring.best_reference import BestReferenceMetric
from refevals.scoring.formulas import Floats
from refevals.scoring.metric import Measurement, Metric
from refevals.text.markdown import without_emphasis
from refevals.text.normalize import Normalization, light, normalize_many, normalizer
from refevals.text.patterns import compile_pattern, find
from refevals.text.scripts import ALPHANUMERIC, NOT_SPACE, STANDS_ALONE

_WORD_CHARACTER = f"[{ALPHANUMERIC}--{STANDS_ALONE}]"
# A word, a number with its sign and separators, or any other character:
# "at -7.5!" is "at", "-7.5" and "!", so 7 is not found in it.
_WHOLE_UNIT = regex.compile(
    rf"(?:(?<!{_WORD_CHARACTER})(?:[-−]\.?|(?<!\.)\.)(?=\d))?"
    rf"(?:{_WORD_CHARACTER}|(?<=\d)[.,/](?=\d))++|{NOT_SPACE}\p{{M}}*",
    regex.V1,
)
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
            Markdown, full-width forms and traditional Chinese; "transcript" is "answer" with the
            articles kept; "nfc" and "none" are strict.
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
        return Measurement((output in map(self.prepare, pair.references),))

    def measure_batch(self, batch: Batch) -> Floats | None:
        if not batch.table.is_text:
            return None
        outputs = normalize_many(batch.outputs, self.normalize)
        references = normalize_many(batch.references, self.normalize)
        return np.fromiter(map(eq, outputs, references), float)[:, None]

    def explanation(self, pair: Pair[str]) -> str:
        if pair.reference_value is not None and self.measure_pair(pair).statistics[0]:
            return "The numbers are equal."
        return explain.edits(*self.closest(pair)[1:])


@dataclass(frozen=True, kw_only=True)
class ContainsMatch(Metric):
    """Whether the normalised reference is a substring of the normalised output.

    Options:
        normalize: "light", "answer", "transcript", "nfc" or "none".
        whole_words: Do not match inside a word or a number, as 7 is inside 70 and 7.5.
    """

    name = "contains_match"
    best, worst = True, False
    normalize: Normalization = "light"
    whole_words: bool = False

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        inside_a_word = None
        for output, reference in self._forms(pair):
            if reference in output or self.whole_words:
                if _stands_whole(reference, output):
                    return Measurement((True,))
                inside_a_word = reference
        if inside_a_word is None or self.whole_words:
            return Measurement((False,))
        return Measurement(
            (True,),
            f"{explain.quote(inside_a_word)} matched only inside a word or a number. "
            "Pass whole_words=True to refuse that.",
        )

    def explanation(self, pair: Pair[str]) -> str:
        for reference in pair.references:
            if self.measure_pair(replace(pair, references=[reference])).statistics[0]:
                return f"The output contains {explain.quote(reference)}."
        return (
            f"The output does not contain {explain.listing(map(explain.quote, pair.references))}."
        )

    def _forms(self, pair: Pair[str]) -> Iterator[tuple[str, str]]:
        """The output and a reference, in each form in which the one may contain the other."""
        normalizers = [normalizer(self.normalize)]
        # What "answer" removes depends on its neighbours, and it must never be the stricter one.
        if self.normalize in ("answer", "transcript"):
            normalizers.append(light)
        if self.normalize not in ("nfc", "none") and _may_have_emphasis(pair):
            normalizers.append(lambda text: light(without_emphasis(text)))
        for normalize in normalizers:
            output = normalize(pair.output)
            for reference in map(normalize, pair.references):
                if reference.strip():
                    yield output, reference
                elif not output.strip():  # Only an empty output contains an empty reference.
                    yield "", ""


def _may_have_emphasis(pair: Pair[str]) -> bool:
    texts = "".join([pair.output, *pair.references])
    return "*" in texts or "_" in texts or "`" in texts


def _stands_whole(reference: str, output: str) -> bool:
    # The usual cases settle it without splitting the output.
    padded = f" {output} "
    if f" {reference} " in padded or f" {reference}. " in padded or f" {reference}, " in padded:
        return True
    return _as_units(reference) in _as_units(output)


def _as_units(text: str) -> str:
    return f" {' '.join(_WHOLE_UNIT.findall(text))} "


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
        match = self._first_match(pair)
        return Measurement((match is not None,), answer=match)

    def explanation(self, pair: Pair[str]) -> str:
        if (match := self._first_match(pair)) is not None:
            return f"The pattern matches {explain.quote(match)}."
        return f"No match for {explain.listing(map(explain.quote, pair.references))}."

    def _first_match(self, pair: Pair[str]) -> str | None:
        require(all(pair.references), "The pattern is empty, and would match anything. Give one.")
        patterns = [compile_pattern(each, self.ignore_case) for each in pair.references]
        outputs = dict.fromkeys([pair.output, pair.output.strip()]) if self.full else [pair.output]
        matches = (find(pattern, text, full=self.full) for pattern in patterns for text in outputs)
        return next((match for match in matches if match is not None), None)
