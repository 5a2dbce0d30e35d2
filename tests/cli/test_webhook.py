"""POST /webhook and the HTTP server's limits, on the running daemon."""

import base64
import hmac
import socket
import time
from pathlib import Path
from urllib.parse import urlencode

import pytest
from harness import ROOT, read_files

SECRET = "example-webhook-secret"
BODY = b'{"ref": "refs/heads/main"}'


@pytest.fixture
def serve(stackvend, repo, tmp_path):
    """Starts a daemon that has finished its first pass, and that will not poll again during the test."""

    def start(secret=SECRET, *args):
        head = repo.push(read_files(ROOT / "examples/platform", "platform") | {"enabled/README.md": "Requests\n"})
        if secret is not None:
            (tmp_path / "secret").write_text(secret + "\n")
            args += ("--webhook-secret-file", tmp_path / "secret")
        daemon = stackvend.serve(repo, "--poll", "1h", *args)
        daemon.wait_for(lambda: daemon.http("/readyz")[0] == 200, "readiness")
        daemon.wait_for(lambda: stackvend.status()["source"]["commit"] == head, "the first pass")
        return daemon

    return start


def deliver(daemon, headers, body=BODY):
    return daemon.http("/webhook", "POST", body, headers)[0]


def recorded(path: Path):
    headers = dict(line.partition(":")[::2] for line in path.with_suffix(".headers").read_text().splitlines() if line)
    return {name: value.strip() for name, value in headers.items()}, path.with_suffix(".body").read_bytes()


def sign(secret, body=BODY, algorithm="sha256"):
    return hmac.new(secret.encode(), body, algorithm).hexdigest()


def basic(password):
    return {"Authorization": "Basic " + base64.b64encode(f"anyone:{password}".encode()).decode()}


def signed_by_each_host(secret):
    return {
        "GitHub": {"X-Hub-Signature-256": f"sha256={sign(secret)}"},
        "GitLab": {"X-Gitlab-Token": secret},
        "Gitea": {"X-Gitea-Signature": sign(secret)},
        "Forgejo": {"X-Forgejo-Signature": sign(secret)},
        "Bitbucket": {"X-Hub-Signature": f"sha256={sign(secret)}"},
        "Azure DevOps": basic(secret),
    }


def raw_status(daemon, head: str) -> int:
    with socket.create_connection(("127.0.0.1", daemon.port), timeout=30) as connection:
        connection.sendall(f"POST /webhook HTTP/1.1\r\nHost: test\r\n{head}\r\n".encode())
        return int(connection.makefile("rb").readline().split()[1])


def test_real_gitea_deliveries_are_accepted_until_a_byte_changes(serve, shared):
    daemon = serve()
    deliveries = {path.stem: recorded(path) for path in (shared / "webhooks/gitea").glob("*.body")}
    assert deliver(daemon, *deliveries.pop("push-no-secret")) == 401
    assert {"push", "push-form", "branch-delete", "test-delivery"} <= deliveries.keys()
    for name, (headers, body) in deliveries.items():
        assert deliver(daemon, headers, body) == 202, name
        assert deliver(daemon, headers, body.replace(b"ref", b"reg", 1)) == 401, name


@pytest.mark.parametrize("secret", [SECRET, "100%41 sure: é"])
def test_each_host_is_accepted_with_the_secret_only(serve, secret):
    daemon = serve(secret)
    for offered, expected in ((secret, 202), (secret + "x", 401), (secret[:-1], 401), ("", 401)):
        for host, headers in signed_by_each_host(offered).items():
            as_utf8 = {name: value.encode() for name, value in headers.items()}
            assert deliver(daemon, as_utf8) == expected, (host, offered)
    assert deliver(daemon, {}) == 401
    assert deliver(daemon, {"X-Hub-Signature": f"sha1={sign(secret, algorithm='sha1')}"}) == 401
    assert "refused a webhook delivery" in daemon.log()
    assert secret[:-1] not in daemon.log()


