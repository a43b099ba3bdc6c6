"""What is said about a visitor's log."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..errors import listed
from ..phrases import counted, describe_stop
from ..stopping import Rule, value_at
from .diagnosis import has_gaps
from .review import Review
from .series import Series
from .shapes import never_worsens

if TYPE_CHECKING:
    from .advice import Advice

NO_VALIDATION = (
    "This log has no validation curve, and a training curve cannot show when to stop. "
    "You can still choose one above."
)
CARRIES_OVER = "The advice is for a run with these settings, validated as often as in the log."


def equally_likely(curves: int) -> str:
    return f"{curves} curves are equally likely to be the one you stop on. Choose one above."


def curve_name(series: Series) -> str:
    """The metric first, so that a long file name cannot push it out of sight."""
    run = series.run if len(series.run) <= 40 else f"…{series.run[-38:]}"
    return f"{series.label[:100]} ({run})" if run else series.label[:100]


def understood(advice: "Advice") -> str:
    series = advice.series
    writer = f" from {series.library}" if series.library else ""
    span = f" ({series.where(1)} to {series.where(advice.checks)})" if series.where(1) else ""
    runs = f", the first of {len(advice.reviews):,} runs" if len(advice.reviews) > 1 else ""
    better = "higher" if advice.rule.maximize else "lower"
    return (
        f"Read {series.form}{writer}: {counted(advice.checks, 'check')} of "
        f"{series.name}{span}{runs}. {better.capitalize()} is better."
    )


def diagnosis(review: Review) -> tuple[str, str]:
    """What happened, and the figures that show it."""
    found, values, label = review.diagnosis, review.series.values, review.series.label
    check, at_best, last = found.check, value_at(values, found.check), values[-1]
    from_best = f"{label} goes from {at_best:.4g} there to {last:.4g} at the end"
    if stop := found.earlier_stop:
        gain = f" and min_delta {stop.min_delta:g}" if stop.min_delta else ""
        turned = f" It had begun to get worse after check {check:,}." if found.worsens else ""
        return (
            "This run was already stopped early."
            if review.series.ended_early
            else "This run looks already stopped early.",
            f"Patience {stop.patience:,}{gain} on {stop.label} ends it exactly here.{turned} The "
            "log cannot show what a longer patience would have found.",
        )
    if found.kind == "diverged":
        detail = f"{from_best}."
        if found.worsens:
            detail += " The training curve gets worse too, so this is not overfitting."
        return (
            (f"This run diverged after check {check:,}.", detail)
            if check
            else ("This run diverged.", "")
        )
    if found.kind == "overfits":
        training = (
            "" if review.training is None else ", while the training curve does not get worse"
        )
        return f"This run overfits after check {check:,}.", f"{from_best}{training}."
    if found.kind == "still improving":
        return (
            "This run is still improving.",
            f"Its best is check {check:,} of {len(values):,}. Train longer before you trust any "
            "patience.",
        )
    return f"This run levels off from check {check:,}.", f"{from_best}."


def recommendation(advice: "Advice") -> tuple[str, str]:
    low, high = advice.recommended_range
    across = f" across {len(advice.reviews):,} runs" if len(advice.reviews) > 1 else ""
    within = f"anything from {low:,} to {high:,} is reasonable"
    if advice.patience == advice.recommended_patience:
        return f"Use patience {advice.patience:,}.", f"Recommended{across}; {within}."
    return (
        f"You are trying patience {advice.patience:,}.",
        f"Recommended{across}: {advice.recommended_patience:,}; {within}.",
    )


def effect(advice: "Advice") -> str:
    """What the patience on show does to this log."""
    outcome, history = advice.outcome, advice.reviews[0].history
    if not outcome.stopped:
        _, waited = history.counter_at(np.array(advice.checks))
        keeps = f" It keeps check {outcome.kept:,}." if outcome.kept else ""
        return f"Here the log ends first, with {waited:,} of {advice.patience:,} used.{keeps}"
    said = describe_stop(outcome, advice.rule, "check")
    if advice.diagnosis == "already stopped early":
        said = said.replace("of the whole run", "that this log shows")
    if not outcome.kept:
        return said
    cost = f"{advice.given_up:.3g} of {advice.series.label}" if advice.given_up else "nothing"
    return f"{said} That saves {advice.share_saved:.0%} of the training, and gives up {cost}."


def cautions(reviews: Sequence[Review], left_out: dict[str, str], rule: Rule) -> list[str]:
    """Each once, with the runs that it is about unless that is all of them."""
    runs_by_caution = defaultdict(list)
    for review in reviews:
        for caution in _cautions_of(review, is_on_show=review is reviews[0]):
            runs_by_caution[caution].append(review.series.run or review.series.name)
    said = [
        caution if len(runs) == len(reviews) else f"In {listed(runs, 4)}: {caution}"
        for caution, runs in runs_by_caution.items()
    ]
    if len(reviews) > 1:
        said.append(
            f"There are several runs ({len(reviews):,}). The recommendation covers them all; the "
            f"other figures are for {reviews[0].series.name!r}."
        )
    said += [f"{run!r} is left out. {why}" for run, why in list(left_out.items())[:20]]
    if len(left_out) > 20:
        said.append(f"{len(left_out) - 20:,} more runs are left out.")
    return said + _insights(reviews[0], rule)


def _cautions_of(review: Review, is_on_show: bool) -> list[str]:
    series, kind = review.series, review.diagnosis.kind
    said = list(series.notes)
    if series.meaning.role == "training":
        said.append("This looks like a training curve, which cannot show overfitting.")
    elif series.meaning.role == "test":
        said.append("This curve is named test. A set that chooses the stop cannot also score it.")
    elif series.meaning.role == "unlabelled":
        said.append("The log does not say that this is validation data.")
        if never_worsens(series):
            said.append("It never gets worse, like a training curve.")
    if series.meaning.maximize is None:
        said.append(
            "Its name does not say which way is better, so its first moves decided. Check that."
        )
    if not np.isfinite(series.values).all():
        said.append("Some checks are not finite, as when a run diverges.")
    elif kind == "diverged":
        said.append("The run diverged. A lower learning rate may do more than any patience.")
    if kind == "still improving" and not is_on_show:
        said.append("The curve was still improving at its end.")
    if kind == "already stopped early" and not is_on_show:
        said.append("The run looks already stopped early, so it cannot judge a longer patience.")
    if has_gaps(series):
        said.append(
            "The checks are unevenly spaced, as if the log were thinned or cut. "
            "Patience here counts the checks that it holds; export the full history."
        )
    return said


def _insights(review: Review, rule: Rule) -> list[str]:
    said = []
    if helped := [drop for drop in review.drops if drop.patience]:
        drop = max(helped, key=lambda own: own.patience)
        enough = "lasts" if rule.patience >= drop.patience else "does not last"
        said.append(
            f"The learning rate drops at check {drop.check:,}, and that helped. It takes patience "
            f"{drop.patience:,} to get there, so {rule.patience:,} {enough} long enough."
        )
    if other := review.dissent:
        said.append(
            f"{other.label} prefers check {other.best:,}, where it is {other.value_there:.4g}, "
            f"against {other.value_at_ours:.4g} at check {review.history.best:,}. Watch the curve "
            "that you care about."
        )
    return said


def report(advice: "Advice") -> list[str]:
    marks = [
        f"  {name}: check {check:,}, {value_at(advice.series.values, check):.6g}"
        + (f" ({advice.series.where(check)})" if advice.series.where(check) else "")
        for name, check in advice.marks.items()
        if check
    ]
    return [
        understood(advice),
        "",
        advice.explanation,
        " ".join(recommendation(advice)),
        effect(advice),
        *marks,
        *(f"Note: {caution}" for caution in advice.cautions),
        "",
        f"Lines for {advice.lines.library}:",
        "",
        *advice.lines.code.split("\n"),
        "",
        f"{advice.lines.note} {CARRIES_OVER}".strip(),
    ]
