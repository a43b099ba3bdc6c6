"""How often the recommended patience reaches the best of a run it never saw; and reading speed."""

import json

import numpy as np
import pandas as pd

from core.logs.advice import cautions, recommend
from core.logs.choosing import choose
from core.logs.reading import parse_log
from core.network.settings import Rule, Settings
from core.network.study import study
from core.search.recording import read_recording, shipped_recordings
from core.search.replay import Replay
from core.stopping import History

from .measuring import side_by_side

# The margin was chosen on seeds 0 to 99 and on this recording, so they are left out here.
USED_FOR_CHOOSING = "bank-marketing-lightgbm"


def reach(name, groups):
    """Advise on one or three runs in a row, then apply the advice to the next."""
    figures = []
    for known, advise in (
        (1, lambda runs: runs[0].patience_needed()),
        (1, recommend),
        (3, recommend),
    ):
        outcomes = [
            (runs[i].stop(advise(runs[i - known : i])), runs[i].checks)
            for runs in groups
            for i in range(known, len(runs))
        ]
        reached = np.mean([outcome.kept == outcome.best for outcome, _ in outcomes])
        saved = np.mean([1 - outcome.trained / checks for outcome, checks in outcomes])
        figures.append(f"{reached:.0%} of {len(outcomes)}, saving {saved:.0%}")
    print(f"{name}: no margin {figures[0]}; one run {figures[1]}; three runs {figures[2]}")


def trials_by_learning_rate(path):
    recording = read_recording(path)
    order = np.argsort([parameters["learning_rate"] for parameters in recording.parameters])
    histories = Replay(recording).histories
    return [histories[trial] for trial in order]


def answer(content):
    series = choose(parse_log(content))
    history = History(series.values)
    return history.stop(10), recommend([history]), cautions(series, history)


def reading_speed(checks):
    losses = np.random.default_rng(0).random(checks).round(6)
    log = pd.DataFrame({"step": np.arange(checks), "val_loss": losses})
    files = {
        "csv": log.to_csv(index=False),
        "decimal commas": log.to_csv(index=False, sep=";", decimal=","),
    }
    files["json lists"] = json.dumps(log.to_dict("list"))
    if checks <= 100_000:  # ten times as many are past the size limit
        files["json records"] = log.to_json(orient="records")
    works = {name: lambda _, own=text.encode(): answer(own) for name, text in files.items()}  # noqa: B008
    times = side_by_side(3, **works)
    print(f"{checks:,} checks:", ", ".join(f"{name} {own:.2f} s" for name, own in times.items()))


if __name__ == "__main__":
    for noise in 20, 0:
        seeds = study(Settings(seed=10_000, noise=noise), 200)
        reach(f"network, noise {noise}", [[each.history(Rule()) for each in seeds]])
    held_out = [path for name, path in shipped_recordings().items() if name != USED_FOR_CHOOSING]
    neighbours = [trials_by_learning_rate(path) for path in held_out]
    reach("boosting, nearest learning rate", neighbours)
    reach("boosting, any trial", [Replay(read_recording(path)).histories for path in held_out])
    for size in 100_000, 1_000_000:
        reading_speed(size)
