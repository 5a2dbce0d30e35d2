"""A company's network on loopback: its certificate authority, its proxy, and a host behind them."""

import base64
import contextlib
import select
import socket
import socketserver
import ssl
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from .support import program

# libcurl takes a name under localhost for loopback without asking DNS, yet no rule exempts it from a proxy.
HOST = "git.corp.localhost"


def issue(file: Path, issuer: Path | None, *extensions: str, options: str = "") -> Path:
    """Its key lies beside it."""
    command = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={file.stem} {options}".split()
    command += ["-keyout", file.with_suffix(".key"), "-out", file]
    command += ["-CA", issuer, "-CAkey", issuer.with_suffix(".key")] if issuer else []
    command += [word for each in extensions for word in ("-addext", each)]
    subprocess.run([program("openssl"), *command], check=True, capture_output=True)
    return file


def rsa_key(file: Path) -> Path:
    subprocess.run([program("openssl"), "genrsa", "-traditional", "-out", file], check=True, capture_output=True)
    return file


class Authority:
    """A root, and an intermediate that issues all else."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.root = issue(folder / "root.pem", None)
        self.intermediate = issue(folder / "intermediate.pem", self.root)

    def chain(self, name: str, host: str = HOST, options: str = "") -> Path:
        extensions = ["basicConstraints=CA:FALSE", f"subjectAltName=DNS:{host},IP:127.0.0.1"]
        leaf = issue(self.folder / f"{name}.pem", self.intermediate, *extensions, options=options)
        leaf.write_text(leaf.read_text() + self.intermediate.read_text())
        return leaf


def server_tls(chain: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(chain, chain.with_suffix(".key"))
    return context


class Serving:
    """Serves until it is closed, with the TLS that it has at each connection."""

    daemon_threads = True
    request_queue_size = 128
    tls: ssl.SSLContext | None = None

    def begin(self) -> None:
        self.port = self.server_address[1]
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def finish_request(self, request, address) -> None:
        with (
            contextlib.suppress(OSError),
            self.tls.wrap_socket(request, server_side=True) if self.tls else request as connection,
        ):
            super().finish_request(connection, address)

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()


class Teapot(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.arrivals.append(time.monotonic())
        code, headers = self.server.answers.pop(0) if self.server.answers else (418, {})
        self.send_response(code)
        for name, value in ({"Content-Length": "0"} | headers).items():
            self.send_header(name, value)
        self.end_headers()

    do_POST = do_GET

    def log_message(self, *_: object) -> None:
        pass


class Host(Serving, ThreadingHTTPServer):
    """Gives its `answers`, and then 418, by which a client's error shows that it got through."""

    def __init__(self, chain: Path) -> None:
        super().__init__(("127.0.0.1", 0), Teapot)
        self.tls = server_tls(chain)
        self.arrivals: list[float] = []
        self.answers: list[tuple[int, dict]] = []
        self.begin()


class Tunnel(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        target = self.rfile.readline().decode().split()[1]
        head = b"".join(iter(self.rfile.readline, b"\r\n"))
        signed_in = base64.b64encode(self.server.login.encode()) in head
        if refusal := self.server.refusal or (not signed_in and 407):
            self.wfile.write(b"HTTP/1.1 %d No\r\nContent-Length: 0\r\n\r\n" % refusal)
            return
        self.server.tunnels.append(target)
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        with socket.create_connection(("127.0.0.1", int(target.rpartition(":")[2]))) as far:
            # One thread, as a TLS socket cannot be shared.
            while True:
                for ready in select.select([far, self.connection], [], [])[0]:
                    if not (data := ready.recv(65536)):
                        return
                    (far if ready is self.connection else self.connection).sendall(data)


class Proxy(Serving, socketserver.ThreadingTCPServer):
    """Makes tunnels, each to that port of loopback."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Tunnel)
        self.tunnels: list[str] = []
        self.login, self.refusal = "", 0
        self.begin()
        self.address = f"127.0.0.1:{self.port}"
