"""The single file, alone in a folder and away from everything that built it."""

import contextlib
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import ROOT
from harness.fleet import policy, stack
from harness.gitea import Gitea
from harness.kube import write_kubeconfig
from harness.support import free_port

GLIBC = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|anl|util|pthread|resolv|nss_\w+))(-[\d.]+)?\.so[.\d]*")


@pytest.fixture
def alone(stackvend, single_file, unbuilt, tmp_path):
    (tmp_path / "empty").mkdir()
    stackvend.binary, stackvend.under = Path(shutil.copy(single_file, tmp_path / "empty/stackvend")), unbuilt
    return stackvend


@pytest.fixture(scope="module")
def gitea(tmp_path_factory):
    with contextlib.ExitStack() as cleanup:
        yield Gitea(tmp_path_factory.mktemp("gitea"), cleanup)


def test_the_plain_binary_cannot_start_there(alone, single_file):
    shutil.copy(single_file.with_name("stackvend"), alone.binary)
    assert "error while loading shared libraries" in alone.run("--version", expect=127).stderr


def test_check_keeps_its_exit_status_and_leaves_no_file(alone, tmp_path):
    before = set(tmp_path.rglob("*"))
    alone.run("check", ROOT / "examples")
    alone.run("check", "--no-such-flag", expect=2)
    assert set(tmp_path.rglob("*")) == before


def test_the_demo_runs_on_the_hosts_glibc_alone(alone):
    demo = alone.start("demo")
    demo.wait_for(lambda: demo.request("warehouseprod").get("phase") == "Ready", "a ready stack", 180)
    assert demo.http("/")[0] == 200
    process = Path(f"/proc/{demo.process.pid}")
    assert (process / "comm").read_text() == "stackvend\n"
    mapped = set(re.findall(r" (/\S+\.so\S*)", (process / "maps").read_text()))
    from_disk = {Path(path).name for path in mapped if not path.startswith("/memfd:")}
    assert "libc.so.6" in from_disk or any(name.startswith("libc-") for name in from_disk)
    assert [name for name in from_disk if not GLIBC.fullmatch(name)] == []
    assert demo.stop() == 0


@pytest.mark.parametrize("transport", ["https", "ssh"])
def test_reconcile_publishes(alone, gitea, tmp_path, transport):
    repo = gitea.create(tmp_path / "work")
    repo.push(policy() | stack("alpha", "team"))
    access = gitea.over_ssh(repo, tmp_path)
    if transport == "https":
        token = gitea.token(tmp_path / "token")
        access = ["--repo", repo.url, "--git-ca-file", gitea.certificate, "--git-token-file", token]
    alone.run("reconcile", *access, "--state", alone.state)
    assert "manifests/team/alpha/stack-alpha.yaml" in repo.files()


@pytest.mark.parametrize("preload", ["", "libm.so.6"])
def test_a_program_that_it_starts_inherits_none_of_its_libraries(alone, repo, tmp_path, preload):
    repo.push(policy() | stack("alpha", "team"))
    report = ["-c", f'(echo "[$LD_PRELOAD]"; ls -l /proc/$$/fd) >{tmp_path}/inherited']
    plugin = {"apiVersion": "client.authentication.k8s.io/v1", "command": "/bin/sh", "args": report}
    cluster = {"server": f"https://127.0.0.1:{free_port()}"}
    kubeconfig = write_kubeconfig(tmp_path / "kubeconfig", cluster, {"exec": plugin})
    alone.reconcile(repo, "--kubeconfig", kubeconfig, expect=None, env={"LD_PRELOAD": preload} if preload else {})
    inherited = (tmp_path / "inherited").read_text()
    assert inherited.startswith(f"[{preload}]\n")
    assert "memfd" not in inherited


def test_without_proc_it_says_what_to_use(alone):
    command = [*alone.under, "sh", "-c", f"mount -t tmpfs none /proc && exec {alone.binary} --version"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, "Use the tarball" in done.stderr) == (3, True)
