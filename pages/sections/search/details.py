"""The search page's tabs. Only the open one is computed."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from core.search import wording as say
from core.search.compare import Means, compare_these
from core.search.decision import best_patience, enough_patience, means_by_patience
from core.search.replay.endings import endings, winning_trial

from ...charts.colours import KEPT, TEST, VALIDATION
from ...charts.search.intervals import show_intervals
from ...charts.search.trial import show_trial
from ...charts.sweep import show_sweep
from ...shell.controls import choose, tabs
from ...shell.layout import show_finding, show_table
from ...shell.text import plain
from .controls import View
from .overview import overview
from .settings import TAB, TRIAL
from .use_it import use_it


def details(view: View) -> None:
    sections = {
        "One trial": _one_trial,
        "How sure?": _uncertainty,
        "Every patience": _every_patience,
        "All recordings": overview,
        "Use it": use_it,
    }
    with tabs(TAB)[TAB.options.index(TAB.value)]:
        sections[TAB.value](view)


def _one_trial(view: View) -> None:
    recording, replay, strategies = view.recording, view.source.replay, view.strategies
    winner = winning_trial(replay, strategies[view.stopping_name], view.trials, view.budget)
    numbers = recording.numbers[: view.trials].tolist()
    trial = numbers.index(TRIAL.value) if TRIAL.value in numbers else winner

    def name_of(number: int) -> str:
        is_winner = number == numbers[winner]
        return say.winning_trial(number, view.stopping_name) if is_winner else str(number)

    ends = [
        (name, end)
        for name, strategy in strategies.items()
        for end in endings(replay, strategy, trial, view.trials, view.budget)
    ]
    left, right = st.columns([2, 1], gap="medium")
    with left:
        metric = recording.about.metric
        as_drawn = {name: end for name, end in ends if end.ended and not end.learning_rate}
        show_trial(say.validation_name(metric), replay.drawn.histories[trial], as_drawn)
        rows = [
            {
                "Search": say.search_and_rate(name, end),
                "Ends at": f"{end.ended:,}" if end.ended else "–",
                "Keeps": f"{end.kept:,}" if end.kept else "–",
                "Why it ended": say.why_it_ended(end, metric),
            }
            for name, end in ends
        ]
        show_table(rows, "Where each search ends the trial, and why.")
    with right:
        choose(st.selectbox, TRIAL, numbers[trial], options=numbers, name_of=name_of)
        st.code("\n".join(say.parameter_lines(recording.parameters[trial])), None)
        for failure in say.failed_trials(recording)[:5]:
            st.caption(plain(failure))


def _uncertainty(view: View) -> None:
    recording, metrics = view.recording, view.recording.about.test_metrics
    comparison = compare_these(view.source.replay, view.strategies, view.budget, view.trials)
    for column, metric in zip(st.columns(len(metrics), gap="large"), metrics, strict=True):
        gaps = {
            name: difference.test[metric] for name, difference in comparison.against_tuned.items()
        }
        title = f"{say.test_score_name(metric)}, minus tuning's"
        with column:
            show_intervals(title, say.is_share(metric), recording.test_errors[metric], gaps)
            for name, gap in gaps.items():
                sentence = say.describe_estimate(
                    gap, metric, comparison.means["tuned"].test[metric]
                )
                st.markdown(f"{say.SEARCH_NAMES[name].capitalize()}: {sentence}")
    st.caption(plain(say.how_to_read_the_intervals(view.budget, recording)))


def _every_patience(view: View) -> None:
    all_trials = view.source.cached(means_by_patience, view.trials, None, view.patience)
    same_cpu = view.source.cached(means_by_patience, view.trials, view.budget, view.patience)
    show_finding(
        say.which_patience(enough_patience(all_trials), best_patience(same_cpu), view.budget)
    )
    metric, patiences = view.recording.about.metric, np.array(list(all_trials))
    chosen = min(view.patience, view.recording.rounds)
    spelling = say.number_format(metric, all_trials[chosen].validation_loss)

    def show_score(title: str, colour: str, score: Callable[[Means], float]) -> None:
        solid = np.array([score(means) for means in same_cpu.values()])
        dashed = np.array([score(means) for means in all_trials.values()])
        show_sweep(title, spelling, colour, patiences, chosen, solid, dashed)

    cost, validation, test = st.columns(3, gap="medium")
    with cost:
        seconds = np.array([means.seconds for means in all_trials.values()])
        show_sweep("CPU seconds for all trials", ",.1f", KEPT, patiences, chosen, seconds)
    with validation:
        title = f"Validation {say.validation_name(metric)}"
        show_score(title, VALIDATION, lambda means: means.validation_loss)
    with test:
        show_score(say.test_score_name(metric), TEST, lambda means: means.test[metric])
    st.caption(say.how_to_read_the_sweep(view.budget, view.trials))
