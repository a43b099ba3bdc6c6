"""Our engine beside the reference loop, through `core` and through the command."""

import json
import statistics
import subprocess

from core.network.cures import cures_in_stages
from core.network.patience import patience_effects
from core.network.run import run
from core.network.settings import MOST_PATIENCE, Settings
from core.network.speed import use_one_thread
from core.network.study import affordable_seeds, stacks, study, summarise, train_stack
from core.stopping import Rule
from core.sweep import patience_grid
from tests.support.reference import reference_loop
from tests.support.server import CHECKOUT

from .measuring import seconds, side_by_side

CURED = {"weight_decay": 0.01, "dropout": 0.3}


def judged(runs):
    summary = summarise([trained.result(Rule()) for trained in runs])
    assert summary.seeds == len(runs) and summary.accuracy_best > 0.8, "These did not learn."
    return summary, patience_effects(runs, Rule(), patience_grid(MOST_PATIENCE))


def whole(costliest_runs, count):
    assert [len(trained.validation.loss) for trained in costliest_runs] == [200] * count


def reference_run(seed):
    losses, accuracy_best, _ = reference_loop(seed)
    assert len(losses) == 100 and accuracy_best > 0.8, "The reference did not learn."


def command_seconds(recipe, seeds):
    options = ["--json", "--recipe", recipe, "--seeds", str(seeds)]
    printed = json.loads(subprocess.check_output([*CHECKOUT, "digits", *options]))
    assert printed["summary"]["seeds"] == seeds and printed["summary"]["accuracy_best"] > 0.8
    return printed["seconds"]


def main():
    use_one_thread()
    times = side_by_side(
        7,
        reference=reference_run,
        one=lambda seed: judged([run(Settings(seed))]),
        many=lambda seed: judged(study(Settings(100 * seed), 100)),
        one_cured=lambda seed: judged([run(Settings(seed, **CURED))]),
        many_cured=lambda seed: judged(study(Settings(100 * seed, **CURED), 100)),
    )
    reference = times["reference"]
    print(f"reference loop: {reference * 1e3:.0f} ms")
    rows = {"core, one run": times["one"], "core, 100 seeds": times["many"] / 100}
    rows["core, one run with both cures"] = times["one_cured"]
    rows["core, 100 seeds with both cures"] = times["many_cured"] / 100
    for recipe in "lesson", "sklearn":
        for seeds in 1, 100:
            taken = statistics.median(command_seconds(recipe, seeds) for _ in range(3))
            rows[f"command, {recipe}, {seeds} seeds"] = taken / seeds
    rows["core, 1,000 seeds"] = seconds(lambda: judged(study(Settings(5000), 1000))) / 1000
    for name, taken in rows.items():
        print(f"{name}: {taken * 1e3:.1f} ms a run, {reference / taken:.1f}x")

    print(f"comparing the cures: {seconds(lambda: list(cures_in_stages(Settings()))):.1f} s")
    costliest = Settings(hidden=128, batch_size=4, train_size=800, epochs=200)
    print(f"costliest run: {seconds(lambda: whole([run(costliest)], 1)):.1f} s")
    count = affordable_seeds(costliest)
    trained = (seed for stack in stacks(costliest, count) for seed in train_stack(costliest, stack))
    print(f"its study: {seconds(lambda: whole(trained, count)):.1f} s")


if __name__ == "__main__":
    main()
