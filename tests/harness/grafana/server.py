"""The stand-in's state, and how a request finds its route."""

import itertools
import json
import re
import threading
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


class Refusal(Exception):
    def __init__(self, code: int, message: str) -> None:
        self.code, self.message = code, message


class Table(dict):
    """Things by their ID, as text."""

    def __missing__(self, key: str):
        raise Refusal(404, f"{key} not found")

    def add(self, key: object, thing: dict, unique: str = "") -> dict:
        if str(key) in self or (
            unique and any(each[unique].lower() == thing[unique].lower() for each in self.values())
        ):
            raise Refusal(409, "that name is taken")
        self[str(key)] = thing
        return thing

    def remove(self, key: str) -> dict:
        thing = self[key]
        del self[key]
        return thing


@dataclass
class Grant:
    """What a token may do, for as long as its record is in its table."""

    scopes: list[str]
    stack: "Stack | None" = None
    table: Table | None = None
    key: str = ""
    expires: datetime | None = None


@dataclass
class Stack:
    record: dict
    tables: dict[str, Table] = field(default_factory=lambda: defaultdict(Table))


@dataclass
class Call:
    cloud: "Server"
    headers: dict
    query: dict
    raw: bytes
    stack: Stack | None = None

    @property
    def body(self):
        return json.loads(self.raw)

    def table(self, name: str) -> Table:
        return self.stack.tables[name]


class Routes(list):
    def on(self, method: str, path: str, scope: str | None):
        """`scope` is what the bearer token needs. Each {} in the path is passed to the handler."""

        def register(handler):
            self.append((method, re.compile(path.replace("{}", "([^/]+)")), scope, handler))
            return handler

        return register


def stamp() -> str:
    return datetime.now(UTC).strftime("%FT%TZ")


class Server:
    organization_token = "organization-token"

    def __init__(self, routes: list) -> None:
        self.stacks, self.policies, self.policy_tokens = Table(), Table(), Table()
        self.grants = {self.organization_token: Grant(["organization"])}
        self.unrouted: set[str] = set()
        self._routes, self._ids, self._lock = routes, itertools.count(100001), threading.Lock()
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            def respond(self) -> None:
                code, body = answer(
                    self.command, self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"] or 0))
                )
                data = body if isinstance(body, bytes) else b"" if code == 204 else json.dumps(body).encode()
                self.send_response(code)
                raw = "application/proto" if self.headers["Content-Type"] == "application/proto" else "text/javascript"
                self.send_header("Content-Type", raw if isinstance(body, bytes) else "application/json")
                self.send_header("Content-Length", str(len(data)))
                self.end_headers()
                self.wfile.write(data if self.command != "HEAD" else b"")

            do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = respond

            def log_message(self, *_) -> None:
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, daemon=True).start()

    def close(self) -> None:
        self._http.shutdown()
        self._http.server_close()

    def new_id(self) -> int:
        return next(self._ids)

    def stack(self, id_or_slug: object) -> Stack:
        return (
            next((each for each in self.stacks.values() if each.record["slug"] == id_or_slug), None)
            or self.stacks[str(id_or_slug)]
        )

    def mint(self, grant: Grant) -> str:
        token = f"token-{self.new_id()}"
        self.grants[token] = grant
        return token

    def check(self, token: str, scope: str, stack: Stack | None = None) -> Grant:
        grant = self.grants.get(token)
        if (
            not grant
            or (grant.table is not None and grant.key not in grant.table)
            or (grant.stack and str(grant.stack.record["id"]) not in self.stacks)
            or (grant.expires and grant.expires < datetime.now(UTC))
        ):
            raise Refusal(401, "invalid token")
        if scope not in grant.scopes or (stack and grant.stack is not stack):
            raise Refusal(403, f"the token lacks {scope} here")
        return grant

    def _answer(self, method: str, target: str, headers, raw: bytes) -> tuple[int, object]:
        url = urlsplit(target)
        # A stack's own API lies under /stacks/<slug>, where the real one has a host.
        slug, path = re.fullmatch(r"(?:/stacks/([^/]+))?(.*?)/?", url.path).groups()
        with self._lock:
            try:
                call = Call(self, headers, dict(parse_qsl(url.query)), raw, self.stack(slug) if slug else None)
                for routed, pattern, scope, handler in self._routes:
                    if routed == method.replace("HEAD", "GET") and (found := pattern.fullmatch(path)):
                        if scope:
                            call.stack = self.check(
                                headers.get("Authorization", "").removeprefix("Bearer "), scope, call.stack
                            ).stack
                        result = handler(call, *map(unquote, found.groups()))
                        return result if isinstance(result, tuple) else (200, result)
                self.unrouted.add(f"{method} {target}")
                raise Refusal(400, f"the stand-in has no route {method} {path}")
            except Refusal as refusal:
                return refusal.code, {"message": refusal.message}
