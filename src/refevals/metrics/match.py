"""Metrics that say yes or no."""

from dataclasses import dataclass

import regex

from refevals._errors import require
from refevals.data.extract import Pair
from refevals.scoring import explain
from refevals.scoring.metric import Measurement, PairMetric
from refevals.text.normalize import NORMALIZERS, Normalization, light
from refevals.text.numbers import last_number
from refevals.text.scripts import ALPHANUMERIC, NOT_SPACE, STANDS_ALONE

_WORD_CHARACTER = f"[{ALPHANUMERIC}--{STANDS_ALONE}]"
# A number keeps its sign and its separators, so that 7 is not found in -7 or 7.5.
_WHOLE_UNIT = regex.compile(
    rf"(?:(?<!{_WORD_CHARACTER})(?:[-−]\.?|(?<!\.)\.)(?=\d))?"
    rf"(?:{_WORD_CHARACTER}|(?<=\d)[.,/](?=\d))++|{NOT_SPACE}\p{{M}}*",
    regex.V1,
)


@dataclass(frozen=True, kw_only=True)
class _Match(PairMetric):
    best = True
    worst = False


@dataclass(frozen=True, kw_only=True)
class ExactMatch(_Match):
    """Whether the output equals the reference after normalisation.

    Options:
        normalize: "light" ignores case and spacing; "answer" also forgives punctuation, articles
            and full-width forms; "nfc" and "none" are strict.
    """

    name = "exact_match"
    normalize: Normalization = "light"

    def compare(self, output: str, reference: str) -> bool:
        return output == reference

    def _prepare(self, text: str) -> str:
        return NORMALIZERS[self.normalize](text)

    def _explain_texts(self, output: str, reference: str) -> str:
        return explain.edits(output, reference)


@dataclass(frozen=True, kw_only=True)
class ContainsMatch(_Match):
    """Whether the normalised reference is a substring of the normalised output.

    Options:
        normalize: "light", "answer", "nfc" or "none".
        whole_words: Do not match inside a word or a number, as 7 is inside 70 and 7.5.
    """

    name = "contains_match"
    normalize: Normalization = "light"
    whole_words: bool = False

    def compare(self, output: str, reference: str) -> bool:
        normalize = NORMALIZERS[self.normalize]
        if self._contains(normalize(output), normalize(reference)):
            return True
        # What "answer" removes depends on its neighbours, and it must never be the stricter one.
        return self.normalize == "answer" and self._contains(light(output), light(reference))

    def _contains(self, output: str, reference: str) -> bool:
        if not reference.strip():
            return not output.strip()
        if self.whole_words:
            output, reference = (
                f" {' '.join(_WHOLE_UNIT.findall(t))} " for t in (output, reference)
            )
        return reference in output

    def _prepare(self, text: str) -> str:
        return text if text.strip() else ""

    def _explain_texts(self, output: str, reference: str) -> str:
        verb = "contains" if self._values(output, reference)[0] else "does not contain"
        return f"The output {verb} {explain.quote(reference)}."


@dataclass(frozen=True, kw_only=True)
class NumericMatch(_Match):
    """Whether the last number in the output equals the last number in the reference.

    Options:
        rel_tol: The difference allowed, as a fraction of the reference.
        abs_tol: The difference allowed. With both at 0 the comparison is exact.
    """

    name = "numeric_match"
    rel_tol: float = 0
    abs_tol: float = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        require(min(self.rel_tol, self.abs_tol) >= 0, "rel_tol and abs_tol must not be negative.")

    def compare(self, output: str, reference: str) -> bool:
        ours, theirs = last_number(output), last_number(reference)
        if ours is None or theirs is None:
            return output == reference
        return ours.is_close(theirs, self.rel_tol, self.abs_tol)

    def _measure(self, pair: Pair) -> Measurement:
        measurement = super()._measure(pair)
        if measurement.statistics[0] or pair.crashed or any(map(last_number, pair.references)):
            return measurement
        return measurement._replace(comment="The reference holds no number written in digits.")

    def _explain_texts(self, output: str, reference: str) -> str:
        ours, theirs = (
            explain.quote(number.written) if number else "none"
            for number in map(last_number, (output, reference))
        )
        return f"The output's last number is {ours}; the reference's is {theirs}."
