"""Stands in for GitHub, which cannot run here: a download, and the three calls that keep a pull request's comments."""

import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

REPOSITORY, NUMBER, TOKEN = "platform/requests", "7", "job-token"
ISSUES = f"/api/v3/repos/{REPOSITORY}/issues"


class Api(BaseHTTPRequestHandler):
    def answer(self, code: int, body: bytes) -> None:
        self.send_response(code)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self) -> None:
        comments, path = self.server.comments, self.path.partition("?")[0]
        sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        if path == "/download":
            return self.answer(200, self.server.download.read_bytes())
        if self.headers.get("Authorization") != f"token {TOKEN}":
            return self.answer(401, b"{}")
        if (self.command, path) == ("GET", f"{ISSUES}/{NUMBER}/comments"):
            return self.answer(200, json.dumps(comments).encode())
        if (self.command, path) == ("POST", f"{ISSUES}/{NUMBER}/comments"):
            self.server.comment("github-actions[bot]", sent["body"])
            return self.answer(201, b"{}")
        for comment in comments:
            if (self.command, path) == ("PATCH", f"{ISSUES}/comments/{comment['id']}"):
                comment["body"] = sent["body"]
                return self.answer(200, b"{}")
        return self.answer(404, b"{}")

    do_POST = do_PATCH = do_GET

    def log_message(self, *_: object) -> None:
        pass


class GitHub(ThreadingHTTPServer):
    def __init__(self, certificate: Path, download: Path) -> None:
        super().__init__(("127.0.0.1", 0), Api)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, certificate.with_suffix(".key"))
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.host, self.certificate, self.download = f"127.0.0.1:{self.server_port}", certificate, download
        self.comments: list[dict] = []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def comment(self, login: str, body: str) -> None:
        self.comments.append({"id": 100 + len(self.comments), "user": {"login": login}, "body": body})

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()
