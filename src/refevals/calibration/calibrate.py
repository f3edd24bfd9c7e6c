"""Fitting a calibration to labels, and measuring it on rows that the fit has not seen."""

from collections.abc import Hashable, Iterable
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from refevals._errors import require
from refevals.calibration.calibration import Calibration, Disagreement, StoredMember
from refevals.calibration.classifier import Classifier, Labels, wordiness
from refevals.data.lists import as_list
from refevals.report.report import Report, contents, members_behind
from refevals.report.resample import Estimate
from refevals.scoring.formulas import Floats

_FOLDS = 5
_FEWEST_ROWS = 20
Split = tuple[NDArray[np.int64], NDArray[np.int64]]


def calibrate(
    report: Report, labels: Iterable[Any], groups: Iterable[Hashable] | None = None
) -> Calibration:
    """Fit weights and a pass threshold to right/wrong labels, one for each of the report's rows.

    Rows of one group stay in one fold of the cross-validation. By default, rows that have the
    same question form a group. Rows with errors are left out.
    """
    require(isinstance(report, Report), "calibrate takes a report, from suite.evaluate.")
    texts, columns = contents(report)
    rows = np.flatnonzero(np.all([column.scored for column in columns.values()], axis=0))
    truth = _read_labels(_per_row(labels, "labels", report))[rows]
    if groups is None:
        groups = [question or row for row, question in enumerate(texts.inputs)]
    group_numbers = _number(_per_row(groups, "groups", report))[rows]
    splits = _split(truth, group_numbers, left_out=report.sample_count - len(rows))

    values = np.hstack([*(column.values for column in columns.values()), wordiness(texts)])[rows]
    probabilities, passed = _held_out(values, truth, splits)
    agrees, hits = passed == truth, int(np.sum(passed & truth))
    surest_first = np.argsort(-np.abs(probabilities - truth), kind="stable")
    return Calibration(
        agreement=float(agrees.mean()),
        interval=_interval(agrees, group_numbers),
        precision=hits / max(int(passed.sum()), 1),
        recall=hits / int(truth.sum()),
        majority_baseline=float(max(truth.mean(), 1 - truth.mean())),
        single_metrics={
            name: float(np.mean(_held_out(column.values[rows, :1], truth, splits)[1] == truth))
            for name, column in columns.items()
        },
        sample_count=len(rows),
        error_count=report.sample_count - len(rows),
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


def _per_row(values: Any, name: str, report: Report) -> list[Any]:
    items = as_list(values, name)
    require(
        len(items) == report.sample_count,
        f"There are {len(items):,} {name} for {report.sample_count:,} rows. Give one for each row.",
    )
    return items


def _read_labels(labels: list[Any]) -> Labels:
    for row, label in enumerate(labels):
        require(
            isinstance(label, Real | np.bool_) and label in (0, 1),
            f"The label of row {row} is {label!r:.40}. Use True or False, or 1 or 0.",
        )
    return np.array(labels, bool)


def _number(groups: list[Any]) -> NDArray[np.int64]:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(repr(group), len(numbers)) for group in groups])


def _split(labels: Labels, groups: NDArray[np.int64], left_out: int) -> list[Split]:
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


def _interval(agrees: Labels, groups: NDArray[np.int64]) -> tuple[float, float]:
    """Whole groups are resampled, because their rows are not independent."""
    counts = np.column_stack([np.bincount(groups, agrees), np.bincount(groups)]).astype(float)
    return Estimate(counts[counts[:, 1] > 0], lambda totals: totals[:, 0] / totals[:, 1]).interval()
