"""Playing alone: a new seed each round, and a running tally against the rules."""

from dataclasses import dataclass, field

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.game import wording as say
from core.game.rooms import new_seed
from core.game.standings import (
    HINDSIGHT,
    PLAYER,
    Contestant,
    Standing,
    Timing,
    best_epoch,
    round_settings,
    standings,
    tally,
    timing,
)
from core.network.run import Run
from core.network.settings import LIMITS

from ...charts.play.reveal import show_reveal
from ...charts.play.unfolding import show_unfolding
from ...shell.address import Number, go
from ...shell.layout import picture_and_answer, show_verdict
from ...shell.work import finished_run
from .board import show_standings
from .room import open_room

_FIRST_SEED = Number("seed", limits=LIMITS["seed"])


@dataclass
class Game:
    seed: int
    stop: int | None = None  # in this round
    rounds: list[dict[Contestant, Standing]] = field(default_factory=list)
    timings: list[Timing] = field(default_factory=list)
    starts_at_once: bool = False

    def finish(self, run: Run, stop: int) -> None:
        if self.stop is None:
            self.stop = stop
            self.rounds.append(standings(run, [stop]))
            self.timings.append(timing(stop, best_epoch(run)))

    def next_round(self) -> None:
        self.seed, self.stop, self.starts_at_once = new_seed(), None, True
        go({_FIRST_SEED: None})


def solo(status: DeltaGenerator) -> None:
    first_seed = new_seed() if _FIRST_SEED.value is None else _FIRST_SEED.value
    game: Game = st.session_state.setdefault("game", Game(first_seed))
    run = finished_run(round_settings(game.seed), status)
    places = picture_and_answer()
    if game.stop is None:
        with places.picture:
            key = f"round {len(game.rounds)} of seed {game.seed}"
            show_unfolding(run, key, not game.starts_at_once, lambda stop: game.finish(run, stop))
            game.starts_at_once = False  # back from another page, it waits to be started
        with places.answer:
            show_verdict(say.round_question(len(game.rounds) + 1))
            st.markdown("Press the button, tap the chart, or hit the space bar.")
    else:
        with places.picture:
            st.button(
                "Next round", type="primary", key="next", shortcut="N", on_click=game.next_round
            )
            show_reveal(run, game.rounds[-1], [game.stop], game.stop, "You")
        with places.answer:
            show_verdict(say.round_verdict(game.stop, best_epoch(run)))
            _standings(game)
    with places.more:
        if game.rounds:
            st.caption(say.game_so_far(game.timings))
        st.button("Open a room for a class", icon=":material/groups:", on_click=open_room)


def _standings(game: Game) -> None:
    latest = game.rounds[-1]
    show_standings(latest, "You", tally(game.rounds))
    if surprise := say.against_hindsight(latest[PLAYER], latest[HINDSIGHT]):
        st.markdown(surprise)
