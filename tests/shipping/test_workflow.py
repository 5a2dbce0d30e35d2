"""The steps of the workflow that `init` writes, with the real curl and gh, and the single file as the download."""

import hashlib
import os
import subprocess
import tempfile
from pathlib import Path

import pytest
import yaml
from harness import program, read_files
from harness.github import NUMBER, REPOSITORY, TOKEN, GitHub
from harness.https import self_signed

WORKFLOW = ".github/workflows/stackvend.yml"


@pytest.fixture
def starter(stackvend, tmp_path):
    stackvend.run("init", "requests")
    return tmp_path / "requests"


@pytest.fixture
def github(single_file, tmp_path):
    with GitHub(self_signed(tmp_path), single_file) as server:
        yield server


@pytest.fixture
def run_job(stackvend, github, unbuilt, tmp_path):
    """Runs steps as a runner would, and gives each one's exit status. `if:` and `uses:` are not evaluated."""

    def run(clone: Path, *names: str, checksum: str = "") -> dict[str, int]:
        temporary = Path(tempfile.mkdtemp(dir=tmp_path))
        (temporary / "path").touch()
        expressions = {
            "${{ vars.STACKVEND_URL }}": f"https://{github.host}/download",
            "${{ vars.STACKVEND_SHA256 }}": checksum or hashlib.sha256(github.download.read_bytes()).hexdigest(),
            "${{ github.token }}": TOKEN,
            "${{ github.event.pull_request.number }}": NUMBER,
        }
        workflow = yaml.safe_load((clone / WORKFLOW).read_text())
        runner = {
            "RUNNER_TEMP": temporary,
            "GITHUB_PATH": temporary / "path",
            "GITHUB_STEP_SUMMARY": temporary / "summary",
            "GITHUB_REPOSITORY": REPOSITORY,
            "GH_HOST": github.host,
            "GH_NO_UPDATE_NOTIFIER": "1",
            "DO_NOT_TRACK": "1",
            "SSL_CERT_FILE": github.certificate,
        }
        tools = [os.path.dirname(program(name)) for name in ("git", "curl", "gh")]
        statuses = {}
        for step in workflow["jobs"]["check"]["steps"]:
            if "run" not in step or (names and step["name"] not in names):
                continue
            env = stackvend.env | workflow["env"] | runner
            env |= {name: expressions[value] for name, value in step.get("env", {}).items()}
            env["GH_ENTERPRISE_TOKEN"] = env.get("GH_TOKEN", "")  # its name for any host but github.com
            env["PATH"] = os.pathsep.join([*(temporary / "path").read_text().split(), *tools, os.defpath])
            command = [*unbuilt, "bash", "-eo", "pipefail", "-c", step["run"]]
            statuses[step["name"]] = subprocess.run(command, cwd=clone, env=env, check=False).returncode
        return statuses

    return run


def test_actionlint_accepts_it(starter):
    done = subprocess.run([program("actionlint"), WORKFLOW], cwd=starter, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize("published", [False, True])
def test_it_installs_checks_plans_and_keeps_one_comment(stackvend, starter, repo, github, run_job, tmp_path, published):
    repo.push(read_files(starter))
    if published:
        stackvend.run("new", "minimal", "earlier", cwd=starter)
        repo.push(read_files(starter))
        stackvend.reconcile(repo)
    clone = tmp_path / "clone"
    subprocess.run([program("git"), "clone", "--quiet", "--branch", "main", repo.url, clone], check=True)
    stackvend.run("new", "minimal", "billing", cwd=clone)
    github.comment("reviewer", "<!-- stackvend plan --> quoted")

    passed = {"Install stackvend": 0, "Check": 0, "Plan": 0, "Comment": 0}
    assert run_job(clone) == passed
    assert ("billing" if published else "does not exist yet") in github.comments[1]["body"]

    (clone / "enabled/billing/stack.yaml").write_text("kind: [")
    assert run_job(clone) == passed | {"Check": 1}
    theirs, ours = (comment["body"] for comment in github.comments)
    assert theirs.endswith("quoted")
    assert ("enabled/billing/stack.yaml" if published else "does not exist yet") in ours


def test_a_download_with_another_checksum_is_not_installed(starter, run_job):
    assert run_job(starter, "Install stackvend", "Check", checksum="0" * 64) == {"Install stackvend": 1, "Check": 127}
