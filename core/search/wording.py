"""What is said about a recorded search."""

import math
from collections.abc import Sequence

from ..phrases import counted, duration, joined
from .compare import Difference, Estimate, Means
from .compare.comparison import ranking
from .compare.decision import Decision
from .compare.endings import Ending, TellingTrial
from .compare.overview import OTHER_CAP, Findings
from .libraries import LIBRARIES, Parameters
from .metrics import METRICS
from .recording import About, Recording
from .replay import Scouting, Stopping, Strategy, Tuning

METRIC_NAMES = {
    "log_loss": "log loss",
    "recall": "recall",
    "auc": "AUC",
    "average_precision": "average precision",
    "accuracy": "accuracy",
    "rmse": "RMSE",
    "mae": "MAE",
}
SEARCH_NAMES = {
    "tuned": "tuning",
    "early_stopping": "stopping",
    "pruned": "pruning",
    "scouted": "scouting",
}
ENDINGS = {
    "drawn": "drawn tree count",
    "patience": "out of patience",
    "ran out": "out of rounds",
    "pruned": "pruned",
    "budget": "out of time",
}
NO_LADDER = (
    "This recording is in format version 1, which holds no trial at another learning rate, so it "
    "cannot show scouting. Its test errors are estimated from the size of the test set."
)


def number_format(metric: str, typical: float) -> str:
    """A format that Python and Vega read alike, with four significant digits."""
    if metric in ("recall", "accuracy"):
        return ".1%"
    size = math.floor(math.log10(abs(typical))) if math.isfinite(typical) and typical else 0
    return f",.{min(max(3 - size, 0), 8)}f"


def score(metric: str, value: float, like: float | None = None) -> str:
    if math.isnan(value):
        return "no model"
    return format(value, number_format(metric, value if like is None else like))


def validation_name(metric: str) -> str:
    return f"1 − {METRIC_NAMES[metric]}" if METRICS[metric].maximize else METRIC_NAMES[metric]


def recording_title(about: About) -> str:
    return f"{about.title}, {LIBRARIES[about.library].title}"


def describe_recording(recording: Recording) -> str:
    about, used = recording.about, sum(recording.about.split_rows)
    rows = f"{used:,} of {about.rows:,}" if used < about.rows else f"{used:,}"
    return (
        f"{recording_title(about)}: {about.task}, {rows} rows, split {about.split}. "
        f"{counted(recording.trials, 'trial')} trained up to {recording.rounds:,} rounds, and "
        f"{len(recording.failures)} failed."
    )


def describe_strategy(strategy: Strategy) -> str:
    match strategy:
        case Tuning(most):
            return f"tuned tree count, up to {most:,}" if most else "tuned tree count"
        case Stopping(patience, halving):
            return f"patience {patience:,} with pruning" if halving else f"patience {patience:,}"
        case Scouting():
            return "scout, then finish"


def how_to_search(strategy: Scouting | Stopping) -> str:
    if isinstance(strategy, Stopping):
        return f"Draw configurations at random, and stop each with patience {strategy.patience}."
    first, *later = strategy.legs
    steps = [
        f"the best of those at {leg.learning_rate:g} with patience {leg.stopping.patience}"
        for leg in later
    ]
    return (
        f"For {first.until:.0%} of the time, train drawn configurations at learning rate "
        f"{first.learning_rate:g} with patience {first.stopping.patience}. "
        f"Then train {', and then '.join(steps)}."
    )


def times(ratio: float, less: str = "cheaper", more: str = "dearer") -> str:
    return f"{ratio:.1f}× {less}" if ratio >= 1 else f"{1 / ratio:.1f}× {more}"


def article_claim(stopping: Difference, patience: int) -> str:
    """For the same trials. The article found half the time, at about equal quality."""
    ratio = stopping.times_cheaper.value
    cost = f"Patience {patience:,} is {times(ratio)} than tuning"
    if round(max(ratio, 1 / ratio), 1) == 1:
        cost = f"Patience {patience:,} costs as much as tuning"
    worse, better = (
        [METRIC_NAMES[metric] for metric, own in stopping.test.items() if own.verdict == verdict]
        for verdict in ("worse", "better")
    )
    if worse:
        return f"{cost}, with worse test {joined(worse)}: the article's claim fails here."
    quality = f"with better test {joined(better)}" if better else "and scores as well"
    if stopping.bears_out_the_article:
        return f"{cost}, {quality}: the article's claim holds here."
    return f"{cost}, {quality}: short of the article's half the time."


def for_the_same_cpu(means: dict[str, Means], budget: float, recording: Recording) -> str:
    metric, error = recording.about.metric, float(recording.test_errors[0])
    opening, name = f"Given {duration(budget)} each,", METRIC_NAMES[metric]
    ranked = ranking(means, metric, error)
    if ranked is None:
        return f"{opening} no search gets as far as a model."
    leader, behind = ranked
    best = means[leader].test[0]
    without = [SEARCH_NAMES[key] for key, own in means.items() if math.isnan(own.test[0])]
    ending = f" With {joined(without)}, there is no model yet." if without else ""
    if not behind:
        within = f"within the test set's error of ±{score(metric, error, best)}"
        return f"{opening} their test {name} differs only {within}.{ending}"
    others = [
        f"{score(metric, means[key].test[0], best)} for {SEARCH_NAMES[key]}" for key in behind
    ]
    tied = [
        SEARCH_NAMES[key] for key in means if key not in behind and SEARCH_NAMES[key] not in without
    ]
    leads = f"{joined(tied)} tie for" if len(tied) > 1 else f"{tied[0]} has"
    return (
        f"{opening} {leads} the best test {name}: {score(metric, best)}, against "
        f"{joined(others)}.{ending}"
    )


