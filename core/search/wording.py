"""What is said about a recorded search."""

import math
from collections.abc import Mapping, Sequence
from statistics import median_low
from typing import Any

from ..errors import listed
from ..phrases import Finding, counted, duration, joined
from .compare import Difference, Estimate, Means, order_count, ranking
from .decision import OTHER_CAP, Decision, Findings
from .libraries import LIBRARIES, Parameters
from .metrics import METRICS
from .recording import About, Recording
from .replay import Scouting, Stopping, Strategy, Tuning
from .replay.endings import Ending, ExampleTrial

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
HOW_TO_ADD_THE_LADDER = "To add them, see record's --reuse."

THE_ARTICLE = (
    "The article is Diogo Leitão's *Gradient Boosting: To Early Stop or Not To Early Stop*. For "
    "the same trials, it published 122 s against 58 s each, 2.1×, with patience 100 against up to "
    "4,000 trees on other data."
)
HOW_TO_READ_THE_OVERVIEW = (
    "Enough is within 0.1% of the best validation loss. Scouting is timed to the validation loss "
    "that patience 100 has after a quarter of its trials' time, and its test score is for that "
    "same time."
)


def is_share(metric: str) -> bool:
    return metric in ("recall", "accuracy")


def number_format(metric: str, typical: float) -> str:
    """A format that Python and Vega read alike, with four significant digits."""
    if is_share(metric):
        return ".1%"
    size = math.floor(math.log10(abs(typical))) if math.isfinite(typical) and typical else 0
    return f",.{min(max(3 - size, 0), 8)}f"


def score(metric: str, value: float, like: float | None = None) -> str:
    if math.isnan(value):
        return "no model"
    return format(value, number_format(metric, value if like is None else like))


def test_score_name(metric: str) -> str:
    return f"Test {METRIC_NAMES[metric]}"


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


def trial_orders(recording: Recording) -> str:
    return f"Means over {order_count(recording.trials)} trial orders"


def how_to_read_the_race(recording: Recording) -> str:
    return (
        f"{trial_orders(recording)}, with their middle half shaded. A line ends where its trials "
        f"do. {describe_recording(recording)} {recording.about.credit}"
    )


def failed_trials(recording: Recording) -> list[str]:
    return [f"Trial {number} failed: {error}" for number, error in recording.failures.items()]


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
    first, *later = strategy.stages
    steps = [
        f"the best of those at {stage.learning_rate:g} with patience {stage.patience}"
        for stage in later
    ]
    return (
        f"For {first.until:.0%} of the time, train drawn configurations at learning rate "
        f"{first.learning_rate:g} with patience {first.patience}. "
        f"Then train {', and then '.join(steps)}."
    )


def times(ratio: float, less: str = "cheaper", more: str = "dearer") -> str:
    return f"{ratio:.1f}× {less}" if ratio >= 1 else f"{1 / ratio:.1f}× {more}"


def _costs_the_same(stopping: Difference) -> bool:
    ratio = stopping.times_cheaper.value
    return round(max(ratio, 1 / ratio), 1) == 1


def _named(metrics: Sequence[str]) -> str:
    return joined([METRIC_NAMES[metric] for metric in metrics])


def article_claim(stopping: Difference, patience: int, most_trees: int | None = None) -> str:
    """For the same trials. The article found half the time, at about equal quality."""
    tuning = f"tuning up to {counted(most_trees, 'tree')}" if most_trees else "tuning"
    cost = f"Patience {patience:,} is {times(stopping.times_cheaper.value)} than {tuning}"
    if _costs_the_same(stopping):
        cost = f"Patience {patience:,} costs as much as {tuning}"
    if worse := stopping.metrics_judged("worse"):
        return f"{cost}, with worse test {_named(worse)}: the article's claim fails here."
    better = stopping.metrics_judged("better")
    quality = f"with better test {_named(better)}" if better else "and scores as well"
    if stopping.bears_out_the_article:
        return f"{cost}, {quality}: the article's claim holds here."
    return f"{cost}, {quality}: short of the article's half the time."


