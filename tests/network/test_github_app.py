"""GitHub App tokens, against a mock of the endpoint that GitHub documents and a real Git server."""

import base64
import json
import ssl
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from harness.company import rsa_key
from harness.fleet import policy, stack
from harness.https import HttpsGitServer, self_signed
from harness.support import program


def decode(part: str) -> bytes:
    return base64.urlsafe_b64decode(part + "==")


class Endpoint(BaseHTTPRequestHandler):
    def is_the_app(self) -> bool:
        header, claims, signature = self.headers["Authorization"].removeprefix("Bearer ").split(".")
        file = self.server.key.with_suffix(".signature")
        file.write_bytes(decode(signature))
        verify = [program("openssl"), "dgst", "-sha256", "-prverify", self.server.key, "-signature", file]
        signed = subprocess.run(verify, input=f"{header}.{claims}".encode(), capture_output=True, check=False)
        said, now = json.loads(decode(claims)), time.time()
        in_time = said["iat"] <= now < said["exp"] <= now + 600
        return (
            signed.returncode == 0
            and json.loads(decode(header))["alg"] == "RS256"
            and in_time
            and said["iss"] == "Iv1.a"
        )

    def do_POST(self):
        github = self.server
        github.asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if github.down or self.path != "/api/v3/app/installations/42/access_tokens":
            status, body = 404, {"message": "Not Found"}
        elif not self.is_the_app():
            status, body = 401, {"message": "A JSON web token could not be decoded"}
        else:
            token, ends = f"ghs_{len(github.issued)}" + "x" * 500, int(time.time() + github.lifetime)
            github.issued.append((time.time(), ends))
            github.git.login = f"x-access-token:{token}"
            status, body = 201, {"token": token, "expires_at": time.strftime("%FT%TZ", time.gmtime(ends))}
        text = json.dumps(body).encode()
        self.wfile.write(b"HTTP/1.0 %d Answer\r\nContent-Length: %d\r\n\r\n%s" % (status, len(text), text))


@pytest.fixture
def github(repo, tmp_path):
    repo.push(policy() | stack("alpha", "team"))
    (repo.bare / "config").write_text((repo.bare / "config").read_text() + "[http]\nreceivepack = true\n")
    certificate = self_signed(tmp_path)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, certificate.with_suffix(".key"))
    with (
        HttpsGitServer(repo.bare.parent, certificate, "closed") as git,
        ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as api,
    ):
        api.socket = tls.wrap_socket(api.socket, server_side=True)
        api.git, api.key, api.issued, api.lifetime, api.down = git, rsa_key(tmp_path / "app.pem"), [], 3600, False
        repo.url = f"https://{git.name}/{repo.bare.name}"
        api.flags = ["--github-app-id", "Iv1.a", "--github-installation-id", 42, "--git-ca-file", certificate]
        api.flags += [
            "--github-api-url",
            f"https://localhost:{api.server_port}/api/v3",
            "--github-app-key-file",
            api.key,
        ]
        threading.Thread(target=api.serve_forever, daemon=True).start()
        yield api
        api.shutdown()


def test_one_token_serves_until_it_is_refused(stackvend, repo, github):
    daemon = stackvend.serve(repo, *github.flags, "--poll", "200ms")
    daemon.wait_for(lambda: daemon.request("alpha"), "the first pass")
    assert (len(github.issued), github.asked) == (1, {"permissions": {"contents": "write"}})
    github.git.login = "revoked"
    pushed = repo.push(stack("beta", "team"))
    daemon.wait_for(lambda: len(github.issued) == 2 and pushed in repo.message(), "a new token")
    assert "ghs_" not in daemon.log() + str(daemon.status())


def test_a_token_is_renewed_before_it_ends(stackvend, repo, github):
    github.lifetime = 12
    daemon = stackvend.serve(repo, *github.flags, "--poll", "200ms")
    daemon.wait_for(lambda: len(github.issued) >= 2, "a renewal")
    (_, first_ends), (renewed, _) = github.issued[:2]
    assert renewed < first_ends
    github.down = True
    daemon.wait_for(lambda: "until it ends" in daemon.log(), "a renewal to fail while the token lasts")
    daemon.wait_for(lambda: "HTTP 404" in str(daemon.status()), "the token to end")


def test_a_wrong_key_or_authority_says_what_to_check(stackvend, repo, github, tmp_path):
    error = stackvend.reconcile(repo, *github.flags[:-1], rsa_key(tmp_path / "other.pem"), expect=3).stderr
    assert "HTTP 401" in error and "check the app's ID, key" in error
    assert "not an RSA" in stackvend.reconcile(repo, *github.flags[:-1], tmp_path / "ca.key", expect=3).stderr
    assert "add its authority" in stackvend.reconcile(repo, *github.flags[:4], *github.flags[6:], expect=3).stderr
    assert "go together" in stackvend.reconcile(repo, *github.flags[:2], expect=2).stderr
    assert github.issued == []
