"""Fit one feed-forward softmax layer that corrects existing evidence."""

import numpy as np
from scipy import optimize, sparse
from scipy.special import log_softmax


def fit_layer(
    features: sparse.csr_array, classes: np.ndarray, offsets: np.ndarray, penalty: float
) -> np.ndarray:
    """The weights (features, classes) for logits of `offsets + features @ weights`.

    scikit-learn's logistic regression takes no offsets, and they are what lets a few hundred reviews
    improve on the shipped head instead of starting from nothing.
    """
    used = np.flatnonzero(np.bincount(features.indices, minlength=features.shape[1]) > 1)
    inputs = features[:, used].astype(float)
    truth = np.eye(offsets.shape[1])[classes]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(offsets + inputs @ flat.reshape(len(used), -1), axis=1)
        gradient = (inputs.T @ (np.exp(logs) - truth)).ravel()
        return penalty * (flat @ flat) / 2 - (logs * truth).sum(), penalty * flat + gradient

    start = np.zeros(len(used) * truth.shape[1])
    best = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6, "maxcor": 5})
    weights = np.zeros((features.shape[1], truth.shape[1]), np.float32)
    weights[used] = best.x.reshape(len(used), -1)
    return weights
