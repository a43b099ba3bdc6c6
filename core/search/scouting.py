"""Scouting: rank many configurations cheaply, and train only the best of them with care.

A high learning rate needs few trees, and early stopping finds how few. So a trial at a high rate
is quick, and it ranks configurations much as a slow one would.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

type Parameters = dict[str, Any]


@dataclass(frozen=True)
class Stage:
    learning_rate: float
    patience: int
    until: float  # the share of the time at which this stage ends


STAGES = (Stage(0.2, 3, until=0.4), Stage(0.1, 20, until=0.7), Stage(0.03, 100, until=1))


@dataclass(frozen=True)
class Trial:
    parameters: Parameters
    loss: float  # on the validation set, at the best round
    rounds: int  # the best round


def scout(
    train: Callable[[Parameters, int, float], Trial],
    configurations: Iterable[Parameters],
    time_used: Callable[[], float],
    stages: Sequence[Stage] = STAGES,
    run_each: Callable[..., Iterable[Trial]] = map,
) -> Trial | None:
    """The trial with the lowest validation loss.

    `train(parameters, patience, until)` trains with early stopping, and gives up when
    `time_used()`, a share from 0 to 1, reaches `until`. Pass a parallel `map` as `run_each`.
    """

    def run(stage: Stage, configurations: Iterable[Parameters]) -> list[Trial]:
        def attempt(configuration: Parameters) -> Trial:
            parameters = configuration | {"learning_rate": stage.learning_rate}
            return train(parameters, stage.patience, stage.until)

        in_time = takewhile(lambda _: time_used() < stage.until, configurations)
        return sorted(run_each(attempt, in_time), key=lambda trial: trial.loss)

    leaders = []
    for stage in stages:
        if best_first := run(stage, configurations):
            leaders.append(best_first[0])
            configurations = [trial.parameters for trial in best_first]
    return min(leaders, key=lambda trial: trial.loss, default=None)
