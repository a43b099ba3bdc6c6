"""What is shown of played rounds, alone or in a room."""

from collections.abc import Sequence

import streamlit as st

from core.game import wording as say
from core.game.standings import PLAYER, Contestant, Result, tally

from ...charts.play.reveal import show_reveal
from ...shell.layout import Layout, scroll_to, show_finding, show_table


def _show_rows(rows: dict[Contestant, dict[str, str]], player: str, alt: str) -> None:
    named = {who: {"Who": say.contestant_name(who, player)} | row for who, row in rows.items()}
    if PLAYER in named:
        named[PLAYER] = {column: cell and f"**{cell}**" for column, cell in named[PLAYER].items()}
    show_table(list(named.values()), alt)


def show_round(result: Result, my_stop: int | None, player: str, places: Layout) -> None:
    with places.picture:
        show_reveal(result, my_stop, player)
        st.markdown(say.THE_RIVALS)
    rows = {
        who: {"Stop": f"{standing.stop:.0f}", "Points": f"{standing.points:.1f}"}
        for who, standing in result.standings.items()
    }
    with places.more:
        show_finding(say.what_it_showed(result))
        _show_rows(rows, player, "Where the players and each rule stopped, and their points.")
        if my_stop:
            st.expander("How your points add up").markdown(say.the_sum(result.dealt, my_stop))


def show_tally(results: Sequence[Result], player: str) -> None:
    rows = {
        who: {
            "Total points": f"{against.points:.1f}",
            f"{player} won–drew–lost": say.score_line(who, against),
        }
        for who, against in tally(results).items()
    }
    if rows:
        st.caption(say.about_the_tally(results, player.lower()))
        _show_rows(rows, player, "Total points, and rounds won, drawn and lost against each rule.")


def keep_in_view(*phase: object) -> None:
    """A new round or its result starts at its top, wherever the last one was scrolled to."""
    if st.session_state.setdefault("first phase", phase) != phase:
        scroll_to("layout", f"game {phase}")
