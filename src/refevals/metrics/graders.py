"""Letting any evaluator score one field of a structure."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from refevals._errors import require
from refevals.data.case import Case
from refevals.data.reading import TextReading
from refevals.data.transcript import shown_text
from refevals.metrics.likeness import Grader
from refevals.metrics.paths import plain_path
from refevals.scoring.judge import Judge
from refevals.scoring.member import Member
from refevals.scoring.metric import Metric
from refevals.scoring.options import SIGNED_IF_SET
from refevals.scoring.registry import member_of
from refevals.scoring.signature import without_version

_ROUNDING = 1e-6  # A cosine in float32 can come out a little beside 1.


@dataclass(frozen=True)
class FieldEvaluator:
    path: str
    evaluator: Member | Callable[..., Any]
    """One of ours is held as its member, which unlike the function can be pickled."""

    @classmethod
    def of(cls, path: Any, evaluator: Any) -> "FieldEvaluator":
        example = 'as in fields={"items.summary": rouge_l}.'
        require(isinstance(path, str) and path, f"fields needs dotted paths as keys, {example}")
        require(
            callable(evaluator) or isinstance(evaluator, Member),
            f"fields needs an evaluator or a function for {path!r}, {example}",
        )
        made = cls(plain_path(path), member_of(evaluator) or evaluator)
        ours = made.evaluator if isinstance(made.evaluator, Member) else None
        require(
            not (ours.needs_a_loop if ours else made._judge.is_async),
            f"The evaluator of the field {path!r} is async. Pass its sync form, which the async "
            "evaluator runs in a thread.",
        )
        require(
            ours or not getattr(evaluator, "__name__", "").startswith("create_"),
            f"The evaluator of the field {path!r} is a factory. Call it first.",
        )
        return made

    @property
    def setting(self) -> Any:
        """What stands for it in a signature."""
        if isinstance(self.evaluator, Member):
            return f"({without_version(self.evaluator.spec.signature).replace('|', ',')})"
        return self.evaluator

    @cached_property
    def _judge(self) -> Judge:
        assert not isinstance(self.evaluator, Member)
        return Judge(self.path, self.evaluator)

    def grader(self, row: Case) -> Grader:
        """For one row, whose inputs a judge may need."""
        credits: dict[str, float] = {}

        def grade(output: Any, reference: Any) -> float:
            if (key := shown_text([output, reference])) not in credits:
                credits[key] = self._credit(
                    row._replace(outputs=output, reference_outputs=reference)
                )
            return credits[key]

        if isinstance(self.evaluator, Member):
            return Grader(grade, takes_lists=not isinstance(self.evaluator.reading, TextReading))
        return Grader(grade, takes_lists=self._judge.takes_values)

    def _credit(self, case: Case) -> float:
        if isinstance(self.evaluator, Member):
            score = self.evaluator.spec.goodness(self.evaluator.score(case).score)
        else:
            if self._judge.takes_values:
                score = self._judge.ask(case).score
            else:
                texts = map(shown_text, (case.outputs, case.reference_outputs))
                score = self._judge.read(self.evaluator(*texts)).score
            require(
                -_ROUNDING <= score <= 1 + _ROUNDING,
                f"The evaluator of the field {self.path!r} gave {score}. Scale its scores to the "
                "range from 0 to 1.",
            )
        return 1.0 if score >= 1 - _ROUNDING else max(float(score), 0.0)


@dataclass(frozen=True, kw_only=True)
class GradedFields(Metric):
    """The base of the metrics that have the option `fields`."""

    fields: Mapping[str, Callable[..., Any]] | None = field(default=None, metadata=SIGNED_IF_SET)

    def __post_init__(self) -> None:
        super().__post_init__()
        held = {each.path: each.evaluator for each in self._evaluators}
        object.__setattr__(self, "fields", held or None)  # A copy, and one that can be pickled.

    @cached_property
    def _evaluators(self) -> list[FieldEvaluator]:
        made = [FieldEvaluator.of(*each) for each in (self.fields or {}).items()]
        return sorted(made, key=lambda each: each.path)

    def settings(self) -> dict[str, Any]:
        if not self.fields:
            return super().settings()
        own = {f"fields.{each.path}": each.setting for each in self._evaluators}
        return super().settings() | {"fields": len(own)} | own

    def graders(self, row: Case) -> dict[str, Grader]:
        return {each.path: each.grader(row) for each in self._evaluators}
