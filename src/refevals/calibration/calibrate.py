"""Fitting a calibration to labels, and measuring it on rows that the fit has not seen."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from refevals._errors import require
from refevals.calibration.calibration import Calibration, Disagreement, Reliability, StoredMember
from refevals.calibration.classifier import Classifier, Labels, wordiness
from refevals.calibration.labels import read_groups, read_labels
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
    report: Report, labels: Iterable[Any] | str, groups: Iterable[Hashable] | str | None = None
) -> Calibration:
    """Fit weights and a pass threshold to right/wrong labels, one for each of the report's rows.

    Rows of one group stay in one fold of the cross-validation. By default, rows that have the
    same question or id form a group. `labels` and `groups` may each name an attribute. Rows with
    errors are left out, and so are rows where the labels' attribute has no value.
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
    probabilities, passed = _held_out(values, truth, splits)
    # The evaluator gives these rows 0 without asking the classifier.
    unanswered = np.isin(rows, [row for each in columns.values() for row in unanswered_rows(each)])
    probabilities[unanswered], passed[unanswered] = 0, False
    agrees, hits = passed == truth, int(np.sum(passed & truth))
    surest_first = np.argsort(-np.abs(probabilities - truth), kind="stable")
    return Calibration(
        agreement=float(agrees.mean()),
        interval=Estimate.of_share(agrees, group_numbers).interval(),
        precision=hits / max(int(passed.sum()), 1),
        recall=hits / int(truth.sum()),
        majority_baseline=float(max(truth.mean(), 1 - truth.mean())),
        single_metrics={
            name: float(np.mean(_held_out(column.values[rows, :1], truth, splits)[1] == truth))
            for name, column in columns.items()
        },
        sample_count=len(rows),
        error_count=error_count,
        unlabelled_count=int(np.sum(~labelled)),
        reliability=_reliability(probabilities, truth),
        disagreements=[
            Disagreement(
                row,
                bool(truth[at]),
                float(probabilities[at]),
                texts.outputs[row],
                texts.references[row],
            )
            for at, row in zip(surest_first, rows[surest_first].tolist(), strict=True)
            if not agrees[at]
        ],
        _members={name: StoredMember.of(column.spec) for name, column in columns.items()},
        _classifier=Classifier.fit(values, truth),
        _live_members=members_behind(report),
    )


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


def _held_out(values: Floats, labels: Labels, splits: list[Split]) -> tuple[Floats, Labels]:
    """Each row's probability and verdict, from weights and a threshold fitted without its group."""
    probabilities, passed = np.zeros(len(labels)), np.zeros_like(labels)
    for seen, unseen in splits:
        classifier = Classifier.fit(values[seen], labels[seen])
        probabilities[unseen] = classifier.probabilities(values[unseen])
        passed[unseen] = probabilities[unseen] >= classifier.threshold
    return probabilities, passed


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
