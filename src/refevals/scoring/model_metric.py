"""What the metrics that ask a model have in common."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from refevals._errors import ModelError
from refevals.data.case import Pair
from refevals.models import encodable
from refevals.scoring.metric import Measurement, Metric, Outcomes, only
from refevals.text.normalize import nfc

Question = tuple[str, str, str]
"""An output, one reference, and the question that they answer."""


@dataclass(frozen=True, kw_only=True)
class ModelMetric(Metric):
    """Decides empty texts itself, and asks the model about each other distinct pair once."""

    chunk_rows = 256
    is_quick = False

    def ask(self, questions: list[Question]) -> Outcomes:
        raise NotImplementedError

    def revision(self) -> str | None:
        """Which version of the model this is, if that can be known."""
        raise NotImplementedError

    def without_asking(self, score: float) -> Measurement:
        """The measurement of a row that plainly has the best or the worst score."""
        return Measurement((score,) * self.formula.width)

    def settings(self) -> dict[str, Any]:
        try:
            revision = self.revision()
        except ModelError:
            revision = "unknown"
        return super().settings() | ({"revision": revision} if revision else {})

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        return only(self.measure_pairs([pair]))

    def measure_unanswered(self, pair: Pair[str]) -> Measurement:
        return self.without_asking(self.worst)

    def measure_pairs(self, pairs: Sequence[Pair[str]]) -> Outcomes:
        questions, to_rows = self._pose(pairs)
        return to_rows(self.ask(questions) if questions else [])

    def _pose(
        self, pairs: Sequence[Pair[str]]
    ) -> tuple[list[Question], Callable[[Outcomes], Outcomes]]:
        """What to ask the model, and the function that turns its answers into rows."""
        rows = list(map(self._questions, pairs))
        questions = list(dict.fromkeys(each for row in rows for each in row if all(each[:2])))

        def to_rows(answers: Outcomes) -> Outcomes:
            answered = dict(zip(questions, answers, strict=True))
            return [
                max((answered.get(each) or self._of_empty(*each[:2]) for each in row), key=_merit)
                for row in rows
            ]

        return questions, to_rows

    def _questions(self, pair: Pair[str]) -> list[Question]:
        output = model_text(pair.output)
        return [(output, model_text(reference), "") for reference in pair.references]

    def _of_empty(self, output: str, reference: str) -> Measurement:
        return self.without_asking(self.best if output == reference else self.worst)


def model_text(text: str) -> str:
    return nfc(encodable(text)) if text.strip() else ""


def distinct_texts(questions: list[Question]) -> list[str]:
    return list(dict.fromkeys(text for question in questions for text in question[:2]))


def _merit(outcome: Measurement | Exception) -> float:
    """An error outranks any score, because the reference that failed may have been the best."""
    return np.inf if isinstance(outcome, Exception) else float(outcome.statistics[0])


def split_comment(output_pieces: int, reference_pieces: int, how: str) -> str | None:
    sides = {"output": output_pieces, "reference": reference_pieces}
    notes = [
        f"The {side} is too long for the model and was split into {count} {how}."
        for side, count in sides.items()
        if count > 1
    ]
    return " ".join(notes) or None
