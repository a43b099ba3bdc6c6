"""Our engine beside the reference loop, through `core` and through the command."""

import json
import statistics
import subprocess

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


def judged(runs):
    summary = summarise([each.result(Rule()) for each in runs])
    return summary, patience_effects(runs, Rule(), patience_grid(MOST_PATIENCE))


def command_seconds(*options):
    return json.loads(subprocess.check_output([*CHECKOUT, "digits", "--json", *options]))["seconds"]


def main():
    use_one_thread()
    times = side_by_side(
        7,
        reference=reference_loop,
        one=lambda seed: judged([run(Settings(seed))]),
        many=lambda seed: judged(study(Settings(100 * seed), 100)),
    )
    reference = times["reference"]
    print(f"reference loop: {reference * 1e3:.0f} ms")
    rows = {"core, one run": times["one"], "core, 100 seeds": times["many"] / 100}
    for recipe in "lesson", "sklearn":
        for seeds in 1, 100:
            options = ["--recipe", recipe, "--seeds", str(seeds)]
            own = statistics.median(command_seconds(*options) for _ in range(3))
            rows[f"command, {recipe}, {seeds} seeds"] = own / seeds
    rows["core, 1,000 seeds"] = seconds(lambda: judged(study(Settings(5000), 1000))) / 1000
    for name, own in rows.items():
        print(f"{name}: {own * 1e3:.1f} ms a run, {reference / own:.1f}x")

    costliest = Settings(hidden=128, batch_size=4, train_size=800, epochs=200)
    print(f"costliest run: {seconds(lambda: run(costliest)):.1f} s")
    as_on_the_page = stacks(costliest, affordable_seeds(costliest))
    print(
        f"its study: {seconds(lambda: [train_stack(costliest, s) for s in as_on_the_page]):.1f} s"
    )


if __name__ == "__main__":
    main()
