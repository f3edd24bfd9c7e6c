"""Whether the output implies the reference, as judged by a local inference model."""

from dataclasses import dataclass, field

from refevals.data.case import Pair
from refevals.models.entailment_model import Claim, InferenceModel, Verdict
from refevals.models.local import Dtype, load_once
from refevals.scoring.metric import Measurement, Outcomes
from refevals.scoring.model_metric import ModelMetric, Question, model_text
from refevals.scoring.options import UNSIGNED


@dataclass(frozen=True, kw_only=True)
class Entailment(ModelMetric):
    """The probability that the output entails the reference. Needs the extra [local].

    The probability of a contradiction is in the metadata. A question in `inputs` is put before
    both texts, which lets short answers be judged.

    Options:
        model: The hub name or folder of a model for natural language inference.
        device: A torch device. The default is a GPU if there is one.
        dtype: "bfloat16" is faster where the processor has it, and moves scores slightly.
    """

    name = "entailment"
    parts = ("contradiction",)

    model: str = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
    device: str | None = field(default=None, metadata=UNSIGNED)
    dtype: Dtype = "float32"

    @property
    def _model(self) -> InferenceModel:
        return load_once(InferenceModel, self.model, self.device, self.dtype)

    def revision(self) -> str:
        return self._model.revision

    def without_asking(self, score: float) -> Measurement:
        return Measurement((score, 0.0))

    def _questions(self, pair: Pair[str]) -> list[Question]:
        question = model_text(pair.question or "").strip()
        return [(output, reference, question) for output, reference, _ in super()._questions(pair)]

    def ask(self, questions: list[Question]) -> Outcomes:
        verdicts = self._model.judge([Claim(*question) for question in questions])
        return [self._report(each) if isinstance(each, Verdict) else each for each in verdicts]

    def _report(self, verdict: Verdict) -> Measurement:
        entailment, contradiction = verdict.entailment, verdict.contradiction
        notes = []
        if verdict.passes > 1:
            notes.append(f"The texts are too long for the model: it read {verdict.passes} windows.")
        if verdict.question_was_cut:
            notes.append("The question is too long for the model, which read only its end.")
        if self.explain:
            neutral = max(1 - entailment - contradiction, 0)
            notes.append(
                f"Entails {entailment:.0%}, contradicts {contradiction:.0%}, neither {neutral:.0%}."
            )
        return Measurement((entailment, contradiction), " ".join(notes))
