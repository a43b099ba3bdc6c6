"""Runs whose curves are written by hand."""

from dataclasses import replace

import numpy as np

from core.game import Round
from core.network.cures import every_try
from core.network.digits import Examples
from core.network.run import LossParts, Run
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
        LossParts(*[falling] * 4),
    )


def scripted_cures(plain):
    """Two seeds of each try, a point either side of its score. Their loss is lowest at epoch 2."""

    def seeds(settings):
        validation, kept, last = 0.7, 0.8, 0.7
        if settings.train_size != plain.train_size:
            kept = 0.92
        elif (settings.weight_decay, settings.dropout) == (0.01, 0):
            validation, kept, last = 0.75, 0.85, 0.8
        elif (settings.weight_decay, settings.dropout) == (0.03, 0):
            kept = last = 0.99
        scores = Scores(np.array([0.9, 0.5] + [0.6] * 6), np.full(8, validation))
        tests = [np.array([kept] * 7 + [last]) + luck for luck in (-0.01, 0.01)]
        return [replace(scripted_run(test=test), validation=scores) for test in tests]

    return {settings: seeds(settings) for settings in every_try(plain)}


# A stop scores 100 x 0.5 / the best loss so far, less 0.1 an epoch:
# 49.9 at epoch 1, 62.3 at 2, 62.2 at 3, 62.1 at 4, 99.5 at 5, and so on down to 98.0 at 20.
GAME_LOSSES = [1.0, 0.8, 0.9, 0.8, 0.5] + [0.6] * 15


def scripted_round(losses=GAME_LOSSES):
    return Round(np.array(losses), np.array(losses) + 0.1, Settings(noise=30, hidden=40))
