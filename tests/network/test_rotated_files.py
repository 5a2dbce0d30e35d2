"""Each secret file is read again, in whatever form it is saved."""

import contextlib
import os
import threading

import pytest
from harness import fleet
from harness.company import issue
from harness.https import HttpsGitServer, self_signed
from harness.kube import write_kubeconfig
from harness.mock_api import MockApi


@pytest.fixture(autouse=True)
def requests(repo):
    repo.push(fleet.policy() | fleet.stack("orders", "team"))


def webhook(daemon, secret):
    return daemon.http("/webhook", "POST", b"{}", {"X-Gitlab-Token": secret})[0]


def api(daemon, token):
    return daemon.http("/api/v1/status", headers={"Authorization": f"Bearer {token}"})[0]


@pytest.mark.parametrize(("flag", "ask"), [("--webhook-secret-file", webhook), ("--api-token-file", api)])
def test_a_listeners_secret(stackvend, repo, tmp_path, flag, ask):
    file = tmp_path / "secret"
    file.write_text("first\n")
    daemon = stackvend.serve(repo, flag, file)
    daemon.wait_for(lambda: ask(daemon, "first") < 300, "the first secret")
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        file.write_text(encoding + "\r\n", encoding)
        assert (ask(daemon, encoding) < 300, ask(daemon, "first")) == (True, 401)

    file.write_text("")
    assert (ask(daemon, ""), daemon.http("/healthz")[0]) == (500, 200)
    assert f"{file} is empty" in daemon.log()


def test_a_pipe_is_read_once(stackvend, repo, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_text, args=("piped",), daemon=True).start()
    daemon = stackvend.serve(repo, "--webhook-secret-file", tmp_path / "pipe")
    assert [webhook(daemon, "piped"), webhook(daemon, "piped")] == [202, 202]


def test_the_ca_file_and_a_git_token_from_windows(stackvend, repo, tmp_path):
    trusted, certificate = issue(tmp_path / "trusted.pem", None), self_signed(tmp_path)
    (tmp_path / "token").write_text("token\r\n", "utf-16")
    with HttpsGitServer(repo.bare.parent, certificate, "git:token") as host:
        repo.url = f"https://{host.name}/{repo.bare.name}"
        flags = ["--git-ca-file", trusted, "--git-token-file", tmp_path / "token", "--poll", "100ms"]
        daemon = stackvend.serve(repo, *flags)
        daemon.wait_for(lambda: "add its authority" in daemon.log(), "the refusal")
        trusted.write_text(certificate.read_text())
        daemon.wait_for(repo.head, "the first push")


def test_a_token_inside_a_kubeconfig_but_not_another_context(stackvend, repo, tmp_path):
    with contextlib.closing(MockApi()) as cluster:
        seen = []
        cluster.accepts = lambda authorization: seen.append(authorization) or authorization == "Bearer second"
        file = write_kubeconfig(tmp_path / "kubeconfig", {"server": cluster.url}, {"token": "first"})
        daemon = stackvend.serve(repo, "--kubeconfig", file)

        write_kubeconfig(file, {"server": cluster.url + "/elsewhere"}, {"token": "of-another-cluster"})
        seen.clear()
        daemon.wait_for(lambda: len(seen) > 10, "further requests")
        assert set(seen) == {"Bearer first"}

        write_kubeconfig(file, {"server": cluster.url}, {"token": "second"})
        file.write_text(file.read_text().replace('"current-context": "test"', '"current-context": "gone"'))
        daemon.wait_for(cluster.watches, "a watch")
