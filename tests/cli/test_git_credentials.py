"""Tokens and certificate authorities, against `git http-backend` behind TLS on loopback."""

import base64
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from harness import program
from harness.fleet import policy, stack
from harness.git import GIT_ENVIRONMENT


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
        if self.headers.get("Authorization") != "Basic " + base64.b64encode(self.server.login.encode()).decode():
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
        self.wfile.write(b"HTTP/1.0 200 OK\r\n%s\r\nContent-Length: %d\r\n\r\n%s" % (headers, len(content), content))

    do_POST = do_GET


@pytest.fixture
def host(repo, tmp_path):
    """Serves `repo` to the user robot with the token first-token."""
    repo.push(policy() | stack("alpha", "team"))
    key, certificate = tmp_path / "key.pem", tmp_path / "ca.pem"
    request = "req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command = [program("openssl"), *request.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with ThreadingHTTPServer(("127.0.0.1", 0), Backend) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.root, server.login, server.token = repo.bare.parent, "robot:first-token", tmp_path / "token"
        server.token.write_text("first-token\n")
        server.trust = ["--git-ca-file", certificate]
        server.credential = ["--git-username", "robot", "--git-token-file", server.token]
        repo.url = f"https://127.0.0.1:{server.server_port}/{repo.bare.name}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_rotated_token_is_used_without_a_restart_and_kept_nowhere(stackvend, repo, host):
    daemon = stackvend.serve(repo, *host.trust, *host.credential, "--poll", "100ms", "--log-level", "debug")
    daemon.wait_for(lambda: daemon.request("alpha"), "the first push")
    host.login = "robot:second-token"
    daemon.wait_for(lambda: "refused the credential" in str(daemon.status()["health"]), "the refusal")
    host.token.write_text("second-token")
    repo.push(stack("beta", "team"))
    daemon.wait_for(lambda: daemon.request("beta"), "the second push")
    daemon.stop()
    kept = daemon.log().encode() + b"".join(path.read_bytes() for path in stackvend.state.rglob("*") if path.is_file())
    assert b"first-token" not in kept
    assert b"second-token" not in kept


def test_the_token_can_come_from_the_environment(stackvend, repo, host):
    assert "needs a token" in stackvend.reconcile(repo, *host.trust, expect=3).stderr
    stackvend.reconcile(repo, *host.trust, "--git-username", "robot", env={"STACKVEND_GIT_TOKEN": "first-token"})
    assert repo.manifests()


def test_an_unknown_authority_is_refused(stackvend, repo, host):
    assert "certificate" in stackvend.reconcile(repo, *host.credential, expect=3).stderr
    assert repo.head() is None


def test_the_sources_token_is_not_sent_to_the_output_repository(stackvend, repo, git_server, host):
    output = git_server.create("output")
    flags = [*host.trust, *host.credential, "--output-repo", repo.url.replace("requests", "output")]
    assert "needs a token" in stackvend.reconcile(repo, *flags, expect=3).stderr
    stackvend.reconcile(repo, *flags, "--output-git-username", "robot", "--output-git-token-file", host.token)
    assert output.manifests()
