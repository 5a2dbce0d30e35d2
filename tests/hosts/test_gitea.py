"""Publishing to a real Git host."""

import os
from pathlib import Path

import pytest
from harness.company import Proxy
from harness.fleet import stack
from harness.git import git
from harness.gitea import public_half, ssh_key
from harness.support import program, read_files


@pytest.mark.parametrize("transport", ["https", "ssh"])
def test_a_push_and_its_signed_webhook_lead_to_an_output_commit(stackvend, gitea, repo, https, tmp_path, transport):
    access = ["--repo", repo.url, *https] if transport == "https" else gitea.over_ssh(repo, tmp_path)
    secret = {"STACKVEND_WEBHOOK_SECRET": "shared secret"}
    daemon = stackvend.start("serve", *access, "--state", stackvend.state, "--poll", "1h", env=secret)
    daemon.wait_for(lambda: daemon.request("alpha"), "the first pass")
    hook = {"url": daemon.url + "/webhook", "content_type": "json", "secret": "shared secret"}
    gitea.post(f"repos/platform/{repo.name}/hooks", type="gitea", config=hook, events=["push"], active=True)
    pushed = repo.push(stack("beta", "team"))
    daemon.wait_for(lambda: pushed in repo.message(), "the output commit")
    assert "manifests/team/beta/stack-beta.yaml" in repo.files()
    assert daemon.stop() == 0
    token = (tmp_path / "token").read_text().strip()
    assert token not in daemon.log()
    assert not [name for name, content in read_files(stackvend.state).items() if token.encode() in content]


def test_a_protected_branch_gives_the_reason_and_advances_nothing(stackvend, gitea, repo, https):
    stackvend.reconcile(repo, *https)
    before = repo.head()
    gitea.post(f"repos/platform/{repo.name}/branch_protections", rule_name="rendered", enable_push=False)
    repo.push(stack("beta", "team"))
    assert "protected branch" in stackvend.reconcile(repo, *https, expect=3).stderr
    assert repo.head() == before
    assert [each["name"] for each in stackvend.status()["requests"] if each["reason"] == "NotPublished"] == ["beta"]


def test_a_token_file_is_read_again_and_a_refusal_says_what_to_do(stackvend, gitea, repo, https, tmp_path):
    (tmp_path / "token").write_text("not-the-token")
    daemon = stackvend.serve(repo, *https, "--poll", "1s")
    daemon.wait_for(lambda: "refused the credential" in str(daemon.status()), "the refusal")
    assert "not-the-token" not in daemon.log() + str(daemon.status())
    gitea.token(tmp_path / "token")
    daemon.wait_for(repo.head, "the output commit")


def test_an_unknown_authority_is_refused(stackvend, repo, https):
    assert "CA file" in stackvend.reconcile(repo, *https[2:], expect=3).stderr


@pytest.mark.parametrize("known", ["none", "another"])
def test_an_unknown_or_changed_host_key_is_refused(stackvend, gitea, repo, tmp_path, known):
    other = f"[127.0.0.1]:{gitea.ssh_port} {public_half(ssh_key(tmp_path / 'other'))}\n"
    (tmp_path / "known").write_text(other if known == "another" else "")
    access = gitea.over_ssh(repo, tmp_path, tmp_path / "known")
    assert "known hosts" in stackvend.run("reconcile", *access, "--state", stackvend.state, expect=3).stderr
    assert repo.head() is None


def test_the_output_repository_has_its_own_credential(stackvend, gitea, repo, https, tmp_path):
    output = gitea.create(tmp_path / "output")
    gitea.token(tmp_path / "token", "read:repository")
    flags = [*https, "--output-repo", output.url]
    assert "needs a token" in stackvend.reconcile(repo, *flags, expect=3).stderr
    stackvend.reconcile(repo, *flags, "--output-git-token-file", gitea.token(tmp_path / "writer"))
    assert (repo.head(), "manifests/team/alpha/stack-alpha.yaml" in output.files()) == (None, True)


def test_https_goes_through_the_proxy(stackvend, gitea, repo, https):
    with Proxy() as proxy:
        stackvend.reconcile(repo, *https, env={"https_proxy": proxy.address})
    assert repo.head()
    assert set(proxy.tunnels) == {gitea.url.removeprefix("https://")}


def test_an_archived_repository_says_so(stackvend, gitea, repo, https):
    gitea.post(f"repos/platform/{repo.name}", "PATCH", archived=True)
    assert "This repo is archived" in stackvend.reconcile(repo, *https, expect=3).stderr


def test_an_ssh_key_may_be_saved_on_windows(stackvend, gitea, repo, tmp_path):
    reconcile = ["reconcile", *gitea.over_ssh(repo, tmp_path), "--state", stackvend.state]
    key = tmp_path / "deploy"
    key.write_text(key.read_text().strip(), "utf-16", newline="\r\n")
    stackvend.run(*reconcile)
    key.write_text(public_half(key))
    assert "holds no private key" in stackvend.run(*reconcile, expect=3).stderr


def test_git_verifies_a_signed_commit_and_a_bad_key_publishes_nothing(stackvend, repo, https, tmp_path):
    key, env = ssh_key(tmp_path / "signing"), {"PATH": f"{Path(program('ssh-keygen')).parent}:{os.defpath}"}
    (tmp_path / "bad").write_text("no key")
    assert (
        "cannot sign"
        in stackvend.reconcile(repo, *https, "--signing-key-file", tmp_path / "bad", env=env, expect=3).stderr
    )
    assert repo.head() is None
    stackvend.reconcile(repo, *https, "--signing-key-file", key, env=env)
    (tmp_path / "signers").write_text(f"stackvend@localhost {public_half(key)}\n")
    trust = [
        "-c",
        f"gpg.ssh.allowedSignersFile={tmp_path / 'signers'}",
        "-c",
        f"gpg.ssh.program={program('ssh-keygen')}",
    ]
    git(repo.bare, *trust, "verify-commit", "rendered")
    assert git(repo.bare, *trust, "log", "-1", "--format=%G? %GS", "rendered").strip() == "G stackvend@localhost"