def scouting_against(rival: str, times_sooner: float) -> str:
    if math.isnan(times_sooner):
        return f"Scouting never reaches the validation loss that {rival} has by then."
    cpu = times(times_sooner, "less", "more")
    return f"Scouting reaches the validation loss that {rival} has by then with {cpu} CPU."


def out_of_trials(means: dict[str, Means], budget: float) -> list[str]:
    early = [SEARCH_NAMES[key] for key, own in means.items() if own.out_of_trials]
    if not early:
        return []
    return [f"With {joined(early)}, the recorded trials run out before {duration(budget)}."]


def parameter_lines(parameters: Parameters) -> list[str]:
    return [
        f"{name} = {value:.4g}" if isinstance(value, float) else f"{name} = {value}"
        for name, value in parameters.items()
    ]


def describe_decision(decision: Decision) -> list[str]:
    said = [
        f"Use this search: {describe_strategy(decision.strategy)}.",
        how_to_search(decision.strategy),
    ]
    if decision.enough_patience:
        said.append(
            f"For a plain early-stopping search, patience {decision.enough_patience:,} is enough."
        )
    if winner := decision.winner:
        scores = [f"{METRIC_NAMES[name]} {score(name, own)}" for name, own in winner.test.items()]
        said.append(
            f"The recommended search picks trial {winner.trial}, which patience "
            f"{decision.patience} ends with {counted(winner.rounds, 'round')}: test "
            f"{joined(scores)}. To refit it on training and validation rows together, use "
            f"{counted(winner.refit_rounds, 'round')}."
        )
    return said


def why_it_ended(ending: Ending, metric: str) -> str:
    loss = score(metric, ending.loss)
    return {
        "drawn": "Its tree count was drawn at random.",
        "patience": f"Out of patience: {ending.ended - ending.kept:,} rounds without a new best.",
        "ran out": "It ran out of rounds before patience did.",
        "pruned": f"Pruned: its {loss} missed the cut-off, {score(metric, ending.cut_off)}.",
        "budget": "The time ran out during this trial.",
        "not begun": "The time ran out before its turn.",
    }[ending.reason]


def trial_title(trial: TellingTrial, metric: str) -> str:
    return f"One trial{' overfits' if trial.overfits else ''}: validation {validation_name(metric)}"


def describe_estimate(estimate: Estimate, metric: str, typical: float) -> str:
    if math.isnan(estimate.value):
        return "there is no model to compare."
    spelling = f"+{number_format(metric, typical)}"
    luck = f"one search gives {estimate.low:{spelling}} to {estimate.high:{spelling}}"
    if estimate.verdict in ("better", "worse"):
        return f"{estimate.verdict} on average, at {estimate.value:{spelling}}; {luck}."
    return f"{estimate.value:{spelling}} is within the test set's error; {luck}."


def which_patience(enough: int | None, best: int | None, budget: float) -> tuple[str, str]:
    if enough is None or best is None:
        return "No patience finds a model here.", ""
    return (
        f"Patience {enough:,} is enough:",
        "with all trials, it comes within 0.1% of the best validation loss. "
        f"Given {duration(budget)}, patience {best:,} finds the lowest.",
    )


def claim_in_short(stopping: Difference) -> str:
    ratio = stopping.times_cheaper.value
    cost = "the same CPU" if round(max(ratio, 1 / ratio), 1) == 1 else times(ratio)
    worse = [METRIC_NAMES[name] for name, own in stopping.test.items() if own.verdict == "worse"]
    if stopping.bears_out_the_article:
        return f"Holds: {cost}"
    return f"Fails: {cost}, with worse {joined(worse)}" if worse else f"Fails: {cost}"


def scouting_in_short(found: Findings) -> str:
    sooner = found.scouting_sooner
    cpu = "Never catches up" if math.isnan(sooner) else f"{times(sooner, 'less', 'more')} CPU"
    test = found.scouting_on_test
    return f"{cpu}; test {test}" if test in ("better", "worse") else f"{cpu}; test equal"


def overview(found: Sequence[Findings]) -> tuple[str, str]:
    holds = sum(own.claim.bears_out_the_article for own in found)
    at_other_cap = sum(own.claim_at_other_cap.bears_out_the_article for own in found)
    patiences = sorted(own.enough_patience for own in found)
    return (
        f"The article's claim, half the time at no loss in quality, holds on {holds} of "
        f"{len(found)} recordings.",
        f"If tuning draws {OTHER_CAP:,} trees at most, it holds on {at_other_cap}. Patience "
        f"{patiences[(len(found) - 1) // 2]:,} is enough for half of them, and patience 100 for "
        f"{sum(own <= 100 for own in patiences)}.",
    )
