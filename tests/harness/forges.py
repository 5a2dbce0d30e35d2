"""One face for three Git hosts: a real Gitea, and loopback stand-ins for GitHub and GitLab, written from their docs."""

import json
import re
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from http.server import ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

from .git import Repo, git
from .gitea import Gitea, Hosted
from .mock_api import Exchange

type Answer = tuple[int, object] | tuple[int, object, dict]

TOKEN, ROBOT, STRANGER = "a-secret-for-the-api", 42, 7


@dataclass
class Call:
    method: str
    path: str
    query: dict[str, str]
    headers: dict[str, str]
    body: dict
    at: float


class Caller(Exchange):
    do_POST = do_PUT = do_PATCH = Exchange.do_GET


class Listener(ThreadingHTTPServer):
    """Records the calls that it has taken. While `fault` gives an answer, it takes none."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Caller)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls: list[Call] = []
        self.refused: list[Call] = []
        self.fault: Callable[[Call], Answer | None] = lambda _: None
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def route(self, exchange: Exchange, path: str) -> None:
        body = json.loads(exchange.rfile.read(int(exchange.headers.get("Content-Length", 0))) or "{}")
        call = Call(exchange.command, path, exchange.query, dict(exchange.headers), body, time.time())
        fault = self.fault(call)
        answer = fault or self.take(call)
        (self.refused if fault else self.calls).append(call)
        exchange.answer(*answer)

    def take(self, call: Call) -> Answer:
        return 200, "ok"

    def writes(self) -> list[Call]:
        return [call for call in self.calls if call.method != "GET"]

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()


class StandIn(Listener):
    """Pull requests, comments and statuses beside a real repository. Each page holds two items."""

    product: str
    api: str
    root: str
    ref: str
    longest_description: int
    longest_comment: int

    def __init__(self, repo: Repo, scratch: Path) -> None:
        super().__init__()
        self.repo, self.pulls, self.notes, self.statuses = repo, {}, [], []
        (scratch / "forge-token").write_text(TOKEN + "\n")
        self.flags = ["--forge", self.product, "--forge-url", self.url + self.api, "--forge-repo", "platform/requests"]
        self.flags += ["--forge-token-file", scratch / "forge-token"]

    def open(self, branch: str, title: str = "A change", base: str = "main", fork: bool = False) -> int:
        self.pulls[number := len(self.pulls) + 1] = {"branch": branch, "title": title, "base": base, "fork": fork}
        return number

    def merge(self, number: int) -> str:
        branch, self.pulls[number] = self.pulls[number]["branch"], None
        git(self.repo.work, "fetch", "--quiet", self.repo.bare, "main")
        git(self.repo.work, "checkout", "--quiet", "-B", "main", "FETCH_HEAD")
        git(self.repo.work, "merge", "--quiet", "--no-ff", "--no-edit", branch)
        git(self.repo.work, "push", "--quiet", self.repo.bare, "main")
        return self.repo.head("main")

    def comment(self, number: int, text: str, author: int = STRANGER) -> dict:
        who = {"user" if self.product == "github" else "author": {"id": author}}
        self.notes.append({"id": 100 + len(self.notes), "on": number, "body": text} | who)
        return self.notes[-1]

    def comments(self, number: int) -> dict[int, str]:
        return {note["id"]: note["body"] for note in self.notes if note["on"] == number}

    def status(self, commit: str, context: str = "stackvend") -> dict:
        return next((each for each in self.statuses[::-1] if each["on"] == (commit, context)), {})

    def open_pulls(self, base: str) -> list[tuple[int, dict]]:
        found = [(n, pull) for n, pull in self.pulls.items() if pull and pull["base"] == base]
        for number, pull in found:
            pull["head"] = self.repo.head(pull["branch"])
            git(self.repo.bare, "update-ref", self.ref.format(number), pull["head"])
        return found

    def page(self, items: list, call: Call) -> Answer:
        number = int(call.query.get("page", 1))
        return 200, items[2 * number - 2 : 2 * number], self.next_page(number + 1) if len(items) > 2 * number else {}

    def write_comment(self, call: Call, number: str = "", note: str = "") -> Answer:
        if len(call.body["body"]) > self.longest_comment:
            return 422, {"message": "Body is too long"}
        if not note:
            return 201, self.comment(int(number), call.body["body"], ROBOT)
        found = self.notes[int(note) - 100]
        found["body"] = call.body["body"]
        return 200, found

    def list_comments(self, call: Call, number: str) -> Answer:
        return self.page([note for note in self.notes if note["on"] == int(number)], call)

    def take(self, call: Call) -> Answer:
        if not self.knows(call.headers):
            return 401, {"message": "Bad credentials"}
        for pattern, handler in self.routes().items():
            if found := re.fullmatch(pattern, f"{call.method} {call.path.removeprefix(self.api + self.root)}"):
                return handler(call, **found.groupdict())
        return 404, {"message": "Not Found"}


class GitHubStandIn(StandIn):
    product, api, root, ref = "github", "/api/v3", "/repos/platform/requests", "refs/pull/{}/head"
    longest_description, longest_comment = 140, 65_536

    def knows(self, headers: dict) -> bool:
        return headers.get("Authorization") == f"Bearer {TOKEN}" and "User-Agent" in headers

    def next_page(self, number: int) -> dict:
        return {"Link": f'<{self.url}/elsewhere?page={number}>; rel="next"'}

    def routes(self) -> dict:
        return {
            "GET /api/v3/user": lambda _: (403, {"message": "Resource not accessible by integration"}),
            "GET /pulls": self.list_pulls,
            r"GET /issues/(?P<number>\d+)/comments": self.list_comments,
            r"POST /issues/(?P<number>\d+)/comments": self.write_comment,
            r"PATCH /issues/comments/(?P<note>\d+)": self.write_comment,
            r"POST /statuses/(?P<commit>\w{40})": self.set_status,
        }

    def list_pulls(self, call: Call) -> Answer:
        def described(number: int, pull: dict) -> dict:
            source = {"full_name": "stranger/requests" if pull["fork"] else "platform/requests"}
            return {
                "number": number,
                "title": pull["title"],
                "user": {"login": "author"},
                "html_url": f"{self.url}/platform/requests/pull/{number}",
                "head": {"sha": pull["head"], "ref": pull["branch"], "repo": source},
                "base": {"ref": pull["base"], "repo": {"full_name": "platform/requests"}},
            }

        return self.page([described(*each) for each in self.open_pulls(call.query["base"])], call)

    def set_status(self, call: Call, commit: str) -> Answer:
        fits = len(call.body["description"]) <= self.longest_description
        if not fits or call.body["state"] not in ("error", "failure", "pending", "success"):
            return 422, {"message": "Validation Failed"}
        self.statuses.append(call.body | {"on": (commit, call.body["context"])})
        return 201, {"creator": {"id": ROBOT}}


class GitLabStandIn(StandIn):
    product, api, root, ref = "gitlab", "/api/v4", "/projects/platform%2Frequests", "refs/merge-requests/{}/head"
    longest_description, longest_comment = 255, 1_000_000

    def knows(self, headers: dict) -> bool:
        return headers.get("PRIVATE-TOKEN") == TOKEN

    def next_page(self, number: int) -> dict:
        return {"X-Next-Page": number}

    def routes(self) -> dict:
        return {
            "GET /api/v4/user": lambda _: (200, {"id": ROBOT}),
            "GET /merge_requests": self.list_pulls,
            r"GET /merge_requests/(?P<number>\d+)/notes": self.list_comments,
            r"POST /merge_requests/(?P<number>\d+)/notes": self.write_comment,
            r"PUT /merge_requests/\d+/notes/(?P<note>\d+)": self.write_comment,
            r"POST /statuses/(?P<commit>\w{40})": self.set_status,
        }

    def list_pulls(self, call: Call) -> Answer:
        def described(number: int, pull: dict) -> dict:
            return {
                "id": 9000 + number,
                "iid": number,
                "title": pull["title"],
                "author": {"username": "author"},
                "web_url": f"{self.url}/platform/requests/-/merge_requests/{number}",
                "sha": pull["head"],
                "source_branch": pull["branch"],
                "target_branch": pull["base"],
                "source_project_id": 2 if pull["fork"] else 1,
                "target_project_id": 1,
            }

        return self.page([described(*each) for each in self.open_pulls(unquote(call.query["target_branch"]))], call)

    def set_status(self, call: Call, commit: str) -> Answer:
        state, name = call.body["state"], call.body["name"]
        fits = len(call.body["description"]) <= self.longest_description
        if not fits or state not in ("pending", "running", "success", "failed", "canceled"):
            return 400, {"message": "State or description is invalid"}
        if state == "pending" == self.status(commit, name).get("state"):
            return 400, {"message": "Cannot transition status via :enqueue from :pending"}
        self.statuses.append(call.body | {"on": (commit, name), "state": state.replace("failed", "failure")})
        return 201, {"author": {"id": ROBOT}}


class RealGitea:
    """stackvend is a collaborator, with a token of the least scopes."""

    def __init__(self, gitea: Gitea, repo: Hosted, scratch: Path) -> None:
        self.gitea, self.repo, self.root = gitea, repo, f"repos/platform/{repo.name}"
        gitea.post(f"{self.root}/collaborators/robot", "PUT", permission="write")
        token = gitea.token(scratch / "forge-token", "write:repository", "write:issue", user="robot")
        self.flags = ["--forge", "gitea", "--ca-file", gitea.certificate, "--git-token-file", token]

    def open(self, branch: str, title: str = "A change", base: str = "main") -> int:
        return self.gitea.post_when_ready(f"{self.root}/pulls", head=branch, base=base, title=title)["number"]

    def merge(self, number: int) -> str:
        self.gitea.post_when_ready(f"{self.root}/pulls/{number}/merge", Do="merge")
        return self.repo.head("main")

    def comment(self, number: int, text: str) -> dict:
        return self.gitea.post(f"{self.root}/issues/{number}/comments", body=text)

    def comments(self, number: int) -> dict[int, str]:
        return {each["id"]: each["body"] for each in self.gitea.post(f"{self.root}/issues/{number}/comments", "GET")}

    def status(self, commit: str, context: str = "stackvend") -> dict:
        newest = self.gitea.post(f"{self.root}/commits/{commit}/status", "GET")["statuses"] or []
        return next((each | {"state": each["status"]} for each in newest if each["context"] == context), {})
