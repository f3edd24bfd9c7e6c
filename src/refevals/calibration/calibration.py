"""A fitted calibration: how well it agrees, its evaluators and its file."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from refevals._errors import require
from refevals._version import __version__
from refevals.calibration import view
from refevals.calibration.calibrated import CalibratedMember
from refevals.calibration.classifier import Classifier, feature_names
from refevals.calibration.disagreement import Disagreement, disagreement_of, record_of
from refevals.evaluators.catalogue import from_recipe
from refevals.evaluators.row import (
    AsyncEvaluator,
    Evaluator,
    async_evaluator,
    picklable,
    sync_evaluator,
)
from refevals.report import files
from refevals.report.comparable import require_same_metrics
from refevals.report.views.exports import Tabular
from refevals.report.views.view import View
from refevals.scoring.column import Spec
from refevals.scoring.member import Member
from refevals.suite.suite import MetricSuite, members_of

FORMAT_VERSION = 3
_DOC = "The probability that the output is right. The metadata says whether that passes."


class Reliability(NamedTuple):
    """The held-out rows whose probability is from `low` to `high`."""

    low: float
    high: float
    rows: int
    probability: float
    """Their mean probability."""
    right: float
    """The share of them that are labelled right, which should be near `probability`."""


class StoredMember(NamedTuple):
    signature: str
    parts: tuple[str, ...]
    recipe: dict[str, Any] | None

    @classmethod
    def of(cls, spec: Spec) -> "StoredMember":
        return cls(spec.signature, spec.formula.parts, spec.recipe)


@dataclass(frozen=True, kw_only=True)
class Calibration(Tabular):
    """What `calibrate` gives. Its figures come from cross-validation, on held-out rows."""

    agreement: float
    interval: tuple[float, float]
    """95%, around the agreement."""
    precision: float
    """Of the outputs that it passes, the share that are labelled right."""
    recall: float
    majority_baseline: float
    single_metrics: dict[str, float]
    """The agreement of each metric's score alone."""
    sample_count: int
    error_count: int
    unlabelled_count: int
    reliability: list[Reliability] = field(repr=False)
    """For each tenth of the probabilities that has rows. The first release stored none."""
    disagreements: list[Disagreement] = field(repr=False)
    """The surest mistakes first. Some will be mistakes in the labels."""
    _members: dict[str, StoredMember] = field(repr=False)
    _classifier: Classifier = field(repr=False)
    _live_members: Mapping[str, Member] | None = field(default=None, repr=False, compare=False)

    @property
    def threshold(self) -> float:
        """An output passes if its probability is at least this."""
        return self._classifier.threshold

    @property
    def warning(self) -> str | None:
        """A sentence if it does no better than always guessing the commoner label."""
        if self.agreement > self.majority_baseline:
            return None
        how = "worse" if self.agreement < self.majority_baseline else "no better"
        return (
            f"This calibration is {how} than always guessing the commoner label, which agrees "
            f"with {self.majority_baseline:.1%}. Add a metric that tells these outputs apart, or "
            "more labels."
        )

    @property
    def weights(self) -> dict[str, float]:
        """What each score, part, and log-odds of them adds to the log-odds of being right."""
        names = feature_names({name: member.parts for name, member in self._members.items()})
        return dict(zip(names, self._classifier.weights, strict=True))

    def as_evaluator(
        self, suite: MetricSuite | None = None, *, key: str = "calibrated"
    ) -> Evaluator:
        """An evaluator whose score is the probability of being right.

        Pass the suite if a member cannot be made again from a file, as a function of yours cannot.
        """
        return picklable(sync_evaluator, self._as_member(suite, key), _DOC)

    def as_async_evaluator(
        self, suite: MetricSuite | None = None, *, key: str = "calibrated"
    ) -> AsyncEvaluator:
        """As `as_evaluator`, to be awaited."""
        return picklable(async_evaluator, self._as_member(suite, key), _DOC)

    def to_dict(self) -> dict[str, Any]:
        """What `save` writes."""
        return {
            "format": "refevals-calibration",
            "format_version": FORMAT_VERSION,
            "refevals_version": __version__,
            "members": {name: member._asdict() for name, member in self._members.items()},
            "classifier": asdict(self._classifier),
            **{f.name: getattr(self, f.name) for f in fields(self) if f.repr},
            "reliability": [each._asdict() for each in self.reliability],
            "disagreements": list(map(record_of, self.disagreements)),
        }

    def save(self, path: files.PathLike) -> None:
        """Write versioned JSON, which includes the texts of the disagreements."""
        require(
            Path(path).suffix.lower() not in (".html", ".csv"),
            "save writes JSON. For other formats, use to_html(path) or to_csv(path).",
        )
        files.write(path, files.json_pieces(self.to_dict()))

    @classmethod
    def load(cls, path: files.PathLike, suite: MetricSuite | None = None) -> "Calibration":
        """Open a saved calibration. A suite, if given, must have the same signatures."""
        with files.reading(path, "calibration", FORMAT_VERSION) as stored:
            if stored["format_version"] == 1:
                stored.update(unlabelled_count=0, reliability=[])
            figures = {f.name: stored[f.name] for f in fields(cls) if f.repr}
            figures["interval"] = tuple(figures["interval"])
            loaded = cls(
                **figures,
                reliability=[Reliability(**each) for each in stored["reliability"]],
                disagreements=[disagreement_of(**each) for each in stored["disagreements"]],
                _members={
                    name: StoredMember(each["signature"], tuple(each["parts"]), each["recipe"])
                    for name, each in stored["members"].items()
                },
                _classifier=Classifier(**stored["classifier"]),
            )
            if not np.isfinite([*loaded.weights.values(), loaded._classifier.intercept]).all():
                raise ValueError("a weight is not finite")
        return loaded if suite is None else replace(loaded, _live_members=loaded._bind(suite))

    def _as_member(self, suite: MetricSuite | None, key: str) -> CalibratedMember:
        parts = {name: member.parts for name, member in self._members.items()}
        return CalibratedMember(key, self._bind(suite), parts, self._classifier)

    def _bind(self, suite: MetricSuite | None) -> dict[str, Member]:
        members = (members_of(suite) if suite else self._live_members) or members_of(
            self._rebuild()
        )
        require_same_metrics(
            {name: member.signature for name, member in self._members.items()},
            {name: member.spec.signature for name, member in members.items()},
            "the calibration",
            "the suite",
        )
        return {name: members[name] for name in self._members}

    def _rebuild(self) -> MetricSuite:
        suite = MetricSuite()
        for name, member in self._members.items():
            suite.register(name, from_recipe(name, member.recipe, "Pass the suite that has it."))
        return suite

    def _view(self) -> View:
        return view.view_of(self, self._members)

    def _flat_columns(self) -> dict[str, Any]:
        keys = *Disagreement._fields, "question", "example_id", "passed"
        flat = {key: [getattr(each, key) for each in self.disagreements] for key in keys}
        for name in self._members:
            scores = [each.scores.get(name) for each in self.disagreements]
            flat[f"score.{name}" if name in flat else name] = scores
        return flat
