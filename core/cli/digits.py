from argparse import Namespace
from dataclasses import asdict
from time import perf_counter

from ..network.digits import make_split
from ..network.patience import patience_effects
from ..network.settings import MOST_PATIENCE, Settings
from ..network.speed import use_one_thread
from ..network.study import study, summarise
from ..network.wording.seeds import best_against_last
from ..stopping import Rule
from ..sweep import patience_grid
from .output import Report, table


def run(options: Namespace) -> Report:
    settings = Settings(
        seed=options.seed,
        noise=options.noise,
        recipe=options.recipe,
        weight_decay=options.weight_decay,
        dropout=options.dropout,
        validation_size=options.validation_size,
    )
    rule = Rule(options.patience)
    use_one_thread()
    make_split(settings, 0)  # loads the images, and imports what the recipe needs, off the clock

    started = perf_counter()
    runs = study(settings, options.seeds)
    results = [trained.result(rule) for trained in runs]
    summary = summarise(results)
    effects = patience_effects(runs, rule, patience_grid(MOST_PATIENCE))
    accuracies = effects.test_accuracy.mean(axis=0)
    seconds = perf_counter() - started

    rows = [
        {
            "seed": trained.seed,
            "best_epoch": result.outcome.best,
            "kept_epoch": result.kept,
            "stop_epoch": result.outcome.stopped,
            "test_accuracy_best": result.accuracy_best,
            "test_accuracy_kept": result.accuracy_kept,
            "test_accuracy_last": result.accuracy_last,
        }
        for trained, result in zip(runs, results, strict=True)
    ]
    lines = table(
        ["seed", "best", "kept", "stopped", "test at best", "test kept", "test at end"],
        [[_cell(value) for value in row.values()] for row in rows],
    )
    if summary and len(runs) > 1:
        lines.append(best_against_last(summary))
    facts = {
        "seconds": seconds,
        "runs": rows,
        "summary": summary and asdict(summary),
        "test_accuracy_by_patience": dict(
            zip(effects.patiences.tolist(), accuracies.tolist(), strict=True)
        ),
    }
    return Report(facts, [*lines, f"Computed in {seconds:.2f} s."])


def _cell(value: float | None) -> str:
    """A share, an epoch, or the stop of a run that never stopped."""
    if value is None:
        return "ran out"
    return f"{value:.1%}" if isinstance(value, float) else str(value)
