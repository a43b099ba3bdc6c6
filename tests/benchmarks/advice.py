"""The advice against a fixed patience of the same cost, on runs that it never saw.

Advise from some runs of a task, and apply that patience to each of the others. Cost is the total of
the checks trained, since that is what people pay. Regret is the kept loss over that run's lowest,
minus 1. Each figure is a rule's mean regret over that of the fixed patience with the same cost.
"""

import numpy as np

from core import advise
from core.logs.recommendation import RANGE
from core.network.settings import Settings
from core.network.speed import use_one_thread
from core.network.study import study
from core.stopping import History

from .curves import real_network_tasks, tasks

# Draws of 30 tasks. The rule was fitted on draws 0 to 9, and no other.
HELD_OUT = {"network": range(10, 20), "boosting": range(10, 16)}


class Yardstick:
    def __init__(self, curves):
        self.histories = [[History(run) for run in task] for task in curves]
        patiences = np.arange(1, max(task.shape[1] for task in curves) + 1)

        def regret_and_cost(history):
            kept, cost = history.ends(patiences)
            return history.values[kept - 1] / np.nanmin(history.values) - 1, cost

        self.regret, self.cost = np.moveaxis(
            [[regret_and_cost(history) for history in task] for task in self.histories], 2, 0
        )

    def against_fixed(self, regret, cost):
        """Both are (tasks, runs)."""
        fixed_costs = self.cost.mean(axis=(0, 1))
        fixed = np.interp(cost.mean(), fixed_costs, self.regret.mean(axis=(0, 1)))
        equal = fixed_costs.searchsorted(cost.mean()) + 1
        return (
            f"{regret.mean() / fixed if fixed else np.nan:.2f} ({regret.mean():.2%} against "
            f"{fixed:.2%} for a fixed {equal})"
        )

    def advice(self, rule, known=1):
        """(tasks, runs): the patience from `known` runs in a row, starting at each."""
        runs = len(self.histories[0])
        return np.array(
            [[rule((task * 2)[at : at + known]) for at in range(runs)] for task in self.histories]
        )

    def judged(self, patiences, known=1):
        places = np.clip(patiences, 1, self.cost.shape[2]).astype(int)[..., None] - 1
        unseen = range(known, patiences.shape[1])

        def on_the_others(table):
            return np.mean(
                [np.take_along_axis(np.roll(table, -n, 1), places, 2)[..., 0] for n in unseen],
                axis=0,
            )

        return self.against_fixed(on_the_others(self.regret), on_the_others(self.cost))

    def autogluon(self, rate=0.3, offset=10):
        """AdaptiveES with its defaults: patience grows with the best round so far."""

        def ends(history):
            limits = np.rint(rate * (history.improvements - 1) + offset)
            gives_up = np.append(history.pauses[1:] >= limits[:-1], True).argmax()
            kept = history.improvements[gives_up]
            return history.values[kept - 1] / history.values.min() - 1, min(
                kept + limits[gives_up], history.checks
            )

        return self.against_fixed(
            *np.moveaxis([[ends(history) for history in task] for task in self.histories], 2, 0)
        )


def recommend(histories):
    return advise([history.values for history in histories], direction="min").recommended_patience


def report(name, curves):
    stick = Yardstick(curves)
    ours = stick.advice(recommend)
    spread = ours.max(axis=1) / ours.min(axis=1)
    around = np.abs(np.log(ours) - np.log(ours).mean(axis=1, keepdims=True)) <= np.log(RANGE)
    rows = {
        "from one run": stick.judged(ours),
        "from three runs": stick.judged(stick.advice(recommend, 3), 3),
        "from a run with other settings": stick.judged(np.roll(ours, 1, axis=0)),
        "three times the patience needed": stick.judged(
            stick.advice(lambda runs: 3 * runs[0].patience_needed)
        ),
        "a quarter of the best check, plus 8": stick.judged(
            stick.advice(lambda runs: runs[0].best / 4 + 8)
        ),
        "AutoGluon's growing patience": stick.autogluon(),
        "largest over smallest advice": (
            f"median {np.median(spread):.1f}, under 3 in {np.mean(spread < 3):.0%} of tasks"
        ),
        "within the range of the task's usual advice": f"{around.mean():.0%}",
    }
    print(name, *(f"\n  {what}: {figure}" for what, figure in rows.items()))


if __name__ == "__main__":
    use_one_thread()
    report("DeepOBS", real_network_tasks())
    for kind, numbers in HELD_OUT.items():
        draws = [tasks(kind, number) for number in numbers]
        report(f"{kind}, {sum(map(len, draws))} tasks", np.concatenate(draws))
        print(
            "  from one run, by 30 tasks:",
            [(stick := Yardstick(d)).judged(stick.advice(recommend))[:4] for d in draws],
        )
    report(
        "the lesson's network alone",
        np.array([[run.validation.loss for run in study(Settings(10_000), 100)]]),
    )
