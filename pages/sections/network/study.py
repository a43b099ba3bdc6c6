"""Beyond one run and one patience: many seeds, and every patience."""

from collections.abc import Sequence

import streamlit as st

from core.network import wording as say
from core.network.findings import NOISY, choose_patience
from core.network.patience import patience_effects
from core.network.run import Run, Stoppable
from core.network.settings import MOST_PATIENCE, Settings
from core.network.study import PUBLISHED_CROSS_CHECK, affordable_seeds, loss_band, summarise
from core.stopping import Rule
from core.sweep import patience_grid

from ...charts.colours import KEPT, TEST, VALIDATION
from ...charts.network.study import show_band, show_best_epochs, show_pairs
from ...charts.sweep import show_sweep
from ...shell.address import choice, switch
from ...shell.layout import control_row, show_finding, show_table
from ...shell.work import studied_seeds
from .controls import View

_COUNTS, _VARIED = [10, 30, 50, 100], ["everything", "weights and order"]
_SEEDS, _VARY = choice("seeds", None, _COUNTS), choice("vary", _VARIED[0], _VARIED)
_CROSS_CHECK = switch("cross_check")


def fluke(view: View) -> Sequence[Stoppable]:
    """Returns the seeds that were trained, if any were asked for."""
    st.header("Is it a fluke?", anchor="fluke")
    with control_row():
        asked = st.segmented_control("Seeds to train", _COUNTS, **_SEEDS.widget())
        vary = st.segmented_control(
            "What each seed changes", _VARIED, required=True, **_VARY.widget()
        )
        st.toggle("Check against the published lesson", **_CROSS_CHECK.widget())
    with st.container():
        if _CROSS_CHECK.value:
            _cross_check()
    with st.container():
        if not asked:
            st.caption("One run proves little. Pick a number of seeds to repeat it.")
            return []
        count = min(asked, affordable_seeds(view.settings))
        runs = studied_seeds(
            view.settings, view.watch, view.rule.keep_best, vary != _VARIED[0], count
        )
        _findings(runs, view)
        if count < asked:
            st.caption(f"These settings are slow to train, so the study stops at {count} seeds.")
    return runs


def _findings(runs: Sequence[Stoppable], view: View) -> None:
    results = [each.result(view.rule, view.watch) for each in runs]
    summary = summarise(results)
    show_finding(*say.study_finding(summary))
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
        Settings(0, NOISY, "sklearn"), "validation_loss", True, False, published.seeds
    )
    columns = {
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
        for name, own in columns.items()
        if own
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
    own = patience_effects([run], rule, patiences, view.watch)
    main = patience_effects(seeds, rule, patiences, view.watch) if seeds else own
    show_finding(*say.loss_against_accuracy(choose_patience(main)))
    panels = [
        ("Epochs trained", ".0f", KEPT, "epochs"),
        ("Validation loss", ".3f", VALIDATION, "validation_loss"),
        ("Validation accuracy", ".1%", VALIDATION, "validation_accuracy"),
        ("Test accuracy", ".1%", TEST, "test_accuracy"),
    ]
    for column, (title, spelling, colour, name) in zip(st.columns(4), panels, strict=True):
        with column:
            dashed = getattr(own, name)[0] if seeds else None
            show_sweep(
                title,
                spelling,
                colour,
                patiences,
                rule.patience,
                getattr(main, name).mean(axis=0),
                dashed,
            )
    key = "This run only; train more seeds above."
    if seeds:
        missed = main.misses_best[:, patiences == rule.patience].sum()
        key = (
            f"Solid: mean of {len(seeds)} seeds, in {missed} of which your patience misses the "
            "best epoch. Dashed: this run."
        )
    st.caption(
        f"{key} The dot is your patience. Choose on validation; test scores are for hindsight."
    )
