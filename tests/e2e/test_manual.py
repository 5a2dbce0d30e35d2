"""The commands of the tutorial, the README and each --help, as they are written."""

import contextlib
import os
import re
import signal
import subprocess

import pytest
from harness import ROOT, git
from harness.git import GIT_ENVIRONMENT
from harness.review import write
from harness.support import accepts, free_port, wait_for

COMMANDS = (
    "serve reconcile doctor render check plan status history inventory access backup compare adopt init new schema demo"
)


@contextlib.contextmanager
def shell(stackvend, script: str, folder, port: int):
    environment = GIT_ENVIRONMENT | {"STACKVEND_LISTEN": f"127.0.0.1:{port}", "HOME": str(stackvend.scratch)}
    environment["PATH"] = f"{stackvend.binary.parent}:{environment['PATH']}:{os.defpath}"
    with subprocess.Popen(
        ["bash", "-ec", script],
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def run(stackvend, script: str, folder, allowed=(0,)) -> str:
    with shell(stackvend, script, folder, free_port()) as process:
        output = process.communicate(timeout=240)[0]
    assert process.returncode in allowed, (script, output)
    return output


def blocks(path: str) -> list[str]:
    return re.findall(r"^```sh\n(.*?)^```", (ROOT / path).read_text(), re.MULTILINE | re.DOTALL)


def test_the_tutorial_goes_from_init_to_a_deleted_stack(stackvend, tmp_path):
    output = run(stackvend, "".join(blocks("docs/tutorial.md")), tmp_path)
    assert "refused, as it should be" in output
    assert 'spec.displayName: "billing" -> "Billing"' in output
    assert re.search(r"billing +Deleted .* Test Author", output)
    subjects = git(tmp_path / "demo/requests.git", "log", "--format=%s", "rendered").splitlines()
    assert {"billing: ClaimsCleared -> Deleting", "billing: Deleting -> Deleted"} <= set(subjects)


def test_the_readmes_commands_and_its_request_work(stackvend, tmp_path):
    scripts, *others = blocks("README.md")
    assert re.findall(r"^\S+", scripts, re.MULTILINE) == ["scripts/run", "scripts/test"]
    assert "0 errors" in run(stackvend, "".join(others), tmp_path)
    request = re.search(r"```yaml\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    write(tmp_path / "requests", {"enabled/payments/stack.yaml": request})
    assert "2 requests" in stackvend.run("check", tmp_path / "requests").stdout


def test_the_list_of_commands_is_whole_and_each_operand_is_explained(stackvend):
    listed = stackvend.run("--help").stdout.partition("SUBCOMMANDS:")[2]
    assert re.findall(r"^  ([a-z]+) ", listed, re.MULTILINE) == COMMANDS.split()
    for command in COMMANDS.split():
        assert not re.search(r"^  [A-Z]+ *$", stackvend.run(command, "--help").stdout, re.MULTILINE), command


@pytest.fixture
def workplace(stackvend, repo, lab, tmp_path):
    """A checkout with all that the examples name."""
    work = repo.work
    stackvend.run("init", work)
    for entry, name in (("minimal", "paymentsdev"), ("ladder", "storefront")):
        stackvend.run("new", entry, name, "-C", work)
    repo.push({})
    git(work, "clone", "--quiet", "--bare", repo.bare, "requests.git")
    stackvend.reconcile(repo)
    git(work, "fetch", "--quiet", repo.bare, "rendered:refs/remotes/origin/rendered")
    lab.kubeconfig(work / "kubeconfig")
    (work / "grafana-requests").symlink_to(".")
    (work / "daemon.yaml").write_text(f"repo: {repo.url}\nstate: state\nkubeconfig: kubeconfig\n")
    for name, text in (("token", "example"), ("api-token", "example"), ("objects.yaml", "kind: List\nitems: []")):
        (work / name).write_text(text)
    return work


@pytest.mark.parametrize("command", COMMANDS.split())
def test_each_example_of_help_runs(stackvend, repo, workplace, tmp_path, command):
    """Only the Git host, the ports and the absolute paths are replaced with ones of the test's own."""
    examples = re.findall(r"^  (stackvend .*)", stackvend.run(command, "--help").stdout, re.MULTILINE)
    assert examples
    for number, example in enumerate(examples):
        port = free_port()
        line = re.sub(r"https://git.example.org/\S+", repo.url, example).replace("/backups", str(tmp_path))
        line = re.sub(r"--listen \S+", f"--listen 127.0.0.1:{port}", line)
        line = line.replace("/var/lib/stackvend", str(stackvend.state))
        if command in ("serve", "demo"):
            with shell(stackvend, f"exec {line}", workplace, port) as process:
                wait_for(lambda: process.poll() is not None or accepts(port), example)  # noqa: B023
                process.terminate()
                output = process.communicate(timeout=60)[0]
            assert process.returncode == 0, (example, output)
        elif command == "init":
            (tmp_path / f"empty-{number}").mkdir()
            run(stackvend, line, tmp_path / f"empty-{number}")
        else:
            # The cluster has no provider and no composition, which these report.
            run(stackvend, line, workplace, (0, 1) if command in ("doctor", "compare", "adopt") else (0,))
