"""What is said about a race for the same CPU, and about the decision that it leads to."""

import math

from ...phrases import counted, duration, joined
from ..decision import PREFERENCE, Decision, Winner
from ..overview import Standing
from ..race import CatchUp, Race, ranking
from ..recording import Recording
from ..replay import Scouting, Stopping, Strategy, Tuning, Untuned
from .names import (
    SEARCH_NAMES,
    cpu,
    metric_name,
    score,
    searches,
    test_score_name,
    times,
    trials_begun,
    validation_score,
    validation_score_name,
)
from .recording import trial_orders

INTRODUCTION = (
    "Now each search gets the same CPU time. **Scouting** tries many settings at a high learning "
    "rate, and finishes only the best. The **untuned** model uses the library's defaults, and "
    "stops early."
)
ABOUT_PRUNING = "**Pruning** is early stopping that also ends the trials that trail."
HOW_TO_READ_THE_STANDINGS = (
    "The next step explains scouting and the untuned model. Each search gets a quarter of the CPU "
    "that patience 100 takes for all trials. The ratio compares the CPU that each needs to match "
    "stopping's validation loss, and the verdicts are on test data."
)


def verdict(race: Race, metric: str, test_error: float) -> str:
    ranked, given = ranking(race.means, metric, test_error), f"Given {duration(race.budget)} each,"
    if ranked.best is None:
        return f"{given} no search gets as far as a model."
    best = searches([ranked.best])
    if not ranked.close and not ranked.behind:
        return f"{given} only {best} gets far enough to be scored."
    leaders = [ranked.best, *ranked.close]
    scores = [score(metric, race.means[name].test[metric]) for name in leaders]
    if not ranked.close:
        return f"{given} {best} clearly has the best test {metric_name(metric)}, {scores[0]}."
    return (
        f"{given} it is too close to call between {searches(leaders)}: their test "
        f"{metric_name(metric)} is {joined(scores)}."
    )


def table(race: Race, watched: str, metric: str) -> list[dict[str, str]]:
    return [
        {
            "Search": SEARCH_NAMES[name],
            "Trials": trials_begun(means),
            validation_score_name(watched): validation_score(watched, means.validation_loss),
            test_score_name(metric): score(metric, means.test[metric]),
        }
        for name, means in race.means.items()
    ]


def time_left_over(race: Race) -> list[str]:
    """Who needed less than they were given."""
    done = [name for name, means in race.means.items() if means.out_of_trials]
    sentences = []
    if "untuned" in done:
        sentences.append(f"The untuned model is done after {cpu(race.means['untuned'].seconds)}.")
    if early := [name for name in done if name in race.searches]:
        sentences.append(
            f"With {searches(early)}, the recorded trials run out before the time does."
        )
    return sentences


def describe_catch_up(needs: CatchUp, watched: str) -> str:
    stopping = (
        f"Stopping needs {cpu(needs.stopping)} to get near its validation {metric_name(watched)} "
        "in the table above."
    )
    if math.isinf(needs.scouting):
        return f"{stopping} Scouting never gets there."
    ratio = times(needs.times_sooner, "sooner", "later") or "just as soon"
    return f"{stopping} Scouting needs {cpu(needs.scouting)}, and so gets there {ratio}."


def how_to_read_it(race: Race, recording: Recording, metric: str) -> str:
    error = recording.test_errors[metric]
    best = ranking(race.means, metric, error).best
    said = (
        f"Figures are {trial_orders(recording)}. The middle half is shaded, and a few poor runs "
        "can pull a mean out of it."
    )
    if best is None or not error > 0:
        return said
    spelled = score(metric, error, like=race.means[best].test[metric])
    return f"{said} A lead counts only beyond the test set's error, ±{spelled}."


