"""The tarball, away from everything that built it."""

import subprocess
import tarfile

import yaml
from harness.fleet import policy, stack
from harness.https import HttpsGitServer, self_signed
from harness.support import BUILD, ROOT, program


def test_the_tarball_publishes_over_https_with_the_hosts_authorities(stackvend, repo, unbuilt, tmp_path):
    subprocess.run([program("cpack"), "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path / "out"], check=True)
    (tarball,) = (tmp_path / "out").glob("*.tar.gz")
    with tarfile.open(tarball) as archive:
        archive.extractall(tmp_path / "moved", filter="data")
    (binary,) = (tmp_path / "moved").glob("*/bin/stackvend")
    assert (binary.parents[1] / "share/stackvend/deploy/argocd/applicationset.yaml").exists()

    repo.push(policy() | stack("alpha", "team"))
    (repo.bare / "config").write_text((repo.bare / "config").read_text() + "[http]\nreceivepack = true\n")
    certificate = self_signed(tmp_path)
    script = f'mount --bind {certificate} /etc/ssl/certs/ca-certificates.crt && exec "$@"'
    with HttpsGitServer(repo.bare.parent, certificate) as server:
        job = [binary, "reconcile", "--repo", f"https://{server.name}/{repo.bare.name}", "--state", stackvend.state]
        command = [*unbuilt, "sh", "-c", script, "sh", *job]
        subprocess.run(command, env=stackvend.env, cwd=tmp_path, check=True)
    assert "manifests/team/alpha/stack-alpha.yaml" in repo.files()


def test_the_chart_and_the_recipe_carry_the_binarys_version(stackvend):
    version = stackvend.run("--version").stdout.split()[-1]
    chart = yaml.safe_load((ROOT / "deploy/helm/stackvend/Chart.yaml").read_text())
    recipe = yaml.safe_load((ROOT / "packaging/conda/recipe.yaml").read_text())
    assert (chart["appVersion"], recipe["package"]["version"]) == (version, version)


def test_the_workflow_is_valid():
    subprocess.run([program("actionlint"), ROOT / ".github/workflows/ci.yaml"], check=True)
