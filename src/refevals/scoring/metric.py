"""What every metric is: options, a range, and a way from pairs to additive statistics."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from numbers import Real
from typing import Any, ClassVar, NamedTuple

import numpy as np

from refevals._errors import InputError, require
from refevals.data.batch import Batch
from refevals.data.extract import Pair, Selector
from refevals.scoring.formulas import Floats, Formula, Mean
from refevals.scoring.options import UNSIGNED, check, sign

# Below this many characters, scoring costs about as much as the hop to a thread.
_INLINE_CHARACTERS = 2_000
_ROUNDING = 1e-9


class Measurement(NamedTuple):
    statistics: Sequence[float]
    comment: str | None = None


@dataclass
class Measurements:
    statistics: Floats
    comments: dict[int, str] = field(default_factory=dict)
    errors: dict[int, Exception] = field(default_factory=dict)

    def record(self, row: int, outcome: Measurement | Exception) -> None:
        if isinstance(outcome, Exception):
            self.errors[row] = outcome
            return
        self.statistics[row] = outcome.statistics
        if outcome.comment:
            self.comments[row] = outcome.comment


@dataclass(frozen=True, kw_only=True)
class Metric:
    name: ClassVar[str]
    best: ClassVar[float] = 1.0
    worst: ClassVar[float] = 0.0
    _parts: ClassVar[tuple[str, ...]] = ()
    _chunk_rows: ClassVar[int] = 16_384

    key: str | None = field(default=None, metadata=UNSIGNED)
    output_key: Selector = None
    reference_key: Selector = None
    explain: bool = field(default=False, metadata=UNSIGNED)

    def __post_init__(self) -> None:
        for option in fields(self):
            check(option.name, getattr(self, option.name), option.type)
        require(self.key != "", "key must not be empty. Leave it out to use the metric's name.")

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the options alone, never a client, a model or a cache."""
        options = {option.name: getattr(self, option.name) for option in fields(self)}
        return partial(type(self), **options), ()

    @property
    def _default_key(self) -> str:
        return self.name

    @cached_property
    def _formula(self) -> Formula:
        return Mean(parts=self._parts)

    def _options(self) -> dict[str, Any]:
        """The options that can change a score."""
        options = {f.name: getattr(self, f.name) for f in fields(self) if f.metadata != UNSIGNED}
        selectors = {name: options.pop(name) for name in ("output_key", "reference_key")}
        return options | {name: value for name, value in selectors.items() if value is not None}

    def _signature(self) -> str:
        return sign(self.name, self._options())

    def _measure(self, pair: Pair) -> Measurement:
        raise NotImplementedError

    def _count_batch(self, batch: Batch) -> Floats | None:
        """All rows' statistics at once, if there is a faster way. NaN leaves a row to _measure."""
        return None

    def _explain(self, pair: Pair) -> str | None:
        return None

    def _measure_batch(self, batch: Batch) -> Measurements:
        statistics = self._count_batch(batch)
        if statistics is None:
            statistics = np.full((len(batch), self._formula.width), np.nan)
        statistics[batch.crashes, 0] = np.nan
        measurements = Measurements(statistics)
        for row in np.flatnonzero(np.isnan(statistics[:, 0])).tolist():
            try:
                measurements.record(row, self._measure(batch.pair(row)))
            except Exception as error:  # A user's tokenizer or metric can raise anything.
                measurements.record(row, error)
        return measurements

    def _is_cheap(self, pair: Pair) -> bool:
        return pair.characters < _INLINE_CHARACTERS

    async def _ameasure(self, pair: Pair) -> Measurement:
        if self._is_cheap(pair):
            return self._measure(pair)
        return await asyncio.to_thread(self._measure, pair)

    async def _ameasure_batch(self, batch: Batch) -> Measurements:
        return await asyncio.to_thread(self._measure_batch, batch)


@dataclass(frozen=True, kw_only=True)
class PairMetric(Metric):
    """Base of a metric that compares one output with one reference.

    Subclass it as a frozen, keyword-only dataclass whose fields are the options. Set `name` and
    write `compare`. Set `best` and `worst` if the range is not 1 to 0. Empty texts, crashed
    targets and alternative references are dealt with for you.
    """

    def compare(self, output: str, reference: str) -> float:
        """Score two texts, neither of which is empty."""
        raise NotImplementedError

    def _prepare(self, text: str) -> str:
        return text

    def _values(self, output: str, reference: str) -> Sequence[float]:
        """The score and its parts."""
        if not (output and reference):
            return self._uniform(self.best if output == reference else self.worst)
        score: Any = self.compare(output, reference)
        if type(score) not in (bool, float):
            score = score.item() if isinstance(score, np.generic) else score
            require(isinstance(score, Real), f"{self.name} must give a number, not {score!r:.80}.")
        low, high = self._range
        if not low <= score <= high:
            raise InputError(
                f"{self.name} gave {score}, outside its range of {self.worst} to {self.best}. "
                "Correct its compare method, or declare the range as `worst` and `best`."
            )
        return (score,)

    @cached_property
    def _range(self) -> tuple[float, float]:
        return min(self.worst, self.best) - _ROUNDING, max(self.worst, self.best) + _ROUNDING

    def _uniform(self, score: float) -> Sequence[float]:
        return (score,) * self._formula.width

    def _measure(self, pair: Pair) -> Measurement:
        if pair.crashed:
            return Measurement(self._uniform(self.worst))
        return Measurement(self._closest(pair)[0])

    def _closest(self, pair: Pair) -> tuple[Sequence[float], str, str]:
        """The values for the best reference, and the two texts as they were compared."""
        output, closest = self._prepare(pair.output), None
        for reference in map(self._prepare, pair.references):
            values = self._values(output, reference)
            if closest is None or (values[0] - closest[0][0]) * (self.best - self.worst) > 0:
                closest = values, output, reference
        assert closest is not None
        return closest

    def _explain(self, pair: Pair) -> str | None:
        return self._explain_texts(*self._closest(pair)[1:])

    def _explain_texts(self, output: str, reference: str) -> str | None:
        return None
