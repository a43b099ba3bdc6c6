"""How the recommended pruning setting is chosen: on validation loss and time alone."""

from itertools import product

import numpy as np

from core.search.compare import (
    TARGET_AGAINST_ARTICLE,
    TARGET_AGAINST_TUNED,
    mean_result,
    trial_orders,
)
from core.search.pruning import Halving
from core.search.recording import read_recording, shipped_recordings
from core.search.replay import ARTICLE_PATIENCE, RECOMMENDED, TUNED, Replay, Strategy

HEADROOM = 1.5  # over both cost targets, for tables that are not among the recordings
GRID = [
    Strategy(patience, Halving(rung, factor))
    for patience, rung, factor in product(
        [10, 20, 30, 50, 100], [5, 10, 20, 30, 50, 100], [2, 3, 4]
    )
]


def scores(replay):
    """Per setting: times cheaper than tuning and than the article, and extra validation loss."""
    orders = trial_orders(replay)
    tuned, article = (mean_result(replay, s, orders) for s in (TUNED, Strategy(ARTICLE_PATIENCE)))
    lowest = min(tuned.validation_loss, article.validation_loss)
    results = [mean_result(replay, strategy, orders) for strategy in GRID]
    return [
        (
            tuned.seconds / own.seconds,
            article.seconds / own.seconds,
            own.validation_loss / lowest - 1,
        )
        for own in results
    ]


def main():
    found = np.array([scores(Replay(read_recording(p))) for p in shipped_recordings().values()])
    cheaper, extra = found[:, :, :2].min(axis=0), found[:, :, 2]
    targets = HEADROOM * np.array([TARGET_AGAINST_TUNED, TARGET_AGAINST_ARTICLE])
    affordable = np.flatnonzero((cheaper >= targets).all(axis=1))
    print(f"{len(affordable)} of {len(GRID)} settings are cheap enough everywhere. Best first:")
    for index in sorted(affordable, key=lambda index: extra[:, index].mean())[:8]:
        print(
            f"{GRID[index]}: at least {cheaper[index, 0]:.1f}x and {cheaper[index, 1]:.1f}x; "
            f"validation loss {extra[:, index].mean():+.2%}, at worst {extra[:, index].max():+.2%}"
            + " (recommended)"
            * (GRID[index] == RECOMMENDED)
        )


if __name__ == "__main__":
    main()
