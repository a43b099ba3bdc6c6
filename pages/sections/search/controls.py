"""The search page's controls, and the view that they ask for."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from core.phrases import duration
from core.search import wording as say
from core.search.compare import Means, mean_over_orders, usual_budget
from core.search.recording import Recording
from core.search.replay import Strategy
from core.search.replay.strategies import named_strategies

from ...shell.address import Setting
from ...shell.controls import choose, control_row, number_input, panel_button, show_folded
from .settings import BUDGET, PATIENCE, PRUNE, RECORDING, SCORE, TREES, TRIALS
from .source import UPLOAD, Source, shipped, shipped_title


@dataclass(frozen=True)
class View:
    source: Source
    patience: int
    budget: float
    trials: int
    most_trees: int | None  # None: as many as were recorded
    pruning: str | None
    test_metric: str | None  # the score to draw; None: the validation loss

    @property
    def recording(self) -> Recording:
        return self.source.recording

    @property
    def stopping_name(self) -> str:
        """Pruning, when it is on, takes the place of plain early stopping."""
        return "pruned" if self.pruning else "early_stopping"

    @property
    def strategies(self) -> dict[str, Strategy]:
        named = named_strategies(self.patience, self.most_trees, self.pruning or "usual")
        on_show = "tuned", self.stopping_name, "scouted"
        return {name: named[name] for name in on_show if self.source.replay.can_run(named[name])}

    @property
    def means(self) -> dict[str, Means]:
        return {
            name: self.source.cached(mean_over_orders, strategy, self.trials, self.budget)
            for name, strategy in self.strategies.items()
        }


def _score_name(test_metric: str | None) -> str:
    return say.METRIC_NAMES[test_metric] if test_metric else "validation"


def _scores(recording: Recording) -> dict[str, str | None]:
    return {_score_name(metric): metric for metric in [None, *recording.about.test_metrics]}


def _view_of(source: Source) -> View:
    recording = source.recording
    trials = min(TRIALS.value or recording.trials, recording.trials)
    return View(
        source,
        PATIENCE.value,
        BUDGET.value or usual_budget(source.replay, trials),
        trials,
        TREES.value if TREES.is_set and TREES.value < recording.rounds else None,
        PRUNE.value if PRUNE.is_set else None,
        _scores(recording).get(SCORE.value, recording.about.metric),
    )


def controls() -> View:
    uploaded = UPLOAD.on_show()
    view = _view_of(uploaded.value if uploaded else shipped(RECORDING.value))
    folded = _set_under_more(view)
    with control_row("controls"):
        if uploaded:
            UPLOAD.close_button(uploaded)
        else:
            choose(st.selectbox, RECORDING, name_of=shipped_title, width=290)
        number_input(PATIENCE, step=10, width=140)
        choose(st.select_slider, BUDGET, view.budget, options=_budgets(view), name_of=duration)
        has_more = panel_button("More", folded, width=115)
        has_uploader = panel_button("Your own", {}, width=125)
    with st.container():
        if has_more:
            _more(view)
        else:
            show_folded("More", folded)
    with st.container():
        if has_uploader:
            UPLOAD.uploader("A recording made with the record command. The tab *Use it* shows how.")
        UPLOAD.show_status(instead=say.recording_title(view.recording.about))
    return view


def _budgets(view: View) -> list[float]:
    """Round steps on both sides of the usual budget, of which no two read alike."""
    usual = usual_budget(view.source.replay, view.trials)
    steps = [float(f"{step:.2g}") for step in usual * 2 ** np.arange(-6, 6.5, 0.5) if step > 1e-3]
    return sorted({duration(step): step for step in [*steps, usual, view.budget]}.values())


def _set_under_more(view: View) -> dict[Setting, Any]:
    recording = view.recording
    in_force = {
        TREES: view.most_trees,
        TRIALS: view.trials < recording.trials and view.trials,
        PRUNE: view.pruning,
        SCORE: view.test_metric != recording.about.metric and _score_name(view.test_metric),
    }
    return {setting: value for setting, value in in_force.items() if value}


def _more(view: View) -> None:
    rounds, trials = view.recording.rounds, view.recording.trials
    with control_row("more_panel"):
        number_input(
            TREES, view.most_trees or rounds, most=rounds, step=max(rounds // 16, 1), width=170
        )
        number_input(TRIALS, view.trials, most=trials, step=max(trials // 10, 1), width=170)
        choose(st.segmented_control, PRUNE, required=True)
        score, scores = _score_name(view.test_metric), list(_scores(view.recording))
        choose(st.segmented_control, SCORE, score, options=scores, required=True)
