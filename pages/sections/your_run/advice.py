"""What happened, which patience to use, and the lines that set it."""

import streamlit as st

from core.logs import wording as say
from core.logs.advice import Advice
from core.logs.lines import LIBRARIES
from core.logs.recommendation import trade_off
from core.stopping import value_at

from ...charts.colours import KEPT, VALIDATION
from ...charts.sweep import show_sweep
from ...shell.layout import show_table, show_verdict
from ...shell.text import plain
from . import settings
from .source import Log


def verdict(advice: Advice, log: Log) -> None:
    happened, evidence = say.diagnosis(advice.reviews[0])
    use, within = say.recommendation(advice)
    if log.is_example:
        st.caption("An example, until you give a log: a run of the lab's own network.")
    show_verdict(f"{happened} {use}")
    st.markdown(plain(evidence))
    st.markdown(plain(f"{say.effect(advice)} {within}"))


def cautions_and_marks(advice: Advice) -> None:
    if cautions := advice.cautions:
        st.warning("\n\n".join(map(plain, cautions[:2])))
    if len(cautions) > 2:
        st.expander(f"{len(cautions) - 2} more to know", expanded=bool(advice.left_out)).markdown(
            "\n\n".join(map(plain, cautions[2:]))
        )
    rows = [
        {
            "Mark": name.capitalize(),
            "Check": f"{check:,}",
            "In your log": plain(advice.series.where(check)) or "–",
            "Value": f"{value_at(advice.series.values, check):.4g}",
        }
        for name, check in advice.marks.items()
        if check
    ]
    show_table(rows, "The kept, stopped and best checks.")
    st.caption(plain(say.understood(advice)))


def lines_to_paste(advice: Advice) -> None:
    st.header("Lines to paste", anchor=False)
    st.pills(
        "Library", list(LIBRARIES), required=True, **settings.LIBRARY.widget(advice.lines.library)
    )
    st.code(advice.lines.code, wrap_lines=True)
    st.markdown(plain(f"{advice.lines.note} {say.CARRIES_OVER}"))


def every_patience(advice: Advice) -> None:
    st.header("What other patiences would do", anchor=False)
    found = trade_off(
        [own.history for own in advice.reviews], advice.recommended_patience, advice.patience
    )
    panels = [
        ("Training saved", ".0%", KEPT, found.saved),
        ("Given up against the best", ".3g", VALIDATION, found.given_up),
    ]
    for column, (name, spelling, colour, values) in zip(
        st.columns(2, gap="medium"), panels, strict=True
    ):
        with column:
            show_sweep(name, spelling, colour, found.patiences, advice.patience, values)
    whose = f"Means over {len(advice.reviews):,} runs" if len(advice.reviews) > 1 else "This run"
    st.caption(
        f"{whose}, in hindsight. The recommendation allows for a next run that pauses for longer."
    )
