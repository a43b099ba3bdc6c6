"""Lets one visitor's action redraw a fragment on other visitors' pages at once.

Streamlit's own way is for each browser to keep asking, and every question costs the server a script
run. This sends the same request from inside the server instead. It relies on Streamlit's internals,
and misses a browser that is offline, so the fragment should still look for itself now and then.
"""

import asyncio
import threading
from typing import cast

from streamlit import runtime
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState, get_script_run_ctx

_sleepers: dict[str, tuple[str, BackMsg]] = {}  # by session: what it waits for, and its request
_lock = threading.Lock()
MOST_SLEEPERS = 5000


def wake_me_for(topic: str) -> None:
    """Call it inside the fragment."""
    context = get_script_run_ctx()
    assert context
    request = ClientState(
        query_string=context.query_string,
        page_script_hash=context.page_script_hash,
        context_info=context.context_info,
        fragment_id=ThreadState.get().fragment_id or "",
        is_auto_rerun=True,
    )
    with _lock:
        _sleepers.pop(context.session_id, None)
        _sleepers[context.session_id] = topic, BackMsg(rerun_script=request)
        if len(_sleepers) > MOST_SLEEPERS:
            del _sleepers[next(iter(_sleepers))]


def wake_all(topic: str) -> None:
    """Streamlit ignores the request of a visitor who has left, or whose fragment is gone."""
    server = runtime.get_instance()
    loop = cast(asyncio.Future[None], server.stopped).get_loop()
    with _lock:
        for session_id, (awaited, request) in _sleepers.items():
            if awaited == topic:
                loop.call_soon_threadsafe(server.handle_backmsg, session_id, request)
