"""The replay beside Optuna's pruner, and its growth with the number of trials."""

import tempfile
from pathlib import Path

import numpy as np

from core.search.compare import compare
from core.search.recording import read_recording, shipped_recordings
from core.search.replay import Replay, Stopping
from core.search.replay.strategies import PRUNING
from tests.support.real_search import optuna_replay
from tests.support.recordings import curve, replay_by_hand

from .measuring import side_by_side

PRUNED = Stopping(100, PRUNING["usual"])


def shipped(name):
    path = shipped_recordings()[name]
    replay = Replay(read_recording(path))
    curves = [history.values for history in replay.drawn.histories]
    (ours,) = replay.run(PRUNED).stage_results
    assert ours.ended[0].tolist() == [ended for ended, _ in optuna_replay(curves, PRUNED)]
    assert len(compare(replay).means) == 4
    times = side_by_side(
        3,
        opening=lambda _: Replay(read_recording(path)),
        optuna=lambda _: optuna_replay(curves, PRUNED),
        search=lambda _: replay.run(PRUNED),
        comparison=lambda turn: compare(replay, 50 + turn),
    )
    shown = ", ".join(f"{key} {seconds * 1e3:.1f} ms" for key, seconds in times.items())
    print(f"{name}: {shown}; {times['optuna'] / times['search']:.0f}x")


def growth(trials, folder):
    """With the same 20 orders at every size. `compare` itself uses fewer orders for more trials."""
    rng = np.random.default_rng(0)
    curves = [curve((1 + rng.normal(-0.003, 0.01, 70).cumsum()).tolist()) for _ in range(trials)]
    replay = replay_by_hand(folder, curves, dict.fromkeys((0.4, 0.2, 0.1, 0.03), curves))
    orders = rng.permuted(np.tile(np.arange(trials), (20, 1)), axis=1)
    assert (replay.run(PRUNED, orders).trials_begun == trials).all()
    times = side_by_side(
        3,
        pruned=lambda _: replay.run(PRUNED, orders),
        compare=lambda turn: compare(replay, 20 + turn),
    )
    print(
        f"{trials:,} short trials:",
        ", ".join(f"{key} {seconds:.2f} s" for key, seconds in times.items()),
    )


if __name__ == "__main__":
    for recording in "bank-marketing-lightgbm", "protein-structure-lightgbm":
        shipped(recording)
    with tempfile.TemporaryDirectory() as temporary:
        for count in 1000, 10_000:
            growth(count, Path(temporary))
