"""Scoring a row with a calibration's members and its classifier."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from refevals.calibration.classifier import Classifier, wordiness
from refevals.data.extract import NO_OUTPUT
from refevals.data.table import Rows
from refevals.report.texts import Texts
from refevals.scoring.column import Spec
from refevals.scoring.options import sign, without_version
from refevals.scoring.scorer import Result, Scorer


@dataclass(frozen=True)
class CalibratedScorer:
    key: str
    members: Mapping[str, Scorer]
    classifier: Classifier

    @cached_property
    def spec(self) -> Spec:
        members = [without_version(member.spec.signature) for member in self.members.values()]
        return Spec(signature=sign("calibration", {"members": members, **vars(self.classifier)}))

    def score(self, outputs: Any, reference_outputs: Any, inputs: Any) -> Result:
        values = outputs, reference_outputs, inputs
        results = [member.score(*values) for member in self.members.values()]
        return self._combine(results, Rows([outputs], [reference_outputs], [inputs]))

    async def ascore(self, outputs: Any, reference_outputs: Any, inputs: Any) -> Result:
        values = outputs, reference_outputs, inputs
        results = await asyncio.gather(*(m.ascore(*values) for m in self.members.values()))
        return self._combine(results, Rows([outputs], [reference_outputs], [inputs]))

    def _combine(self, results: Sequence[Result], row: Rows) -> Result:
        values, texts = [], Texts()
        for member, result in zip(self.members.values(), results, strict=True):
            metadata = result.metadata or {}
            values += [result.score, *(metadata[part] for part in member.spec.formula.parts)]
        texts.extend(row, self.members.values())
        values += wordiness(texts)[0].tolist()
        comments = dict.fromkeys(result.comment for result in results if result.comment)
        probability = self.classifier.probabilities(np.array([values], float)).item()
        score, threshold = 0.0 if NO_OUTPUT in comments else probability, self.classifier.threshold
        verdict = {"passed": score >= threshold, "threshold": threshold}
        return Result(score, " ".join(comments) or None, verdict)
