"""The reference loop: the lesson's cross-check on scikit-learn alone, sharing no code with ours."""

import copy

import numpy as np
from sklearn.datasets import load_digits
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier

DIGITS = load_digits()


def reference_loop(seed, epochs=100, alpha=0, batch_size=32):
    """Validation losses, and the test accuracy of the best and the last network."""
    X, y = DIGITS.data / 16, DIGITS.target
    used, test = train_test_split(np.arange(len(y)), train_size=800, stratify=y, random_state=seed)
    train, validation = train_test_split(used, test_size=500, stratify=y[used], random_state=seed)
    rng = np.random.default_rng(seed)
    labels = y[train]
    redrawn = rng.random(len(train)) < 0.2
    labels[redrawn] = rng.integers(0, 10, redrawn.sum())

    network = MLPClassifier(
        (32,),
        solver="sgd",
        alpha=alpha,
        batch_size=batch_size,
        learning_rate_init=0.05,
        random_state=seed,
    )
    X_train, X_validation, losses = X[train], X[validation], []
    for _ in range(epochs):
        network.partial_fit(X_train, labels, classes=range(10))
        losses.append(log_loss(y[validation], network.predict_proba(X_validation)))
        if losses[-1] == min(losses):
            best = copy.deepcopy(network)
    return losses, best.score(X[test], y[test]), network.score(X[test], y[test])
