"""What happened, which patience to use, and the lines that set it."""

import streamlit as st

from core.logs import wording as say
from core.logs.advice import Advice
from core.logs.lines import Lines
from core.logs.recommendation import TradeOff, trade_off
from core.phrases import Finding
from core.stopping import value_at

from ...charts.colours import KEPT, VALIDATION
from ...charts.sweep import show_sweep
from ...shell.controls import choose
from ...shell.layout import show_finding, show_table, show_verdict
from ...shell.text import plain
from .settings import LIBRARY
from .source import Log


def verdict(advice: Advice, log: Log) -> None:
    diagnosis, action = say.diagnosis(advice.review), say.action(advice)
    recommendation = say.recommendation(advice)
    if log.example:
        st.caption(say.an_example(log.example.trained))
    show_verdict(f"{diagnosis.headline} {action.headline}")
    if action == recommendation:
        st.markdown(plain(recommendation.detail))
        st.markdown(plain(f"{diagnosis.detail} {say.effect(advice)}"))
    else:
        st.markdown(plain(f"{diagnosis.detail} {action.detail}"))
        effect = plain(f"{recommendation.detail} {say.effect(advice)}")
        show_finding(Finding(recommendation.headline, effect))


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


def lines_to_paste(lines: Lines, note: str) -> None:
    st.header("Lines to paste", anchor=False)
    choose(st.pills, LIBRARY, lines.library, required=True)
    st.code(lines.code, wrap_lines=True)
    st.markdown(plain(note))


def saved_beside_given_up(trade: TradeOff, patience: int, name: str, spelling: str) -> None:
    """`name` and `spelling` are for what is given up."""
    saved, given_up = st.columns(2, gap="medium")
    with saved:
        show_sweep("Training saved", ".0%", KEPT, trade.patiences, patience, trade.saved)
    with given_up:
        show_sweep(name, spelling, VALIDATION, trade.patiences, patience, trade.given_up)


def every_patience(advice: Advice) -> None:
    st.header("What other patiences would do", anchor=False)
    histories = [review.history for review in advice.reviews]
    by_patience = trade_off(histories, advice.recommended_patience, advice.patience)
    saved_beside_given_up(by_patience, advice.patience, "Given up against the best", ".3g")
    st.caption(say.how_to_read_the_sweep(len(advice.reviews)))
