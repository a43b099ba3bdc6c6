"""What a person should know before acting on the advice, the most pressing first."""

from collections import defaultdict

import numpy as np

from ..errors import listed
from ..stopping import Rule
from . import pace, wording
from .assessment import Assessment
from .frameworks import checks_without_fitness
from .related_series import judges_answers
from .review import Review
from .shapes import never_worsens


def cautions(advice: Assessment) -> list[str]:
    """Each once, with the runs that it is about unless that is all of them."""
    reviews, left_out, runs_by_caution = advice.reviews, advice.left_out, defaultdict(list)
    for review in reviews:
        for caution in _about_the_curve(review, is_on_show=review is advice.review):
            runs_by_caution[caution].append(review.series.run or review.series.name)
    sentences = [
        caution if len(runs) == len(reviews) else f"In {listed(runs, 4)}: {caution}"
        for caution, runs in runs_by_caution.items()
    ]
    review = advice.review
    sentences += [_which_to_watch(review), _where_the_replay_differs(review)]
    if len(reviews) > 1:
        sentences.append(
            f"There are several runs ({len(reviews):,}). The recommendation covers them all; the "
            f"other figures are for {advice.series.name!r}."
        )
    if advice.refit and advice.action in ("keep the best weights", "use this patience"):
        sentences.append(f"{wording.refit(advice)} Use the lines in each fold.")
    sentences += [f"{run!r} is left out. {why}" for run, why in list(left_out.items())[:20]]
    if len(left_out) > 20:
        sentences.append(f"{len(left_out) - 20:,} more runs are left out.")
    sentences += [_learning_rate_drop(review, advice.rule), _about_the_ending(review)]
    return list(filter(None, sentences))


def _about_the_curve(review: Review, is_on_show: bool) -> list[str]:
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
    elif kind == "diverged" and not is_on_show:
        sentences.append("The run diverged. A lower learning rate may do more than any patience.")
    if kind == "still improving" and not is_on_show:
        sentences.append("The curve was still improving at its end.")
    if kind == "already stopped early" and not is_on_show:
        sentences.append("The run was already stopped early, so it cannot judge a longer patience.")
    if checks_without_fitness(series):
        sentences.append(
            "Ultralytics counts no patience while its fitness is 0, so those checks are a warm-up."
        )
    if pace.starts_late(series):
        sentences.append(
            f"This looks like the tail of a run: it starts at {series.where(1)}. Its best may lie "
            "earlier, so give the whole log if you can."
        )
    if pace.has_gaps(series):
        sentences.append(
            "The checks are unevenly spaced, as if the log were thinned or cut. "
            "Patience here counts the checks that it holds; export the full history."
        )
    return sentences


def _which_to_watch(review: Review) -> str:
    other, ours = review.disagreement, review.series.label
    if other is None:
        return ""
    score, loss = (ours, other.label) if judges_answers(review.series) else (other.label, ours)
    return (
        f"{other.label} prefers check {other.best:,}, where it is {other.value_there:.4g}, against "
        f"{other.value_at_ours:.4g} at check {review.history.best:,}. Watch {score} if that is "
        f"what you are judged by, and {loss} if you need probabilities that you can trust."
    )


def _where_the_replay_differs(review: Review) -> str:
    series, best = review.series, review.history.best
    stated, at = series.stated, pace.counter(series, series.stated.best_unit)
    if stated.best is None or at is None or best is None or at[best - 1] == stated.best:
        return ""
    unit = stated.best_unit
    differs = (
        f"The log names {unit} {stated.best:,} as its best, and the replay finds {unit} "
        f"{at[best - 1]:,.10g}."
    )
    if stated.best < at[0] and pace.starts_late(series):
        return f"{differs} The log's best lies before the part that was given."
    if stated.best not in at:
        apart = pace.spacing(series, unit) or 1
        printed = f"prints one {unit} in {apart:,.10g}" if apart > 1 else "does not print that one"
        return f"{differs} The log {printed}, and the replay sees only what it prints."
    if series.values[at == stated.best][0] == series.values[best - 1]:
        return f"{differs} They tie in the digits that are printed."
    if stated.watched and not series.meaning.library_stops_on_it:
        return f"{differs} It went by {stated.watched}."
    return f"{differs} It may have watched another curve, or had a min_delta."


def _learning_rate_drop(review: Review, rule: Rule) -> str:
    drop = max(review.drops, key=lambda drop: drop.patience, default=None)
    if drop is None or not drop.patience:
        return ""
    enough = "lasts" if rule.patience >= drop.patience else "does not last"
    return (
        f"The learning rate drops at check {drop.check:,}, and that helped. It takes patience "
        f"{drop.patience:,} to get there, so {rule.patience:,} {enough} long enough."
    )


def _about_the_ending(review: Review) -> str:
    series, stated = review.series, review.series.stated
    if review.may_be_cut_at_best:
        return (
            f"{series.library} cuts this result at its best round when it stops early. If it did, "
            f"refit with {review.history.checks:,} rounds. If that number was your limit, raise it."
        )
    if review.ending == "interrupted":
        return "The log says that the training was interrupted, so no rule ended it."
    said = []
    if review.ending == "cut short":
        said.append(
            f"The log ends short of its plan of {stated.planned:,.10g} {stated.planned_unit}s, and "
            "does not say why. The run may be going on, or may have crashed."
        )
    if stop := review.possible_stop:
        on = "" if stop.watched == series.label else f" on {stop.watched}"
        said.append(
            f"It is possible that early stopping ended this run, since patience {stop.patience:,}"
            f"{on} would end it at this very check. If so, the log cannot judge a longer patience."
        )
    return " ".join(said)
