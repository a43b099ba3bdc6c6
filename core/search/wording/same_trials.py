"""What is said about early stopping against tuning, for the same trials."""

from collections.abc import Sequence

from ...phrases import Finding, counted, joined
from ..compare import Difference
from ..metrics import METRICS
from ..overview import OTHER_CAP, Claims
from ..recording import Recording
from ..same_trials import PUBLISHED_SECONDS, SameTrials
from .names import METRIC_NAMES, cpu, metric_name, score, test_score_name, times
from .recording import trial_orders

INTRODUCTION = (
    "A search tries many settings for a boosted model, one **trial** each. A trial can draw its "
    "number of trees at random (**tuning**), or add a tree each **round** until the validation "
    "loss stops falling (**early stopping**)."
)
THE_CLAIM = (
    "Diogo Leitão's article found that early stopping halves the time, with as good a model."
)
ABOUT_THE_OVERVIEW = (
    "The article claims half the time, with as good a model. Here is the same comparison, with "
    "patience 100, on each search that we recorded."
)
THE_ARTICLE = (
    "The article is Diogo Leitão's *Gradient Boosting: To Early Stop or Not To Early Stop*. The "
    "recordings are of public tables from the UCI Machine Learning Repository."
)
WHAT_IS_ENOUGH = "Enough is within 0.1% of the lowest validation loss that any patience finds."
_MEANINGS = {
    "log_loss": "how far off the predicted chances are",
    "recall": "the share of positives found",
    "auc": "how often a positive outranks a negative",
    "average_precision": "how many of the top-ranked rows are positive",
    "accuracy": "the share of right answers",
    "rmse": "the typical error, with large ones counting more",
    "mae": "the mean error",
}
COLUMNS = {"tuned": "Tuning", "early_stopping": "Early stopping"}


def _times(stopping: Difference) -> str | None:
    return times(stopping.times_cheaper.value, "cheaper", "dearer")


def _test_scores(metrics: Sequence[str]) -> str:
    return f"test {joined([metric_name(metric) for metric in metrics])}"


def verdict(result: SameTrials) -> str:
    stopping, trees = result.stopping, result.most_trees
    tuning = f"tuning up to {counted(trees, 'tree')}" if trees else "tuning"
    cost = f"is {ratio} than" if (ratio := _times(stopping)) else "costs as much as"
    differences = [
        f"{judged} on {_test_scores(metrics)}"
        for judged in ("worse", "better")
        if (metrics := stopping.metrics_judged(judged))
    ]
    quality = f"and its model is {' and '.join(differences) or 'as good'}"
    if stopping.lacks_a_model:
        quality = "but without a usable model from each, their scores cannot be compared"
    return f"Patience {result.patience:,} {cost} {tuning}, {quality}."


def table(result: SameTrials, with_published: bool) -> list[dict[str, str]]:
    def row(name: str, cells: dict[str, str]) -> dict[str, str]:
        return {"Measure": name} | {COLUMNS[search]: cell for search, cell in cells.items()}

    means = result.means.items()
    total = {search: cpu(mean.seconds) for search, mean in means}
    rows = [row(f"CPU for {counted(result.trials, 'trial')}", total)]
    for metric in result.stopping.test:
        scores = {search: score(metric, mean.test[metric]) for search, mean in means}
        rows.append(row(test_score_name(metric), scores))
    if with_published:
        each = {search: cpu(mean.seconds / result.trials) for search, mean in means}
        rows.append(row("One trial, on average", each))
        published = {search: f"{seconds} s" for search, seconds in PUBLISHED_SECONDS.items()}
        rows.append(row("One trial, as published on other data", published))
    return rows


def how_to_read_it(result: SameTrials, recording: Recording) -> str:
    better, errors = [], []
    for metric, error in recording.test_errors.items():
        name = METRIC_NAMES[metric]
        direction = "higher" if METRICS[metric].maximize else "lower"
        better.append(f"a {direction} {name} ({_MEANINGS[metric]})")
        if error > 0:
            spelled = score(metric, error, like=result.means["early_stopping"].test[metric])
            errors.append(f"±{spelled} in {name}")
    sentences = [f"Each search keeps its best trial on validation data. Look for {joined(better)}."]
    if errors:
        sentences.append(f"A gap counts only beyond the test set's error: {joined(errors)}.")
    if result.trials < recording.trials:
        sentences.append(f"Figures are {trial_orders(recording)}.")
    return " ".join(sentences)


def claim_in_short(stopping: Difference) -> str:
    cost = _times(stopping) or "the same CPU"
    if stopping.bears_out_the_article:
        return f"Holds: {cost}"
    worse = stopping.metrics_judged("worse")
    return f"Fails: {cost}, but worse on {_test_scores(worse)}" if worse else f"Fails: {cost}"


def overview(by_recording: Sequence[Claims]) -> Finding:
    holds = sum(claims.as_recorded.bears_out_the_article for claims in by_recording)
    at_other_cap = sum(claims.at_other_cap.bears_out_the_article for claims in by_recording)
    return Finding(
        f"Early stopping halves the time, with as good a model, on {holds} of "
        f"{len(by_recording)} recordings.",
        f"That is against tuning up to 4,000 trees, as in the article. If tuning draws "
        f"{OTHER_CAP:,} at most, it holds on {at_other_cap or 'none'}.",
    )
