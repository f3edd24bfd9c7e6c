"""Scoring a row with a calibration's members and its classifier."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from refevals.calibration.classifier import Classifier, wordiness
from refevals.data.case import Case
from refevals.data.reading import Reading
from refevals.data.table import Table
from refevals.data.transcript import transcribe
from refevals.scoring.column import Spec
from refevals.scoring.member import Member, Result, shown_reading
from refevals.scoring.signature import sign, without_version


@dataclass(eq=False)
class CalibratedMember(Member):
    key: str
    members: Mapping[str, Member]
    parts: Mapping[str, Sequence[str]]
    """The values that each member gave beside its score when the calibration was fitted."""
    classifier: Classifier

    @property
    def reading(self) -> Reading:
        return shown_reading(self.members.values())

    @property
    def needs_a_loop(self) -> bool:
        return any(member.needs_a_loop for member in self.members.values())

    def describe(self) -> Spec:
        members = [without_version(member.spec.signature) for member in self.members.values()]
        return Spec(signature=sign("calibration", {"members": members, **vars(self.classifier)}))

    def score(self, case: Case) -> Result:
        return self._combine([member.score(own) for member, own in self._cases(case)], case)

    async def ascore(self, case: Case) -> Result:
        results = await asyncio.gather(*(member.ascore(own) for member, own in self._cases(case)))
        return self._combine(results, case)

    def _cases(self, case: Case) -> Iterator[tuple[Member, Case]]:
        """Two members may have judges of one name, which must not share results in a checkpoint."""
        for name, member in self.members.items():
            yield member, case._replace(row_key=case.row_key and f"{case.row_key}/{name}")

    def _combine(self, results: Sequence[Result], case: Case) -> Result:
        values = []
        for parts, result in zip(self.parts.values(), results, strict=True):
            values += [result.score, *((result.metadata or {})[part] for part in parts)]
        row = Table([case.outputs], [case.reference_outputs], [None])
        values += wordiness(transcribe(row, self.reading))[0].tolist()
        comments = dict.fromkeys(result.comment for result in results if result.comment)
        probability = self.classifier.probabilities(np.array([values], float)).item()
        fault = next((r.state for r in results if r.state and not r.state.is_answered), None)
        score, threshold = 0.0 if fault else probability, self.classifier.threshold
        verdict = {"passed": score >= threshold, "threshold": threshold}
        return Result(score, " ".join(comments) or None, verdict, fault)
