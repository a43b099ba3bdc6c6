"""A run whose curves are written by hand."""

import numpy as np

from core.network.digits import Examples
from core.network.run import Run
from core.network.scoring import Scores
from core.network.settings import Settings

VALIDATION = [0.9, 0.6, 0.7, 0.65, 0.5, 0.55, 0.6, 0.7]
VALIDATION_ACCURACY = [0.5, 0.74, 0.8, 0.75, 0.72, 0.7, 0.7, 0.7]
TEST = [0.5, 0.7, 0.78, 0.8, 0.85, 0.8, 0.78, 0.75]


def scripted_run(validation=VALIDATION, test=TEST):
    """Of its two wrong labels, it repeats one from epoch 2 on, and both in the last epoch."""
    epochs = len(validation)
    falling, answers = 1 / np.arange(1, epochs + 1), np.tile([3, 0], (epochs, 1))
    answers[0], answers[-1] = [0, 0], [3, 4]
    return Run(
        0,
        Settings(),
        None,
        Scores(falling, 1 - falling),
        Scores(np.array(validation, float), np.resize(VALIDATION_ACCURACY, epochs)),
        Scores(falling, np.array(test)),
        Examples(np.arange(2), np.array([3, 4])),
        answers,
    )
