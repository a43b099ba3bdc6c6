"""The lesson's questions. Their options and answers are computed from the run on show."""

from dataclasses import dataclass

from ..phrases import Finding, counted, describe_stop
from ..stopping import Rule
from .findings import Change, training_longer
from .run import Run


@dataclass(frozen=True)
class Quiz:
    question: str
    options: list[str]
    right: str
    explanation: str

    def reply_to(self, answer: str) -> Finding:
        if answer == self.right:
            return Finding("Right.", f"The answer is “{self.right.lower()}”. {self.explanation}")
        correction = f"You said “{answer.lower()}”, but the answer is “{self.right.lower()}”."
        return Finding("Not quite.", f"{correction} {self.explanation}")


def true_or_false(run: Run) -> Quiz:
    question = "True or false: training for longer always gives a better model."
    return Quiz(question, ["True", "False"], "False", _evidence_on_longer(run))


def _evidence_on_longer(run: Run) -> str:
    longer = training_longer(run)
    if longer is None:
        return "This run diverged, so its last epoch is no model at all."
    training, test = longer.training, longer.test
    figures = (
        f"From epoch {longer.start} to {longer.end}, training accuracy goes from "
        f"{training.before:.1%} to {training.after:.1%}, and test accuracy from {test.before:.1%} "
        f"to {test.after:.1%}."
    )
    if test.direction != "down":
        return f"{figures} So this run is no counterexample."
    if training.direction != "up":
        return f"{figures} So longer training made this model worse."
    overfits = f"{figures} This is **overfitting**: better on its own images, worse on new ones."
    if not run.memorised[-1]:
        return overfits
    wrong = len(run.mislabelled.rows)
    return f"{overfits} It has **memorised** {run.memorised[-1]} of the {wrong} wrong labels."


def likely_stops(run: Run) -> list[tuple[int, int]]:
    """The stop and the kept epoch of patience 5, among the usual mistakes: no patience, the last
    weights, and foresight."""
    outcome, hasty = run.result(Rule(5)).outcome, run.result(Rule(1)).outcome
    stop, kept, best = outcome.trained, outcome.kept or 0, outcome.best or 0
    later = best if best != kept else stop
    return sorted(
        {(stop, kept), (hasty.trained, hasty.kept or 0), (stop, stop), (later + 5, later)}
    )


def find_the_stop(run: Run) -> Quiz:
    outcome = run.result(Rule(5)).outcome

    def option(stop: int, kept: int | None) -> str:
        return f"It stops at {stop} and keeps {kept}"

    moral = (
        f"It cannot see ahead, so it misses the **best** epoch of the whole run, {outcome.best}."
    )
    if outcome.kept == outcome.best:
        moral = "On this seed, that is the **best** epoch of the whole run."
    return Quiz(
        "With patience 5, what does the rule do?",
        [option(*pair) for pair in likely_stops(run)],
        option(outcome.trained, outcome.kept),
        f"It waits five epochs after the low at {outcome.kept}, then returns to it. {moral}",
    )


_DIRECTIONS = {
    "up": "Higher, by a percentage point or more",
    "same": "About the same",
    "down": "Lower, by a percentage point or more",
}


def wait_longer(run: Run) -> Quiz:
    short, long = run.result(Rule(5)), run.result(Rule(10))
    change = Change(short.accuracy_kept, long.accuracy_kept)
    extra = counted(long.outcome.trained - short.outcome.trained, "more epoch")
    if long.kept == short.kept:
        explanation = f"Patience 5 kept the same epoch, so {extra} bought nothing."
    else:
        explanation = (
            f"{describe_stop(long.outcome, Rule(10), 'epoch')} That costs {extra}. The validation "
            f"loss is lower, and test accuracy goes from {change.before:.1%} to {change.after:.1%}."
        )
        if change.points <= 0:
            explanation += " A lower loss is not always a higher accuracy."
    question = "Compared with patience 5, the test accuracy will be…"
    return Quiz(question, list(_DIRECTIONS.values()), _DIRECTIONS[change.direction], explanation)


def clean_labels(run: Run) -> Quiz:
    result = run.result(Rule(10))
    change = Change(result.accuracy_kept, result.accuracy_last)
    extra = counted(run.epochs_done - result.outcome.trained, "more epoch")
    explanation = (
        f"Training to the end costs {extra}, and test accuracy goes from {change.before:.1%} to "
        f"{change.after:.1%}. Stopping is also insurance, since real labels are often worse than "
        "they look."
    )
    question = "Compared with stopping, the test accuracy at the very end will be…"
    return Quiz(question, list(_DIRECTIONS.values()), _DIRECTIONS[change.direction], explanation)
