"""The lesson's three exercises. Their options and answers are computed from the run on show."""

from collections.abc import Callable
from dataclasses import dataclass

from ..phrases import Finding, counted, describe_stop
from ..stopping import Rule
from .findings import NOISY, Change
from .run import Run


@dataclass(frozen=True)
class Quiz:
    options: list[str]
    right: str
    explanation: str

    def reply_to(self, answer: str) -> Finding:
        if answer == self.right:
            return Finding(f"Right: {self.right.lower()}.", self.explanation)
        detail = f"You said: {answer.lower()}. {self.explanation}"
        return Finding(f"Not quite: {self.right.lower()}.", detail)


@dataclass(frozen=True)
class Exercise:
    question: str
    noise: int
    patience: int
    quiz: Callable[[Run], Quiz]


def _find_the_stop(run: Run) -> Quiz:
    """The wrong options are the usual mistakes: no patience, the last weights, and foresight."""
    outcome, hasty = run.result(Rule(5)).outcome, run.result(Rule(1)).outcome
    stop, kept, best = outcome.trained, outcome.kept or 0, outcome.best or 0
    later = best if best != kept else stop
    pairs = {(stop, kept), (hasty.trained, hasty.kept or 0), (stop, stop), (later + 5, later)}

    def option(stops: int, keeps: int) -> str:
        return f"It stops at {stops} and keeps {keeps}"

    moral = "The rule cannot see ahead: it gave up during a pause."
    if kept == best:
        moral = "On this seed, five was enough."
    explanation = f"It waits five epochs after its last new low, then returns to that low. {moral}"
    return Quiz([option(*pair) for pair in sorted(pairs)], option(stop, kept), explanation)


_DIRECTIONS = {
    "up": "Higher, by a point or more",
    "same": "About the same",
    "down": "Lower, by a point or more",
}


def _wait_longer(run: Run) -> Quiz:
    short, long = run.result(Rule(5)), run.result(Rule(10))
    change = Change(short.accuracy_kept, long.accuracy_kept)
    extra = counted(long.outcome.trained - short.outcome.trained, "more epoch")
    if long.kept == short.kept:
        explanation = f"Patience 5 kept the same epoch, so {extra} bought nothing."
    else:
        explanation = (
            f"{describe_stop(short.outcome, Rule(5), 'epoch')} For {extra}, the validation loss is "
            f"lower and test accuracy goes from {change.before:.1%} to {change.after:.1%}."
        )
        if change.points <= 0:
            explanation += " A lower loss is not always a higher accuracy."
    return Quiz(list(_DIRECTIONS.values()), _DIRECTIONS[change.direction], explanation)


def _clean_labels(run: Run) -> Quiz:
    result = run.result(Rule(10))
    change = Change(result.accuracy_kept, result.accuracy_last)
    extra = counted(run.epochs_done - result.outcome.trained, "more epoch")
    explanation = (
        f"It costs {extra}, and test accuracy goes from {change.before:.1%} to {change.after:.1%}. "
        "Stopping is also insurance, since real labels are often worse than they look."
    )
    return Quiz(list(_DIRECTIONS.values()), _DIRECTIONS[change.direction], explanation)


EXERCISES = (
    Exercise(
        "Some labels are wrong, and patience is 5. Read the validation curve: what does the rule "
        "do?",
        NOISY,
        5,
        _find_the_stop,
    ),
    Exercise(
        "Patience is now 10. Compared with patience 5, the test accuracy will be…",
        NOISY,
        10,
        _wait_longer,
    ),
    Exercise(
        "The labels are clean. Compared with stopping, the test accuracy at the very end will be…",
        0,
        10,
        _clean_labels,
    ),
)
