"""The search page's tabs. Only the open one is computed."""

import streamlit as st

from core.search.compare import (
    RESAMPLES,
    TARGET_AGAINST_ARTICLE,
    TARGET_AGAINST_TUNED,
    TARGET_EXTRA_LOSS,
    check_target,
)
from core.search.export import optuna_script, trials_csv
from core.search.race import trial_endings
from core.search.recording import shipped_recordings
from core.search.replay import ARTICLE_PATIENCE, RECOMMENDED, Strategy
from core.search.spaces import SPACES

from ..charts.intervals import show_intervals
from ..charts.strategies import SHORT_NAMES
from ..charts.trade_off import show_trade_off
from ..charts.trial import show_trial
from ..shell.address import linked
from ..shell.layout import control_row, download, show_table
from ..shell.text import plain
from .search_race import View
from .search_source import shipped


def details(view: View) -> None:
    sections = {
        "How sure?": _uncertainty,
        "Every patience": _every_patience,
        "One trial": _one_trial,
        "All recordings": _overview,
        "Use it": _downloads,
    }
    tabs = st.tabs(list(sections), on_change="rerun", **linked("tab"))
    for tab, section in zip(tabs, sections.values(), strict=True):
        if tab.open:
            with tab:
                section(view)


def _uncertainty(view: View) -> None:
    panels = [
        ("Times cheaper than tuning", "times_cheaper", ".1f", 1),
        ("Test log loss, minus tuning's", "test_log_loss", "+.4f", 0),
        ("Test recall, minus tuning's", "test_recall", "+.1%", 0),
    ]
    for column, (name, attribute, spelling, even) in zip(
        st.columns(3, gap="large"), panels, strict=True
    ):
        estimates = {k: getattr(own, attribute) for k, own in view.comparison.against_tuned.items()}
        with column:
            show_intervals(name, spelling, even, estimates)
            for key, own in estimates.items():
                interval = f":small[{own.low:{spelling}} to {own.high:{spelling}}]"
                st.markdown(f"{SHORT_NAMES[key].capitalize()}: **{own.verdict}**  \n{interval}")
    st.caption(
        f"Bars hold 95% of {RESAMPLES} searches, each of {view.budget} trials redrawn from the "
        "recording in a new order. They cover the luck of the search. They do not cover another "
        "split, the test set's own sampling error, another table or another machine "
        f"(this one was {plain(', '.join(view.source.recording.processors))})."
    )


def _every_patience(view: View) -> None:
    means = view.source.by_patience(view.budget)
    lowest = min(own.validation_loss for own in means.values())
    enough = next((p for p, own in means.items() if own.validation_loss <= 1.001 * lowest), None)
    if enough:
        st.markdown(
            f"**Patience {enough:,} already comes within 0.1% of the best validation loss,** at "
            f"{means[enough].seconds / max(own.seconds for own in means.values()):.0%} of the "
            "time that never stopping takes."
        )
    show_trade_off(means, view.comparison.means, view.recall)


def _one_trial(view: View) -> None:
    recording, replay = view.source.recording, view.source.replay
    (winner,), _ = replay.run(Strategy(view.patience)).winners()
    numbers = recording.numbers.tolist()
    left, right = st.columns([2, 1], gap="medium")
    number = right.selectbox(
        "Trial",
        numbers,
        None,
        placeholder=f"{numbers[winner]}, early stopping's winner",
        **linked("trial"),
    )
    trial = numbers.index(number) if number else int(winner)
    endings = {key: trial_endings(replay, own, trial) for key, own in view.strategies.items()}
    with left:
        best = replay.histories[trial].best
        show_trial(
            recording.validation_loss[trial], best, {key: own.ended for key, own in endings.items()}
        )
        rows = [
            {
                "Search": SHORT_NAMES[key],
                "Ends at round": f"{own.ended:,}",
                "Keeps round": f"{own.kept:,}" if own.kept else "none",
                "Trees built": f"{own.trees:,}",
                "Trees wasted": f"{own.wasted:,}",
            }
            for key, own in endings.items()
        ]
        show_table(rows, "Where each strategy ends the trial.")
        st.caption(
            "Wasted trees come after the best round reached, or belong to a pruned trial. "
            "A round that finds no split adds no tree."
        )
    parameters = recording.parameters[trial].items()
    right.code(
        "\n".join(f"{k} = {f'{v:.4g}' if isinstance(v, float) else v}" for k, v in parameters), None
    )
    for failed, error in list(recording.failures.items())[:5]:
        right.caption(f"Trial {failed} failed: {plain(error)}")


def _overview(_: View) -> None:
    rows, credits, met, halved = [], {}, 0, 0
    for name in shipped_recordings():
        source = shipped(name)
        about = source.recording.about
        comparison = source.compare(ARTICLE_PATIENCE, source.recording.trials)
        stopping = comparison.against_tuned["early_stopping"]
        target = check_target(comparison.means)
        credits[about.title] = about.credit
        met += not target.misses
        halved += stopping.bears_out_the_article
        missed = f". **Misses** {' and '.join(target.misses)}" if target.misses else ""
        rows.append(
            {
                "Recording": f"{about.title}, {SPACES[about.library].title}",
                f"Patience {ARTICLE_PATIENCE}": f"**{stopping.times_cheaper.value:.1f}×** cheaper. "
                f"Log loss: {stopping.test_log_loss.verdict}",
                "With pruning": f"**{target.against_tuned:.1f}×** cheaper, "
                f"{target.against_article:.1f}× against patience {ARTICLE_PATIENCE}. "
                f"Log loss {target.extra_loss:+.2%}{missed}",
            }
        )
    st.markdown(
        f"**The article's claim, half the time at no loss in quality, holds on {halved} of "
        f"{len(rows)} recordings.** Pruning meets our target on {met}: {TARGET_AGAINST_TUNED}× "
        f"cheaper than tuning, {TARGET_AGAINST_ARTICLE}× cheaper than patience {ARTICLE_PATIENCE}, "
        f"and test log loss within {TARGET_EXTRA_LOSS:.0%} of the better of the two."
    )
    show_table(rows, "Each recording's ratios and verdicts.")
    st.caption(
        "Seconds differ by table and library, so only ratios are compared. "
        + " ".join(f"{title}: {credit}" for title, credit in credits.items())
    )


def _downloads(view: View) -> None:
    library, halving = view.source.recording.about.library, RECOMMENDED.halving
    assert halving
    st.markdown(
        f"**For a costly search, use patience {RECOMMENDED.patience} with pruning.** At round "
        f"{halving.first_rung}, and again each time the rounds grow {halving.factor}-fold, a trial "
        f"goes on only if it is in the best 1/{halving.factor} so far. That favours fast learners "
        "and can cost quality, most of all on small tables, so check it on your own:"
    )
    st.code(
        "early-stopping-lab record table.csv --label target --out mine.parquet",
        language=None,
        wrap_lines=True,
    )
    by_name = {SHORT_NAMES[key]: own for key, own in view.strategies.items()}
    with control_row():
        name = st.segmented_control(
            "Strategy", list(by_name), default="pruning", required=True, **linked("strategy")
        )
        script = optuna_script(library, by_name[name], view.source.recording.rounds)
        download("Optuna script", script, "search.py")
        download(
            "The trials (CSV)",
            lambda: trials_csv(view.source.replay, view.strategies),
            "trials.csv",
        )
    st.expander("Read the script").code(script)