def _searches(names: Sequence[str]) -> str:
    return joined([SEARCH_NAMES[name] for name in names])


def for_the_same_cpu(means: dict[str, Means], budget: float, recording: Recording) -> str:
    metric, opening = recording.about.metric, f"Given {duration(budget)} each,"
    error = recording.test_errors[metric]
    ranked = ranking(means, metric, error)
    if ranked is None:
        return f"{opening} no search gets as far as a model."
    best, ending = ranked.best_score, ""
    if ranked.without_model:
        ending = f" With {_searches(ranked.without_model)}, there is no model yet."
    if not ranked.behind:
        within = f"within the test set's error of ±{score(metric, error, best)}"
        return f"{opening} their test {METRIC_NAMES[metric]} differs only {within}.{ending}"
    others = [
        f"{score(metric, means[name].test[metric], best)} for {SEARCH_NAMES[name]}"
        for name in ranked.behind
    ]
    leads = f"{_searches(ranked.leading)} {'tie for' if len(ranked.leading) > 1 else 'has'}"
    return (
        f"{opening} {leads} the best test {METRIC_NAMES[metric]}: {score(metric, best)}, against "
        f"{joined(others)}.{ending}"
    )


def scouting_against(rival: str, times_sooner: float) -> str:
    if math.isnan(times_sooner):
        return f"Scouting never reaches the validation loss that {rival} has by then."
    cpu = times(times_sooner, "less", "more")
    return f"Scouting reaches the validation loss that {rival} has by then with {cpu} CPU."


def out_of_trials(means: dict[str, Means], budget: float) -> list[str]:
    early = [name for name, search in means.items() if search.out_of_trials]
    if not early:
        return []
    return [f"With {_searches(early)}, the recorded trials run out before {duration(budget)}."]


def parameter_lines(parameters: Parameters) -> list[str]:
    return [
        f"{name} = {value:.4g}" if isinstance(value, float) else f"{name} = {value}"
        for name, value in parameters.items()
    ]


def describe_decision(decision: Decision) -> list[str]:
    sentences = [
        f"Use this search: {describe_strategy(decision.strategy)}.",
        how_to_search(decision.strategy),
    ]
    if decision.enough_patience:
        sentences.append(
            f"For a plain early-stopping search, patience {decision.enough_patience:,} is enough."
        )
    if winner := decision.winner:
        scores = [
            f"{METRIC_NAMES[metric]} {score(metric, value)}"
            for metric, value in winner.test.items()
        ]
        sentences.append(
            f"The recommended search picks trial {winner.trial}, which patience "
            f"{decision.patience} ends with {counted(winner.rounds, 'round')}: test "
            f"{joined(scores)}. To refit it on training and validation rows together, use "
            f"{counted(winner.refit_rounds, 'round')}."
        )
    return sentences


def winning_trial(number: int, search: str) -> str:
    return f"{number}, the winner with {SEARCH_NAMES[search]}"


def search_and_rate(name: str, ending: Ending) -> str:
    rate = ending.learning_rate
    return f"{SEARCH_NAMES[name]} at rate {rate:g}" if rate else SEARCH_NAMES[name]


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


def trial_title(trial: ExampleTrial, metric: str) -> str:
    return f"One trial{' overfits' if trial.overfits else ''}: validation {validation_name(metric)}"


def describe_estimate(estimate: Estimate, metric: str, typical: float) -> str:
    if math.isnan(estimate.value):
        return "there is no model to compare."
    spelling = f"+{number_format(metric, typical)}"
    luck = f"one search gives {estimate.low:{spelling}} to {estimate.high:{spelling}}"
    if estimate.verdict in ("better", "worse"):
        return f"{estimate.verdict} on average, at {estimate.value:{spelling}}; {luck}."
    return f"{estimate.value:{spelling}} is within the test set's error; {luck}."


