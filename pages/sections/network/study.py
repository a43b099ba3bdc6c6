"""Beyond one run and one patience: many seeds, and every patience."""

from collections.abc import Sequence

import streamlit as st

from core.network.findings import NOISY, choose_patience
from core.network.patience import patience_effects
from core.network.run import Run, Stoppable
from core.network.settings import MOST_PATIENCE, Settings
from core.network.study import PUBLISHED_CROSS_CHECK, affordable_seeds, loss_band, summarise
from core.network.wording import patience as about_patience
from core.network.wording import seeds as say
from core.stopping import Rule
from core.sweep import patience_grid

from ...charts.colours import KEPT, TEST, VALIDATION
from ...charts.network.study import show_band, show_best_epochs, show_pairs
from ...charts.sweep import show_sweep
from ...shell.controls import choose, control_row, toggle
from ...shell.layout import show_finding, show_table
from ...shell.work import studied_seeds
from .settings import CROSS_CHECK, SEEDS, VARY, View


def fluke(view: View) -> Sequence[Stoppable]:
    """Returns the seeds that were trained, if any were asked for."""
    st.header("Is it a fluke?", anchor="fluke")
    with control_row():
        choose(st.segmented_control, SEEDS)
        choose(st.segmented_control, VARY, required=True)
        toggle(CROSS_CHECK)
    with st.container():
        if CROSS_CHECK.value:
            _cross_check()
    with st.container():
        if not SEEDS.is_set:
            st.caption("One run proves little. Pick a number of seeds to repeat it.")
            return []
        count = min(SEEDS.value, affordable_seeds(view.settings))
        same_data = VARY.value == "weights and order"
        runs = studied_seeds(view.settings, view.watch, view.rule.keep_best, same_data, count)
        _findings(runs, view)
        if count < SEEDS.value:
            st.caption(say.study_cut_short(count))
    return runs


def _findings(runs: Sequence[Stoppable], view: View) -> None:
    results = [run.result(view.rule, view.watch) for run in runs]
    summary = summarise(results)
    show_finding(say.study_finding(summary))
    if summary is None:
        return
    curves, epochs, pairs = st.columns(3, gap="medium")
    with curves:
        show_band(*loss_band(runs))
    with epochs:
        show_best_epochs(results, view.settings.epochs)
    with pairs:
        show_pairs(results)


def _cross_check() -> None:
    published = PUBLISHED_CROSS_CHECK
    runs = studied_seeds(
        Settings(0, NOISY, "sklearn"),
        "validation_loss",
        keep_best=True,
        same_data=False,
        count=published.seeds,
    )
    columns = {
        "Trained here": summarise([run.result(Rule()) for run in runs]),
        "Published": published,
    }
    figures = {
        name: [
            "{} to {}".format(*summary.best_epochs),
            f"{summary.accuracy_best:.1%}",
            f"{summary.accuracy_last:.1%}",
            f"{summary.last_below_best} of {summary.seeds}",
        ]
        for name, summary in columns.items()
        if summary
    }
    names = ["Best epoch", "Test accuracy there", "At the end", "Lower at the end"]
    show_table(
        {"scikit-learn recipe, seeds 0 to 9": names, **figures},
        "Our figures beside the published lesson's.",
    )


def which_patience(run: Run, seeds: Sequence[Stoppable], view: View) -> None:
    st.header("Which patience?", anchor="patience")
    rule = view.rule
    patiences = patience_grid(min(MOST_PATIENCE, run.epochs_done), rule.patience)
    of_run = patience_effects([run], rule, patiences, view.watch)
    solid = patience_effects(seeds, rule, patiences, view.watch) if seeds else of_run
    show_finding(about_patience.loss_against_accuracy(choose_patience(solid)))
    panels = [
        ("Epochs trained", ".0f", KEPT, "epochs"),
        ("Validation loss", ".3f", VALIDATION, "validation_loss"),
        ("Validation accuracy", ".1%", VALIDATION, "validation_accuracy"),
        ("Test accuracy", ".1%", TEST, "test_accuracy"),
    ]
    for column, (title, spelling, colour, effect) in zip(st.columns(4), panels, strict=True):
        means = getattr(solid, effect).mean(axis=0)
        dashed = getattr(of_run, effect).ravel() if seeds else None
        with column:
            show_sweep(title, spelling, colour, patiences, rule.patience, means, dashed)
    missing_the_best = int(solid.misses_best[:, patiences == rule.patience].sum())
    st.caption(about_patience.how_to_read_the_sweep(len(seeds), missing_the_best))
    with st.container(border=True, key="recommendation"):
        show_finding(about_patience.which_to_use(run, seeds, rule, view.watch))
