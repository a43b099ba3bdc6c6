"""How many rounds to use when the validation rows join the training rows, which adds a third.

The factor is chosen without the test set, by the same step one size down: stop on a quarter of the
training rows, refit on all of them, and score on validation. It is then reported on test.
"""

import lightgbm
import numpy as np

from core.search.decision import decide
from core.search.metrics import METRICS
from core.search.race import run_race
from core.search.recording import shipped_recordings
from core.search.replay import Replay
from core.search.table.dataset import Rows

from .tables import recording_and_table

POWERS = [0, 0.5, 1, 1.5, 2]  # of the rows' growth: 1, 1.15, 1.33, 1.54 and 1.78 times the rounds


def refit_losses(recording, dataset, parameters, first, stopping, scored):
    """The loss without refitting, then after it with each power."""

    def binned(rows, reference=None):
        return lightgbm.Dataset(
            rows.features, rows.labels, reference, categorical_feature=dataset.categorical
        )

    def loss(model, rounds):
        predictions = model.predict(scored.features, num_iteration=rounds, num_threads=1)
        return METRICS[recording.about.metric].score(scored.labels, predictions)

    train, stop = binned(first), lightgbm.early_stopping(100, verbose=False)
    stopped = lightgbm.train(parameters, train, 4000, [binned(stopping, train)], callbacks=[stop])
    both = Rows(
        np.vstack([first.features, stopping.features]), np.append(first.labels, stopping.labels)
    )
    counts = [round(stopped.best_iteration * (4 / 3) ** power) for power in POWERS]
    refitted = lightgbm.train(parameters, binned(both), counts[-1])
    return np.array([loss(refitted, count) for count in counts]) / loss(stopped, counts[0]) - 1


if __name__ == "__main__":
    choosing, reported = [], []
    for name in (shipped for shipped in shipped_recordings() if shipped.endswith("lightgbm")):
        recording, dataset = recording_and_table(name)
        replay = Replay(recording)
        winner = decide(replay, run_race(replay)).winner
        parameters = recording.about.metadata["fixed"] | winner.parameters | {"num_threads": 1}
        train, inner = dataset.train, []
        quarters = np.random.default_rng(0).permutation(len(train.labels)) % 4
        for held in (quarters == quarter for quarter in range(2)):
            parts = (Rows(train.features[rows], train.labels[rows]) for rows in (~held, held))
            inner.append(refit_losses(recording, dataset, parameters, *parts, dataset.validation))
        choosing.append(np.mean(inner, axis=0))
        reported.append(
            refit_losses(recording, dataset, parameters, train, dataset.validation, dataset.test)
        )
        print(
            name,
            "validation",
            (100 * choosing[-1]).round(2),
            "test",
            (100 * reported[-1]).round(2),
            flush=True,
        )
    for power, validation, test in zip(
        POWERS, np.transpose(choosing), np.transpose(reported), strict=True
    ):
        print(
            f"power {power}: validation {validation.mean():+.2%}; test {test.mean():+.2%}, "
            f"lower than without refitting on {sum(test < 0)} of {len(test)}"
        )
