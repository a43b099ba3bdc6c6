"""The search page's first screen: controls, the race, and the verdict."""

from dataclasses import dataclass

import streamlit as st

from core.errors import InputError
from core.search.compare import ORDERS, PUBLISHED_SECONDS_PER_TRIAL, Comparison, check_target
from core.search.race import progress
from core.search.recording import shipped_recordings
from core.search.replay import ARTICLE_PATIENCE, Strategy, strategies
from core.search.spaces import SPACES
from core.search.verdict import verdict
from core.sentences import duration

from ..charts.race import show_race
from ..charts.strategies import SHORT_NAMES
from ..shell.address import linked
from ..shell.layout import control_row, show_table, show_verdict
from ..shell.text import plain, show_error
from .search_source import UPLOAD_MEGABYTES, Source, shipped, uploaded


@dataclass(frozen=True)
class View:
    source: Source
    patience: int
    budget: int
    recall: bool  # which score the charts show

    @property
    def strategies(self) -> dict[str, Strategy]:
        return strategies(self.patience)

    @property
    def comparison(self) -> Comparison:
        return self.source.compare(self.patience, self.budget)


def controls() -> View:
    row = control_row("controls")
    recording = row.container(width=240)
    with row.popover("Your own"):
        file = st.file_uploader(
            "A recording made with the `record` command",
            "parquet",
            max_upload_size=UPLOAD_MEGABYTES,
        )
        st.caption("It stays in this visit's memory. The tab *Use it* shows how to make one.")
    own = None
    with st.container():
        try:
            own = uploaded(file)
        except InputError as error:
            show_error(error)
        if own:
            st.success(f"Showing your recording: {plain(own.recording.about.title)}")

    name = recording.selectbox(
        "Recording", shipped_recordings(), disabled=bool(own), **linked("recording")
    )
    source = own or shipped(name)
    trials = source.recording.trials
    with row:
        patience = st.number_input(
            "Patience (rounds)", 1, 100_000, ARTICLE_PATIENCE, 10, width=150, **linked("patience")
        )
        key = {"key": f"trials of {source.name}"} if own else linked("trials")
        budget = st.slider("Trials in a search", 1, max(trials, 2), trials, **key)
        score = st.segmented_control(
            "Score",
            ["log loss", "recall"],
            default="log loss",
            required=True,
            help="Recall is at a 5% false-positive rate.",
            **linked("score"),
        )
    return View(source, patience, min(budget, trials), score == "recall")


def race(view: View) -> None:
    racers = {
        key: progress(view.source.replay, own, view.budget) for key, own in view.strategies.items()
    }
    names = {key: own.description.capitalize() for key, own in view.strategies.items()}
    show_race(racers, names, view.recall, view.source.name)
    recording = view.source.recording
    about = recording.about
    sample = f" of {about.rows:,}" * (sum(about.split_rows) < about.rows)
    st.caption(
        f"One search, in the order drawn; the leader is chosen on validation loss. "
        f"{plain(about.title)}: {sum(about.split_rows):,}{sample} rows, split "
        f"{plain(about.split)}. {SPACES[about.library].title}, up to {recording.rounds:,} rounds; "
        f"{recording.trials} trials trained and {len(recording.failures)} failed. "
        f"{plain(about.credit)}"
    )


def results(view: View) -> None:
    comparison = view.comparison
    show_verdict(verdict(comparison, view.patience))
    rows = [
        {
            "Search": SHORT_NAMES[key],
            "Total": duration(means.seconds),
            "A trial": duration(means.seconds / view.budget),
            "Log loss": f"{means.test_log_loss:.4f}",
            "Recall": f"{means.test_recall:.1%}",
        }
        for key, means in comparison.means.items()
    ]
    show_table(rows, "Time and test scores of each strategy.")
    st.caption(
        f"CPU time and test scores, as means over {ORDERS} trial orders. "
        "Recall is at 5% false positives."
    )


def beside_the_article(view: View) -> None:
    ours = view.comparison.against_tuned["early_stopping"].times_cheaper.value
    tuned, stopping = PUBLISHED_SECONDS_PER_TRIAL.values()
    st.markdown(
        f"Our **{ours:.1f}×** compares "
        f"with a published **{tuned / stopping:.1f}×**: {tuned} s against {stopping} s a trial, in "
        "Diogo Leitão's *Gradient Boosting: To Early Stop or Not To Early Stop*. That used "
        f"LightGBM and patience {ARTICLE_PATIENCE} on other data, "
        "a million rows of Bank Account Fraud."
    )
    if view.budget == view.source.recording.trials:
        misses = check_target(view.source.compare(ARTICLE_PATIENCE, view.budget).means).misses
        if misses:
            st.warning(f"On this recording, pruning misses our target of {' and '.join(misses)}.")
