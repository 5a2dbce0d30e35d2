"""`git http-backend` behind TLS on loopback."""

import base64
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from .git import GIT_ENVIRONMENT
from .support import program


class Backend(BaseHTTPRequestHandler):
    def body(self) -> bytes:
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        data = b""
        while size := int(self.rfile.readline(), 16):
            data += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return data

    def do_GET(self) -> None:
        body, (path, _, query) = self.body(), self.path.partition("?")
        login = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic ")).decode()
        self.server.requests.append((self.path, login))
        if self.server.moved_to:
            location = (self.server.moved_to + self.path).encode()
            self.wfile.write(b"HTTP/1.0 302 Moved\r\nLocation: %s\r\nContent-Length: 0\r\n\r\n" % location)
            return
        if login != self.server.login:
            self.wfile.write(b'HTTP/1.0 401 No\r\nWWW-Authenticate: Basic realm="git"\r\nContent-Length: 0\r\n\r\n')
            return
        variables = {
            "GIT_PROJECT_ROOT": str(self.server.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "robot",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        command = [program("git"), "http-backend"]
        done = subprocess.run(command, input=body, env=GIT_ENVIRONMENT | variables, capture_output=True, check=True)
        headers, _, content = done.stdout.partition(b"\r\n\r\n")
        code, headers, content = self.server.spoil(self.path, (200, headers, content))
        self.wfile.write(
            b"HTTP/1.0 %d -\r\n%s\r\nContent-Length: %d\r\n\r\n%s" % (code, headers, len(content), content)
        )

    do_POST = do_GET

    def log_message(self, *_: object) -> None:
        pass


def self_signed(folder: Path) -> Path:
    """A certificate for loopback, which is its own authority. Its key lies beside it."""
    certificate = folder / "ca.pem"
    request = "req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1,DNS:localhost"
    command = [program("openssl"), *request.split(), "-keyout", certificate.with_suffix(".key"), "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    return certificate


class HttpsGitServer(ThreadingHTTPServer):
    """Serves the bare repositories in `root` to `login`, which is USER:TOKEN, or empty for a client without one."""

    def __init__(self, root: Path, certificate: Path, login: str = "", port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), Backend)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, certificate.with_suffix(".key"))
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.root, self.login, self.name = root, login, f"127.0.0.1:{self.server_port}"
        self.requests: list[tuple[str, str]] = []  # each path, with the login that came with it
        self.moved_to = ""
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def spoil(self, path: str, answer: tuple[int, bytes, bytes]) -> tuple[int, bytes, bytes]:
        """A test may replace this, to change an answer's status, headers or body."""
        return answer

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()
