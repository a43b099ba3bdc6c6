"""A room's link, code and QR code, for the projector. They hold no key."""

from urllib.parse import urlsplit

import segno
import streamlit as st

_THIS_COMPUTER = "localhost", "127.0.0.1", "::1", "0.0.0.0"


def show_invitation(code: str, is_small: bool = False) -> None:
    address = urlsplit(st.context.url or "http://localhost:8501/play")
    link = address._replace(query=f"room={code}", fragment="").geturl()
    if address.hostname in _THIS_COMPUTER and not is_small:
        st.warning(
            "**No phone can open this link, because it works only on this computer.** Start the "
            "app with `--server.address 0.0.0.0`, open it by this computer's network address, and "
            "open the room there.",
            icon=":material/wifi_off:",
        )
    picture = segno.make(link, micro=False).svg_data_uri(scale=10, light="white", omitsize=True)
    side, words = 110 if is_small else 330, f"Scan this, type the code **{code}** on Play, or open"
    with st.container(horizontal=True, vertical_alignment="center", key="invitation"):
        st.html(f'<img src="{picture}" alt="QR code of the link" width="{side}">', width=side)
        with st.container(width=620 if is_small else 420, gap="xsmall"):
            st.markdown(f"Came late? {words}" if is_small else words)
            st.code(link, language=None, wrap_lines=True)
