"""The search page's tabs. Only the open one is computed."""

import numpy as np
import streamlit as st

from core.phrases import duration
from core.search import wording as say
from core.search.compare.comparison import compare_these
from core.search.compare.endings import endings, winning_trial
from core.search.compare.patiences import best_patience, enough_patience, means_by_patience

from ...charts.colours import KEPT, TEST, VALIDATION
from ...charts.search.intervals import show_intervals
from ...charts.search.trial import show_trial
from ...charts.sweep import show_sweep
from ...shell.address import choice
from ...shell.layout import show_finding, show_table
from ...shell.text import plain
from .controls import TRIAL, View
from .overview import overview
from .use_it import use_it


def details(view: View) -> None:
    sections = {
        "One trial": _one_trial,
        "How sure?": _uncertainty,
        "Every patience": _every_patience,
        "All recordings": overview,
        "Use it": use_it,
    }
    tabs = st.tabs(list(sections), **choice("tab", "One trial", list(sections)).widget())
    for tab, section in zip(tabs, sections.values(), strict=True):
        if tab.open:
            with tab:
                section(view)


def _one_trial(view: View) -> None:
    recording, replay, named = view.recording, view.source.replay, view.strategies
    rival = list(named)[1]
    winner = winning_trial(replay, named[rival], view.trials, view.budget)
    numbers = recording.numbers[: view.trials].tolist()
    left, right = st.columns([2, 1], gap="medium")
    trial = numbers.index(TRIAL.value) if TRIAL.value in numbers else winner
    right.selectbox(
        "Trial, in the order drawn",
        numbers,
        format_func=lambda n: (
            f"{n}, the winner with {say.SEARCH_NAMES[rival]}" if n == numbers[winner] else str(n)
        ),
        **TRIAL.widget(numbers[trial]),
    )
    found = [
        (key, end)
        for key, own in named.items()
        for end in endings(replay, own, trial, view.trials, view.budget)
    ]
    with left:
        as_drawn = {key: end for key, end in found if end.ended and not end.learning_rate}
        show_trial(
            say.validation_name(recording.about.metric), replay.drawn.histories[trial], as_drawn
        )
        rows = [
            {
                "Search": say.SEARCH_NAMES[key]
                + (f" at rate {end.learning_rate:g}" if end.learning_rate else ""),
                "Ends at": f"{end.ended:,}" if end.ended else "–",
                "Keeps": f"{end.kept:,}" if end.kept else "–",
                "Why it ended": say.why_it_ended(end, recording.about.metric),
            }
            for key, end in found
        ]
        show_table(rows, "Where each search ends the trial, and why.")
    right.code("\n".join(say.parameter_lines(recording.parameters[trial])), None)
    for failed, error in list(recording.failures.items())[:5]:
        right.caption(f"Trial {failed} failed: {plain(error)}")


def _uncertainty(view: View) -> None:
    recording = view.recording
    comparison = compare_these(view.source.replay, view.strategies, view.budget, view.trials)
    metrics = recording.about.test_metrics
    for index, (column, metric) in enumerate(
        zip(st.columns(len(metrics), gap="large"), metrics, strict=True)
    ):
        estimates = {key: own.test[metric] for key, own in comparison.against_tuned.items()}
        error, typical = float(recording.test_errors[index]), comparison.means["tuned"].test[index]
        with column:
            title = f"Test {say.METRIC_NAMES[metric]}, minus tuning's"
            show_intervals(title, "%" in say.number_format(metric, 1), error, estimates)
            for key, own in estimates.items():
                st.markdown(
                    f"{say.SEARCH_NAMES[key].capitalize()}: "
                    f"{say.describe_estimate(own, metric, typical)}"
                )
    st.caption(
        f"Each search is given {duration(view.budget)}. A difference is called real only outside "
        "the grey band, which is one standard error of the test score. Bars hold 95% of searches "
        "on trials redrawn from the recording: the luck of one search. Neither covers another "
        f"split, table or machine (this one was {plain(', '.join(recording.processors)[:300])})."
    )


def _every_patience(view: View) -> None:
    all_trials = view.source.ask(means_by_patience, view.trials, None, view.patience)
    same_cpu = view.source.ask(means_by_patience, view.trials, view.budget, view.patience)
    show_finding(
        *say.which_patience(enough_patience(all_trials), best_patience(same_cpu), view.budget)
    )
    metric, patiences = view.recording.about.metric, np.array(list(all_trials))
    chosen = min(view.patience, view.recording.rounds)
    spelling = say.number_format(metric, all_trials[chosen].validation_loss)
    cost, validation, test = st.columns(3, gap="medium")
    with cost:
        seconds = np.array([own.seconds for own in all_trials.values()])
        show_sweep("CPU seconds for all trials", ",.1f", KEPT, patiences, chosen, seconds)
    with validation:
        both = (
            np.array([own.validation_loss for own in means.values()])
            for means in (same_cpu, all_trials)
        )
        show_sweep(
            f"Validation {say.validation_name(metric)}",
            spelling,
            VALIDATION,
            patiences,
            chosen,
            *both,
        )
    with test:
        both = (
            np.array([own.test[0] for own in means.values()]) for means in (same_cpu, all_trials)
        )
        show_sweep(f"Test {say.METRIC_NAMES[metric]}", spelling, TEST, patiences, chosen, *both)
    st.caption(
        f"Solid: given {duration(view.budget)}. Dashed: running all {view.trials:,} trials. The "
        "dot is your patience."
    )
