"""A visitor without a browser: Streamlit's websocket messages and its upload address."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode

import httpx
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import ClientConnection, connect

_PATIENCE_SECONDS = 900


class WireVisitor:
    """``shown`` has the page's elements as pairs of a kind and a message."""

    def __init__(self, http: httpx.Client, socket: ClientConnection) -> None:
        self._http, self._socket = http, socket
        self._states: dict[str, WidgetState] = {}
        self._page = self._session = self.query = ""
        self.shown: list[tuple[str, Any]] = []

    def open(self, page: str, link: Mapping[str, str] | None = None) -> None:
        self._page, self.query = page, urlencode(link or {})
        self._run()

    def find(self, label: str) -> Any:
        found = [item for _, item in self.shown if getattr(item, "label", None) == label]
        if not found:
            raise LookupError(f"The page has no '{label}'. It says: {self.text()}")
        return found[0]

    def text(self) -> str:
        said = (item.body for _, item in self.shown if isinstance(getattr(item, "body", 0), str))
        return " ".join(said).replace("\\", "").replace("\u2060", "")

    def type(self, label: str, text: str) -> None:
        self._set(WidgetState(id=self.find(label).id, string_value=text))

    def open_tab(self, name: str) -> None:
        tabs = next(item for kind, item in self.shown if kind == "tab_container")
        self._set(WidgetState(id=tabs.id, string_value=name))

    def click(self, label: str) -> None:
        self._set(WidgetState(id=self.find(label).id, trigger_value=True))

    def upload(self, label: str, name: str, content: bytes) -> None:
        request: Any = {"request_id": "1", "file_names": [name], "session_id": self._session}
        (urls,) = self._ask(BackMsg(file_urls_request=request), "file_urls_response").file_urls
        token = {"X-Xsrftoken": self._http.cookies["_streamlit_xsrf"]}
        files = {"file": (name, content)}
        self._http.put(urls.upload_url, files=files, headers=token).raise_for_status()
        state = WidgetState(id=self.find(label).id)
        state.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(content), file_id=urls.file_id, file_urls=urls
        )
        self._set(state)

    def download(self, label: str) -> bytes:
        button = self.find(label)
        if not (url := button.url):
            file = {"file_id": button.deferred_file_id}
            request: Any = {"request_id": "1", "session_id": self._session, "deferred_file": file}
            message = BackMsg(backend_operation_request=request)
            url = self._ask(message, "backend_operation_response").deferred_file.url
        return self._http.get(url).raise_for_status().content

    def _set(self, state: WidgetState) -> None:
        self._states[state.id] = state
        self._run()

    def _run(self) -> None:
        widgets = {"widgets": list(self._states.values())}
        run: Any = {"page_name": self._page, "query_string": self.query, "widget_states": widgets}
        self._ask(BackMsg(rerun_script=run), "script_finished")
        # As in a browser, a click happens once, and a control that is gone is forgotten.
        drawn = {getattr(item, "id", None) for _, item in self.shown}
        kept = (s for s in self._states.values() if s.id in drawn and not s.trigger_value)
        self._states = {state.id: state for state in kept}
        if any(kind == "exception" for kind, _ in self.shown):
            raise RuntimeError(f"The page {self._page} failed.")

    def _ask(self, message: BackMsg, answer: str) -> Any:
        self._socket.send(message.SerializeToString())
        while True:
            received = self._socket.recv(_PATIENCE_SECONDS)
            assert isinstance(received, bytes)
            reply = ForwardMsg.FromString(received)
            self._take(reply)
            early = reply.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
            if reply.WhichOneof("type") == answer and not early:
                return getattr(reply, answer)

    def _take(self, reply: ForwardMsg) -> None:
        if reply.HasField("new_session"):
            self._session, self.shown = reply.new_session.initialize.session_id, []
        elif reply.HasField("page_info_changed"):
            self.query = reply.page_info_changed.query_string
        for part in (reply.delta.new_element, reply.delta.add_block):
            if kind := part.WhichOneof("type"):
                self.shown.append((kind, getattr(part, kind)))


@contextmanager
def arriving(address: str) -> Iterator[WireVisitor]:
    """A new visitor to a dashboard on this machine."""
    stream = address.replace("http", "ws", 1) + "/_stcore/stream"
    with httpx.Client(base_url=address, trust_env=False, timeout=_PATIENCE_SECONDS) as http:
        http.get("/_stcore/health").raise_for_status()  # which sets the cookie that uploads need
        with connect(stream, proxy=None, max_size=None, ping_interval=None) as socket:
            yield WireVisitor(http, socket)
