"""The replay beside Optuna's pruner, and its growth with the number of trials."""

from dataclasses import fields, replace

import numpy as np

from core.search.compare import compare
from core.search.recording import read_recording, shipped_recordings
from core.search.replay import RECOMMENDED, Replay
from tests.support.real_search import optuna_replay

from .measuring import side_by_side


def tenfold(recording):
    arrays = {f.name: getattr(recording, f.name) for f in fields(recording)}
    tiled = {k: np.concatenate([v] * 10) for k, v in arrays.items() if isinstance(v, np.ndarray)}
    return replace(recording, **tiled)


def report(name, recording):
    replay = Replay(recording)
    times = side_by_side(
        3,
        optuna=lambda _: optuna_replay(recording, RECOMMENDED),
        search=lambda _: replay.run(RECOMMENDED),
        comparison=lambda turn: compare(replay, 50 + turn),
        index=lambda _: Replay(recording),
    )
    shown = ", ".join(f"{key} {own * 1e3:.1f} ms" for key, own in times.items())
    print(f"{name}, {recording.trials} trials: {shown}; {times['optuna'] / times['search']:.0f}x")


if __name__ == "__main__":
    for name, path in shipped_recordings().items():
        report(name, recording := read_recording(path))
    report(name, tenfold(recording))
