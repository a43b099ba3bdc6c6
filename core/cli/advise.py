from argparse import Namespace

from ..logs.advice import cautions, marks, recommend, share_saved
from ..logs.choosing import choose, maximizes
from ..logs.reading import read_log
from ..stopping import History, value_at
from .output import Report, table


def run(options: Namespace) -> Report:
    log = read_log(options.log)
    runs = [choose(log, name) for name in options.metric or [None]]
    series = runs[0]
    maximize = options.direction == "max" if options.direction else maximizes(series)
    histories = [History(each.values, options.min_delta, maximize) for each in runs]
    history = histories[0]
    outcome = history.stop(options.patience)
    marked, notes = marks(outcome), cautions(series, history)
    facts = {
        "metric": series.name,
        "direction": "max" if maximize else "min",
        "checks": history.checks,
        **marked,
        "in_the_log": {name: check and series.where(check) for name, check in marked.items()},
        "share_saved": share_saved(outcome, history),
        "patience_needed": history.patience_needed(),
        "recommended_patience": recommend(histories),
        "cautions": notes,
    }
    rows = [
        [name, check, series.where(check), f"{value_at(series.values, check):.6g}"]
        if check
        else [name, "ran out" if name == "stopped" else "none", "", ""]
        for name, check in marked.items()
    ]
    across = f" across {len(runs)} runs" if len(runs) > 1 else ""
    lines = [
        f"{series.name}: {history.checks:,} checks, {'higher' if maximize else 'lower'} is better.",
        *table([f"patience {options.patience}", "check", "in the log", "value"], rows),
        f"That saves {facts['share_saved']:.0%} of the training. "
        f"Patience {facts['patience_needed']} is the least that reaches the last improvement.",
        f"Recommended{across}, in hindsight and with a margin: {facts['recommended_patience']}.",
        *(f"Note: {caution}" for caution in notes),
    ]
    return Report(facts, lines)
