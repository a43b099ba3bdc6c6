"""What a patience does to the visitor's curve, which one to use, and the lines that set it."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from core.logs.advice import MARGIN, cautions, marks, needed_by_all, recommend, share_saved
from core.logs.choosing import maximizes, other_runs
from core.logs.series import Series
from core.logs.snippets import SNIPPETS, Wish
from core.sentences import counted, describe_stop
from core.stopping import History, value_at
from core.sweep import patience_grid, sweep

from ..charts.lines import Line
from ..charts.stopping import show_stop
from ..charts.sweep import show_sweep
from ..charts.vega import KEPT, STOP, TEST, TRAINING, VALIDATION
from ..shell.address import linked
from ..shell.layout import show_table, show_verdict
from ..shell.text import plain
from .log_source import Log

FIRST_PATIENCE = 5
_LOOKS = {
    "training": ("training", TRAINING),
    "test": ("test", TEST),
    "validation": ("validation", VALIDATION),
}


@dataclass(frozen=True)
class Trial:
    """A rule tried on the chosen curve, and on the same curve of any other runs."""

    series: Series
    histories: list[History]  # the chosen curve's is first
    patience: int
    min_delta: float


def rule_controls(log: Log, series: Series) -> Trial:
    own = f"{log.identity} {series.name}"
    directions = ["lower", "higher"]
    better = st.segmented_control(
        "Better is",
        directions,
        default=directions[maximizes(series)],
        required=True,
        key=f"better {own}",
    )
    patience = st.number_input(
        "Try a patience",
        1,
        10_000_000,
        FIRST_PATIENCE,
        width=150,
        help="Counted in validation checks.",
        **linked("patience"),
    )
    min_delta = st.number_input(
        "min_delta",
        0.0,
        1e12,
        0.0,
        0.001,
        "%g",
        width=150,
        help="The smallest gain that counts as an improvement.",
        **linked("min_delta"),
    )
    runs = [series]
    if others := other_runs(log.series, series):
        across = st.toggle(
            f"Advise across {len(others) + 1} runs", True, key=f"across {log.identity}"
        )
        runs += others * across
    histories = [History(run.values, min_delta, better == "higher") for run in runs]
    return Trial(series, histories, patience, min_delta)


def chart(trial: Trial) -> None:
    series, history = trial.series, trial.histories[0]
    label, colour = _LOOKS.get(series.meaning.role, ("your curve", VALIDATION))
    show_stop(Line(label, colour, series.values), history, trial.patience)


def advice(trial: Trial, log: Log) -> None:
    histories = trial.histories
    history, recommended = histories[0], recommend(histories)
    outcome = history.stop(trial.patience)
    needed = needed_by_all(histories)
    goal = "the last gain above min_delta" if trial.min_delta else "the best"
    across = f" in all {len(histories)} runs" if len(histories) > 1 else ""
    whose = "For this example, use" if log.is_example else "Use"
    show_verdict(f"{whose} patience {recommended:,}.")
    st.markdown(
        f"In hindsight, **{needed:,}** was the least that reached {goal}{across}. Your next run "
        "will differ, so this adds a margin.",
        help=f"At least {MARGIN} times what was needed, and at least a quarter of the "
        "checks that it took to get there.",
    )
    saved = share_saved(outcome, history)
    st.markdown(
        f"{describe_stop(outcome, trial.patience, 'check')} "
        f"That saves **{saved:.0%}** of the training."
    )


def cautions_and_marks(trial: Trial) -> None:
    series, history = trial.series, trial.histories[0]
    outcome = history.stop(trial.patience)
    if said := cautions(series, history):
        st.warning("\n\n".join(map(plain, said)))
    rows = [
        {
            "Mark": name.capitalize(),
            "Check": f"{check:,}",
            "In your log": plain(series.where(check)) or "–",
            "Value": f"{value_at(series.values, check):.4g}",
        }
        for name, check in marks(outcome).items()
        if check
    ]
    show_table(rows, "The kept, stopped and best checks.")


def every_patience(trial: Trial) -> None:
    st.header("Which patience?", anchor=False)
    histories = trial.histories
    largest = min(max(2 * recommend(histories), 10), max(own.checks for own in histories))
    patiences = patience_grid(largest, trial.patience)
    swept = sweep(histories, patiences)
    spent = swept.trained / [[own.checks] for own in histories]
    kept_values = np.array([value_at(trial.series.values, check) for check in swept.kept[0]])
    whose = counted(len(histories), "run")
    panels = [
        ("Training saved", ".0%", KEPT, {whose: 1 - spent.mean(axis=0)}),
        ("Misses the best", ".0%", STOP, {whose: swept.misses_best.mean(axis=0)}),
        ("Value kept", ".4~g", VALIDATION, {"this run": kept_values}),
    ]
    for column, (name, spelling, colour, series) in zip(
        st.columns(3, gap="medium"), panels, strict=True
    ):
        with column:
            show_sweep(name, spelling, colour, patiences, trial.patience, series)


def lines_to_paste(trial: Trial) -> None:
    st.header("Lines to paste", anchor=False)
    recommended = recommend(trial.histories)
    with st.container(horizontal=True, gap="medium"):
        library = st.pills(
            "Library", list(SNIPPETS), default="Keras", required=True, **linked("library")
        )
        sources = {"recommended": recommended, "the one I tried": trial.patience}
        source = st.segmented_control(
            "Patience", list(sources), default="recommended", required=True
        )
    wish = Wish(sources[source], trial.min_delta, trial.histories[0].maximize, trial.series.monitor)
    snippet = SNIPPETS[library](wish)
    st.code(snippet.code, wrap_lines=True)
    st.markdown(
        f"{snippet.note} Patience carries over only if you validate as often as in the log."
    )
