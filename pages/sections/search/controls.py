"""The controls of a recorded search, and the view that they ask for."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from core.phrases import duration
from core.search.compare import usual_budget
from core.search.race import Race, run_race
from core.search.recording import Recording
from core.search.wording.names import METRIC_NAMES
from core.search.wording.recording import ABOUT_RECORDINGS, describe_recording, recording_title

from ...shell.address import Setting
from ...shell.controls import choose, control_row, number_input, panel_button, show_folded
from ...shell.text import plain
from .settings import BUDGET, PATIENCE, PRUNE, RECORDING, SCORE, TREES, TRIALS
from .source import UPLOAD, record_command, shipped, shipped_title
from .unpacked import Source, unpack


@dataclass(frozen=True)
class View:
    source: Source
    is_own: bool  # the visitor's upload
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
    def race(self) -> Race:
        terms = self.patience, self.most_trees, self.trials, self.budget, self.pruning
        return self.source.cached(run_race, *terms)


def _score_name(test_metric: str | None) -> str:
    return METRIC_NAMES[test_metric] if test_metric else "validation"


def _scores(recording: Recording) -> dict[str, str | None]:
    return {_score_name(metric): metric for metric in [None, *recording.about.test_metrics]}


def view_in_force() -> View:
    uploaded = UPLOAD.on_show()
    source = unpack(uploaded.value) if uploaded else shipped(RECORDING.value)
    recording = source.recording
    trials = min(TRIALS.value or recording.trials, recording.trials)
    return View(
        source,
        bool(uploaded),
        PATIENCE.value,
        BUDGET.value or usual_budget(source.replay, trials),
        trials,
        TREES.value if TREES.is_set and TREES.value < recording.rounds else None,
        PRUNE.value if PRUNE.is_set else None,
        _scores(recording).get(SCORE.value, recording.about.metric),
    )


def controls(view: View, for_a_race: bool) -> None:
    uploaded, folded = UPLOAD.on_show(), _set_under_more(view, for_a_race)
    with control_row("controls"):
        if uploaded:
            UPLOAD.close_button(uploaded)
        else:
            choose(st.selectbox, RECORDING, name_of=shipped_title, width=290, help=ABOUT_RECORDINGS)
        number_input(PATIENCE, step=10, width=140)
        if for_a_race:
            choose(st.select_slider, BUDGET, view.budget, options=_budgets(view), name_of=duration)
        has_more = panel_button("More", folded, width=115)
        has_uploader = panel_button(UPLOAD.panel, {}, width=125)
    with st.container():
        if has_more:
            _more(view, for_a_race)
        else:
            show_folded("More", folded)
    with st.container():
        if has_uploader:
            UPLOAD.uploader(f"A recording of your table, as made by `{record_command()}`")
        UPLOAD.show_status(instead=recording_title(view.recording.about))


def show_source(view: View, before: str = "") -> None:
    recording = view.recording
    st.caption(plain(f"{before} {describe_recording(recording)} {recording.about.credit}"))


def _budgets(view: View) -> list[float]:
    """Round steps on both sides of the usual budget, of which no two read alike."""
    usual = usual_budget(view.source.replay, view.trials)
    steps = [float(f"{step:.2g}") for step in usual * 2 ** np.arange(-6, 6.5, 0.5) if step > 1e-3]
    return sorted({duration(step): step for step in [*steps, usual, view.budget]}.values())


def _set_under_more(view: View, for_a_race: bool) -> dict[Setting, Any]:
    recording = view.recording
    in_force: dict[Setting, Any] = {
        TREES: view.most_trees,
        TRIALS: view.trials < recording.trials and view.trials,
    }
    if for_a_race:
        in_force[PRUNE] = view.pruning
        if view.test_metric != recording.about.metric:
            in_force[SCORE] = _score_name(view.test_metric)
    return {setting: value for setting, value in in_force.items() if value}


def _more(view: View, for_a_race: bool) -> None:
    rounds, trials = view.recording.rounds, view.recording.trials
    with control_row("more_panel"):
        number_input(
            TREES, view.most_trees or rounds, most=rounds, step=max(rounds // 16, 1), width=170
        )
        number_input(TRIALS, view.trials, most=trials, step=max(trials // 10, 1), width=170)
        if for_a_race:
            choose(st.segmented_control, PRUNE, required=True)
            score, scores = _score_name(view.test_metric), list(_scores(view.recording))
            choose(st.segmented_control, SCORE, score, options=scores, required=True)
