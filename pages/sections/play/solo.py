"""Playing alone: five rounds, and a tally against the rules."""

from functools import lru_cache, partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.game import wording as say
from core.game.rounds import ROUNDS_IN_A_GAME
from core.game.solo import Game
from core.network.settings import LIMITS

from ...charts.play.unfolding import show_unfolding
from ...shell.address import Number, go
from ...shell.layout import Layout, picture_and_answer, show_verdict
from ...shell.work import dealt_round
from .board import keep_in_view, show_round, show_tally
from .lobby import code_box, open_button

_FIRST_SEED = Number("seed", limits=LIMITS["seed"])


@lru_cache(maxsize=5000)
def _game_of(player: str, first_seed: int | None) -> Game:
    """It outlasts a reload. A link with a seed has a game of its own, and so wipes no other."""
    return Game(first_seed)


def solo(player: str, status: DeltaGenerator) -> None:
    game, places = _game_of(player, _FIRST_SEED.value), picture_and_answer()
    if game.has_stopped:
        _result(game, player, places)
    else:
        _question(game, places, status)
    with places.more:
        if game.results and not game.is_over:
            st.button("Start a new game", type="tertiary", on_click=_new_game, args=(player,))
        open_button(player)
        code_box()
    keep_in_view(game.round, game.has_stopped)


def _new_game(player: str) -> None:
    for first_seed in _FIRST_SEED.value, None:
        _game_of(player, first_seed).start_over(first_seed)
    go({_FIRST_SEED: None})


def _chart_key(game: Game) -> str:
    return f"game {id(game)} seed {game.seeds[-1]}"


def _question(game: Game, places: Layout, status: DeltaGenerator) -> None:
    if game.has_begun and _chart_key(game) not in st.session_state:  # a reload, or another page
        game.deal_again()
    dealt = dealt_round(game.seeds[-1], status)
    with places.picture:
        show_unfolding(dealt, _chart_key(game), partial(game.stop, game.round, dealt), game.begin)
    with places.answer:
        show_verdict(say.round_question(game.round))
        if game.broken_off == game.round:
            st.info("This round was broken off, so it has a new curve. Your tally stands.")
    with places.more:
        st.markdown(say.what_is_watched(dealt))
        st.markdown(
            f"Press the button, tap the chart, or hit the space bar. A game has {ROUNDS_IN_A_GAME} "
            "rounds, each with a different kind of run."
        )


def _result(game: Game, player: str, places: Layout) -> None:
    result = game.results[-1]
    (stop,) = result.stops
    with places.answer:
        if game.is_over:
            finding = say.played_like(game.results)
            show_verdict(finding.headline)
            st.markdown(finding.detail)
            st.button("Play again", type="primary", key="next", on_click=_new_game, args=(player,))
            show_tally(game.results, "You")
        else:
            show_verdict(say.round_verdict(result, stop))
            st.button(
                "Next round", type="primary", key="next", shortcut="N", on_click=game.next_round
            )
    if game.is_over:
        places.picture.markdown(f"**Round {game.round}.** {say.round_verdict(result, stop)}")
    show_round(result, stop, "You", places)
    if game.round > 1 and not game.is_over:
        with places.more:
            show_tally(game.results, "You")
