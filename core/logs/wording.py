"""What is said about a visitor's log."""

from collections import Counter
from collections.abc import Sequence

from ..phrases import Finding, counted, describe_stop, joined
from ..stopping import value_at
from . import pace
from .assessment import Assessment
from .next_run import best_of_each_fold
from .review import Review
from .series import Series

NO_VALIDATION = (
    "This log has no validation curve, and a training curve cannot show when to stop. "
    "You can still choose one above."
)


def an_example(trained: str) -> str:
    return f"An example, until you give a log: the lab's own network, trained {trained}."


def added_to_earlier_runs(name: str) -> str:
    return f"{name} has the same curves as your last upload, so it was added as another run."


def equally_likely(curves: int) -> str:
    return f"{curves} curves are equally likely to be the one you stop on. Choose one above."


def curve_names(curves: Sequence[Series]) -> list[str]:
    """Numbered where two would read alike, since a list tells its options apart by their text."""
    names = [_curve_name(series) for series in curves]
    counts = Counter(names)
    return [
        name if counts[name] == 1 else f"{place}. {name}" for place, name in enumerate(names, 1)
    ]


def _curve_name(series: Series) -> str:
    """The metric first, so that a long file name cannot push it out of sight."""
    run = series.run if len(series.run) <= 40 else f"…{series.run[-38:]}"
    return f"{series.label[:100]} ({run})" if run else series.label[:100]


def understood(advice: Assessment) -> str:
    series = advice.series
    writer = f" from {series.library}" if series.library else ""
    span = f" ({series.where(1)} to {series.where(advice.checks)})" if series.where(1) else ""
    runs = f", the first of {len(advice.reviews):,} runs" if len(advice.reviews) > 1 else ""
    better = "higher" if advice.rule.maximize else "lower"
    return (
        f"Read {series.form}{writer}: {counted(advice.checks, 'check')} of "
        f"{series.name}{span}{runs}. {better.capitalize()} is better."
    )


def diagnosis(review: Review) -> Finding:
    """What happened, and the figures that show it."""
    verdict, values, label = review.diagnosis, review.series.values, review.series.label
    check, at_best, last = verdict.check, value_at(values, verdict.check), values[-1]
    from_best = f"{label} goes from {at_best:.4g} there to {last:.4g} at the end"
    if verdict.kind == "already stopped early":
        shows_a_turn = verdict.worsens and review.series.stated.best is None
        turned = f" It had begun to get worse after check {check:,}." if shows_a_turn else ""
        return Finding(
            "This run was already stopped early.",
            f"{_evidence_of_a_stop(review.series)}{turned} It cannot show what a longer patience "
            "would have found.",
        )
    if verdict.kind == "diverged":
        if not check:
            return Finding("This run diverged.", "")
        detail = f"{from_best}."
        if verdict.worsens:
            detail += " The training curve gets worse too, so this is not overfitting."
        return Finding(f"This run diverged after check {check:,}.", detail)
    if verdict.kind == "overfits":
        training = ""
        if review.training is not None:
            losses = review.history.rule.as_loss(review.training)
            goes = "goes on improving" if losses[-1] < losses[check - 1] else "holds about level"
            training = f", while the training curve {goes}"
        return Finding(f"This run overfits after check {check:,}.", f"{from_best}{training}.")
    if verdict.kind == "still improving":
        best = f"Its best is check {check:,} of {len(values):,}."
        return Finding("This run is still improving.", best)
    return Finding(f"This run levels off from check {check:,}.", f"{from_best}.")


def _evidence_of_a_stop(series: Series) -> str:
    stated = series.stated
    if stated.ending == "finished":
        plan = f"{stated.planned:,.10g} {stated.planned_unit}s"
        return f"The training finished short of its plan of {plan}, and the log does not say why."
    said = [
        f"its patience was {stated.patience:,}" if stated.patience else "",
        f"it watched {stated.watched}" if stated.watched else "",
        "" if stated.best is None else f"its best was {stated.best_unit} {stated.best:,}",
    ]
    sentence = f"The log says that {joined(['it stopped', *filter(None, said)])}."
    at = pace.counter(series, stated.best_unit)
    if stated.patience or stated.best is None or at is None or stated.best_unit != "epoch":
        return sentence
    waited = int((at > stated.best).sum())
    return f"{sentence} That means patience {waited:,}." if waited else sentence