def how_to_read_the_intervals(budget: float, recording: Recording) -> str:
    return (
        f"Each search is given {duration(budget)}. A difference is called real only outside the "
        "grey band, which is one standard error of the test score. Bars hold 95% of searches on "
        "trials redrawn from the recording: the luck of one search. Neither covers another split, "
        f"table or machine (this one was {', '.join(recording.processors)[:300]})."
    )


def how_to_read_the_sweep(budget: float, trials: int) -> str:
    return (
        f"Solid: given {duration(budget)}. Dashed: running all {trials:,} trials. The dot is your "
        "patience."
    )


def which_patience(enough: int | None, best: int | None, budget: float) -> Finding:
    if enough is None or best is None:
        return Finding("No patience finds a model here.", "")
    return Finding(
        f"Patience {enough:,} is enough:",
        "with all trials, it comes within 0.1% of the best validation loss. "
        f"Given {duration(budget)}, patience {best:,} finds the lowest.",
    )


def claim_in_short(stopping: Difference) -> str:
    cost = "the same CPU" if _costs_the_same(stopping) else times(stopping.times_cheaper.value)
    if stopping.bears_out_the_article:
        return f"Holds: {cost}"
    worse = stopping.metrics_judged("worse")
    return f"Fails: {cost}, with worse {_named(worse)}" if worse else f"Fails: {cost}"


def scouting_in_short(findings: Findings) -> str:
    sooner = findings.scouting_sooner
    cpu = "Never catches up" if math.isnan(sooner) else f"{times(sooner, 'less', 'more')} CPU"
    test = findings.scouting_on_test
    return f"{cpu}; test {test}" if test in ("better", "worse") else f"{cpu}; test equal"


def overview(by_recording: Sequence[Findings]) -> Finding:
    holds = sum(findings.claim.bears_out_the_article for findings in by_recording)
    at_other_cap = sum(
        findings.claim_at_other_cap.bears_out_the_article for findings in by_recording
    )
    patiences = [findings.enough_patience for findings in by_recording]
    return Finding(
        f"The article's claim, half the time at no loss in quality, holds on {holds} of "
        f"{len(by_recording)} recordings.",
        f"If tuning draws {OTHER_CAP:,} trees at most, it holds on {at_other_cap}. Patience "
        f"{median_low(patiences):,} is enough for half of them, and patience 100 for "
        f"{sum(patience <= 100 for patience in patiences)}.",
    )


def describe_table(table: Mapping[str, Any], task: str) -> str:
    """`table` is what a recording says about its data."""
    sizes = " / ".join(f"{rows:,}" for rows in table["split_rows"])
    label = {
        "binary": f"Positive class: {table.get('positive')!r}",
        "multiclass": f"{len(table['classes'])} classes",
        "regression": "Regression",
    }[task]
    sentences = [
        f"{sizes} rows to train, validate and test ({table['split']}). {label}.",
        f"{counted(len(table['features']), 'feature')}; categories: "
        f"{listed(table['categories']) or 'none'}.",
    ]
    if table["dates"]:
        sentences.append(f"Dates, read as numbers: {listed(table['dates'])}.")
    if table["merged_spellings"]:
        spellings = listed(table["merged_spellings"])
        sentences.append(f"Classes ignore letter case, which merges spellings: {spellings}.")
    if table["dropped"]:
        sentences.append(f"Dropped: {listed(table['dropped'])}.")
    if table["identifiers"]:
        sentences.append(
            f"Left out, as text that differs in almost every row: {listed(table['identifiers'])}."
        )
    return " ".join(sentences)


def time_to_record(interval: str, trials: int, workers: int) -> str:
    return (
        f"Estimated time: about {interval} for {trials} trials on {workers} workers. "
        "If it is stopped, the same command resumes it."
    )


def recorded(file: str, recording: Recording) -> str:
    return f"{file}: {recording.trials} trials trained, {len(recording.failures)} failed."
