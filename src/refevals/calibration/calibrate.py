"""Fitting a calibration to labels, and measuring it on rows that the fit has not seen."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from refevals._errors import require, warn
from refevals.calibration.calibration import Calibration, Reliability, StoredMember
from refevals.calibration.classifier import Classifier, Labels, wordiness
from refevals.calibration.disagreement import Disagreement, disagreement_of
from refevals.calibration.groups import read_groups
from refevals.report.labels import read_labels
from refevals.report.report import Report, contents, members_behind
from refevals.report.statistics.estimate import Estimate, Ints
from refevals.report.statistics.unanswered import unanswered_rows
from refevals.scoring.formulas import Floats

_FOLDS = 5
_FEWEST_ROWS = 20
# scikit-learn balances the folds one group at a time, so more groups than this go in bundles.
_MOST_GROUPS = 2_000
_BINS = 10
Split = tuple[Ints, Ints]


def calibrate(
    report: Report,
    labels: Iterable[Any] | Mapping[Any, Any] | str,
    groups: Iterable[Hashable] | str | None = None,
) -> Calibration:
    """Fit weights and a pass threshold to right/wrong labels, one for each of the report's rows.

    Rows of one group stay in one fold of the cross-validation. By default, rows that have the
    same question or id form a group. `labels` and `groups` may each name an attribute. Rows with
    errors are left out, and so are rows without a label.
    """
    require(isinstance(report, Report), "calibrate takes a report, from suite.evaluate.")
    texts, columns = contents(report)
    given = read_labels(labels, texts)
    labelled = ~np.isnan(given)
    rows = np.flatnonzero(np.all([labelled, *(c.scored for c in columns.values())], axis=0))
    truth, error_count = given[rows] == 1, int(labelled.sum()) - len(rows)
    group_numbers = np.unique(read_groups(groups, texts)[rows], return_inverse=True)[1]
    splits = _split(truth, group_numbers, left_out=error_count)

    values = np.hstack([*(column.values for column in columns.values()), wordiness(texts)])[rows]
    classifier = Classifier.fit(values, truth)
    probabilities, thresholds = _held_out(values, truth, splits)
    # The evaluator gives these rows 0 without asking the classifier.
    unanswered = np.isin(rows, [row for each in columns.values() for row in unanswered_rows(each)])
    probabilities[unanswered] = 0
    passed = probabilities >= thresholds
    agrees, hits = passed == truth, int(np.sum(passed & truth))

    def disagreement(at: int) -> Disagreement:
        row = int(rows[at])
        # Each fold has a threshold of its own. Stretch its scale so that this is the one shown.
        shown = np.interp(probabilities[at], [0, thresholds[at], 1], [0, classifier.threshold, 1])
        return disagreement_of(
            row=row,
            label=bool(truth[at]),
            probability=float(shown),
            prediction=texts.outputs[row],
            reference=texts.references[row],
            question=texts.inputs[row],
            example_id=texts.ids[row] if texts.ids else None,
            scores={name: float(column.scores[row]) for name, column in columns.items()},
        )

    calibration = Calibration(
        agreement=float(agrees.mean()),
        interval=Estimate.of_share(agrees, group_numbers).interval(),
        precision=hits / max(int(passed.sum()), 1),
        recall=hits / int(truth.sum()),
        majority_baseline=float(max(truth.mean(), 1 - truth.mean())),
        single_metrics={
            name: _agreement(column.values[rows, :1], truth, splits)
            for name, column in columns.items()
        },
        sample_count=len(rows),
        error_count=error_count,
        unlabelled_count=int(np.sum(~labelled)),
        reliability=_reliability(probabilities, truth),
        disagreements=sorted(
            map(disagreement, np.flatnonzero(~agrees).tolist()),
            key=lambda each: -abs(each.probability - each.label),
        ),
        _members={name: StoredMember.of(column.spec) for name, column in columns.items()},
        _classifier=classifier,
        _live_members=members_behind(report),
    )
    if calibration.warning:
        warn(calibration.warning)
    return calibration


def _split(labels: Labels, groups: Ints, left_out: int) -> list[Split]:
    right, wrong = (len(set(groups[side])) for side in (labels, ~labels))
    errors = f" {left_out:,} more rows have errors: see report.rows." if left_out else ""
    require(
        len(labels) >= _FEWEST_ROWS,
        f"Too few labels: {len(labels)}. Label at least {_FEWEST_ROWS} rows, and a few hundred "
        f"if you can.{errors}",
    )
    require(right and wrong, "The labels are all of one class. Label both right and wrong outputs.")
    require(
        min(right, wrong) >= _FOLDS,
        f"Too few labels of one class: right outputs are in {right} groups and wrong ones in "
        f"{wrong}. Each needs at least {_FOLDS}. Label more questions, or pass finer groups.",
    )
    from sklearn.model_selection import StratifiedGroupKFold

    if groups.max() >= _MOST_GROUPS:
        groups = np.random.default_rng(0).permutation(groups.max() + 1)[groups] % _MOST_GROUPS
    return list(
        StratifiedGroupKFold(_FOLDS, shuffle=True, random_state=0).split(labels, labels, groups)
    )


def _held_out(values: Floats, labels: Labels, splits: list[Split]) -> tuple[Floats, Floats]:
    """Each row's probability and threshold, from a fit without its group."""
    probabilities, thresholds = np.zeros((2, len(labels)))
    for seen, unseen in splits:
        classifier = Classifier.fit(values[seen], labels[seen])
        probabilities[unseen] = classifier.probabilities(values[unseen])
        thresholds[unseen] = classifier.threshold
    return probabilities, thresholds


def _agreement(values: Floats, labels: Labels, splits: list[Split]) -> float:
    probabilities, thresholds = _held_out(values, labels, splits)
    return float(np.mean((probabilities >= thresholds) == labels))


def _reliability(probabilities: Floats, labels: Labels) -> list[Reliability]:
    bins = np.minimum(probabilities * _BINS, _BINS - 1).astype(int)
    return [
        Reliability(
            low=at / _BINS,
            high=(at + 1) / _BINS,
            rows=int(np.sum(bins == at)),
            probability=float(probabilities[bins == at].mean()),
            right=float(labels[bins == at].mean()),
        )
        for at in np.unique(bins).tolist()
    ]
