"""Beyond one run and one patience: many seeds, and every patience."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from core.network.lesson import NOISY
from core.network.patience import by_patience, loss_against_accuracy
from core.network.run import Curves, Run
from core.network.settings import MOST_PATIENCE, Rule, Settings
from core.network.study import PUBLISHED_CROSS_CHECK, affordable_seeds, summarise
from core.sweep import patience_grid

from ..charts.study import show_band, show_best_epochs, show_pairs
from ..charts.sweep import show_sweep
from ..charts.vega import KEPT, STOP, TEST
from ..shell.address import linked
from ..shell.layout import control_row, show_table
from ..shell.work import studied_seeds

_VARY = ["everything", "weights and order"]


def fluke(settings: Settings, rule: Rule) -> list[Curves]:
    """Returns the seeds that were trained, if any were asked for."""
    st.header("Is it a fluke?", anchor="fluke")
    with control_row():
        asked = st.segmented_control("Seeds to train", [10, 30, 50, 100], **linked("seeds"))
        vary = st.segmented_control(
            "What each seed changes", _VARY, default=_VARY[0], required=True, **linked("vary")
        )
        cross_check = st.toggle("Check against the published lesson", **linked("cross_check"))
    with st.container():
        if cross_check:
            _cross_check()
    with st.container():
        if not asked:
            st.caption("One run proves little. Pick a number of seeds to repeat it.")
            return []
        count = min(asked, affordable_seeds(settings))
        runs = studied_seeds(settings, rule, vary != _VARY[0], count)
        _findings(runs, settings, rule)
        if count < asked:
            st.caption(f"These settings are slow to train, so the study stops at {count} seeds.")
    return runs


def _findings(runs: list[Curves], settings: Settings, rule: Rule) -> None:
    results = [each.result(rule) for each in runs]
    summary = summarise(results)
    if summary is None:
        st.markdown("**Every seed diverged.** Lower the learning rate.")
        return
    st.markdown(
        f"**Training to the end scores lower than stopping in {summary.last_below_kept} of "
        f"{summary.seeds} seeds:** {summary.accuracy_last:.1%} against {summary.accuracy_kept:.1%} "
        f"on average. The best epoch ranges from {summary.best_epochs[0]} to "
        f"{summary.best_epochs[1]}."
        + f" {summary.diverged} more diverged."
        * bool(summary.diverged)
    )
    curves, epochs, pairs = st.columns(3, gap="medium")
    with curves:
        show_band(np.array([each.validation.loss for each in runs]))
    with epochs:
        show_best_epochs(results, settings.epochs)
    with pairs:
        show_pairs([each.seed for each in runs], results)


def _cross_check() -> None:
    published = PUBLISHED_CROSS_CHECK
    runs = studied_seeds(Settings(0, NOISY, "sklearn"), Rule(), False, published.seeds)
    rows = {
        "Trained here": summarise([each.result(Rule()) for each in runs]),
        "Published": published,
    }
    figures = {
        name: [
            "{} to {}".format(*own.best_epochs),
            f"{own.accuracy_best:.1%}",
            f"{own.accuracy_last:.1%}",
            f"{own.last_below_best} of {own.seeds}",
        ]
        for name, own in rows.items()
        if own
    }
    names = ["Best epoch", "Test accuracy there", "At the end", "Lower at the end"]
    table = {"scikit-learn recipe, seeds 0 to 9": names, **figures}
    show_table(table, "Our figures beside the published lesson's.")


def which_patience(run: Run, seeds: Sequence[Curves], rule: Rule) -> None:
    st.header("Which patience?", anchor="patience")
    patiences = patience_grid(min(MOST_PATIENCE, run.epochs_done), rule.patience)
    effects = {"this run": by_patience([run], rule, patiences)}
    if seeds:
        effects = {f"mean of {len(seeds)} seeds": by_patience(seeds, rule, patiences)} | effects
    main = next(iter(effects))
    st.markdown(loss_against_accuracy(effects[main]))
    panels = [
        ("Epochs trained", ".0f", KEPT, "epochs"),
        ("Misses the best epoch", ".0%", STOP, "misses_best"),
        ("Test loss", ".3f", TEST, "test_loss"),
        ("Test accuracy", ".1%", TEST, "test_accuracy"),
    ]
    for column, (title, spelling, colour, name) in zip(st.columns(4), panels, strict=True):
        with column:
            series = {own: getattr(effect, name).mean(axis=0) for own, effect in effects.items()}
            show_sweep(title, spelling, colour, patiences, rule.patience, series)
    key = f"Solid: {main}. Dashed: this run." if seeds else "This run only; train more seeds above."
    st.caption(
        f"{key} The dot is your patience. Test scores are for hindsight: choose on validation."
    )