def test_gitlab_signing_token(serve):
    key = bytes(range(32))
    daemon = serve("whsec_" + base64.b64encode(key).decode())

    def signed_at(second: int) -> dict:
        digest = hmac.digest(key, b"id-1.%d.%s" % (second, BODY), "sha256")
        signature = "v1," + base64.b64encode(digest).decode()
        return {"webhook-id": "id-1", "webhook-timestamp": str(second), "webhook-signature": signature}

    now = int(time.time())
    headers = signed_at(now)
    signature = headers["webhook-signature"]

    assert [deliver(daemon, signed_at(now + off)) for off in (-600, -120, 120, 600)] == [401, 202, 202, 401]
    assert "check the clocks" in daemon.log()
    assert deliver(daemon, headers) == 202
    assert deliver(daemon, headers | {"webhook-signature": f"v1,b2xk {signature}"}) == 202
    assert deliver(daemon, headers, BODY + b" ") == 401
    for change in ({"webhook-id": "id-2"}, {"webhook-timestamp": str(now + 1)}, {"webhook-signature": "v1,"}):
        assert deliver(daemon, headers | change) == 401


def test_a_large_github_form_is_signed_as_it_is_sent(serve):
    daemon = serve()
    body = urlencode({"payload": "{ } " * 200_000}).encode()
    headers = {
        "Content-Type": "application/x-www-form-urlencoded",
        "X-Hub-Signature-256": f"sha256={sign(SECRET, body)}",
    }
    assert [deliver(daemon, headers, body) for _ in range(4)] == [202] * 4


def test_a_delivery_makes_the_daemon_fetch(serve, repo):
    daemon = serve()
    head = repo.push(read_files(ROOT / "examples/catalog/minimal", "enabled/new"), "Request a stack")
    assert deliver(daemon, {"X-Gitlab-Token": SECRET}) == 202
    daemon.wait_for(lambda: daemon.status()["source"]["commit"] == head, "the pushed commit")
    assert daemon.request("exampleminimal")["phase"] == "Progressing"
    assert b"Request a stack" in daemon.http("/commits")[1]


def test_without_a_secret_there_is_no_route(serve):
    assert deliver(serve(None), {"X-Gitlab-Token": ""}) == 404


def test_the_api_token_guards_all_but_the_probes_and_the_webhook(serve, tmp_path):
    (tmp_path / "token").write_text("reader\n")
    daemon = serve(SECRET, "--api-token-file", tmp_path / "token")
    for path in ("/", "/api/v1/status"):
        assert daemon.http(path)[0] == 401
        assert daemon.http(path, headers={"Authorization": "Bearer reader"})[0] == 200
        assert daemon.http(path, headers=basic("reader"))[0] == 200
    assert daemon.http("/healthz")[0] == 200
    assert deliver(daemon, {"X-Gitlab-Token": SECRET}) == 202


def test_a_body_that_cannot_be_bounded_is_refused_from_its_headers(serve):
    daemon = serve()
    assert raw_status(daemon, "") == 411
    assert raw_status(daemon, "Transfer-Encoding: chunked\r\n") == 411
    assert raw_status(daemon, f"Content-Length: {25 * 2**20 + 1}\r\n") == 413
    assert raw_status(daemon, "Content-Length: 9\r\nContent-Encoding: zstd\r\n") == 415
    assert raw_status(daemon, "Content-Length: 9\r\nContent-Type: multipart/form-data; boundary=x\r\n") == 415


def test_a_second_daemon_cannot_share_the_port(serve, stackvend, repo, tmp_path):
    listen = f"127.0.0.1:{serve().port}"
    done = stackvend.run("serve", "--repo", repo.url, "--state", tmp_path / "other", "--listen", listen, expect=None)
    assert done.returncode != 0
    assert "cannot listen" in done.stderr
