"""Natural language inference: whether one text entails or contradicts another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from refevals._errors import InputError, ModelError
from refevals.models.local import Dtype, running
from refevals.models.transformer import Transformer, config_of, windows

MAX_PASSES = 1_024


class Claim(NamedTuple):
    premise: str
    hypothesis: str
    question: str


class Verdict(NamedTuple):
    entailment: float
    contradiction: float
    passes: int
    question_was_cut: bool


class _Passes(NamedTuple):
    inputs: list[dict[str, list[int]]]
    hypothesis_windows: int
    question_was_cut: bool


class InferenceModel(Transformer):
    def __init__(self, name: str, device: str | None, dtype: Dtype) -> None:
        from transformers import AutoModelForSequenceClassification

        config = config_of(name)
        labels = [label.lower() for _, label in sorted(config.id2label.items())]
        self._entails = np.array([label.startswith("entail") for label in labels])
        self._contradicts = np.array([label.startswith("contradict") for label in labels])
        if len(labels) < 2 or not self._entails.any():
            raise ModelError(
                f"The labels of {name!r} are {labels}, and none is 'entailment'. Choose a model "
                "for natural language inference that names its labels in its config."
            )
        super().__init__(name, AutoModelForSequenceClassification, config, device, dtype)
        self._frame = self.frame("a", "b")
        self._has_segments = any(self.tokenizer("a", "b").get("token_type_ids", []))

    def judge(self, claims: Sequence[Claim]) -> list[Verdict | InputError]:
        planned = [self._plan(claim) for claim in claims]
        inputs = [each for plan in planned if isinstance(plan, _Passes) for each in plan.inputs]
        found = {at: logits.softmax(0).tolist() for at, logits in self.run(inputs)}
        probabilities = (found[at] for at in range(len(inputs)))
        return [
            self._verdict(plan, [next(probabilities) for _ in plan.inputs])
            if isinstance(plan, _Passes)
            else plan
            for plan in planned
        ]

    def _plan(self, claim: Claim) -> _Passes | InputError:
        lead = " " if claim.question else ""
        with running(self.name):
            question, premise, hypothesis = self.token_ids(
                [claim.question, lead + claim.premise, lead + claim.hypothesis]
            )
        room = self.window - sum(map(len, self._frame))
        fits = 2 * len(question) + len(premise) + len(hypothesis) <= room
        # What is asked usually comes last, after any context.
        kept = question if fits else question[-(room // 4) :]
        room -= 2 * len(kept)
        hypotheses = windows(hypothesis, max(room // 2, room - len(premise))) or [[]]
        size = room - max(map(len, hypotheses))
        # The premise's windows overlap, so that no short statement is only ever seen cut in two.
        step = max(size * 3 // 4, 1)
        starts = range(0, max(len(premise) - size, 0) + step, step)
        if len(starts) * len(hypotheses) > MAX_PASSES:
            return InputError(
                f"These texts need {len(starts) * len(hypotheses):,} passes of the model, and the "
                f"limit is {MAX_PASSES:,}. Use a shorter reference, or score it in parts."
            )
        inputs = [
            self._input(kept + premise[start : start + size], kept + window)
            for window in hypotheses
            for start in starts
        ]
        return _Passes(inputs, len(hypotheses), len(kept) < len(question))

    def _input(self, premise: list[int], hypothesis: list[int]) -> dict[str, list[int]]:
        before, between, after = self._frame
        first, second = before + premise + between, hypothesis + after
        segments = {"token_type_ids": [0] * len(first) + [1] * len(second)}
        return {"input_ids": first + second} | (segments if self._has_segments else {})

    def _verdict(self, plan: _Passes, probabilities: list[list[float]]) -> Verdict:
        """Every part of the hypothesis must follow from some part of the premise."""
        grid = np.reshape(probabilities, (plan.hypothesis_windows, -1, len(self._entails)))
        entailment, contradiction = grid @ self._entails, grid @ self._contradicts
        weakest = entailment.max(axis=1).argmin()
        deciding = weakest, entailment[weakest].argmax()
        values = float(entailment[deciding]), float(contradiction[deciding])
        return Verdict(*values, len(plan.inputs), plan.question_was_cut)
