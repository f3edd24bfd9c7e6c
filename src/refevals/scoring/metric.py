"""The base of every metric: a way from a pair of answers to additive statistics."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from refevals.data.batch import Batch
from refevals.data.case import Pair
from refevals.data.reading import Reading, TextReading
from refevals.scoring.formulas import Floats, Formula, Mean
from refevals.scoring.options import Options, signed_options
from refevals.text.compiled.blocks import Integers

if TYPE_CHECKING:
    from refevals.scoring.column import Column


class Measurement(NamedTuple):
    """What a metric finds in one row."""

    statistics: Sequence[float]
    """Numbers that add up over rows. The metric's formula makes a score of any such sum."""
    comment: str | None = None
    answer: str | None = None
    """What the metric took for the output's answer, such as a letter or a number."""
    details: Any = None
    """A small JSON value that reports store and add up, such as which fields were wrong."""
    span: tuple[int, int] | None = None
    """Where the answer stands in the output that the metric was given, by character."""
    reference: int | None = None
    """Which of several references decided the score, from 0."""


class BatchMeasurement(NamedTuple):
    """What a metric finds in a whole batch, where that is more than the statistics."""

    statistics: Floats
    answers: Mapping[int, str] = MappingProxyType({})
    spans: Mapping[int, tuple[int, int]] = MappingProxyType({})
    references: Integers | None = None
    """For each row, which of its own references decided the score, from 0."""


Outcomes = Sequence[Measurement | Exception]


@dataclass(frozen=True, kw_only=True)
class Metric(Options):
    """A subclass must write `measure_pair`. Everything else has a default."""

    reads: ClassVar[type[Reading]] = TextReading
    parts: ClassVar[tuple[str, ...]] = ()
    """Names of the values that follow the score, such as "precision"."""
    chunk_rows: ClassVar[int] = 16_384
    is_quick: ClassVar[bool] = True
    """Whether a short pair takes so little time that async code need not move to a thread."""

    @property
    def default_key(self) -> str:
        return self.name

    @property
    def needs_a_loop(self) -> bool:
        """Whether it can only be awaited, as with an async judge."""
        return False

    @property
    def is_checkpointed(self) -> bool:
        return not self.is_quick

    @cached_property
    def formula(self) -> Formula:
        return Mean(parts=self.parts)

    def settings(self) -> dict[str, Any]:
        """What the signature names: everything that can change a score."""
        return signed_options(self)

    def measure_pair(self, pair: Pair[Any]) -> Measurement:
        """Raise NoAnswerError for an output past a limit, which then gets the worst score."""
        raise NotImplementedError

    def measure_unanswered(self, pair: Pair[Any]) -> Measurement:
        """A row with no answer. A metric that pools counts must still count its reference."""
        return Measurement((self.worst,) * self.formula.width)

    def measure_batch(self, batch: Batch) -> Floats | BatchMeasurement | None:
        """All rows' statistics at once, if there is a faster way. NaN leaves a row to the above."""
        return None

    def measure_pairs(self, pairs: Sequence[Pair[Any]]) -> Outcomes:
        """For a metric that gains from seeing many pairs together, as a model does."""
        outcomes: list[Measurement | Exception] = []
        for pair in pairs:
            try:
                outcomes.append(self.measure_pair(pair))
            except Exception as error:  # A user's tokenizer or metric can raise anything.
                outcomes.append(error)
        return outcomes

    async def ameasure_pairs(self, pairs: Sequence[Pair[Any]]) -> Outcomes:
        import asyncio

        return await asyncio.to_thread(self.measure_pairs, pairs)

    def explanation(self, pair: Pair[Any]) -> str | None:
        """What `explain=True` adds to the comment."""
        return None

    def summaries(self) -> dict[str, Callable[["Column"], float]]:
        """Further scores of a whole experiment, by the ending that their keys get."""
        return {}


def only(outcomes: Outcomes) -> Measurement:
    """The measurement of a single pair, or its error."""
    [outcome] = outcomes
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
