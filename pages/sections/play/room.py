"""Playing as a room: the instructor's projected page, and each player's own."""

import secrets
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import urlsplit

import segno
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import InputError
from core.game import wording as say
from core.game.rooms import MOST_PLAYERS, Room, Rooms
from core.game.standings import best_epoch, round_settings, standings, stopped_by_hand
from core.network.run import Run

from ...charts.play.reveal import show_reveal
from ...charts.play.unfolding import show_unfolding
from ...shell.address import Setting, go
from ...shell.layout import Layout, picture_and_answer, show_verdict
from ...shell.text import plain
from ...shell.work import finished_run
from .board import show_standings

# Both are random. In the address, they let a reload carry on as the same person.
_HOST, _PLAYER = Setting("host", default=""), Setting("player")
ROOM = Setting("room", owns=[_HOST, _PLAYER])
rooms = Rooms()
_shared_standings = lru_cache(maxsize=16)(standings)  # a whole room asks at the same moment


def open_room() -> None:
    try:
        opened = rooms.open()
    except InputError as error:
        st.toast(str(error))
        return
    go({ROOM: opened.code, _HOST: opened.host_key})


def _leave() -> None:
    go({ROOM: None})


def in_a_room(status: DeltaGenerator) -> None:
    room = rooms.find(ROOM.value)
    if room is None:
        st.warning(plain(say.no_such_room(ROOM.value)))
        st.button("Play alone", type="primary", on_click=_leave)
        return
    run, places = finished_run(round_settings(room.seed), status), picture_and_answer()
    if room.is_hosted_by(_HOST.value):
        _host(room, run, places)
    else:
        _play(room, run, places)
    with places.more:
        st.button("Leave the room", type="tertiary", on_click=_leave)


def _follow(shown: Room, seconds: float, draw: Callable[[Room], object]) -> None:
    """Redraw one small part as answers arrive, and the whole page only when the round moves on."""

    @st.fragment(run_every=seconds)
    def part() -> None:
        now = rooms.find(shown.code)
        if now is None or (now.round, now.revealed) != (shown.round, shown.revealed):
            st.rerun()
        draw(now)

    part()


def _count(now: Room) -> None:
    st.metric(f"Answers in round {now.round}", len(now.stops))


def _host(room: Room, run: Run, places: Layout) -> None:
    keys = room.code, room.host_key
    if room.revealed:
        with places.picture:
            st.button(
                "Next round", type="primary", key="next", on_click=rooms.next_round, args=keys
            )
            _reveal(room, run, None, places)
        return
    address = urlsplit(st.context.url or "http://localhost:8501/play")
    link = address._replace(query=f"room={room.code}", fragment="").geturl()
    with places.picture, st.container(key="invitation"):
        code = segno.make(link, micro=False).svg_data_uri(scale=10, light="white", omitsize=True)
        st.html(f'<img src="{code}" alt="QR code of the link below" width="330">')
        st.code(link, language=None, wrap_lines=True)
        if address.hostname in ("localhost", "127.0.0.1", "::1"):
            st.caption(
                "This link works only on this computer. For a room, serve the app on the network "
                "(--server.address 0.0.0.0) and open this page by the computer's network address."
            )
    with places.answer:
        show_verdict("Scan the code and play. Everyone gets the same run.")
        _follow(room, 0.7, _count)
        st.button("Reveal", type="primary", on_click=rooms.reveal, args=keys)


def _play(room: Room, run: Run, places: Layout) -> None:
    player = st.session_state.setdefault("player_token", _PLAYER.value or secrets.token_urlsafe(6))
    my_stop = room.stops.get(player)

    def answer(stop: int) -> None:
        rooms.answer(room.code, room.round, player, stop)
        go({_PLAYER: player})

    if room.revealed:
        with places.picture:
            _reveal(room, run, my_stop, places)
    elif my_stop is None and len(room.stops) < MOST_PLAYERS:
        with places.picture:
            show_unfolding(run, f"room {room.code} round {room.round}", True, answer)
        with places.answer:
            show_verdict(say.round_question(room.round))
            st.markdown(
                "You get one try. Only your epoch is shared, without a name, and only with this "
                "room."
            )
    else:
        with places.answer:
            show_verdict(say.before_the_reveal(my_stop))
            st.markdown("The rest of the run appears here when it is revealed.")
    with places.more:
        _follow(room, 2, lambda now: st.caption(say.answers_so_far(now)))


def _reveal(room: Room, run: Run, my_stop: int | None, places: Layout) -> None:
    stops, best = tuple(sorted(room.stops.values())), best_epoch(run)
    results = _shared_standings(run, stops)
    show_reveal(run, results, stops, my_stop, "The room")
    with places.answer:
        show_verdict(say.round_verdict(my_stop, best) if my_stop else say.room_verdict(stops, best))
        if my_stop:
            score = say.own_score(stopped_by_hand(run, my_stop))
            st.markdown(f"{score} {say.room_verdict(stops, best)}")
        show_standings(results, "The room's mean")
