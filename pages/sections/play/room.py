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
from core.game.standings import PLAYER, best_epoch, round_settings, standings
from core.network.run import Run
from core.phrases import counted

from ...charts.play.reveal import show_reveal
from ...charts.play.unfolding import show_unfolding
from ...shell.address import go, text
from ...shell.layout import Stage, show_verdict, stage
from ...shell.text import plain
from ...shell.work import finished_run
from .board import show_standings

# The last two are random. In the address, they let a reload carry on as the same person.
ROOM, _HOST, _PLAYER = text("room"), text("host"), text("player")
rooms = Rooms()
_shared_standings = lru_cache(maxsize=16)(standings)  # a whole room asks at the same moment


def open_room() -> None:
    try:
        opened = rooms.open()
    except InputError as error:
        st.toast(str(error))
        return
    go({ROOM: opened.code, _HOST: opened.host_key, _PLAYER: None})


def _leave() -> None:
    go(dict.fromkeys([ROOM, _HOST, _PLAYER]))


def room(status: DeltaGenerator) -> None:
    found = rooms.find(ROOM.value)
    if found is None:
        st.warning(
            f"There is no room {plain(ROOM.value)}. It may have closed, or the server may have "
            "restarted."
        )
        st.button("Play alone", type="primary", on_click=_leave)
        return
    run, places = finished_run(round_settings(found.seed), status), stage("game")
    if found.is_hosted_by(_HOST.value):
        _host(found, run, places)
    else:
        _play(found, run, places)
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


def _host(found: Room, run: Run, places: Stage) -> None:
    keys = found.code, found.host_key
    if found.revealed:
        with places.picture:
            st.button(
                "Next round", type="primary", key="next", on_click=rooms.next_round, args=keys
            )
            _reveal(found, run, None, places)
        return
    address = urlsplit(st.context.url or "http://localhost:8501/play")
    link = address._replace(query=f"room={found.code}", fragment="").geturl()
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
        _follow(found, 0.7, _count)
        st.button("Reveal", type="primary", on_click=rooms.reveal, args=keys)


def _play(found: Room, run: Run, places: Stage) -> None:
    player = st.session_state.setdefault("player_token", _PLAYER.value or secrets.token_urlsafe(6))
    own = found.stops.get(player)

    def answer(stop: int) -> None:
        rooms.answer(found.code, found.round, player, stop)
        go({_PLAYER: player})

    if found.revealed:
        with places.picture:
            _reveal(found, run, own, places)
    elif own is None and len(found.stops) < MOST_PLAYERS:
        with places.picture:
            show_unfolding(run, f"room {found.code} round {found.round}", True, answer)
        with places.answer:
            show_verdict(f"Round {found.round}: when would you stop?")
            st.markdown(
                "You get one try. Only your epoch is shared, without a name, and only with this "
                "room."
            )
    else:
        with places.answer:
            show_verdict(f"You stopped at epoch {own}." if own else "This round is full.")
            st.markdown("The rest of the run appears here when it is revealed.")
    with places.more:
        _follow(
            found,
            2,
            lambda now: st.caption(
                f"Room {now.code}: {counted(len(now.stops), 'answer')} in round {now.round}."
            ),
        )


def _reveal(found: Room, run: Run, own: int | None, places: Stage) -> None:
    stops, best = tuple(sorted(found.stops.values())), best_epoch(run)
    results = _shared_standings(run, stops)
    show_reveal(run, results, stops, own, "The room")
    with places.answer:
        show_verdict(say.round_verdict(own, best) if own else say.room_verdict(stops, best))
        if own:
            accuracy = standings(run, [own])[PLAYER].accuracy
            st.markdown(f"You score {accuracy:.1%}. {say.room_verdict(stops, best)}")
        show_standings(results, "The room's mean")
