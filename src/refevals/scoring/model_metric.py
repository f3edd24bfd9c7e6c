"""What the metrics that ask a model have in common."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from refevals._errors import ModelError, RefevalsError
from refevals.data.batch import Batch
from refevals.data.extract import Pair
from refevals.models import encodable
from refevals.scoring.metric import Measurement, Measurements, Metric
from refevals.scoring.options import sign
from refevals.text.normalize import nfc

Question = tuple[str, str, str]
"""An output, one reference, and the question that they answer."""
Answers = Sequence[Measurement | RefevalsError]


@dataclass(frozen=True, kw_only=True)
class ModelMetric(Metric):
    """Decides crashes and empty texts itself, and asks the model about each other pair once."""

    _chunk_rows = 256

    def _ask(self, questions: list[Question]) -> Answers:
        raise NotImplementedError

    def _revision(self) -> str | None:
        raise NotImplementedError

    def _uniform(self, score: float) -> Measurement:
        return Measurement((score,) * self._formula.width)

    def _is_cheap(self, pair: Pair) -> bool:
        return False

    def _signature(self) -> str:
        try:
            revision = self._revision()
        except ModelError:
            revision = "unknown"
        return sign(self.name, self._options() | ({"revision": revision} if revision else {}))

    def _measure(self, pair: Pair) -> Measurement:
        return only_row(self._measure_batch(Batch.of([pair])))

    def _measure_batch(self, batch: Batch) -> Measurements:
        questions, settle = self._pose(batch)
        return settle(self._ask(questions) if questions else [])

    def _pose(self, batch: Batch) -> tuple[list[Question], Callable[[Answers], Measurements]]:
        """What to ask the model, and the function that turns its answers into rows."""
        rows = [[] if pair.crashed else self._questions(pair) for pair in batch]
        questions = list(dict.fromkeys(each for row in rows for each in row if all(each[:2])))

        def settle(answers: Answers) -> Measurements:
            answered = dict(zip(questions, answers, strict=True))
            measurements = Measurements(np.zeros((len(batch), self._formula.width)))
            for index, row in enumerate(rows):
                outcomes = [answered.get(each) or self._of_empty(*each[:2]) for each in row]
                measurements.record(index, max(outcomes or [self._uniform(self.worst)], key=_merit))
            return measurements

        return questions, settle

    def _questions(self, pair: Pair) -> list[Question]:
        output = model_text(pair.output)
        return [(output, model_text(reference), "") for reference in pair.references]

    def _of_empty(self, output: str, reference: str) -> Measurement:
        return self._uniform(self.best if output == reference else self.worst)


def model_text(text: str) -> str:
    return nfc(encodable(text)) if text.strip() else ""


def distinct_texts(questions: list[Question]) -> list[str]:
    return list(dict.fromkeys(text for question in questions for text in question[:2]))


def _merit(outcome: Any) -> float:
    """An error outranks any score, because the reference that failed may have been the best."""
    return np.inf if isinstance(outcome, Exception) else float(outcome.statistics[0])


def only_row(measurements: Measurements) -> Measurement:
    if measurements.errors:
        raise measurements.errors[0]
    return Measurement(measurements.statistics[0].tolist(), measurements.comments.get(0))


def split_comment(output_pieces: int, reference_pieces: int, how: str) -> str | None:
    sides = {"output": output_pieces, "reference": reference_pieces}
    notes = [
        f"The {side} is too long for the model and was split into {count} {how}."
        for side, count in sides.items()
        if count > 1
    ]
    return " ".join(notes) or None
