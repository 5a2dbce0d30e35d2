"""An API server on loopback that misbehaves on request, for the faults that a real one cannot be made to show."""

import contextlib
import json
import queue
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

STACK_API = "cloud.grafana.m.crossplane.io/v1alpha1"


def page(items: list, version: str = "10", token: str = "", kind: str = "Stack") -> dict:
    return {"kind": f"{kind}List", "metadata": {"resourceVersion": version, "continue": token}, "items": items}


class Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        self.query = dict(parse_qsl(url.query))
        with contextlib.suppress(OSError):
            self.server.route(self, url.path)

    def answer(self, code: int, body: object, headers: dict | None = None) -> None:
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(code)
        for name, value in ({"Content-Length": len(data)} | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def stream(self, pieces) -> None:
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for piece in pieces:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece.encode()))
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *_) -> None:
        pass


class MockApi(ThreadingHTTPServer):
    """Serves Stacks through `on_list` and `on_watch`, and no other kind."""

    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Exchange)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.cluster_uid = "mock-cluster"
        self.accepts: Callable[[str], bool] = lambda _authorization: True
        self.queries: list[dict] = []
        self.documents: dict[str, dict] = {}  # by path
        # Pieces of the open watch's stream. None ends it.
        self.events: queue.Queue[str | None] = queue.Queue()
        self.on_list: Callable[[Exchange], None] = lambda exchange: exchange.answer(200, page([]))
        self.on_watch: Callable[[Exchange], None] = lambda exchange: exchange.stream(iter(self.events.get, None))
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def route(self, exchange: Exchange, path: str) -> None:
        if not self.accepts(exchange.headers.get("Authorization", "")):
            exchange.answer(401, {"kind": "Status"})
        elif path == "/api/v1/namespaces/kube-system":
            metadata = {"name": "kube-system", "uid": self.cluster_uid}
            exchange.answer(200, {"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})
        elif path in self.documents:
            exchange.answer(200, self.documents[path])
        elif path == f"/apis/{STACK_API}/stacks":
            self.queries.append(exchange.query)
            (self.on_watch if "watch" in exchange.query else self.on_list)(exchange)
        else:
            exchange.answer(404, "404 page not found")

    def send(self, type_: str, body: dict) -> None:
        self.events.put(json.dumps({"type": type_, "object": body}) + "\n")

    def watches(self) -> list[dict]:
        return [query for query in self.queries if "watch" in query]

    def close(self) -> None:
        self.events.put(None)
        self.shutdown()
        self.server_close()
