"""The last step: every search is given the same CPU."""

import streamlit as st

from core.search.metrics import METRICS
from core.search.race import Band, Race, budget_curve, catch_up
from core.search.wording import race as say
from core.search.wording import recording as about_recording
from core.search.wording.names import is_share, test_score_name, validation_score_name

from ...charts.search.race import SearchLine, show_race
from ...shell.layout import heading, picture_and_answer, show_table, show_verdict
from .controls import View, controls, show_source, view_in_force
from .details import every_patience, how_sure, one_trial
from .steps import details
from .use_it import fit_command, use_it


def race() -> None:
    view = view_in_force()
    title = f"For the same CPU, which search wins{' on your table' if view.is_own else ''}?"
    heading(title, f"{say.INTRODUCTION} {say.ABOUT_PRUNING if view.pruning else ''}")
    controls(view, for_a_race=True)
    result, recording = view.race, view.recording
    watched = recording.about.metric
    metric = view.test_metric or watched
    places = picture_and_answer()
    with places.picture:
        _picture(view, result)
        show_source(view, say.how_to_read_it(result, recording, metric))
    with places.answer:
        show_verdict(say.verdict(result, metric, recording.test_errors[metric]))
        for caution in about_recording.caution(result.trials):
            st.warning(caution)
    with places.more:
        show_table(say.table(result, watched, metric), "What each search achieves.")
        if notes := say.time_left_over(result) + about_recording.what_it_lacks(recording):
            st.markdown(" ".join(notes))
        if needs := view.source.cached(catch_up, result):
            st.markdown(say.describe_catch_up(needs, watched))
    fit_command(view)
    details(
        {
            "One trial": lambda: one_trial(view),
            "How sure?": lambda: how_sure(view),
            "Every patience": lambda: every_patience(view, view.budget),
            "Use it": lambda: use_it(view),
        }
    )


def _picture(view: View, result: Race) -> None:
    metric, watched, lines = view.test_metric, view.recording.about.metric, {}
    as_score = METRICS[watched].as_loss  # it is its own inverse
    for name, strategy in result.strategies.items():
        curve, means = view.source.cached(budget_curve, strategy, view.trials), result.means[name]
        if metric:
            lines[name] = SearchLine(curve.seconds, curve.test[metric], means.test[metric])
        else:
            losses = curve.validation_loss
            scores = Band(*map(as_score, (losses.mean, losses.low, losses.high)))
            lines[name] = SearchLine(curve.seconds, scores, as_score(means.validation_loss))
    score = test_score_name(metric) if metric else validation_score_name(watched)
    better = "higher" if METRICS[metric or watched].maximize else "lower"
    show_race(f"{score}; {better} is better", is_share(metric or watched), lines, result.budget)
