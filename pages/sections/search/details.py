"""What opens on demand: a single trial, the intervals, and every patience."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from core.search.compare import Means, compare_these
from core.search.decision import decide
from core.search.metrics import METRICS
from core.search.patience import enough_patience, means_by_patience
from core.search.replay.endings import endings, winning_trial
from core.search.wording import details as say
from core.search.wording import names
from core.search.wording.recording import failed_trials

from ...charts.colours import KEPT, TEST, VALIDATION
from ...charts.search.intervals import show_intervals
from ...charts.search.trial import show_trial
from ...charts.sweep import show_sweep
from ...shell.controls import choose
from ...shell.layout import show_finding, show_table
from ...shell.text import plain
from .controls import View
from .settings import TRIAL


def one_trial(view: View) -> None:
    recording, replay, race = view.recording, view.source.replay, view.race
    order, metric = view.source.cached(decide, race).order, recording.about.metric
    winners = {
        name: winning_trial(replay, search, order, race.budget)
        for name, search in race.searches.items()
    }
    by_number = {int(recording.numbers[trial]): trial for trial in sorted(order.tolist())}
    usual = order[0] if winners["early_stopping"] is None else winners["early_stopping"]
    trial = by_number.get(TRIAL.value, usual)

    def name_of(number: int) -> str:
        chosen_by = [name for name, winner in winners.items() if winner == by_number[number]]
        return say.trial_name(number, chosen_by)

    number = int(recording.numbers[trial])
    choose(st.selectbox, TRIAL, number, options=list(by_number), name_of=name_of, width=420)
    ends = [
        (name, end)
        for name, search in race.searches.items()
        for end in endings(replay, search, trial, order, race.budget)
    ]
    left, right = st.columns([2, 1], gap="medium")
    with left:
        as_drawn = {name: end for name, end in ends if end.ended and not end.learning_rate}
        show_trial(names.loss_name(metric), replay.drawn.histories[trial], as_drawn)
        rows = [
            {
                "Search": say.search_and_rate(name, end),
                "Ends at round": f"{end.ended:,}" if end.ended else "–",
                "Keeps round": f"{end.kept:,}" if end.kept else "–",
                "Why it ended": say.why_it_ended(end, metric),
            }
            for name, end in ends
        ]
        show_table(rows, "Where each search ends the trial, and why.")
        st.caption(say.ABOUT_ONE_TRIAL)
    with right:
        st.code("\n".join(names.parameter_lines(recording.parameters[trial])), None)
        for failure in failed_trials(recording)[:5]:
            st.caption(plain(failure))


def how_sure(view: View) -> None:
    recording, metrics = view.recording, view.recording.about.test_metrics
    comparison = compare_these(view.source.replay, view.race.strategies, view.budget, view.trials)
    for column, metric in zip(st.columns(len(metrics), gap="large"), metrics, strict=True):
        gaps = {
            name: difference.test[metric] for name, difference in comparison.against_tuned.items()
        }
        title = f"{names.test_score_name(metric)}, minus tuning's"
        typical = comparison.means["tuned"].test[metric]
        with column:
            show_intervals(title, names.is_share(metric), recording.test_errors[metric], gaps)
            for name, gap in gaps.items():
                st.markdown(say.describe_gap(name, gap, metric, typical))
    st.caption(plain(say.how_to_read_the_intervals(view.budget, recording)))


def every_patience(view: View, budget: float | None) -> None:
    """With no budget, each patience runs all the trials."""
    by_patience = view.source.cached(means_by_patience, view.trials, budget, view.patience)
    metric, chosen = view.recording.about.metric, min(view.patience, view.recording.rounds)
    enough = enough_patience(by_patience)
    show_finding(say.which_patience(enough, view.trials, budget, metric))
    if enough is None:
        return

    def sweep(title: str, colour: str, value: Callable[[Means], float], spelling: str = "") -> None:
        values = np.array([value(means) for means in by_patience.values()])
        spelling = spelling or names.number_format(metric, value(by_patience[chosen]))
        show_sweep(title, spelling, colour, np.array(list(by_patience)), chosen, values)

    as_score = METRICS[metric].as_loss  # it is its own inverse
    cost, validation, test = st.columns(3, gap="medium")
    with cost:
        if budget:
            sweep("Trials begun", KEPT, lambda means: means.trials, ",.0f")
        else:
            sweep("CPU seconds", KEPT, lambda means: means.seconds)
    with validation:
        title = names.validation_score_name(metric)
        sweep(title, VALIDATION, lambda means: as_score(means.validation_loss))
    with test:
        sweep(names.test_score_name(metric), TEST, lambda means: means.test[metric])
    st.caption(f"The dots and the figures in the titles are for your patience, {chosen:,}.")
