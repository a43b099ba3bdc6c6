"""The names of searches and scores, and how a figure is written."""

import math
from collections.abc import Sequence

from ...phrases import joined
from ..compare import Means
from ..libraries import Parameters
from ..metrics import FALSE_POSITIVE_RATE, METRICS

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
    "untuned": "untuned",
    "tuned": "tuning",
    "early_stopping": "stopping",
    "pruned": "pruning",
    "scouted": "scouting",
}


def metric_name(metric: str) -> str:
    """In full, since a recall means nothing without its rate of false positives."""
    if metric == "recall":
        return f"recall at {FALSE_POSITIVE_RATE:.0%} false positives"
    return METRIC_NAMES[metric]


def searches(names: Sequence[str]) -> str:
    """As they stand in a sentence."""
    in_a_sentence = SEARCH_NAMES | {"untuned": "the untuned model"}
    return joined([in_a_sentence[name] for name in names])


def sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."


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


def validation_score(metric: str, loss: float) -> str:
    """A watched score is held as its distance from 1, and shown as itself."""
    return score(metric, METRICS[metric].as_loss(loss))


def test_score_name(metric: str) -> str:
    return f"Test {metric_name(metric)}"


def validation_score_name(metric: str) -> str:
    return f"Validation {metric_name(metric)}"


def loss_name(metric: str) -> str:
    return f"1 − {METRIC_NAMES[metric]}" if METRICS[metric].maximize else METRIC_NAMES[metric]


def cpu(seconds: float) -> str:
    """Always in seconds, so that a reader can check a ratio of two.

    >>> cpu(0.004237), cpu(4.93), cpu(99.72), cpu(12180)
    ('0.00424 s', '4.93 s', '99.7 s', '12,180 s')
    """
    size = int(f"{seconds:.2e}".partition("e")[2]) if seconds else 2  # once it is rounded
    return f"{seconds:,.{max(2 - size, 0)}f} s"


def times(ratio: float, above_1: str, below_1: str) -> str | None:
    """None for a ratio that rounds to 1.

    >>> [times(ratio, "cheaper", "dearer") for ratio in (4.94, 0.5, 0.96)]
    ['4.9× cheaper', '2.0× dearer', None]
    """
    larger = round(max(ratio, 1 / ratio), 1)
    return None if larger == 1 else f"{larger:,.1f}× {above_1 if ratio > 1 else below_1}"


def trials_begun(means: Means) -> str:
    return "under 1" if 0 < means.trials < 1 else f"{means.trials:,.0f}"


def parameter_lines(parameters: Parameters, digits: str = ".4g") -> list[str]:
    """With `digits` empty they are exact, as they must be to give the same model again."""
    return [
        f"{name} = {value:{digits}}" if isinstance(value, float) else f"{name} = {value}"
        for name, value in parameters.items()
    ]
