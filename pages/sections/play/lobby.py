"""The ways into a room, and out of it."""

import streamlit as st

from core.errors import InputError
from core.game.rooms import Rooms

from ...shell.address import Setting, go

ROOM = Setting("room")
rooms = Rooms()


def leave() -> None:
    go({ROOM: None})


def open_button(host: str) -> None:
    """A browser hosts one room at a time."""

    def open_room() -> None:
        try:
            go({ROOM: (rooms.hosted_by(host) or rooms.open(host)).code})
        except InputError as error:
            st.toast(str(error))

    label = "Return to your room" if rooms.hosted_by(host) else "Open a room for a class"
    st.button(label, icon=":material/groups:", on_click=open_room)


def code_box(typed: str = "") -> None:
    key = f"room code {typed}"

    def join() -> None:
        code = st.session_state[key].strip()
        if code:
            go({ROOM: room.code if (room := rooms.find(code)) else code})
        else:
            st.toast("Type the six characters that your host shows.")

    with st.form(f"join {typed}", border=False, width="content"):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        row.text_input("A room's code", typed[:20], 20, key=key, width=150, autocomplete="off")
        row.form_submit_button("Join", on_click=join)
