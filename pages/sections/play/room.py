"""A room's address: the host's page for the browser that opened it, and a player's for the rest."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.game import wording as say
from core.game.rooms import MOST_PLAYERS, Room
from core.game.rounds import Round

from ...charts.play.unfolding import show_unfolding
from ...shell.layout import Layout, picture_and_answer, show_verdict
from ...shell.text import plain
from ...shell.waking import wake_all, wake_me_for
from ...shell.work import dealt_round
from .board import keep_in_view, show_round, show_tally
from .invitation import show_invitation
from .lobby import ROOM, code_box, leave, rooms

# Players are woken when the room moves on, so they seldom need to poll it.
_HOST_POLL_SECONDS, _PLAYER_POLL_SECONDS = 0.7, 30
_THE_ROOM = "The room"


def in_a_room(player: str, status: DeltaGenerator) -> None:
    room = rooms.find(ROOM.value)
    if room is None:
        st.warning(plain(say.no_such_room(ROOM.value)))
        code_box(ROOM.value)
        st.button("Play alone", on_click=leave)
    elif room.is_closed:
        with st.container(width=480):
            show_verdict(f"Room {room.code} has been closed by its host. Thank you for playing.")
            _own_total(room, player)
            show_tally(room.results, _THE_ROOM)
            st.button("Play alone", type="primary", on_click=leave)
    else:
        dealt, places = dealt_round(room.seeds[-1], status), picture_and_answer()
        if player == room.host:
            _host(room, dealt, places)
        else:
            _play(room, player, dealt, places)
        keep_in_view(room.phase)


def _follow(shown: Room, seconds: float, draw: Callable[[Room], object]) -> None:
    """Redraw one small part as answers arrive, and the whole page only when the room moves on."""

    @st.fragment(run_every=seconds)
    def part() -> None:
        wake_me_for(shown.code)
        now = rooms.find(shown.code)
        if now is None or now.phase != shown.phase:
            st.rerun()
        draw(now)

    part()


def _host(room: Room, dealt: Round, places: Layout) -> None:
    def move_on(action: Callable[..., None], *arguments: object) -> None:
        action(room.code, room.host, *arguments)
        wake_all(room.code)

    def attend(now: Room) -> None:
        rooms.keep_open(room.code, room.host)
        if not now.is_revealed:
            st.metric(f"Answers in round {now.round}", len(now.stops))
            st.caption(say.still_playing(now))

    with places.picture:
        show_invitation(room.code, is_small=room.is_revealed)
    if room.is_revealed:
        with places.answer:
            show_verdict(say.room_verdict(room.results[-1]))
            go_on = partial(move_on, rooms.next_round)
            st.button("Next round", type="primary", key="next", on_click=go_on)
        _reveal(room, None, places)
    else:
        with places.answer:
            show_verdict("Scan the code and play. Everyone gets the same run.")
            reveal = partial(move_on, rooms.reveal, room.round, dealt)
            st.button("Reveal", type="primary", key="reveal", on_click=reveal)
    with places.more:
        _follow(room, _HOST_POLL_SECONDS, attend)
    with places.more, st.popover("Close the room"):
        st.markdown("This ends the game for everyone, with the tally of the revealed rounds.")
        st.button("Close it now", on_click=move_on, args=(rooms.close,))


def _play(room: Room, player: str, dealt: Round, places: Layout) -> None:
    my_stop, this_round = room.stops.get(player), f"room {room.code} round {room.round}"

    def answer(stop: int) -> None:
        rooms.answer(room.code, room.round, player, stop)

    if room.is_revealed:
        result, was_here = room.results[-1], st.session_state.get("asked in") == this_round
        with places.answer:
            missed = say.missed_round(room.round, was_here)
            show_verdict(say.round_verdict(result, my_stop) if my_stop else missed)
            st.markdown("Stay on this page: it will show the next round when the host starts one.")
            st.markdown(say.room_verdict(result))
            if room.round > 1:
                _own_total(room, player)
        _reveal(room, my_stop, places)
    elif my_stop is None and len(room.stops) < MOST_PLAYERS:
        st.session_state["asked in"] = this_round
        with places.picture:
            begin = partial(rooms.begin, room.code, room.round, player)
            show_unfolding(dealt, this_round, answer, begin, rooms.seconds_played(room, player))
        with places.answer:
            show_verdict(say.round_question(room.round))
        with places.more:
            st.markdown(say.what_is_watched(dealt))
            st.markdown(
                "You get one try, and once you start, the training goes on even if you reload. "
                "Only your stop is shared, without a name, and only with this room."
            )
    else:
        with places.answer:
            show_verdict(say.before_the_reveal(dealt, my_stop))
            st.markdown("The rest of the run appears here when it is revealed.")
    with places.more:
        _follow(room, _PLAYER_POLL_SECONDS, lambda now: st.caption(f"Room {now.code}"))
        st.button("Leave the room", type="tertiary", on_click=leave)


def _own_total(room: Room, player: str) -> None:
    if player in room.points:
        st.markdown(say.own_total(room.points[player]))


def _reveal(room: Room, my_stop: int | None, places: Layout) -> None:
    show_round(room.results[-1], my_stop, _THE_ROOM, places)
    with places.more:
        st.caption("The room's stop and points are the mean of its players'.")
        if room.round > 1:
            show_tally(room.results, _THE_ROOM)
