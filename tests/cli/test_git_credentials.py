"""Tokens and certificate authorities, against `git http-backend` behind TLS on loopback."""

import pytest
from harness.fleet import policy, stack
from harness.https import HttpsGitServer, self_signed


@pytest.fixture
def host(repo, tmp_path):
    """Serves `repo` to the user robot with the token first-token."""
    repo.push(policy() | stack("alpha", "team"))
    certificate = self_signed(tmp_path)
    with HttpsGitServer(repo.bare.parent, certificate, "robot:first-token") as server:
        server.token = tmp_path / "token"
        server.token.write_text("first-token\n")
        server.trust = ["--git-ca-file", certificate]
        server.credential = ["--git-username", "robot", "--git-token-file", server.token]
        repo.url = f"https://{server.name}/{repo.bare.name}"
        yield server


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
