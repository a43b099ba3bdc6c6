"""A visitor without a browser: it speaks Streamlit's own protocol to a server of ours."""

import asyncio
import json
import uuid
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from time import perf_counter

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

PAGES = {"": "Learn", "play": "Play", "search": "Boosting search", "your_run": "Your run"}


@dataclass
class Visit:
    seconds: float = 0.0
    first_chart: float | None = None  # seconds
    charts: int = 0
    messages: int = 0
    themed: bool = False
    page: str = ""  # its title; empty if only a fragment ran
    texts: list = field(default_factory=list)
    errors: list = field(default_factory=list)

    def showing(self, *phrases):
        """Itself, if it holds these phrases and no error. A benchmark times nothing else."""
        words = " ".join(self.texts).replace("\\", "").replace("\u2060", "")
        assert not self.errors and all(phrase in words for phrase in phrases), (phrases, self)
        return self


class Visitor:
    def __init__(self, socket, server):
        self._socket, self._server = socket, server
        self._widgets, self._address, self._session, self._polled = {}, ("", ""), "", ""
        self._page_hash, self.seconds_between_polls = "", None

    @property
    def query(self):
        return self._address[1]

    async def open(self, address):
        page, _, query = address.lstrip("/").partition("?")
        self._address, self._page_hash = (page, query), ""
        return await self._rerun(BackMsg())

    async def change(self, key, value):
        """Move the slider, or set the number input, of this setting."""
        message = BackMsg()
        kind, identity = self._widgets[key]
        widget = message.rerun_script.widget_states.widgets.add(id=identity)
        if kind == "slider":
            widget.double_array_value.data.append(value)
        else:
            widget.double_value = value
        return await self._rerun(message)

    async def click(self, label):
        message = BackMsg()
        message.rerun_script.widget_states.widgets.add(id=self._widgets[label], trigger_value=True)
        return await self._rerun(message)

    async def stop_at(self, epoch):
        message, chosen = BackMsg(), json.dumps({"selection": {"stop": [{"epoch": epoch}]}})
        message.rerun_script.widget_states.widgets.add(
            id=self._widgets["game"], string_value=chosen
        )
        return await self._rerun(message)

    async def poll(self):
        """Rerun the page's timed fragment, as a browser would."""
        message = BackMsg()
        message.rerun_script.fragment_id = self._polled
        return await self._rerun(message)

    async def upload(self, files):
        """The server must run without XSRF protection."""
        message = BackMsg()
        widget = message.rerun_script.widget_states.widgets.add(id=self._widgets["uploader"])
        for name, content in files:
            identity = uuid.uuid4().hex
            await asyncio.to_thread(self._put, identity, name, content)
            info = widget.file_uploader_state_value.uploaded_file_info
            info.add(name=name, size=len(content), file_id=identity)
        return await self._rerun(message)

    def _put(self, identity, name, content):
        with requests.Session() as direct:
            direct.trust_env = False
            address = f"{self._server.url}/_stcore/upload_file/{self._session}/{identity}"
            direct.put(address, files={"file": (name, content)}, timeout=120).raise_for_status()

    async def _rerun(self, request):
        request.rerun_script.page_name, request.rerun_script.query_string = self._address
        request.rerun_script.page_script_hash = self._page_hash  # a fragment's rerun goes by this
        await self._socket.send(request.SerializeToString())
        return await self.listen()

    async def listen(self):
        """Until a run of the script ends, whoever asked for it."""
        visit, started = Visit(), perf_counter()
        while True:
            message = ForwardMsg.FromString(await asyncio.wait_for(self._socket.recv(), 120))
            kind, visit.messages = message.WhichOneof("type"), visit.messages + 1
            self._session = message.new_session.initialize.session_id or self._session
            self._polled = message.auto_rerun.fragment_id or self._polled
            self.seconds_between_polls = message.auto_rerun.interval or self.seconds_between_polls
            self._page_hash = message.navigation.page_script_hash or self._page_hash
            visit.page = message.page_config_changed.title.partition(" ·")[0] or visit.page
            if kind == "page_info_changed":
                self._address = self._address[0], message.page_info_changed.query_string
            if (
                kind == "script_finished"
                and message.script_finished != message.FINISHED_EARLY_FOR_RERUN
            ):
                visit.seconds = perf_counter() - started
                assert visit.page in ("", PAGES[self._address[0]]), f"{visit.page} was served."
                return visit
            visit.themed |= bool(message.new_session.custom_theme.dark.primary_color)
            self._note(message.delta.new_element, visit, perf_counter() - started)

    def _note(self, element, visit, seconds):
        kind = element.WhichOneof("type")
        if kind == "vega_lite_chart":
            visit.charts += 1
            visit.first_chart = visit.first_chart or seconds
            self._widgets["game"] = element.vega_lite_chart.id
        elif kind == "button":
            self._widgets[element.button.label] = element.button.id
        elif kind == "file_uploader":
            self._widgets["uploader"] = element.file_uploader.id
        elif kind == "markdown":
            visit.texts.append(element.markdown.body)
        elif kind == "progress":
            visit.texts.append(element.progress.text)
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
        yield Visitor(socket, server)


async def visit(server, address):
    async with visitor(server) as guest:
        return await guest.open(address)
