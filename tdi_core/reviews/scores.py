"""How well probabilities match known classes, by the measures of the TourBERT paper."""

from dataclasses import dataclass

import numpy as np
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score

from tdi_core.reviews.sentiment import POLARITIES, decide


@dataclass(frozen=True)
class Scores:
    """All but accuracy are means over the classes that occur."""

    accuracy: float
    precision: float
    recall: float
    f1: float
    auc: float


def score(probabilities: np.ndarray, classes: np.ndarray, labels: np.ndarray | None = None) -> Scores:
    """Labels are the product's unless given. A class that never occurs is not held against the model."""
    present = np.unique(classes)
    probabilities = (probabilities + 1e-12) * np.isin(range(3), present)
    probabilities /= probabilities.sum(1, keepdims=True)
    if labels is None:
        labels = decided_classes(probabilities)
    precision, recall, f1, _ = precision_recall_fscore_support(
        classes, labels, labels=present, average="macro", zero_division=0
    )
    auc = np.mean([roc_auc_score(classes == each, probabilities[:, each]) for each in present])
    return Scores(*map(float, (np.mean(labels == classes), precision, recall, f1, auc)))


def decided_classes(probabilities: np.ndarray) -> np.ndarray:
    return np.array([POLARITIES.index(label) for label in decide(probabilities)])
