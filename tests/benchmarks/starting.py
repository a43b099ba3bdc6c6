"""Measures the starting patiences on real curves, and writes data/starting-patiences.json.

Each is chosen on every other run, and its figures are those of the rest.
"""

import json

import numpy as np

from core.logs.starting import MEASURED
from core.search.recording.reading import read_recording, shipped_recordings
from core.stopping import History
from core.sweep import sweep

from .curves import real_runs

PRICE = 0.05  # of training, in regret: saving a fifth of it is worth 1% of the loss
CAP = 0.5  # of a run's regret, so that a few diverged runs do not decide the mean


def curves_and_patiences():
    cards = real_runs("fine-tuning").query("not ended_before_plan").validation_loss
    recordings = [read_recording(path) for path in shipped_recordings().values()]
    boosted = [
        recording.drawn.validation_loss[recording.drawn.rounds_of(trial)]
        for recording in recordings
        for trial in range(recording.trials)
    ]
    return {
        "fine-tune": ([curve for curve in cards if len(curve) <= 10], [1, 2, 3, 4, 5]),
        "network": (list(real_runs("deepobs").held_out_loss), [1, 2, 3, 5, 10, 15, 20, 30, 40, 50]),
        "booster": (boosted, [1, 2, 5, 10, 20, 50, 100, 200, 500]),
    }


def regret(history, checks):
    lowest = np.nanmin(history.values)
    with np.errstate(all="ignore"):
        above = (history.values[checks - 1] - lowest) / lowest
    return np.where(history.values[checks - 1] == lowest, 0, np.fmin(above, CAP))


def measured(curves, patiences):
    histories = [History(curve) for curve in curves]
    swept = sweep(histories, np.array(patiences))
    given_up = [regret(*run) for run in zip(histories, swept.kept, strict=True)]
    saved = 1 - swept.trained.sum(axis=0) / sum(map(len, curves))
    return {
        "runs": len(curves),
        "patiences": patiences,
        "saved": saved.round(4).tolist(),
        "given_up": np.mean(given_up, axis=0).round(5).tolist(),
        "given_up_by_last_weights": round(
            np.mean([regret(history, np.array(history.checks)) for history in histories]), 4
        ),
    }


if __name__ == "__main__":
    figures = {}
    for kind, (curves, patiences) in curves_and_patiences().items():
        half = measured(curves[::2], patiences)
        chosen = patiences[np.argmin(np.array(half["given_up"]) - PRICE * np.array(half["saved"]))]
        figures[kind] = {"patience": chosen} | measured(curves[1::2], patiences)
        print(kind, figures[kind])
    MEASURED.write_text(json.dumps(figures, indent=2) + "\n")
