"""Replayed time against real searches.

Takes the name of a shipped recording, whose table it records again with 20 trials of 1,000 rounds.
"""

import sys
import tempfile
from pathlib import Path

from core.search.recorder.plan import Search
from core.search.recorder.run import record
from core.search.replay import Replay, Scouting, Stopping
from core.search.replay.strategies import named_strategies
from tests.support.real_search import learner_for, real_search

from .tables import recording_and_table


def real_stages(learner, recording, strategy, replayed):
    """Each stage's trials for real, as far as the replay ran them to their own end."""
    if not isinstance(strategy, Scouting):
        yield replayed.stage_results[0], recording.trials, real_search(learner, recording, strategy)
        return
    for stage, result in zip(strategy.stages, replayed.stage_results, strict=True):
        trials = result.trials[0]
        whole = int((result.ended[0] == result.index.ends(stage.patience)[trials]).sum())
        order = trials[:whole].tolist()
        yield (
            result,
            whole,
            real_search(
                learner,
                recording,
                Stopping(stage.patience),
                order,
                learning_rate=stage.learning_rate,
            ),
        )


def main(name, folder):
    shipped, dataset = recording_and_table(name)
    recording = record(dataset, Search(shipped.about.library, 20, 1000), folder / "out", jobs=1)
    learner, said = learner_for(recording, dataset), []
    for key, strategy in named_strategies().items():
        ours = theirs = 0
        for result, count, real in real_stages(
            learner, recording, strategy, Replay(recording).run(strategy)
        ):
            assert result.kept[0, :count].tolist() == [trial.kept for trial in real]
            ours, theirs = (
                ours + result.seconds[0, :count].sum(),
                theirs + sum(trial.seconds for trial in real),
            )
        said.append(f"{key} {ours / theirs - 1:+.1%}")
    print(f"{name}, replayed against real:", ", ".join(said), flush=True)


if __name__ == "__main__":
    for recording_name in sys.argv[1:] or ["bank-marketing-lightgbm"]:
        with tempfile.TemporaryDirectory() as temporary:
            main(recording_name, Path(temporary))
