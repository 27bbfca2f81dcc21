"""A stand-in on loopback for NOAA's, NASA's and FAO's servers, which misbehaves on request.

Import the fixture with ``from tests.mirror import mirror``. It points every base URL at the
server, which starts empty. Fill it with ``put``, or with ``tests.pipelines.fetch.stock``.
"""

import hashlib
import threading
from collections import deque
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from data_pipelines.fetch import client
from data_pipelines.fetch.services import SERVICES

WEB_PAGE = b"\n<!DOCTYPE html><html><body>This service has moved.</body></html>"


@dataclass
class Asked:
    method: str
    path: str
    headers: Message
    status: int = 0


class Mirror(ThreadingHTTPServer):
    """``asked`` lists the requests so far. ``stalled`` is set while a "stall" fault holds on."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = {}
        self.asked = []
        self.page_size = 1000
        self.modified = "2021-01-01T00:00:00.000Z"
        self.honours_ranges = True
        self.on_request = lambda: None
        self.stalled, self.released = threading.Event(), threading.Event()
        self._faults = []
        self._turn = threading.Lock()

    @property
    def environment(self):
        """The settings that send every request here."""
        root = f"http://127.0.0.1:{self.server_port}"
        proxies = dict.fromkeys(["NO_PROXY", "no_proxy"], "127.0.0.1")
        return {service.setting: f"{root}/{service.setting}" for service in SERVICES} | proxies

    def put(self, service, path, content):
        """Serve text, bytes, the file at a ``Path``, or what a function makes of the query."""
        if isinstance(content, Path):
            content = content.read_bytes()
        body = content.encode() if isinstance(content, str) else content
        self.files[f"/{service.setting}/{path}"] = body

    def remove(self, fragment):
        """Stop serving the files whose path contains ``fragment``."""
        self.files = {path: body for path, body in self.files.items() if fragment not in path}

    def fail(self, fragment, *faults, method="GET"):
        """Answer the next requests whose path contains ``fragment`` with these faults, in turn.

        A fault is a status, a tuple of status, headers and perhaps a body,
        "html" (a web page with status 200), "truncate" (half of the file, as if it were whole),
        "drop" (the connection closes halfway), "stall" (it hangs halfway) or None (no fault).
        """
        self._faults.append((method, fragment, deque(faults)))

    def heal(self):
        """Forget the faults that are still to come."""
        self._faults.clear()

    def downloads(self, fragment=""):
        """The paths of the files, not listings, whose content was sent."""
        sent = [a.path for a in self.asked if a.method == "GET" and a.status in (200, 206)]
        return [path for path in sent if fragment in path and "?" not in path]

    def next_fault(self, asked):
        with self._turn:
            self.asked.append(asked)
            for method, fragment, faults in self._faults:
                if method == asked.method and fragment in asked.path and faults:
                    return faults.popleft()
        return None

    def listing(self, bucket, query):
        """One page of S3's ListObjectsV2. Its token has characters that need escaping."""
        prefix = bucket + query.get("prefix", [""])[0]
        paths = sorted(path for path in self.files if path.startswith(prefix))
        start = int(query.get("continuation-token", ["0"])[0].removeprefix("a+b/="))
        end = start + self.page_size
        contents = "".join(
            f"<Contents><Key>{path.removeprefix(bucket)}</Key><Size>{len(self.files[path])}</Size>"
            f"<LastModified>{self.modified}</LastModified></Contents>"
            for path in paths[start:end]
        )
        more = end < len(paths)
        token = f"<NextContinuationToken>a+b/={end}</NextContinuationToken>" if more else ""
        return (
            '<?xml version="1.0" encoding="UTF-8"?>'
            '<ListBucketResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/">'
            f"<IsTruncated>{str(more).lower()}</IsTruncated>{token}{contents}</ListBucketResult>"
        ).encode()

    def handle_error(self, request, client_address):
        """Clients that are killed or stopped hang up, which is no error here."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        """Keep the tests' output quiet."""

    def do_GET(self):
        self.asked = Asked(self.command, unquote(self.path), self.headers)
        fault = self.server.next_fault(self.asked)
        self.server.on_request()
        url = urlsplit(self.path)
        body = self.server.files.get(unquote(url.path))
        if callable(body):
            body = body({name: values[0] for name, values in parse_qs(url.query).items()})
        if "list-type=2" in url.query:
            body = self.server.listing(url.path, parse_qs(url.query))
        if isinstance(fault, int | tuple):
            self._answer(*(fault if isinstance(fault, tuple) else (fault, {})))
        elif fault == "html":
            self._answer(200, {"Content-Type": "text/html"}, WEB_PAGE)
        elif body is None:
            self._answer(404, {}, b"<Error><Code>NoSuchKey</Code></Error>")
        else:
            self._send_file(body[: len(body) // 2] if fault == "truncate" else body, fault)

    do_HEAD = do_GET

    def _send_file(self, body, fault):
        tag = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
        headers = {"ETag": tag}
        ranged = self.server.honours_ranges and self.headers["If-Range"] == tag
        if self.headers["If-None-Match"] == tag:
            self._answer(304, headers)
        elif not ranged:
            self._answer(200, headers, body, fault)
        elif (start := int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))) < len(body):
            headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
            self._answer(206, headers, body[start:], fault)
        else:
            self._answer(416, headers)

    def _answer(self, status, headers, body=b"", fault=None):
        self.asked.status = status
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "HEAD":
            return
        self.close_connection = fault in ("drop", "stall")
        self.wfile.write(body[: len(body) // 2] if self.close_connection else body)
        if fault == "stall":
            self.server.stalled.set()
            self.server.released.wait(60)
            self.server.stalled.clear()


@pytest.fixture
def mirror(monkeypatch):
    """An empty server that every download goes to. Pauses are listed in ``pauses``, not waited."""
    with Mirror() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        server.pauses = []
        monkeypatch.setattr(client.Client, "pause", lambda _, wait: server.pauses.append(wait))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()
