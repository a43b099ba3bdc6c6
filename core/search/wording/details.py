"""What is said about single trials, intervals and patiences."""

import math

from ...phrases import Finding, counted, duration
from ..compare import Estimate
from ..metrics import METRICS
from ..recording import Recording
from ..replay.endings import Ending
from .names import SEARCH_NAMES, loss_name, metric_name, number_format, searches, sentence
from .recording import are_too_few

ENDINGS = {
    "drawn": "drawn tree count",
    "patience": "out of patience",
    "ran out": "out of rounds",
    "pruned": "pruned",
    "budget": "out of time",
}
ABOUT_ONE_TRIAL = (
    "This is one typical run of the race. The curve is at the trial's own learning rate, which "
    "scouting replaces."
)


def trial_name(number: int, chosen_by: list[str]) -> str:
    return f"{number}, the winner with {searches(chosen_by)}" if chosen_by else str(number)


def search_and_rate(name: str, ending: Ending) -> str:
    rate = ending.learning_rate
    return f"{SEARCH_NAMES[name]} at rate {rate:g}" if rate else SEARCH_NAMES[name]


def why_it_ended(ending: Ending, watched: str) -> str:
    if ending.reason == "pruned":
        return f"Pruned: {_why_pruned(ending, watched)}."
    waited = counted(ending.ended - ending.kept, "round")
    return {
        "drawn": "Its tree count was drawn at random.",
        "patience": f"Out of patience: {waited} without a new best.",
        "ran out": "It ran out of rounds before patience did.",
        "budget": "The time ran out during this trial.",
        "not begun": "The time ran out before its turn.",
    }[ending.reason]


def _why_pruned(ending: Ending, watched: str) -> str:
    if not math.isfinite(ending.loss):
        return "it had no usable model"
    own, needed = (METRICS[watched].as_loss(loss) for loss in (ending.loss, ending.cut_off))
    digits = next((n for n in range(4, 18) if f"{own:.{n}g}" != f"{needed:.{n}g}"), 4)
    return (
        f"its validation {metric_name(watched)} was {own:,.{digits}g}, and to stay among the "
        f"leading trials it needed {needed:,.{digits}g}"
    )


def describe_gap(search: str, gap: Estimate, metric: str, typical: float) -> str:
    """`gap` is the search's test score minus tuning's."""
    if math.isnan(gap.value):
        return sentence(f"{searches([search])} cannot be compared, for want of a model")

    def in_words(difference: float) -> str:
        size = format(abs(difference), number_format(metric, typical))
        if not size.strip("0.%"):
            return "the same"
        return f"{size.replace('%', ' points')} {'higher' if difference > 0 else 'lower'}"

    is_clear = gap.verdict in ("better", "worse")
    judged = f"clearly {gap.verdict} than tuning" if is_clear else "too close to tuning to call"
    mean = sentence(f"{searches([search])} is {judged}: its mean score is {in_words(gap.value)}")
    if not math.isfinite(gap.low) or in_words(gap.low) == in_words(gap.high):
        return mean
    return f"{mean} Single runs range from {in_words(gap.low)} to {in_words(gap.high)}."


def how_to_read_the_intervals(budget: float, recording: Recording) -> str:
    return (
        f"Each is compared with tuning, given {duration(budget)}. A mean is clear only outside the "
        "grey band, which is one standard error of the test score. Bars hold 95% of searches on "
        "trials redrawn from the recording: the luck of one search. Neither covers another split, "
        f"table or machine (this one was {', '.join(recording.processors)[:300]})."
    )


def which_patience(enough: int | None, trials: int, budget: float | None, watched: str) -> Finding:
    given = f"Given {duration(budget)}" if budget else f"For {counted(trials, 'trial')}"
    if enough is None:
        return Finding(f"{given}, no patience finds a model.", "")
    reason = f"comes within 0.1% of the lowest validation {loss_name(watched)} that any finds."
    if are_too_few(trials):
        return Finding(
            f"With only {counted(trials, 'trial')}, this cannot say which patience is enough.",
            f"On these, patience {enough:,} {reason}",
        )
    return Finding(f"{given}, patience {enough:,} is enough.", f"It is the least that {reason}")
