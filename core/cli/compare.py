from argparse import Namespace
from dataclasses import asdict, dataclass
from typing import Any

from ..files.writing import check_new_file, whole_file
from ..search.compare import Comparison, Difference, Means, compare
from ..search.decision import Decision, decide
from ..search.export.script import search_script
from ..search.patience import enough_patience, means_by_patience
from ..search.race import Race, run_race
from ..search.recording import Recording, read_recording
from ..search.replay import Replay, Strategy
from ..search.replay.strategies import ARTICLE_PATIENCE
from ..search.same_trials import SameTrials, run_same_trials
from ..search.wording import race as about_race
from ..search.wording import recording as about_recording
from ..search.wording import same_trials as about_same_trials
from ..search.wording.details import which_patience
from ..search.wording.names import (
    cpu,
    metric_name,
    parameter_lines,
    score,
    trials_begun,
    validation_score,
)
from .output import Report, table


@dataclass(frozen=True)
class Answers:
    recording: Recording
    comparison: Comparison  # with intervals, for the JSON
    same_trials: SameTrials
    enough_patience: int | None  # for those trials
    race: Race
    decision: Decision  # from that race


def run(options: Namespace) -> Report:
    replay = Replay(read_recording(options.recording))
    patience = options.patience or ARTICLE_PATIENCE
    answers = answer(
        replay, patience, options.trees, options.trials, options.budget, options.pruning
    )
    if options.script:
        check_new_file(options.script, "script")
        with whole_file(options.script) as file:
            file.write(search_script(replay.recording.about, answers.decision.to_run).encode())
    return report(answers)


def answer(
    replay: Replay,
    patience: int = ARTICLE_PATIENCE,
    most_trees: int | None = None,
    trials: int | None = None,
    budget: float | None = None,
    pruning: str | None = None,
) -> Answers:
    comparison = compare(
        replay, patience, budget, trials=trials, most_trees=most_trees, pruning=pruning or "usual"
    )
    race = run_race(replay, patience, most_trees, trials, budget, pruning)
    return Answers(
        replay.recording,
        comparison,
        run_same_trials(replay, patience, most_trees, trials),
        enough_patience(means_by_patience(replay, trials)),
        race,
        decide(replay, race),
    )


def report(answers: Answers) -> Report:
    recording = answers.recording
    notes = about_recording.caution(answers.race.trials)
    for lacking in about_recording.what_it_lacks(recording):
        notes.append(f"{lacking} {about_recording.HOW_TO_ADD_WHAT_IT_LACKS}")
    lines = [
        about_recording.describe_recording(recording),
        f"Figures are {about_recording.trial_orders(recording)}.",
        *notes,
        "",
        *_same_trials(answers),
        "",
        *_same_cpu(answers),
        *filter(None, [recording.about.credit]),
    ]
    return Report(_facts(answers) | {"notes": notes}, lines)


def _same_trials(answers: Answers) -> list[str]:
    result, watched = answers.same_trials, answers.recording.about.metric
    return [
        *_table("the same trials", result.means, answers.race.strategies, answers.recording),
        about_same_trials.verdict(result),
        str(which_patience(answers.enough_patience, result.trials, None, watched)),
    ]


def _same_cpu(answers: Answers) -> list[str]:
    recording, race, winner = answers.recording, answers.race, answers.decision.winner
    watched = recording.about.metric
    lines = [
        *_table("the same CPU", race.means, race.strategies, recording),
        about_race.verdict(race, watched, recording.test_errors[watched]),
        *about_race.time_left_over(race),
        "",
        *about_race.recommendation(race, answers.decision, watched),
    ]
    if winner:
        lines.append(about_race.describe_winner(winner, watched))
        lines += [f"  {line}" for line in parameter_lines(winner.parameters, digits="")]
    return lines


def _table(
    given: str, means: dict[str, Means], strategies: dict[str, Strategy], recording: Recording
) -> list[str]:
    watched = recording.about.metric
    tests = [f"test {metric_name(metric)}" for metric in recording.about.test_metrics]
    return table(
        [f"given {given}", "CPU", "trials", f"validation {metric_name(watched)}", *tests],
        [
            [
                about_race.describe_strategy(strategies[name]),
                cpu(search.seconds),
                trials_begun(search),
                validation_score(watched, search.validation_loss),
                *(score(metric, value) for metric, value in search.test.items()),
            ]
            for name, search in means.items()
        ],
    )


def _facts(answers: Answers) -> dict[str, Any]:
    recording, comparison, decision = answers.recording, answers.comparison, answers.decision

    def as_test_keys(by_metric: dict[str, Any]) -> dict[str, Any]:
        return {f"test_{metric}": value for metric, value in by_metric.items()}

    def flat(result: Means | Difference) -> dict[str, Any]:
        fields = asdict(result)
        test = fields.pop("test")
        return fields | as_test_keys(test)

    def budget_and_strategies(result: Comparison | Race) -> dict[str, Any]:
        strategies = {
            name: flat(means) | asdict(result.strategies[name])
            for name, means in result.means.items()
        }
        return {"budget": result.budget, "strategies": strategies}

    return {
        "trials": recording.trials,
        "failed": len(recording.failures),
        "task": recording.about.task,
        "metric": recording.about.metric,
        "test_errors": as_test_keys(recording.test_errors),
        **budget_and_strategies(comparison),
        "against_tuned": {name: flat(gap) for name, gap in comparison.against_tuned.items()},
        "article_claim_holds": answers.same_trials.stopping.bears_out_the_article,
        "enough_patience": answers.enough_patience,
        "same_cpu": budget_and_strategies(answers.race),
        "recommended": decision.recommended,
        "patience": decision.patience,
        "winner": decision.winner and asdict(decision.winner),
    }
