"""What the metrics that ask a model have in common."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from refevals._errors import ModelError
from refevals.data.case import Pair
from refevals.models import encodable
from refevals.running.checkpoint import Checkpoint
from refevals.running.job import current_job, digest
from refevals.running.trouble import Kind, diagnose
from refevals.scoring.metric import Measurement, Metric, Outcomes, only
from refevals.scoring.signature import sign
from refevals.scoring.verdicts import measurement_in, stored_measurement
from refevals.text.normalize import nfc

Question = tuple[str, str, str]
"""An output, one reference, and the question that they answer."""

_QUESTIONS_BETWEEN_SAVES = 64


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
        job = current_job()
        if not questions or job.checkpoint is None:
            return to_rows(self._ask_carefully(questions) if questions else [])
        return to_rows(self._ask_what_is_missing(questions, job.checkpoint))

    def _ask_what_is_missing(self, questions: list[Question], checkpoint: Checkpoint) -> Outcomes:
        metric = sign(self.name, self.settings()), self.explain
        by_key = {digest(*metric, *question): question for question in questions}
        answers: dict[bytes, Measurement | Exception] = {
            key: measurement_in(stored) for key, stored in checkpoint.get(by_key).items()
        }
        missing = [key for key in by_key if key not in answers]
        for start in range(0, len(missing), _QUESTIONS_BETWEEN_SAVES):
            keys = missing[start : start + _QUESTIONS_BETWEEN_SAVES]
            new = dict(zip(keys, self._ask_carefully([by_key[key] for key in keys]), strict=True))
            sound = {key: each for key, each in new.items() if isinstance(each, Measurement)}
            checkpoint.put({key: stored_measurement(each) for key, each in sound.items()})
            answers |= new
        return [answers[key] for key in by_key]

    def _ask_carefully(self, questions: list[Question]) -> Outcomes:
        """If the model fails on them together, each is asked alone: one text may be at fault."""
        guard = current_job().guard(self.name)
        try:
            guard.check()
            return self.ask(questions)
        except ModelError as error:
            if diagnose(error).kind is Kind.REFUSED:  # It did not load, or has been given up on.
                raise
            if len(questions) == 1:
                return [error]
        outcomes: list[Measurement | Exception] = []
        for question in questions:
            try:
                outcomes += guard.call(partial(self.ask, [question]))
            except ModelError as error:
                outcomes.append(error)
        return outcomes

    def _pose(
        self, pairs: Sequence[Pair[str]]
    ) -> tuple[list[Question], Callable[[Outcomes], Outcomes]]:
        """What to ask the model, and the function that turns its answers into rows."""
        rows = list(map(self._questions, pairs))
        questions = list(dict.fromkeys(each for row in rows for each in row if all(each[:2])))

        def to_rows(answers: Outcomes) -> Outcomes:
            answered = dict(zip(questions, answers, strict=True))
            return [
                _best([answered.get(each) or self._of_empty(*each[:2]) for each in row])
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


def _best(outcomes: Outcomes) -> Measurement | Exception:
    """An error outranks any score, because the reference that failed may have been the best."""
    measurements = [each for each in outcomes if isinstance(each, Measurement)]
    if len(measurements) < len(outcomes):
        return next(each for each in outcomes if isinstance(each, Exception))
    if len(measurements) == 1:
        return measurements[0]
    at = max(range(len(measurements)), key=lambda at: measurements[at].statistics[0])
    return measurements[at]._replace(reference=at)


def split_comment(output_pieces: int, reference_pieces: int, how: str) -> str | None:
    sides = {"output": output_pieces, "reference": reference_pieces}
    notes = [
        f"The {side} is too long for the model and was split into {count} {how}."
        for side, count in sides.items()
        if count > 1
    ]
    return " ".join(notes) or None
