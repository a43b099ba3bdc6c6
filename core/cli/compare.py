from argparse import Namespace
from dataclasses import asdict
from typing import Any

from ..errors import InputError
from ..search import wording as say
from ..search.compare import Comparison, Difference, Means, compare
from ..search.compare.comparison import article_comparison
from ..search.compare.decision import Decision, decide
from ..search.compare.means import mean_over_orders, order_count, usual_budget
from ..search.export.script import search_script
from ..search.recording import Recording, read_recording
from ..search.replay import Replay, Stopping, Strategy, Tuning
from ..search.replay.strategies import ARTICLE_PATIENCE
from .output import Report, table


def run(options: Namespace) -> Report:
    replay = Replay(read_recording(options.recording))
    patience = options.patience or ARTICLE_PATIENCE
    controls = {"most_trees": options.trees, "pruning": options.pruning}
    comparison = compare(replay, patience, options.budget, trials=options.trials, **controls)
    decision = decide(replay)
    if options.script:
        if options.script.exists():
            raise InputError(f"{str(options.script)!r} exists and is left as it is.", "script")
        script = search_script(replay.recording.about, decision.strategy)
        options.script.write_text(script, encoding="utf-8")
    return report(replay, comparison, decision, options.trials)


def report(
    replay: Replay, comparison: Comparison, decision: Decision, trials: int | None = None
) -> Report:
    recording, named = replay.recording, comparison.strategies
    tuning, stopping = named["tuned"], named["early_stopping"]
    assert isinstance(tuning, Tuning) and isinstance(stopping, Stopping)
    claim = article_comparison(replay, stopping.patience, tuning.most_trees, trials)
    budget = comparison.budget or usual_budget(replay, trials)
    same_cpu = {key: mean_over_orders(replay, own, trials, budget) for key, own in named.items()}

    lines = [say.describe_recording(recording)]
    lines.append(f"Means over {order_count(recording.trials)} trial orders.")
    if comparison.budget is None:
        lines += ["", *_table("all their trials", comparison.means, named, recording)]
    lines += ["", *_table("the same CPU", same_cpu, named, recording), ""]
    lines += [say.article_claim(claim, stopping.patience)]
    lines += [
        say.for_the_same_cpu(same_cpu, budget, recording),
        *say.out_of_trials(same_cpu, budget),
    ]
    lines += ["", *say.describe_decision(decision)]
    if decision.winner:
        lines += [f"  {line}" for line in say.parameter_lines(decision.winner.parameters)]
    notes = [] if recording.ladder else [f"{say.NO_LADDER} To add them, see record's --reuse."]
    credit = [recording.about.credit] if recording.about.credit else []
    facts = _facts(recording, comparison, decision)
    facts |= {"article_claim_holds": claim.bears_out_the_article, "notes": notes}
    return Report(facts, lines + notes + credit)


def _table(
    given: str, means: dict[str, Means], named: dict[str, Strategy], recording: Recording
) -> list[str]:
    about = recording.about
    tests = [f"test {say.METRIC_NAMES[metric]}" for metric in about.test_metrics]
    return table(
        [f"given {given}", "CPU seconds", "trials", "validation loss", *tests],
        [
            [
                say.describe_strategy(named[key]),
                f"{own.seconds:.1f}",
                f"{own.trials:.0f}",
                say.score(about.metric, own.validation_loss),
                *map(say.score, about.test_metrics, own.test),
            ]
            for key, own in means.items()
        ],
    )


def _facts(recording: Recording, comparison: Comparison, decision: Decision) -> dict[str, Any]:
    keys = [f"test_{metric}" for metric in recording.about.test_metrics]

    def result(means: Means) -> dict[str, Any]:
        own = asdict(means)
        scores = dict(zip(keys, own.pop("test"), strict=True))
        return own | scores

    def difference(own: Difference) -> dict[str, Any]:
        estimates = zip(
            ["times_cheaper", *keys], [own.times_cheaper, *own.test.values()], strict=True
        )
        return {key: asdict(estimate) for key, estimate in estimates}

    return {
        "trials": recording.trials,
        "failed": len(recording.failures),
        "task": recording.about.task,
        "metric": recording.about.metric,
        "budget": comparison.budget,
        "test_errors": dict(zip(keys, recording.test_errors.tolist(), strict=True)),
        "strategies": {
            key: result(own) | asdict(comparison.strategies[key])
            for key, own in comparison.means.items()
        },
        "against_tuned": {key: difference(own) for key, own in comparison.against_tuned.items()},
        "recommended": decision.recommended,
        "patience": decision.patience,
        "enough_patience": decision.enough_patience,
        "winner": decision.winner and asdict(decision.winner),
    }
