"""The model behind a calibration: logistic regression on scores, and a pass threshold."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from refevals.data.table import Table
from refevals.scoring.formulas import Floats

Labels = NDArray[np.bool_]

# Saved calibrations depend on these two, and on the order of the features.
_SOFTENING = 0.01  # Keeps the log-odds of 0 and 1 finite.
_SHORT_ANSWER = 50
# Nearest to a half first, so that it wins ties.
_THRESHOLDS = sorted((step / 20 for step in range(1, 20)), key=lambda value: abs(value - 0.5))


@dataclass(frozen=True)
class Classifier:
    weights: list[float]
    """For each value, and then for each value's log-odds."""
    intercept: float
    threshold: float = 0.5

    @classmethod
    def fit(cls, values: Floats, labels: Labels) -> "Classifier":
        from sklearn.preprocessing import StandardScaler

        values, labels, counts = _distinct(values, labels)
        features = _features(values)
        scaler = StandardScaler().fit(features, sample_weight=counts)
        model = _best_supported(scaler.transform(features), labels, counts)
        weights = model.coef_[0] / scaler.scale_
        fitted = cls(weights.tolist(), float(model.intercept_[0] - weights @ scaler.mean_))
        probabilities = fitted.probabilities(values)
        threshold = max(_THRESHOLDS, key=lambda cut: counts @ ((probabilities >= cut) == labels))
        return cls(fitted.weights, fitted.intercept, threshold)

    def probabilities(self, values: Floats) -> Floats:
        return _logistic(_features(values) @ self.weights + self.intercept)


def _distinct(values: Floats, labels: Labels) -> tuple[Floats, Labels, Floats]:
    """Each different row once, and how often it occurs. Most metrics give few different scores."""
    rows = np.column_stack([values, labels])
    rows = rows[np.lexsort(rows.T)]
    starts = np.flatnonzero(np.append(True, (rows[1:] != rows[:-1]).any(axis=1)))
    return rows[starts, :-1], rows[starts, -1] == 1, np.diff(starts, append=len(rows)).astype(float)


def _best_supported(features: Floats, labels: Labels, counts: Floats) -> Any:
    """The fit whose penalty has the most evidence, by Laplace's approximation.

    Labels that the features cannot predict get a strong penalty, and so the commoner label.
    """
    from sklearn.linear_model import LogisticRegression

    def evidence(fit: tuple[float, Any]) -> float:
        trust, model = fit
        log_odds = model.decision_function(features)
        right = _logistic(log_odds)
        curvature = trust * (features.T * (counts * right * (1 - right))) @ features
        misfit = counts @ np.logaddexp(0, np.where(labels, -log_odds, log_odds))
        flexibility = np.linalg.slogdet(np.eye(len(curvature)) + curvature)[1]
        return float(-misfit - (np.sum(model.coef_**2) / trust + flexibility) / 2)

    # Each fit starts from the last, and so needs few steps.
    model, fits = LogisticRegression(max_iter=2_000, warm_start=True), []
    for trust in 10.0 ** np.arange(-4, 2):
        # Heavier rows are the same as a lighter penalty, whose option scikit-learn is renaming.
        fits.append((trust, deepcopy(model.fit(features, labels, counts * trust))))
    return max(fits, key=evidence)[1]


def _logistic(log_odds: Floats) -> Floats:
    probabilities: Floats = (1 + np.tanh(log_odds / 2)) / 2
    return probabilities


def _features(values: Floats) -> Floats:
    """Log-odds tell 0.9 from 0.99, which matters where a score is itself a probability."""
    bounded = np.clip(values, 0, 1)
    return np.hstack([values, np.log((bounded + _SOFTENING) / (1 - bounded + _SOFTENING))])


def wordiness(texts: Table) -> Floats:
    """Each output's length beside its references' and beside a short answer's, from 0 to 1.

    The same overlap means more in a terse output than in a wordy one.
    """
    ours = np.array([len(text or "") + 1 for text in texts.outputs])
    lists = (each if isinstance(each, list) else [each or ""] for each in texts.references)
    theirs = np.array([sum(map(len, each)) / len(each) + 1 for each in lists])
    return np.column_stack([ours / (ours + theirs), ours / (ours + _SHORT_ANSWER)])


def feature_names(parts: Mapping[str, tuple[str, ...]]) -> list[str]:
    names = [f"{name}{part}" for name in parts for part in ("", *(f".{p}" for p in parts[name]))]
    names += "(relative length)", "(length)"
    return names + [f"log_odds({name})" for name in names]
