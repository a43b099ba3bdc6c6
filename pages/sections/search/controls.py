"""The search page's settings, and the controls that set them."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from core.phrases import duration
from core.search import wording as say
from core.search.compare import Means
from core.search.compare.means import mean_over_orders, usual_budget
from core.search.recording import Recording, shipped_recordings
from core.search.replay import Strategy
from core.search.replay.strategies import ARTICLE_PATIENCE, PRUNING, named_strategies

from ...shell.address import choice, number, text
from ...shell.layout import control_row, unfold_button
from ...shell.text import plain
from ...shell.uploads import Upload
from .source import Source, read_upload, shipped, shipped_title

_RECORDING = choice("recording", "bank-marketing-lightgbm", list(shipped_recordings()))
_PATIENCE = number("patience", ARTICLE_PATIENCE, 1, 100_000)
_BUDGET = number("budget", None, 1e-3, 1e8)  # None: a quarter of the article's search
_TREES, _TRIALS = number("trees", None, 1, 10**8), number("trials", None, 1, 10**6)
_PRUNING = choice("pruning", "off", ["off", *PRUNING])
_SCORE = text("score")
TRIAL = number("trial", None, 1, 10**6)
_UPLOAD = Upload("recording", read_upload, resets=[_BUDGET, _TREES, _TRIALS, TRIAL])


@dataclass(frozen=True)
class View:
    source: Source
    patience: int
    budget: float
    trials: int
    most_trees: int | None
    pruning: str
    score: int  # 0: validation loss; then the test metrics

    @property
    def recording(self) -> Recording:
        return self.source.recording

    @property
    def strategies(self) -> dict[str, Strategy]:
        """Three at most: pruning, when it is on, takes the place of plain early stopping."""
        is_pruned = self.pruning != "off"
        named = named_strategies(
            self.patience, self.most_trees, self.pruning if is_pruned else "usual"
        )
        del named["early_stopping" if is_pruned else "pruned"]
        return {key: own for key, own in named.items() if self.source.replay.can_run(own)}

    @property
    def means(self) -> dict[str, Means]:
        ask, named = self.source.ask, self.strategies
        return {
            key: ask(mean_over_orders, own, self.trials, self.budget) for key, own in named.items()
        }


def controls() -> View:
    own = _UPLOAD.held
    source = own.value if own else shipped(_RECORDING.value)
    recording = source.recording
    trials = min(_TRIALS.value or recording.trials, recording.trials)
    usual = usual_budget(source.replay, trials)
    budget, most_trees = (
        _BUDGET.value or usual,
        min(_TREES.value or recording.rounds, recording.rounds),
    )
    scores = ["validation", *(say.METRIC_NAMES[name] for name in recording.about.test_metrics)]
    score = scores.index(_SCORE.value) if _SCORE.value in scores else 1

    with control_row("controls"):
        if own:
            st.button(
                f"Close {plain(own.name[-30:])}", icon=":material/close:", on_click=_UPLOAD.remove
            )
        else:
            tied = _RECORDING.widget(also=dict.fromkeys([_BUDGET, TRIAL]))
            st.selectbox(
                "Recording",
                list(shipped_recordings()),
                format_func=shipped_title,
                width=290,
                **tied,
            )
        st.number_input("Patience (rounds)", 1, 100_000, step=10, width=140, **_PATIENCE.widget())
        steps = {
            float(f"{step:.2g}") for step in usual * 2 ** np.arange(-6, 6.5, 0.5) if step > 1e-3
        }
        labels = {duration(step): step for step in [*steps, usual, budget]}
        st.select_slider(
            "CPU for each search",
            sorted(labels.values()),
            format_func=duration,
            **_BUDGET.widget(budget),
        )
        has_more = unfold_button("More", "more", 100)
        has_uploader = unfold_button("Your own", "uploading", 125)
    with st.container():
        if has_more:
            with control_row("more_panel"):
                trees = _TREES.widget(most_trees)
                st.number_input(
                    "Most trees for tuning", 1, recording.rounds, step=250, width=170, **trees
                )
                most = _TRIALS.widget(trials)
                st.number_input(
                    "Most trials in a search", 1, recording.trials, step=10, width=170, **most
                )
                pruning = _PRUNING.widget()
                st.segmented_control(
                    "Prune trials that trail", ["off", *PRUNING], required=True, **pruning
                )
                st.segmented_control(
                    "Score to draw", scores, required=True, **_SCORE.widget(scores[score])
                )
        if has_uploader:
            _UPLOAD.uploader(
                "A recording made with the record command. The tab *Use it* shows how."
            )
        _UPLOAD.show_status(instead=plain(say.recording_title(recording.about)))
    return View(
        source, _PATIENCE.value, budget, trials, _TREES.value and most_trees, _PRUNING.value, score
    )
