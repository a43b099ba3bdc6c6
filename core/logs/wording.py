"""What is said about a visitor's log."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from ..errors import listed
from ..phrases import Finding, counted, describe_stop
from ..stopping import Rule, value_at
from .assessment import Assessment, Review
from .pace import has_gaps
from .series import Series
from .shapes import never_worsens

NO_VALIDATION = (
    "This log has no validation curve, and a training curve cannot show when to stop. "
    "You can still choose one above."
)
AN_EXAMPLE = "An example, until you give a log: a run of the lab's own network."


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
        return Finding(
            "This run was already stopped early.",
            "The log cannot show what a longer patience would have found.",
        )
    if verdict.kind == "diverged":
        if not check:
            return Finding("This run diverged.", "")
        detail = f"{from_best}."
        if verdict.worsens:
            detail += " The training curve gets worse too, so this is not overfitting."
        return Finding(f"This run diverged after check {check:,}.", detail)
    if verdict.kind == "overfits":
        training = (
            "" if review.training is None else ", while the training curve does not get worse"
        )
        return Finding(f"This run overfits after check {check:,}.", f"{from_best}{training}.")
    if verdict.kind == "still improving":
        return Finding(
            "This run is still improving.",
            f"Its best is check {check:,} of {len(values):,}. Train longer before you trust any "
            "patience.",
        )
    return Finding(f"This run levels off from check {check:,}.", f"{from_best}.")


def recommendation(advice: Assessment) -> Finding:
    low, high = advice.recommended_range
    across = f" across {len(advice.reviews):,} runs" if len(advice.reviews) > 1 else ""
    within = f"anything from {low:,} to {high:,} is reasonable"
    if advice.patience == advice.recommended_patience:
        return Finding(f"Use patience {advice.patience:,}.", f"Recommended{across}; {within}.")
    return Finding(
        f"You are trying patience {advice.patience:,}.",
        f"Recommended{across}: {advice.recommended_patience:,}; {within}.",
    )


def effect(advice: Assessment) -> str:
    """What the patience on show does to this log."""
    outcome, history = advice.outcome, advice.review.history
    if not outcome.stopped:
        _, waited = history.counter_at(np.array(advice.checks))
        keeps = f" It keeps check {outcome.kept:,}." if outcome.kept else ""
        return f"Here the log ends first, with {waited:,} of {advice.patience:,} used.{keeps}"
    sentence = describe_stop(outcome, advice.rule, "check")
    if advice.diagnosis == "already stopped early":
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
    return f"{advice.lines.note} {carries_over}".strip()


def cautions(advice: Assessment) -> list[str]:
    """Each once, with the runs that it is about unless that is all of them."""
    reviews, left_out, runs_by_caution = advice.reviews, advice.left_out, defaultdict(list)
    for review in reviews:
        for caution in _cautions_of(review, is_on_show=review is advice.review):
            runs_by_caution[caution].append(review.series.run or review.series.name)
    sentences = [
        caution if len(runs) == len(reviews) else f"In {listed(runs, 4)}: {caution}"
        for caution, runs in runs_by_caution.items()
    ]
    if len(reviews) > 1:
        sentences.append(
            f"There are several runs ({len(reviews):,}). The recommendation covers them all; the "
            f"other figures are for {advice.series.name!r}."
        )
    sentences += [f"{run!r} is left out. {why}" for run, why in list(left_out.items())[:20]]
    if len(left_out) > 20:
        sentences.append(f"{len(left_out) - 20:,} more runs are left out.")
    return sentences + _from_related_series(advice.review, advice.rule)


def _cautions_of(review: Review, is_on_show: bool) -> list[str]:
    series, kind = review.series, review.diagnosis.kind
    sentences = list(series.notes)
    if series.meaning.role == "training":
        sentences.append("This looks like a training curve, which cannot show overfitting.")
    elif series.meaning.role == "test":
        sentences.append(
            "This curve is named test. A set that chooses the stop cannot also score it."
        )
    elif series.meaning.role == "unlabelled":
        sentences.append("The log does not say that this is validation data.")
        if never_worsens(series):
            sentences.append("It never gets worse, like a training curve.")
    if series.meaning.maximize is None:
        sentences.append(
            "Its name does not say which way is better, so its first moves decided. Check that."
        )
    if not np.isfinite(series.values).all():
        sentences.append("Some checks are not finite, as when a run diverges.")
    elif kind == "diverged":
        sentences.append("The run diverged. A lower learning rate may do more than any patience.")
    if kind == "still improving" and not is_on_show:
        sentences.append("The curve was still improving at its end.")
    if kind == "already stopped early" and not is_on_show:
        sentences.append(
            "The run looks already stopped early, so it cannot judge a longer patience."
        )
    if has_gaps(series):
        sentences.append(
            "The checks are unevenly spaced, as if the log were thinned or cut. "
            "Patience here counts the checks that it holds; export the full history."
        )
    return sentences


def _from_related_series(review: Review, rule: Rule) -> list[str]:
    sentences = []
    if helped := [drop for drop in review.drops if drop.patience]:
        drop = max(helped, key=lambda drop: drop.patience)
        enough = "lasts" if rule.patience >= drop.patience else "does not last"
        sentences.append(
            f"The learning rate drops at check {drop.check:,}, and that helped. It takes patience "
            f"{drop.patience:,} to get there, so {rule.patience:,} {enough} long enough."
        )
    if other := review.disagreement:
        sentences.append(
            f"{other.label} prefers check {other.best:,}, where it is {other.value_there:.4g}, "
            f"against {other.value_at_ours:.4g} at check {review.history.best:,}. Watch the curve "
            "that you care about."
        )
    return sentences


def report(advice: Assessment) -> list[str]:
    marks = [
        f"  {name}: check {check:,}, {value_at(advice.series.values, check):.6g}"
        + (f" ({advice.series.where(check)})" if advice.series.where(check) else "")
        for name, check in advice.marks.items()
        if check
    ]
    return [
        understood(advice),
        "",
        str(diagnosis(advice.review)),
        str(recommendation(advice)),
        effect(advice),
        *marks,
        *(f"Note: {caution}" for caution in cautions(advice)),
        "",
        f"Lines for {advice.lines.library}:",
        "",
        *advice.lines.code.split("\n"),
        "",
        about_the_lines(advice),
    ]
