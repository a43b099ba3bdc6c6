from argparse import Namespace
from dataclasses import asdict
from typing import Any

from ..files.writing import check_new_file, whole_file
from ..search import wording as say
from ..search.compare import (
    Comparison,
    Difference,
    Means,
    article_comparison,
    compare,
    mean_over_orders,
    usual_budget,
)
from ..search.decision import Decision, decide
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
        check_new_file(options.script, "script")
        with whole_file(options.script) as file:
            file.write(search_script(replay.recording.about, decision.strategy).encode())
    return report(replay, comparison, decision, options.trials)


def report(
    replay: Replay, comparison: Comparison, decision: Decision, trials: int | None = None
) -> Report:
    recording, strategies = replay.recording, comparison.strategies
    tuning, stopping = strategies["tuned"], strategies["early_stopping"]
    assert isinstance(tuning, Tuning) and isinstance(stopping, Stopping)
    claim = article_comparison(replay, stopping.patience, tuning.most_trees, trials)
    budget = comparison.budget or usual_budget(replay, trials)
    same_cpu = {
        name: mean_over_orders(replay, strategy, trials, budget)
        for name, strategy in strategies.items()
    }

    lines = [say.describe_recording(recording), f"{say.trial_orders(recording)}."]
    if comparison.budget is None:
        lines += ["", *_table("all their trials", comparison.means, strategies, recording)]
    lines += ["", *_table("the same CPU", same_cpu, strategies, recording), ""]
    lines += [say.article_claim(claim, stopping.patience, tuning.most_trees)]
    lines += [
        say.for_the_same_cpu(same_cpu, budget, recording),
        *say.out_of_trials(same_cpu, budget),
    ]
    lines += ["", *say.describe_decision(decision)]
    if decision.winner:
        lines += [f"  {line}" for line in say.parameter_lines(decision.winner.parameters)]
    notes = [] if recording.ladder else [f"{say.NO_LADDER} {say.HOW_TO_ADD_THE_LADDER}"]
    credit = [recording.about.credit] if recording.about.credit else []
    facts = _facts(recording, comparison, decision)
    facts |= {"article_claim_holds": claim.bears_out_the_article, "notes": notes}
    return Report(facts, lines + notes + credit)


def _table(
    given: str, means: dict[str, Means], strategies: dict[str, Strategy], recording: Recording
) -> list[str]:
    about = recording.about
    tests = [f"test {say.METRIC_NAMES[metric]}" for metric in about.test_metrics]
    return table(
        [f"given {given}", "CPU seconds", "trials", "validation loss", *tests],
        [
            [
                say.describe_strategy(strategies[name]),
                f"{search.seconds:.1f}",
                f"{search.trials:.0f}",
                say.score(about.metric, search.validation_loss),
                *(say.score(metric, score) for metric, score in search.test.items()),
            ]
            for name, search in means.items()
        ],
    )


def _facts(recording: Recording, comparison: Comparison, decision: Decision) -> dict[str, Any]:
    def as_test_keys(by_metric: dict[str, Any]) -> dict[str, Any]:
        return {f"test_{metric}": value for metric, value in by_metric.items()}

    def flat(result: Means | Difference) -> dict[str, Any]:
        fields = asdict(result)
        test = fields.pop("test")
        return fields | as_test_keys(test)

    return {
        "trials": recording.trials,
        "failed": len(recording.failures),
        "task": recording.about.task,
        "metric": recording.about.metric,
        "budget": comparison.budget,
        "test_errors": as_test_keys(recording.test_errors),
        "strategies": {
            name: flat(means) | asdict(comparison.strategies[name])
            for name, means in comparison.means.items()
        },
        "against_tuned": {name: flat(gap) for name, gap in comparison.against_tuned.items()},
        "recommended": decision.recommended,
        "patience": decision.patience,
        "enough_patience": decision.enough_patience,
        "winner": decision.winner and asdict(decision.winner),
    }
