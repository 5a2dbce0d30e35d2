"""Verified commits, with real SSH and OpenPGP keys."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import git
from harness.fleet import authorization, policy, stack
from harness.gitea import public_half, ssh_key
from harness.support import program

NAMES = ("good", "unknown", "expired", "revoked")


class SshKeys:
    def __init__(self, folder: Path) -> None:
        self.keys = {name: ssh_key(folder / name) for name in NAMES}
        options = {"good": "", "expired": 'valid-before="20200101" ', "revoked": ""}
        lines = [f"{name}@example.org {option}{public_half(self.keys[name])}\n" for name, option in options.items()]
        self.file = folder / "allowed"
        self.file.write_text("".join(lines))
        self.flags = ["--allowed-signers-file", self.file, "--revoked-signers-file", folder / "revoked.pub"]

    def settings(self, name: str) -> dict:
        return {"gpg.format": "ssh", "user.signingKey": self.keys[name]}


class OpenPgpKeys:
    """Everything is signed in 2020, when the key that has expired was valid."""

    def __init__(self, folder: Path) -> None:
        self.home, self.file = folder, folder / "trusted.asc"
        self.gpg = folder / "gpg"
        self.gpg.write_text(
            f'#!/bin/sh\nexec {program("gpg")} --homedir {folder} --faked-system-time 20200101T000000! "$@"\n'
        )
        self.gpg.chmod(0o700)
        for name in NAMES:
            life = "1d" if name == "expired" else "never"
            self.run("--passphrase", "", "--quick-generate-key", f"{name}@example.org", "ed25519", "sign", life)
        (revocation,) = (f for f in (folder / "openpgp-revocs.d").iterdir() if "revoked@example.org" in f.read_text())
        keys = self.run("--armor", "--export", *(f"{name}@example.org" for name in NAMES if name != "unknown"))
        self.file.write_text(keys + "-----BEGIN" + revocation.read_text().partition(":-----BEGIN")[2])
        self.flags = ["--trusted-keys-file", self.file]

    def run(self, *args: str) -> str:
        return subprocess.run([self.gpg, "--batch", *args], check=True, capture_output=True, text=True).stdout

    def settings(self, name: str) -> dict:
        return {"gpg.format": "openpgp", "gpg.program": self.gpg, "user.signingKey": f"{name}@example.org"}


@pytest.fixture(scope="module", params=[SshKeys, OpenPgpKeys])
def keys(request):
    # Short, for the socket of gpg's agent, which ends when that is removed.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield request.param(Path(folder))


def push(repo, keys, signer: str | None, files: dict, message: str = "Change requests") -> str:
    for key, value in ({"commit.gpgSign": bool(signer)} | keys.settings(signer or "good")).items():
        git(repo.work, "config", key, value)
    return repo.push(files, message)


def stacks(repo) -> set[str]:
    return {each["metadata"]["name"] for each in repo.manifests().values() if each["kind"] == "Stack"}


def held(stackvend, repo, *flags) -> str:
    stackvend.reconcile(repo, *flags, expect=1)
    (found,) = (each for each in stackvend.status()["diagnostics"] if each["code"] == "UnverifiedCommit")
    return found["message"]


@pytest.fixture
def signed(stackvend, repo, keys):
    """On a first run only the head counts."""
    push(repo, keys, None, policy())
    push(repo, keys, "good", stack("alpha", "team"))
    stackvend.settle(repo, *keys.flags)
    assert stacks(repo) == {"alpha"}
    return repo


def test_the_history_and_the_page_name_the_signer(stackvend, signed, keys):
    head, first = stackvend.json("history", "commits", "--state", stackvend.state, "-o", "json")["items"]
    assert (head["signer"], first["unverified"]) == ("good@example.org", "is not signed")
    daemon = stackvend.serve(signed, *keys.flags)
    assert "good@example.org" in daemon.http("/commits")[1].decode()


@pytest.mark.parametrize(
    ("signer", "why"), [(None, "is not signed"), ("unknown", "lack"), ("expired", "expired"), ("revoked", "revoked")]
)
def test_a_commit_that_does_not_verify_is_held_until_it_is_accepted(stackvend, signed, keys, signer, why):
    before = signed.head()
    doubtful = push(signed, keys, signer, stack("beta", "team") | {"enabled/alpha": None})
    assert why in held(stackvend, signed, *keys.flags)
    push(signed, keys, "good", stack("gamma", "team"))
    assert doubtful[:12] in held(stackvend, signed, *keys.flags)
    last = push(signed, keys, signer, {}, f"Trust me\n\nStackvend-Accept: {doubtful}")
    shutil.rmtree(stackvend.state)
    held(stackvend, signed, *keys.flags)
    assert signed.head() == before
    push(signed, keys, "good", {}, f"Reviewed\n\nStackvend-Accept: {last[:12]}")
    stackvend.reconcile(signed, *keys.flags)
    assert stacks(signed) == {"beta", "gamma"}


def test_an_unsigned_head_publishes_nothing_on_a_first_run(stackvend, repo, keys):
    push(repo, keys, None, policy() | stack("alpha", "team"))
    assert "is not signed" in held(stackvend, repo, *keys.flags)
    push(repo, keys, None, {})
    held(stackvend, repo, *keys.flags)
    assert stacks(repo) == set()


def test_a_signature_does_not_cover_an_altered_commit(stackvend, signed, keys, tmp_path):
    honest = push(signed, keys, "good", stack("beta", "team"))
    (tmp_path / "forged").write_text(git(signed.bare, "cat-file", "commit", honest) + " and more\n")
    git(signed.bare, "branch", "--force", "main", git(signed.bare, "hash-object", "-wt", "commit", tmp_path / "forged"))
    assert "wrong" in held(stackvend, signed, *keys.flags)


def test_going_back_to_an_older_signed_commit_is_held(stackvend, signed, keys):
    older = signed.head("main")
    push(signed, keys, "good", stack("beta", "team"))
    stackvend.reconcile(signed, *keys.flags)
    git(signed.bare, "branch", "--force", "main", older)
    assert "older than the published one" in held(stackvend, signed, *keys.flags)
    assert stacks(signed) == {"alpha", "beta"}


def test_an_unsigned_commit_disarms_and_does_nothing_else(stackvend, signed, keys):
    def deletable() -> bool:
        return any("*" in each["spec"].get("managementPolicies", []) for each in signed.manifests().values())

    arming = stack("alpha", "team", lifecycle={"externalResources": "Delete"})
    push(signed, keys, "good", authorization(stackvend.status()["requests"][0]) | arming)
    stackvend.settle(signed, *keys.flags)
    push(signed, keys, None, {"README.md": "Requests"})
    held(stackvend, signed, *keys.flags)
    assert deletable()
    push(signed, keys, None, stack("alpha", "team", displayName="Smuggled") | stack("beta", "team"))
    held(stackvend, signed, *keys.flags)
    assert not deletable()

    push(signed, keys, "good", {})
    held(stackvend, signed, *keys.flags)
    push(signed, keys, None, arming)
    held(stackvend, signed, *keys.flags)
    assert (deletable(), stacks(signed), "Smuggled" in str(signed.files())) == (False, {"alpha"}, False)


@pytest.mark.parametrize("form", [{"encoding": "utf-16"}, {"encoding": "utf-8-sig", "newline": "\r\n"}])
def test_the_keys_may_be_saved_on_windows(stackvend, repo, keys, tmp_path, form):
    (tmp_path / "keys").write_text(keys.file.read_text().strip(), **form)
    push(repo, keys, "good", policy() | stack("alpha", "team"))
    stackvend.reconcile(repo, keys.flags[0], tmp_path / "keys")
    assert stacks(repo) == {"alpha"}


def test_a_missing_program_holds_and_says_so(stackvend, signed, keys, tmp_path):
    push(signed, keys, "good", stack("beta", "team"))
    stackvend.env["PATH"] = str(tmp_path)
    assert "cannot be verified" in held(stackvend, signed, *keys.flags)