def describe_strategy(strategy: Strategy) -> str:
    match strategy:
        case Untuned():
            return "untuned defaults"
        case Tuning(most):
            return f"tuned tree count, up to {most:,}" if most else "tuned tree count"
        case Stopping(patience, halving):
            return f"patience {patience:,} with pruning" if halving else f"patience {patience:,}"
        case Scouting():
            return "scouting"


def how_to_search(strategy: Strategy) -> str:
    match strategy:
        case Untuned():
            return "Train one model with the library's defaults, and stop it early."
        case Tuning():
            return "Draw settings at random, and the tree count with them."
        case Stopping(patience, halving):
            pruning = " End those that trail sooner." if halving else ""
            return f"Draw settings at random, and stop each with patience {patience:,}.{pruning}"
        case Scouting((first, *later)):
            steps = [
                f"the best of those at {stage.learning_rate:g} with patience {stage.patience}"
                for stage in later
            ]
            return (
                f"For {first.until:.0%} of the time, train drawn settings at learning rate "
                f"{first.learning_rate:g} with patience {first.patience}. "
                f"Then train {', and then '.join(steps)}."
            )
    raise ValueError("Scouting needs a stage.")


def recommendation(race: Race, decision: Decision, watched: str) -> tuple[str, str]:
    """What to use, and then why and how."""
    given, name = f"Given {duration(race.budget)},", decision.recommended
    if name is None:
        return f"{given} no search gets as far as a model.", "Give them more CPU."
    own = race.means[name].validation_loss
    is_beaten = any(means.validation_loss < own for means in race.means.values())
    reason = (
        f"Its validation {metric_name(watched)}, {validation_score(watched, own)}, is "
        f"{'level with the best' if is_beaten else 'the best'}."
    )
    if is_beaten:
        in_order = [searches([rival]) for rival in PREFERENCE if rival in race.means]
        reason += f" A tie goes to {', then to '.join(in_order)}."
    if ranking(race.means, watched, test_error=0).best != name:
        reason += " The test scores are only a check: choosing by them would spoil them."
    return f"{given} use {searches([name])}.", f"{reason} {how_to_search(race.strategies[name])}"


def what_fit_does(strategy: Scouting | Stopping) -> str:
    search = "scouts" if isinstance(strategy, Scouting) else "tries settings with early stopping"
    return (
        f"trains the untuned model, {search} for a minute, and saves whichever does better on "
        "validation data"
    )


def describe_winner(winner: Winner, watched: str) -> str:
    model = f"In a typical run it picks trial {winner.trial}, which" if winner.trial else "It"
    ends = "runs out of time" if winner.is_cut_short else "ends"
    scores = [f"{metric_name(name)} {score(name, value)}" for name, value in winner.test.items()]
    return (
        f"{model} {ends} at round {winner.rounds_trained:,} and keeps round {winner.rounds:,}. "
        f"That model has validation {metric_name(watched)} "
        f"{validation_score(watched, winner.validation_loss)}, and test {joined(scores)}. To refit "
        f"it on training and validation rows together, use {counted(winner.refit_rounds, 'round')}."
    )


def standing_in_short(standing: Standing) -> dict[str, str]:
    def on_test(verdict: str) -> str:
        return verdict if verdict in ("better", "worse") else "too close to call"

    sooner = standing.catch_up.times_sooner
    return {
        "CPU for each": duration(standing.budget),
        "How much sooner scouting gets there": f"{sooner:.1f}×" if sooner else "never matched",
        "Scouting against stopping": on_test(standing.scouting_against["early_stopping"]),
        "Scouting against untuned": on_test(standing.scouting_against["untuned"]),
    }


def standings(by_recording: list[Standing]) -> str:
    stopping, untuned = (
        sum(standing.scouting_against[rival] == "better" for standing in by_recording)
        for rival in ("early_stopping", "untuned")
    )
    return (
        f"For the same CPU, scouting's test score is clearly better than stopping's on {stopping} "
        f"of {len(by_recording)} recordings, and than the untuned model's on {untuned}."
    )