def action(advice: Assessment) -> Finding:
    """The one change that matters most for this run."""
    match advice.action:
        case "log a validation curve":
            return Finding(
                "Log a validation curve.",
                "A training curve tends to improve for as long as you train, so no patience can be "
                "chosen from it.",
            )
        case "lower the learning rate":
            return Finding(
                "Lower the learning rate.",
                "No patience mends a run that diverges. The lines divide the rate by ten.",
            )
        case "train longer":
            return _train_longer(advice)
        case "refit":
            return refit(advice)
        case "keep the best weights":
            return _keep_the_best(advice)
    return recommendation(advice)


def _keep_the_best(advice: Assessment) -> Finding:
    values = advice.series.values
    gain = f"{abs(values[-1] - value_at(values, advice.best)):.3g} of {advice.series.label}"
    follows = "The lines below do that."
    if not advice.rule.keep_best:
        follows = "You chose to keep the last."
    elif advice.kept != advice.best:
        follows = "The lines below keep the best check that their patience reaches."
    return Finding(
        "Keep the best weights.",
        f"Going back from the last check to check {advice.best:,} gains {gain}. {follows}",
    )


def _train_longer(advice: Assessment) -> Finding:
    how = {"its plan": "Let it finish its plan: the", "twice the log": "Double its length: the"}
    opening = how.get(advice.next_run.limit.basis, "The")
    return Finding(
        "Train longer.", f"{opening} lines allow {advice.lines.limit:,} {advice.lines.unit}."
    )


def refit(advice: Assessment) -> Finding:
    bests, unit = best_of_each_fold(advice.reviews), pace.usual_unit(advice.series)
    headline = f"Refit with {counted(advice.refit or 0, unit)}."
    if advice.stated.folds == "their mean":
        return Finding(headline, "That is where the mean over the folds is best.")
    each = joined([f"{best:,}" for best in bests]) if len(bests) <= 10 else "the runs' own"
    return Finding(
        headline,
        f"If these {len(bests):,} runs are folds, train the final model on all rows for the mean "
        f"of their best {unit}s, {each}.",
    )


def recommendation(advice: Assessment) -> Finding:
    low, high = advice.recommended_range
    across = f" across {len(advice.reviews):,} runs" if len(advice.reviews) > 1 else ""
    within = f", and any from {low:,} to {high:,} is reasonable" if low < high else ""
    patience = f"patience {advice.patience:,}"
    if (apart := pace.rounds_apart(advice.series)) > 1:
        rounds, checks = apart * advice.patience, counted(advice.patience, "check")
        patience = f"a patience of {rounds:,} rounds, which is {checks} of this log"
    if advice.patience == advice.recommended_patience:
        return Finding(f"Use {patience}.", f"That is the recommended patience{across}{within}.")
    return Finding(
        f"You are trying {patience}.",
        f"The recommended patience{across} is {advice.recommended_patience:,}{within}.",
    )


def effect(advice: Assessment) -> str:
    """What the patience on show does to this log."""
    outcome = advice.outcome
    if not outcome.stopped:
        keeps = f", and keeps check {outcome.kept:,}" if outcome.kept else ""
        return f"Patience {advice.patience:,} does not stop this run before its log ends{keeps}."
    sentence = describe_stop(outcome, advice.rule, "check")
    if advice.ending not in ("ran to its plan", "unknown") or pace.starts_late(advice.series):
        sentence = sentence.replace("of the whole run", "that this log shows")
    if not outcome.kept:
        return sentence
    cost = f"{advice.given_up:.3g} of {advice.series.label}" if advice.given_up else "nothing"
    return f"{sentence} That saves {advice.share_saved:.0%} of the training, and gives up {cost}."


def how_to_read_the_sweep(runs: int) -> str:
    whose = f"Means over {runs:,} runs" if runs > 1 else "This run"
    return (
        f"{whose}, in hindsight. The recommendation allows for a next run that pauses for longer."
    )


def about_the_lines(advice: Assessment) -> str:
    carries_over = "The advice is for a run with these settings, validated as often as in the log."
    if advice.next_run.slower:
        carries_over = "Start from new weights, and ask again with that run's log."
    if advice.lines.patience >= advice.lines.limit:
        carries_over += " This patience is no shorter than the run, so it cannot stop it."
    return f"{advice.lines.note} {carries_over}".strip()
