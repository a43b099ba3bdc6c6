"""A visitor without a browser: it speaks Streamlit's own protocol to a server of ours."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from time import perf_counter

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


@dataclass
class Visit:
    seconds: float = 0.0
    first_chart: float | None = None  # seconds
    charts: int = 0
    themed: bool = False
    texts: list = field(default_factory=list)
    errors: list = field(default_factory=list)


class Visitor:
    def __init__(self, socket):
        self._socket, self._widgets, self._address = socket, {}, ("", "")

    async def open(self, address):
        page, _, query = address.lstrip("/").partition("?")
        self._address = page, query
        return await self._rerun(BackMsg())

    async def change(self, key, value):
        """Move the slider, or set the number input, that has this key."""
        message = BackMsg()
        kind, identity = self._widgets[key]
        widget = message.rerun_script.widget_states.widgets.add(id=identity)
        if kind == "slider":
            widget.double_array_value.data.append(value)
        else:
            widget.double_value = value
        return await self._rerun(message)

    async def _rerun(self, request):
        request.rerun_script.page_name, request.rerun_script.query_string = self._address
        visit, started = Visit(), perf_counter()
        await self._socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await asyncio.wait_for(self._socket.recv(), 120))
            if message.WhichOneof("type") == "script_finished":
                visit.seconds = perf_counter() - started
                return visit
            visit.themed |= bool(message.new_session.custom_theme.dark.primary_color)
            self._note(message.delta.new_element, visit, perf_counter() - started)

    def _note(self, element, visit, seconds):
        kind = element.WhichOneof("type")
        if kind == "vega_lite_chart":
            visit.charts += 1
            visit.first_chart = visit.first_chart or seconds
        elif kind == "markdown":
            visit.texts.append(element.markdown.body)
        elif kind == "exception":
            visit.errors.append(element.exception.message)
        elif kind == "alert" and element.alert.format == element.alert.ERROR:
            visit.errors.append(element.alert.body)
        elif kind in ("slider", "number_input"):
            identity = getattr(element, kind).id
            self._widgets[identity.rpartition("-")[2]] = kind, identity


@asynccontextmanager
async def visitor(server):
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    options = {"max_size": None, "proxy": None, "open_timeout": 60, "compression": None}
    async with connect(address, subprotocols=["streamlit"], **options) as socket:
        yield Visitor(socket)


async def visit(server, address):
    async with visitor(server) as guest:
        return await guest.open(address)
